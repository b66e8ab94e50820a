"""The power of a contrast that a stop rule watches, whose interval is a confidence sequence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr, ndtr

from experiments.stats.strata import Floats
from experiments.stopping.sequence import LOG_SHARES, MOST_AT_RISK, STAKES, ruled_out

_OVERSHOOT = 0.583
"""How far past a boundary a walk in steps is when first seen there, in steps' deviations."""


@dataclass(frozen=True)
class Rule:
    span: float
    """From the least value of the measure to the most."""
    width: float | None
    on_sign: bool
    """Whether the run ends as soon as the interval excludes 0. If not, only its last counts."""


@dataclass(frozen=True)
class Course:
    """A run that goes on to its maximum."""

    effect: Floats
    error: Floats
    """The standard error at the end."""
    bets: Floats
    """In the smaller arm."""
    rounds: Floats
    joined: bool
    """Whether one bet covers both arms."""
    rates: tuple[Floats, Floats] | None
    """Of the two arms, if each bet is on a single 0 or 1."""


def sequential_power(rule: Rule, course: Course) -> Floats:
    """Takes the summed differences as a Brownian motion, and the boundary as its last tangent."""
    effect, error, bets, rounds = np.broadcast_arrays(
        course.effect / rule.span, course.error / rule.span, course.bets, course.rounds
    )
    stakes, shares = (each.reshape(-1, *[1] * effect.ndim) for each in (STAKES, LOG_SHARES))
    deviation = bets * error
    variance = deviation**2 * (1 + np.log1p(rounds) / rounds)  # centres are learnt on the way
    at_risk, wobble = (1 + effect) / (2 - course.joined), np.ones_like(stakes)
    if course.rates:
        chances = np.maximum(*course.rates), 1 - np.minimum(*course.rates)
        at_risk, (lost, wobble) = np.maximum(*chances), _of_single_trials(chances, stakes)
        variance = variance * lost
    variance = np.where(stakes * at_risk > MOST_AT_RISK, bets / (2 - course.joined), variance)
    logs = shares - stakes**2 * variance / 2
    boundary = -ruled_out(logs)
    capital = np.exp(logs + stakes * boundary)
    pull = capital * stakes / (capital * stakes).sum(axis=0)
    rise = (pull * stakes * variance / 2).sum(axis=0)
    deviation = deviation * (pull * wobble).sum(axis=0)
    drift, end, rise = bets * effect / deviation, boundary / deviation, rise / deviation
    if rule.width is not None:  # the run goes no further than where it is narrow enough
        drift = np.minimum(drift, effect / (rule.width / rule.span / 2) * end)
    if not rule.on_sign:
        return np.asarray(ndtr(drift - end))
    start = end - rise + _OVERSHOOT / np.sqrt(rounds)
    earlier = np.exp(np.minimum(2 * start * (drift - rise) + log_ndtr(rise - drift - start), 0))
    return np.asarray(np.minimum(ndtr(drift - rise - start) + earlier, 1))


def _of_single_trials(chances: tuple[Floats, Floats], stakes: Floats) -> tuple[Floats, Floats]:
    """The mean loss and the deviation of log(1 + stake (y - p)), over those of a normal y."""
    loss = squares = variance = np.zeros_like(stakes)
    for p in chances:
        won, lost = np.log1p(stakes * (1 - p)), np.log1p(-np.minimum(stakes * p, MOST_AT_RISK))
        loss = loss - p * won - (1 - p) * lost
        squares = squares + p * (1 - p) * (won - lost) ** 2
        variance = variance + p * (1 - p) * stakes**2
    return 2 * loss / variance, np.sqrt(squares / variance)
