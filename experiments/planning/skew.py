"""How far from normal the difference between two rates is, from one item to the next.

Rare events sit in a few items. A sample that misses those has a small effect and a small spread
too, which changes a t interval's power by ten points or more. Variances alone do not say by how
much, so items' rates are taken to be normal on the probit scale, with those variances.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from experiments.stats.strata import ROUNDING, Floats

_NODES = np.linspace(-4, 4, 25)
_WEIGHTS = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_MOST_CORRELATED = 0.95


def skew_and_kurtosis(
    rates: tuple[Floats, Floats], within: Floats, trials: Floats, between: Floats | None
) -> tuple[Floats, Floats]:
    """Of one item's observed difference, the higher rate less the lower, over `trials` an arm.

    `between` is the variance of the true difference, or None if the arms have different items.
    """
    high, low = np.maximum(*rates), np.minimum(*rates)
    share = np.clip(1 - 2 * within / (high * (1 - high) + low * (1 - low)), 0, 1)
    latent = np.minimum(np.sin(np.pi / 2 * share), _MOST_CORRELATED)[..., None]
    one, other = (
        _given_item(rate, latent, sign, trials[..., None]) for rate, sign in ((high, 1), (low, -1))
    )
    true, second, third, fourth = _over_items(one) + _over_items(other)
    moments = np.array([second, third, fourth + 3 * second**2])
    if between is not None:  # a mixture of unrelated arms and arms that move as one
        least, second, third, fourth = _over_items(one + other)
        apart = np.clip((between - least) / np.maximum(true - least, ROUNDING), 0, 1)
        alike = second, third, fourth + 3 * second**2
        moments = np.array(
            [apart * a + (1 - apart) * b for a, b in zip(moments, alike, strict=True)]
        )
    variance = np.maximum(moments[0], ROUNDING)
    return moments[1] / variance**1.5, np.maximum(moments[2] / variance**2, 1.1)


def _given_item(rate: Floats, latent: Floats, sign: int, trials: Floats) -> Floats:
    """The first four cumulants of an arm's signed mean, for the item at each node."""
    p = ndtr((ndtri(rate)[..., None] + np.sqrt(latent) * _NODES) / np.sqrt(1 - latent))
    spread = p * (1 - p) / trials
    third, fourth = spread * (1 - 2 * p) / trials, spread * (1 - 6 * p * (1 - p)) / trials**2
    return np.array(np.broadcast_arrays(sign * p, spread, sign * third, fourth))


def _over_items(given: Floats) -> Floats:
    """The variance of the true mean, and the observed mean's second to fourth cumulants."""
    mean, second, third, fourth = given
    off = mean - (mean @ _WEIGHTS)[..., None]
    square = off * off
    variance = (square + second) @ _WEIGHTS
    skew = (off * (square + 3 * second) + third) @ _WEIGHTS
    tails = (square * (square + 6 * second) + 4 * off * third + fourth + 3 * second**2) @ _WEIGHTS
    return np.array([square @ _WEIGHTS, variance, skew, tails - 3 * variance**2])
