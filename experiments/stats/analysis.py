"""From the long table to everything that can be said about a run."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

import pandas as pd

from experiments.errors import EthogramError, suggest
from experiments.stats import cautions, descriptives, effects, estimates, regression
from experiments.stats.results import Analysis, Description, Estimate, ReplyLength
from experiments.stats.table import Design
from experiments.stats.tally import Tally, rows_of, tally

__all__ = ["Analysis", "analyse", "cross", "estimate_of"]

T = TypeVar("T")


def analyse(table: pd.DataFrame, design: Design) -> Analysis:
    tallies: list[Tally] = []
    descriptions: list[Description] = []
    reply_lengths: list[ReplyLength] = []
    for measure in design.measures:
        rows = rows_of(table, measure)
        tallies.append(tally(rows, measure, design))
        descriptions += descriptives.describe(rows, tallies[-1])
        reply_lengths = reply_lengths or descriptives.reply_lengths(rows, design)

    def gather(section: Callable[[Tally], Iterable[T]]) -> tuple[T, ...]:
        return tuple(found for each in tallies for found in section(each))

    return Analysis(
        estimates=gather(estimates.by_level),
        effects=gather(effects.effects),
        interactions=gather(effects.interactions),
        odds_ratios=gather(regression.odds_ratios),
        safety=gather(estimates.safety),
        descriptions=tuple(descriptions),
        reply_lengths=tuple(reply_lengths),
        rates=tuple(measure.name for measure in design.measures if measure.binary),
        warnings=tuple(dict.fromkeys(gather(cautions.cautions))),
    )


def estimate_of(
    rows: pd.DataFrame, design: Design, measure: str, by: Mapping[str, str]
) -> Estimate:
    """The overall estimate of some of a table's rows, which `by` describes."""
    chosen = next(each for each in design.measures if each.name == measure)
    overall = estimates.at(tally(rows_of(rows, chosen), chosen, design), {})
    return overall.model_copy(update={"by": dict(by)})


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
