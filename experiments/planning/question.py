"""What a user asks of a plan."""

from typing import Self

from pydantic import Field, model_validator

from experiments.contrasts.naming import Choice
from experiments.spec import Misplaced


class Question(Choice):
    """With no measure, factor or level, it is about the contrast of the study's stop rule."""

    effect: float | None = None
    """The difference that matters, on the measure's scale. Left out, the smallest is found."""
    power: float = 0.8
    baseline: float | None = Field(default=None, ge=0, le=1)
    between: float | None = Field(default=None, ge=0)
    within: float | None = Field(default=None, ge=0)
    """These three are what is known without a pilot, or better than from it."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.effect == 0:
            raise Misplaced("cannot be 0. Give the smallest that would matter to you.", "effect")
        if not 0.5 <= self.power <= 0.999:
            raise Misplaced("should be a share from 0.5 to 0.999, as 0.8 is for 80%.", "power")
        return self
