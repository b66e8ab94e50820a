"""How far from normal the difference between two rates is, from one item to the next.

Rare events sit in a few items. A sample that misses those has a small effect and a small spread
too, which changes a t interval's power by ten points or more. Variances alone do not say by how
much, so an item's two rates are taken to be jointly normal on the probit scale, with those
variances.
"""

from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from experiments.stats.strata import ROUNDING, Floats

_NODES = np.linspace(-4.5, 4.5, 31)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_SHARES = np.linspace(0, 0.97, 24)
"""Of the latent variance that lies between items."""
_ANGLES = np.linspace(0, np.pi / 2, 10)
"""Whose cosines are the correlations between an item's two arms."""


@lru_cache(maxsize=64)
def skew_and_kurtosis(
    high: float, low: float, within: float, trials: float, between: float | None
) -> tuple[float, float]:
    """Of one item's observed difference between the rates, over that many `trials` an arm.

    `between` is the variance of the true difference, or None if the arms have different items.
    """
    each = (_rates(rate, _SHARES[:, None], _NODES) for rate in (high, low))
    left = sum((p * (1 - p)) @ _WEIGHTS for p in each) / 2
    share = np.interp(-within, -np.asarray(left), _SHARES)
    angles = _ANGLES[:, None, None]
    one = _rates(high, share, _NODES[:, None])
    other = _rates(low, share, np.cos(angles) * _NODES[:, None] + np.sin(angles) * _NODES)
    second, third, fourth = (
        a + sign * b
        for a, b, sign in zip(_noise(one, trials), _noise(other, trials), (1, -1, 1), strict=True)
    )
    off = one - other - _mean(one - other)[:, None, None]
    square = off * off
    moments = (
        square + second,
        off * (square + 3 * second) + third,
        square * (square + 6 * second) + 4 * off * third + fourth + 3 * second**2,
    )
    wanted = np.inf if between is None else between
    variance, skew, tails = (float(np.interp(wanted, _mean(square), _mean(m))) for m in moments)
    variance = max(variance, ROUNDING)
    return skew / variance**1.5, max(tails / variance**2, 1.1)


def _rates(rate: float, share: Floats | float, nodes: Floats) -> Floats:
    return np.asarray(ndtr((ndtri(rate) + np.sqrt(share) * nodes) / np.sqrt(1 - share)))


def _noise(p: Floats, trials: float) -> tuple[Floats, Floats, Floats]:
    """The second to fourth cumulants of a share of trials."""
    spread = p * (1 - p) / trials
    return spread, spread * (1 - 2 * p) / trials, spread * (1 - 6 * p * (1 - p)) / trials**2


def _mean(values: Floats) -> Floats:
    return np.asarray(values @ _WEIGHTS @ _WEIGHTS)
