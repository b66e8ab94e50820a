"""The quality of a control, from the rows of one measure in one model.

A curve is taken over the same items at every dose. Otherwise an item that drops out at a high dose
would bend it, though no item had moved.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from experiments.control import metrics
from experiments.control.control import ARM, DIRECTION, DOSE, PLACEBO, TREATMENT
from experiments.control.results import Metric, Quality
from experiments.control.uncertainty import Draws
from experiments.stats.strata import Floats
from experiments.stats.table import Measure


@dataclass(frozen=True)
class Curves:
    """Each item's mean in each cell, with a column for each dose and no gaps."""

    frame: pd.DataFrame

    @classmethod
    def of(cls, rows: pd.DataFrame, factors: Sequence[str]) -> Self:
        """`rows` are those of one arm, and `factors` are all that its trials have but dose."""
        means = rows.groupby([*factors, "cluster", "item", DOSE], observed=True)["value"].mean()
        frame = pd.DataFrame(means.unstack(DOSE))
        frame = frame.set_axis([float(dose) for dose in frame.columns], axis=1).sort_index(axis=1)
        return cls(frame.loc[:, frame.notna().mean() > 0.5].dropna())

    @property
    def doses(self) -> list[float]:
        return [float(dose) for dose in self.frame.columns]

    @property
    def mean(self) -> Floats:
        return np.asarray(self._weights() @ self.frame.to_numpy())

    def departures(self) -> pd.DataFrame:
        """Of each cluster from the mean. Differences between paradigms count as the items'."""
        weighted = (self.frame - self.mean).mul(self._weights(), axis=0)
        return weighted.groupby(level="cluster", observed=True).sum()

    def _weights(self) -> Floats:
        """Items weigh equally within a cell, and so do cells."""
        cell = list(self.frame.index.names[:-2])
        sizes = self.frame.iloc[:, 0].groupby(level=cell, observed=True).transform("size")
        weights = 1 / sizes.to_numpy(np.float64)
        return np.asarray(weights / weights.sum())


def qualities(
    rows: pd.DataFrame, measure: Measure, by: dict[str, str], factors: Sequence[str], seed: int
) -> Iterator[Quality]:
    """The treatment's, and then the placebo's. `factors` are the study's own, with `model`."""
    arms = {
        arm: Curves.of(its_rows, [*factors, *([DIRECTION] if arm == PLACEBO else [])])
        for arm in (TREATMENT, PLACEBO)
        if len(its_rows := rows[rows[ARM] == arm])
    }
    low, high = (0.0, 1.0) if measure.binary else measure.bounds or (-np.inf, np.inf)
    for arm, curves in arms.items():
        quality = _quality(curves, measure.name, by | {ARM: arm}, high - low, seed)
        if arm == PLACEBO and quality.efficacy.value is not None:
            directions = curves.frame.groupby(level=DIRECTION, observed=True)
            widest = max(float(metrics.efficacy(Curves(each).mean)) for _, each in directions)
            quality = quality.model_copy(update={"widest_direction": widest})
        elif PLACEBO in arms and arm == TREATMENT:
            gain = _beyond_placebo(curves, arms[PLACEBO], high - low, seed)
            quality = quality.model_copy(update={"efficacy_minus_placebo": gain})
        yield quality


def _quality(curves: Curves, measure: str, by: dict[str, str], span: float, seed: int) -> Quality:
    if curves.frame.empty:
        return Quality(measure=measure, by=by, doses=(), values=(), items=0)
    curve, doses = curves.mean, curves.doses
    items = curves.frame.index.get_level_values("item").nunique()
    bare = Quality(measure=measure, by=by, doses=tuple(doses), values=tuple(curve), items=items)
    if len(doses) < 2:
        return bare
    random = _random(seed)
    draws = Draws.of(curve, curves.departures().to_numpy(), random)
    found = {
        "spearman": draws.other(metrics.spearman, (-1, 1)),
        "ndcg": draws.other(metrics.ndcg, (0, 1)),
        "ndcg_shuffled": metrics.shuffled_ndcg(curve, random),
        "first_difference": draws.size(metrics.first_difference, span),
        "second_difference": draws.size(metrics.second_difference, 2 * span),
        "efficacy": draws.size(metrics.efficacy, span),
        "intensity": round(doses[-1] - doses[0], 12),
    }
    return Quality.model_validate(dict(bare) | found)


def _beyond_placebo(treatment: Curves, placebo: Curves, span: float, seed: int) -> Metric:
    """Over the doses and items that both arms have."""
    doses = [dose for dose in treatment.doses if dose in placebo.doses]
    items = [arm.frame.index.get_level_values("item") for arm in (treatment, placebo)]
    arms = [
        Curves(arm.frame.loc[own.isin(other), doses])
        for arm, own, other in zip((treatment, placebo), items, items[::-1], strict=True)
    ]
    if len(doses) < 2 or arms[0].frame.empty:
        return Metric()
    departures = np.stack([arm.departures().to_numpy() for arm in arms], axis=1)
    draws = Draws.of(np.stack([arm.mean for arm in arms]), departures, _random(seed))
    return draws.other(lambda both: metrics.efficacy(both) @ np.array([1, -1]), (-span, span))


def _random(seed: int) -> np.random.RandomState:
    """NumPy promises that this generator's stream will never change."""
    return np.random.RandomState(seed % 2**32)
