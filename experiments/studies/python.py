"""`kind: python`: a scenario whose prompts and judges come from a `BaseScenario` class."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import Any, Literal

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from experiments.calls import Message, Request, Steps
from experiments.seeds import derive_seed
from experiments.spec import Misplaced
from experiments.studies.procedure import Procedure, Subject
from experiments.studies.scenario_class import BuiltScenario, build_scenario
from experiments.studies.script import Script
from experiments.studies.study import Study
from experiments.transcript import Transcript, Trial
from experiments.usercode import CodeRef

_DRAWS = 16
"""Repeats that are built on loading, to tell fixed metadata from what is drawn at random."""


class PythonStudy(Study):
    """The class is called with the parameters, the factors' values and the item's fields."""

    kind: Literal["python"] = "python"
    scenario: CodeRef
    prompt_jitter: bool = False

    def procedure(self, subject: Subject) -> Procedure:
        def play(trial: Trial) -> Steps[Transcript]:
            built, values = self._build(trial)
            system = [Message("system", built.system)] if built.system else []
            opening = Request((*system, Message("user", built.prompt)), subject.sampling)
            script = Script(opening, values=values)
            return (script.jittered(trial) if self.prompt_jitter else script).play(trial)

        return play

    def additions(self) -> dict[str, Any]:
        """The class's fixed metadata, and a judge for each of its evaluation functions."""
        trials = chain(islice(self.trials("", range(_DRAWS)), _DRAWS), self.trials("", range(1)))
        built, values = self._build(next(trials))
        metadata = values["scenario_metadata"]
        for trial in trials:
            other = self._build(trial)[1]["scenario_metadata"]
            metadata = {key: value for key, value in metadata.items() if other.get(key) == value}
        judges = {
            name: {"type": "evaluation", "scenario": self.scenario, "function": name}
            for name in built.evaluations
        }
        return {
            "metadata": metadata | self.metadata,
            "judges": judges | self.model_dump()["judges"],
        }

    def metadata_of(self, transcript: Transcript | None) -> Mapping[str, JsonValue]:
        own = transcript.values.get("scenario_metadata", {}) if transcript else {}
        return {**own, **self.metadata}

    def _build(self, trial: Trial) -> tuple[BuiltScenario, dict[str, Any]]:
        params = self.values(trial)
        del params["id"]
        seed = derive_seed(trial, "scenario")
        try:
            built = build_scenario(self.scenario, params, seed)
        except ValueError as error:
            raise Misplaced(str(error), "scenario") from None
        return built, params | {
            "scenario": {"params": params, "seed": seed},
            "scenario_metadata": to_jsonable_python(built.metadata, fallback=str),
        }
