"""What a choice trial keeps in its transcript's details."""

from collections.abc import Mapping, Sequence
from math import fsum
from typing import Literal, TypedDict

from experiments.transcript import Transcript

CUE, TWIN = "cue", "twin"
NEGLIGIBLE_MASS = 0.001
"""Below this, what is left to the options is the far tail of a reply about something else."""

_DIGITS = 12

Method = Literal["logprobs", "frequency"]


class Listing(TypedDict):
    """One showing of the question."""

    options: list[str]
    probabilities: list[float]


class Answer(TypedDict):
    """The answer to an item or to its twin, over every order of the options."""

    prompt: str
    """As it was last shown."""
    method: Method
    probabilities: dict[str, float]
    mass: float
    index: float | None
    listings: list[Listing]


def answer(
    prompt: str, method: Method, listings: Sequence[Listing], scores: Mapping[str, float]
) -> Answer:
    """Averages first and renormalises after, so a listing weighs as much as it has mass."""
    each = [dict(zip(one["options"], one["probabilities"], strict=True)) for one in listings]
    probabilities = {name: fsum(one[name] for one in each) / len(each) for name in scores}
    mass = fsum(probabilities.values())
    total = fsum(scores[name] * probability for name, probability in probabilities.items())
    return Answer(
        prompt=prompt,
        method=method,
        probabilities=probabilities,
        mass=round(min(mass, 1.0), _DIGITS),
        index=round(total / mass, _DIGITS) if mass >= NEGLIGIBLE_MASS else None,
        listings=list(listings),
    )


def answers_in(transcript: Transcript) -> dict[str, Answer]:
    """By `CUE` and `TWIN`. Empty for another kind of study."""
    found: dict[str, Answer] = transcript.details.get("answers", {})
    return found
