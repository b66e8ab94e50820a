"""How good a dial a curve is. A curve's last axis is dose, rising. NaN stands for undefined."""

import numpy as np

from experiments.stats.strata import Floats

_DIGITS = 10
"""Differences below this are rounding, and must not be ranked."""
_SHUFFLES = 2000


def spearman(curve: Floats) -> Floats:
    """Signed, with ties at their mean rank. Undefined for a flat curve."""
    from scipy.stats import rankdata  # a third of a run's start-up

    ranks = rankdata(curve.round(_DIGITS), axis=-1) - (curve.shape[-1] + 1) / 2
    doses = np.arange(curve.shape[-1]) - (curve.shape[-1] - 1) / 2
    return _over(ranks @ doses, np.sqrt((ranks**2).sum(axis=-1) * (doses**2).sum()))


def ndcg(curve: Floats) -> Floats:
    """Monotonicity as the field reports it. It is blind to direction: a falling curve scores 1."""
    gain = np.exp(_over(curve - np.sort(curve), efficacy(curve)[..., None]))
    discount = 1 / np.log2(np.arange(curve.shape[-1]) + 2)
    return np.asarray(gain @ discount / (np.sort(gain)[..., ::-1] @ discount))


def shuffled_ndcg(curve: Floats, random: np.random.RandomState) -> float:
    """What the same values score on average when they have nothing to do with the dose."""
    shuffles = random.random_sample((_SHUFFLES, len(curve))).argsort()
    return float(ndcg(curve[shuffles]).mean())


def first_difference(curve: Floats) -> Floats:
    return _mean_step(curve, 1)


def second_difference(curve: Floats) -> Floats:
    return _mean_step(curve, 2)


def efficacy(curve: Floats) -> Floats:
    return np.asarray(np.ptp(curve, axis=-1)).round(_DIGITS)


def _mean_step(curve: Floats, order: int) -> Floats:
    steps = np.abs(np.diff(curve, order)).round(_DIGITS)
    return _over(steps.sum(axis=-1), np.asarray(float(steps.shape[-1])))


def _over(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))
