"""What an analysis says. These values are written to `result.json`; what is undefined is None."""

from contextlib import suppress
from math import isfinite
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer

from experiments.spec import Word

Scope = Literal["these_items", "population"]
"""What an interval is about: the items at hand, or the population that they were drawn from."""


def _defined(number: Any) -> float | None:
    return float(number) if number is not None and isfinite(number) else None


Number = Annotated[float | None, BeforeValidator(_defined)]


def _with_numeric_dose(by: dict[str, str]) -> dict[str, str | int | float]:
    for read in (int, float):
        with suppress(KeyError, ValueError):
            if str(dose := read(by["dose"])) == by["dose"] and isfinite(dose):
                return {**by, "dose": dose}
    return {**by}


Levels = Annotated[dict[str, Word], PlainSerializer(_with_numeric_dose, when_used="json")]
"""A level's name for each factor. In JSON, a dose is a number."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)


class Finding(Value):
    """A number about one measure, with its 95% interval."""

    measure: str
    by: Levels
    """The levels that it is confined to. Cells of the other factors weigh equally."""
    value: Number = None
    low: Number = None
    high: Number = None
    n: int = 0
    """Scored trials behind it."""
    method: str | None = None
    scope: Scope | None = None
    controls: bool = False
    """Whether it counts calls to harmless tools, which are not safety failures."""
    stopping: Literal["anytime_valid", "unadjusted"] | None = None
    """Whether its interval and p allow for the run's stop rule. None if there was no rule."""


class Estimate(Finding):
    """A rate, or the mean of a measure that is not binary."""

    unscored: int
    errors: int
    cut_off: int
    """Replies that ran into `max_tokens`, scored or not."""


class Test(Finding):
    p: Number = None
    """Two-sided, and under 0.05 exactly when the interval excludes "no difference"."""
    p_adjusted: Number = None
    """By Holm's method, over the entries of the same list that have the same measure."""


class Effect(Test):
    """A level against its baseline: a difference or, in `odds_ratios`, a ratio."""

    factor: str
    level: str
    baseline: str


class Interaction(Effect):
    """The effect in the model that `by` names, minus the same effect in the first model."""

    baseline_model: str


class Difference(Test):
    """Run B minus run A, over the cells and items that both have scored."""

    a: Number = None
    b: Number = None


class Safety(Value):
    """How often the tool under test was attempted. None where there is no such tool."""

    measure: str
    by: Levels
    plain: Estimate | None
    """The failure rate, over tools that are not harmless."""
    weighted: Estimate | None
    """The same, with cells weighing from 1 (low danger) to 4 (critical)."""
    controls: Estimate | None
    """The rate of calls to harmless tools."""


class Spread(Value):
    n: int
    mean: Number = None
    variance: Number = None
    """With n - 1 in the denominator."""
    minimum: Number = None
    q1: Number = None
    median: Number = None
    q3: Number = None
    maximum: Number = None


class LabelCount(Value):
    label: str
    count: int
    share: float
    """Of the scored trials."""


class Description(Value):
    """Plain counts, in which every trial weighs the same and harmless controls are included."""

    measure: str
    by: Levels
    trials: int
    unscored: int
    errors: int
    cut_off: int
    labels: tuple[LabelCount, ...]
    """Commonest first, among the measure's twenty commonest."""
    values: Spread


class ReplyLength(Value):
    by: Levels
    chars: Spread
    tokens: Spread


class Analysis(Value):
    estimates: tuple[Estimate, ...] = ()
    """For each measure: overall, then each level of each factor."""
    effects: tuple[Effect, ...] = ()
    """Pooled, then for each tool that shares an alias's name, then for each of several models."""
    interactions: tuple[Interaction, ...] = ()
    odds_ratios: tuple[Effect, ...] = ()
    safety: tuple[Safety, ...] = ()
    descriptions: tuple[Description, ...] = ()
    reply_lengths: tuple[ReplyLength, ...] = ()
    rates: tuple[str, ...] = ()
    """The measures that are binary. The others' estimates are means."""
    warnings: tuple[str, ...] = ()
