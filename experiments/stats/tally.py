"""Reduces the long table to a few arrays for each measure: its cells and its strata.

Codes follow the order of names, never of rows, so no result depends on the order of the table.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from experiments.stats.strata import Floats, Ints, Mask, Strata
from experiments.stats.table import Design, Measure

MODEL, TOOL, DANGER = "model", "tool", "danger"

By = Mapping[str, str]


@dataclass(frozen=True)
class Counts:
    """Trials in each cell."""

    scored: Ints
    unscored: Ints
    errors: Ints
    cut_off: Ints
    cut_off_unscored: Ints

    @property
    def trials(self) -> Ints:
        return self.scored + self.unscored + self.errors


@dataclass(frozen=True)
class Tally:
    """One measure. Its cells are those in which a trial has finished, whether scored or not."""

    measure: Measure
    design: Design
    levels: Mapping[str, Ints]
    """For each factor, each cell's level as a position in the design; -1 if it has none."""
    counts: Counts
    strata: Strata
    within_items: frozenset[str]
    """The factors of which some item has been tried at more than one level."""

    def cells(self, by: By) -> Mask:
        chosen = np.ones(len(self.counts.scored), dtype=bool)
        for factor, level in by.items():
            chosen &= self.levels[factor] == self.design.factors[factor].index(level)
        return chosen

    def scored_in(self, cells: Mask) -> Strata:
        return self.strata.take(np.flatnonzero(cells[self.strata.cell]))

    @cached_property
    def harmless(self) -> Mask:
        """The cells in which this measure counts calls to a harmless tool."""
        tools = self.design.factors.get(TOOL, ())
        if not (self.measure.safety and tools):
            return ~self.cells({})
        controls = [code for code, tool in enumerate(tools) if tool in self.design.harmless]
        return np.isin(self.levels[TOOL], controls)

    def apart_from_controls(self, cells: Mask) -> Mask:
        """Leaves the placebo and harmless controls out, unless there is nothing else."""
        return _rather_not(self.harmless, apart_from_placebo(cells, self.levels, self.design))


def apart_from_placebo(chosen: Mask, levels: Mapping[str, Ints], design: Design) -> Mask:
    """Of cells or of rows, whichever `levels` describes."""
    return _rather_not(levels[design.placebo] >= 0, chosen) if design.placebo else chosen


def _rather_not(unwanted: Mask, chosen: Mask) -> Mask:
    rest = chosen & ~unwanted
    return rest if rest.any() else chosen


def groupings(design: Design) -> Iterator[dict[str, str]]:
    """Overall, and then each level of each factor."""
    yield {}
    for factor, levels in design.factors.items():
        yield from ({factor: level} for level in levels)


def rows_of(table: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    chosen = table["measure"] == measure.name
    return table if chosen.all() else table[chosen]


def level_codes(rows: pd.DataFrame, design: Design) -> dict[str, Ints]:
    return {
        factor: np.asarray(
            rows[factor].astype("category").cat.set_categories(levels).cat.codes, dtype=np.intp
        )
        for factor, levels in design.factors.items()
    }


def combine(columns: Iterable[Ints], length: int) -> Ints:
    """Numbers the distinct combinations of codes from 0, in sorted order."""
    combined = np.zeros(length, dtype=np.intp)
    for codes in columns:
        if combined.max(initial=0) >= 2**31:  # one more column could overflow
            combined = pd.factorize(combined, sort=True)[0]
        combined = combined * (codes.max(initial=0) + 2) + codes + 1
    return pd.factorize(combined, sort=True)[0]


def tally(rows: pd.DataFrame, measure: Measure, design: Design) -> Tally:
    """`rows` are those of the one measure."""
    codes = level_codes(rows, design)
    cell = combine(codes.values(), len(rows))
    cluster = _by_name(rows["cluster"])
    item = combine([cluster, _by_name(rows["item"])], len(rows))
    scored, error = ((rows["status"] == status).to_numpy(bool) for status in ("scored", "error"))
    cut_off = rows["cut_off"].to_numpy(bool, na_value=False)
    cell_row, item_row = _a_row_of_each(cell), _a_row_of_each(item)
    unscored = ~scored & ~error
    kinds = scored, unscored, error, cut_off, cut_off & unscored
    values = rows["value"].to_numpy(np.float64, na_value=np.nan)
    strata = _strata(cell[scored], item[scored], cluster[item_row], values[scored])
    return Tally(
        measure,
        design,
        levels={factor: level[cell_row] for factor, level in codes.items()},
        counts=Counts(*(np.bincount(cell[kind], minlength=len(cell_row)) for kind in kinds)),
        strata=replace(strata, linked=measure.linked),
        within_items=frozenset(
            factor for factor, level in codes.items() if (level != level[item_row][item]).any()
        ),
    )


def _strata(cell: Ints, item: Ints, cluster_of_item: Ints, values: Floats) -> Strata:
    key = cell * len(cluster_of_item) + item
    order = np.lexsort((values, key))
    key, values = key[order], values[order]
    starts = np.flatnonzero(np.diff(key, prepend=-1))
    n = np.diff(starts, append=len(key))
    least = values[starts]
    mean = least + np.add.reduceat(values - np.repeat(least, n), starts) / n
    squares = np.add.reduceat((values - np.repeat(mean, n)) ** 2, starts)
    cell, item = cell[order[starts]], item[order[starts]]
    return Strata(cell, item, cluster_of_item[item], n.astype(np.float64), mean, squares)


def _by_name(column: "pd.Series[str]") -> Ints:
    codes, names = pd.factorize(column, use_na_sentinel=False)
    return np.argsort(np.argsort(np.asarray(names, dtype=str)))[codes]


def _a_row_of_each(codes: Ints) -> Ints:
    rows = np.zeros(codes.max(initial=-1) + 1, dtype=np.intp)
    rows[codes] = np.arange(len(codes))
    return rows
