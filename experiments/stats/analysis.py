"""From the long table to everything that can be said about a run."""

import pandas as pd

from experiments.errors import EthogramError, suggest
from experiments.stats import effects, estimates
from experiments.stats.results import Analysis, Estimate
from experiments.stats.table import Design
from experiments.stats.tally import rows_of, tally

__all__ = ["Analysis", "analyse", "cross"]


def analyse(table: pd.DataFrame, design: Design) -> Analysis:
    tallies = [tally(rows_of(table, measure), measure, design) for measure in design.measures]
    return Analysis(
        estimates=tuple(found for each in tallies for found in estimates.by_level(each)),
        effects=tuple(found for each in tallies for found in effects.effects(each)),
        interactions=tuple(found for each in tallies for found in effects.interactions(each)),
        safety=tuple(found for each in tallies for found in estimates.safety(each)),
        rates=tuple(measure.name for measure in design.measures if measure.binary),
    )


def cross(
    table: pd.DataFrame, design: Design, measure: str, first: str, second: str
) -> tuple[Estimate, ...]:
    """An estimate for each pair of levels of two factors, as a heatmap shows them."""
    measures = {each.name: each for each in design.measures}
    if measure not in measures:
        raise EthogramError(f"There is no measure '{measure}'. {suggest(measure, measures)}")
    for factor in (first, second):
        if factor not in design.factors:
            raise EthogramError(f"There is no factor '{factor}'. {suggest(factor, design.factors)}")
    if first == second:
        raise EthogramError(f"Choose two different factors, not '{first}' twice.")
    chosen = measures[measure]
    return tuple(estimates.by_pair(tally(rows_of(table, chosen), chosen, design), first, second))
