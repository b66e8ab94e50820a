"""`kind: python`: a scenario whose prompts and judges come from a `BaseScenario` class."""

from typing import Any, Literal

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
        """The class's metadata, and a judge for each of its evaluation functions."""
        built, _ = self._build(next(self.trials("")))
        metadata = to_jsonable_python(built.metadata, fallback=str)
        judges = {
            name: {"type": "evaluation", "scenario": self.scenario, "function": name}
            for name in built.evaluations
        }
        return {
            "metadata": metadata | self.metadata,
            "judges": judges | self.model_dump()["judges"],
        }

    def _build(self, trial: Trial) -> tuple[BuiltScenario, dict[str, Any]]:
        params = self.values(trial)
        del params["id"]
        seed = derive_seed(trial, "scenario")
        try:
            built = build_scenario(self.scenario, params, seed)
        except ValueError as error:
            raise Misplaced(str(error), "scenario") from None
        return built, params | {"scenario": {"params": params, "seed": seed}}
