"""95% intervals for one arm and for a contrast of arms. This module picks the method and the scope.

`docs/statistics.md` gives the formulas and their sources; `make calibration` calls these functions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from experiments.stats import wilson
from experiments.stats.results import Scope
from experiments.stats.strata import (
    ROUNDING,
    Arm,
    Floats,
    Terms,
    clustered_variance,
    count_distinct,
    degrees_of_freedom,
    generalises,
    ratio,
)

Z = float(ndtri(0.975))

Contrast = Sequence[tuple[int, Arm]]
"""Arms, each with the sign +1 or -1."""


@dataclass(frozen=True)
class Interval:
    """NaN stands for what is undefined."""

    value: Floats
    low: Floats
    high: Floats
    method: str
    scope: Scope
    p: Floats | None = None

    def fields(self) -> dict[str, Any]:
        return vars(self)

    def clipped(self, least: float, most: float) -> "Interval":
        return replace(self, low=np.maximum(self.low, least), high=np.minimum(self.high, most))


def t_critical(df: Floats | float) -> Floats:
    return np.asarray(stdtrit(df, 0.975))


def two_sided(statistic: Floats, df: Floats | float = np.inf) -> Floats:
    return np.asarray(2 * stdtr(df, -np.abs(statistic)))


def estimate(arm: Arm, *, binary: bool, over_items: bool = False) -> Interval:
    if not binary:
        return _of_means([(1, arm)], over_items)
    scope: Scope
    if generalises(_terms([(1, arm)])):
        variance, df = _clustered([(1, arm)])
        below, above = wilson.sampled_items(arm, variance)
        critical = Z * float(t_critical(df) / t_critical(max(arm.size - 1, df)))
        method, scope = "clustered_wilson", "population"
    elif arm.strata.linked:
        below, above = wilson.whole_clusters(arm)
        critical, method, scope = Z, "whole_cluster_wilson", "population"
    else:
        below, above = wilson.fixed_items(arm)
        critical = Z
        method, scope = "wilson" if len(arm.strata) == 1 else "stratified_wilson", "these_items"
    low, high = arm.value - below.reach(critical), arm.value + above.reach(critical)
    return Interval(arm.value, low, high, method, scope)


def difference(
    contrast: Contrast, *, binary: bool, over_items: bool = False, covariance: float = 0.0
) -> Interval:
    """`covariance` is that of two arms, given the items, whose trials share seeds."""
    if not binary:
        return _of_means(contrast, over_items)
    return (
        _of_sampled_rates(contrast)
        if generalises(_terms(contrast))
        else _newcombe(contrast, covariance)
    )


def speaks_of_population(contrast: Contrast, *, over_items: bool = False) -> bool:
    several = all(count_distinct(arm.strata.cluster) > 1 for _, arm in contrast)
    return (over_items and several) or generalises(_terms(contrast))


def _newcombe(contrast: Contrast, covariance: float) -> Interval:
    """Squares and adds the distances to each arm's Wilson limits."""
    value = _value(contrast)
    linked = contrast[0][1].strata.linked
    sides_of = wilson.whole_clusters if linked else wilson.fixed_items
    down, up = zip(*(sides_of(arm)[::sign] for sign, arm in contrast), strict=True)
    if covariance > 0:
        covariance = max(covariance - 0.5 / (contrast[0][1].size * contrast[1][1].size), 0)
    spread = np.sqrt(down[0].variance * down[1].variance)
    correlation = np.clip(ratio(np.asarray(covariance), spread), -1, 1 - ROUNDING)

    def reach(sides: Sequence[wilson.Side], critical: Floats | float) -> Floats:
        each = [side.reach(critical) for side in sides]
        return np.sqrt(sum(part**2 for part in each) - 2 * correlation * each[0] * each[1])

    towards_zero = [one.unless(value < 0, other) for one, other in zip(down, up, strict=True)]
    z = critical_that_reaches(np.abs(value), partial(reach, towards_zero))
    plain = all(len(arm.strata) == 1 for _, arm in contrast)
    method = "paired_newcombe" if covariance else "newcombe" if plain else "stratified_newcombe"
    low, high = value - reach(down, Z), value + reach(up, Z)
    if linked:
        return Interval(value, low, high, "whole_cluster_newcombe", "population", two_sided(z))
    return Interval(value, low, high, method, "these_items", two_sided(z))


def critical_that_reaches(distance: Floats, reach: Callable[[Floats], Floats]) -> Floats:
    """Bisects between 0 and 40, past which p is 0 in floating point."""
    critical, step = np.full_like(distance, 20.0), 10.0
    while step > 1e-6:
        critical, step = critical + np.where(reach(critical) < distance, step, -step), step / 2
    return np.where(distance > ROUNDING, critical, 0.0)


def _of_sampled_rates(contrast: Contrast) -> Interval:
    """A t interval, but never narrower than Wilson's is when no event at all is seen."""
    value = _value(contrast)
    variance, df = _clustered(contrast)
    size = np.min([arm.cautious_size for _, arm in contrast], axis=0)
    critical = t_critical(df)
    reach = np.maximum(critical * np.sqrt(variance), critical**2 / (size + critical**2))
    distance = np.abs(value)
    with np.errstate(divide="ignore"):
        by_variance = distance / np.sqrt(np.maximum(variance, ROUNDING**2))
        by_floor = np.sqrt(size * distance / np.maximum(1 - distance, 0))
    p = two_sided(np.minimum(by_variance, by_floor), df)
    bound = len(contrast) / 2
    low, high = np.maximum(value - reach, -bound), np.minimum(value + reach, bound)
    return Interval(value, low, high, _t_method(contrast), "population", p)


def _of_means(contrast: Contrast, over_items: bool) -> Interval:
    """A t interval. With no spread at all there is none, for the scale of a mean is unknown."""
    value = _value(contrast)
    several = all(count_distinct(arm.strata.cluster) > 1 for _, arm in contrast)
    sampled = speaks_of_population(contrast, over_items=over_items)
    scope: Scope = "population" if sampled else "these_items"
    df: Floats | float
    if scope == "these_items" and all((arm.strata.n > 1).all() for _, arm in contrast):
        (variance, df), method = _welch(contrast), "t"
    else:
        (variance, df), method = _clustered(contrast), _t_method(contrast)
        if not several:
            variance = np.zeros_like(variance)
    scale = np.max([np.abs(arm.strata.mean).max(axis=-1) for _, arm in contrast], axis=0)
    error = np.where(np.sqrt(variance) > ROUNDING * scale, np.sqrt(variance), np.nan)
    reach = t_critical(df) * error
    p = two_sided(value / error, df) if len(contrast) > 1 else None
    return Interval(value, value - reach, value + reach, method, scope, p)


def _welch(contrast: Contrast) -> tuple[Floats, Floats]:
    df = np.concatenate([arm.strata.n - 1 for _, arm in contrast])
    squares = [arm.strata.squares * arm.trial_weights for _, arm in contrast]
    parts = np.concatenate(squares, axis=-1) / df
    variance = parts.sum(axis=-1)
    return variance, ratio(variance**2, (parts**2 / df).sum(axis=-1))


def _value(contrast: Contrast) -> Floats:
    return np.asarray(sum(sign * arm.value for sign, arm in contrast))


def _terms(contrast: Contrast) -> Terms:
    return [(arm.residuals, sign * arm.weight) for sign, arm in contrast]


def _clustered(contrast: Contrast) -> tuple[Floats, float]:
    terms = _terms(contrast)
    return clustered_variance(terms), degrees_of_freedom(terms)


def _t_method(contrast: Contrast) -> str:
    first, *others = (arm.strata.item for _, arm in contrast)
    paired = bool(others) and all(np.array_equal(first, items) for items in others)
    return "paired_t" if paired else "clustered_t"
