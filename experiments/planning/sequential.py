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


def sequential_power(
    rule: Rule, effect: Floats, error: Floats, bets: Floats, rounds: Floats, joined: bool
) -> Floats:
    """Takes the summed differences as a Brownian motion, and the boundary as its last tangent.

    `error` is the standard error at the maximum, where the smaller arm has had that many `bets`.
    `joined` says whether one bet covers both arms.
    """
    effect, error, bets, rounds = np.broadcast_arrays(
        effect / rule.span, error / rule.span, bets, rounds
    )
    stakes, shares = (each.reshape(-1, *[1] * effect.ndim) for each in (STAKES, LOG_SHARES))
    deviation = bets * error
    learning = np.log1p(rounds) / rounds  # the centres are estimated on the way
    at_risk = 1 + effect if joined else (1 + effect) / 2
    hoeffding = bets / (1 if joined else 2)
    variance = np.where(stakes * at_risk > MOST_AT_RISK, hoeffding, deviation**2 * (1 + learning))
    logs = shares - stakes**2 * variance / 2
    boundary = -ruled_out(logs)
    capital = np.exp(logs + stakes * boundary)
    rise = (capital * stakes**2 * variance / 2).sum(axis=0) / (capital * stakes).sum(axis=0)
    drift, end, rise = effect / error, boundary / deviation, rise / deviation
    start = end - rise + _OVERSHOOT / np.sqrt(rounds)
    earlier = np.exp(np.minimum(2 * start * (drift - rise) + log_ndtr(rise - drift - start), 0))
    power = np.minimum(ndtr(drift - rise - start) + earlier, 1)
    if rule.width is None:
        return np.asarray(power)
    reach = rule.width / rule.span / 2
    return np.where(boundary / bets < reach, ndtr((effect / reach - 1) * end), power)
