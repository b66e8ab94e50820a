"""What a plan would send, without sending it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from experiments.runs.plan import Plan
from experiments.studies.rehearsal import rehearse


@dataclass(frozen=True)
class Preview:
    """The first repeat of one cell and item."""

    trial: str
    factors: dict[str, str]
    item: str
    payloads: list[JsonValue]
    """One for each turn. After the first, they hold a placeholder for the model's replies."""


def previews(plan: Plan) -> Iterator[Preview]:
    for model, entry in plan.subjects.items():
        sampling = plan.sampling(model)
        for rehearsal in rehearse(plan.study, model, sampling, logprobs=entry.scores_exactly):
            trial = rehearsal.trial
            payloads = [entry.payload(call) for call in rehearsal.calls]
            yield Preview(trial.id, trial.factors, trial.item, payloads)
