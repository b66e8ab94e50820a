"""Each raw rate and effect of one measure again, corrected by one labeller's random sample."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from experiments.control.analysis import dose_sides
from experiments.control.control import FACTORS
from experiments.labels.ratings import Rating
from experiments.labels.results import Corrected, CorrectedEffect
from experiments.stats.checked import NO, UNDECIDED, UNLABELLED, YES, CheckedArm
from experiments.stats.correction import corrected
from experiments.stats.effects import holm, matched, sides_of
from experiments.stats.intervals import Contrast
from experiments.stats.results import Effect, Estimate, Finding
from experiments.stats.strata import Arm, Ints
from experiments.stats.table import Design, Measure
from experiments.stats.tally import combine, level_codes, rows_of, tally

FEWEST_LABELS = 10
"""In each arm."""


class Correction:
    def __init__(
        self,
        table: pd.DataFrame,
        design: Design,
        measure: Measure,
        labeller: str,
        sample: Mapping[str, Rating],
    ) -> None:
        """Every reply counts as scored, and its value is its stratum's number. So each stratum's
        mean says where its counts are, however arms have been picked and matched."""
        rows = rows_of(table, measure)
        rows = rows[rows["reply_chars"].notna()]
        items = pd.factorize(rows["item"])[0]
        stratum = combine([*level_codes(rows, design).values(), items], len(rows))
        verdict = _kinds(rows["value"].to_numpy(np.float64, na_value=np.nan))
        label, is_drawn = np.full(len(rows), UNLABELLED), rows["trial"].isin(sample).to_numpy()
        values = [sample[trial].value for trial in rows["trial"][is_drawn]]
        label[is_drawn] = _kinds(np.array(values, dtype=np.float64))
        self._counts = np.zeros((stratum.max(initial=0) + 1, 3, 4))
        np.add.at(self._counts, (stratum, verdict, label), 1)
        self._tally = tally(rows.assign(status="scored", value=stratum), measure, design)
        self._labeller = labeller

    def estimates(self, raw: Sequence[Estimate]) -> Iterator[Corrected]:
        tally = self._tally
        for estimate in raw:
            strata = tally.scored_in(tally.apart_from_controls(tally.cells(estimate.by)))
            contrast = [(1, Arm.of(strata))] if len(strata) else []
            yield Corrected(**self._fields(estimate, contrast))

    def effects(self, raw: Sequence[Effect]) -> list[CorrectedEffect]:
        return holm(
            [
                CorrectedEffect(
                    **self._fields(effect, self._arms(effect)),
                    **effect.model_dump(include={"factor", "level", "baseline"}),
                )
                for effect in raw
            ]
        )

    def _arms(self, effect: Effect) -> Contrast:
        tally, names = self._tally, (effect.factor, effect.level, effect.by)
        if effect.factor in tally.design.uncrossed:
            return matched(tally, dose_sides(tally, *names), FACTORS, paired=True)
        paired = effect.factor in tally.within_items
        return matched(tally, sides_of(tally, *names), [effect.factor], paired=paired)

    def _fields(self, raw: Finding, contrast: Contrast) -> dict[str, Any]:
        arms = [
            (sign, CheckedArm(arm, self._counts[arm.strata.mean.astype(np.intp)]))
            for sign, arm in contrast
        ]
        totals = sum((arm.totals for _, arm in arms), np.zeros((3, 4)))
        fields = raw.model_dump(include={"measure", "by", "controls"}) | {
            "labeller": self._labeller,
            "raw": raw.value,
            "stopping": raw.stopping and "unadjusted",
            "n": int(totals.sum()),
            "labels": int(totals[:, :UNDECIDED].sum()),
            "skipped": int(totals[:, UNDECIDED].sum()),
            "overturned": int(totals[NO, YES] + totals[YES, NO]),
        }
        if not arms or any(arm.totals[:, :UNDECIDED].sum() < FEWEST_LABELS for _, arm in arms):
            return fields
        return fields | corrected(arms, with_p=len(arms) > 1).fields()


def _kinds(values: np.ndarray[Any, np.dtype[np.float64]]) -> Ints:
    return np.where(np.isnan(values), UNDECIDED, values).astype(np.intp)
