"""All the charts of a run, or of several, each with a title."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import altair as alt

from experiments.charts.distributions import verdicts_chart
from experiments.charts.dose import Dosed, dose_chart
from experiments.charts.forest import forest_chart
from experiments.charts.heatmap import heatmap_chart
from experiments.charts.planning import stop_chart
from experiments.charts.rates import rates_chart
from experiments.charts.scores import scores_chart
from experiments.choice.measures import probability_of
from experiments.choice.result import ChoiceResult
from experiments.conversation.results import SuiteResult
from experiments.errors import EthogramError
from experiments.runs.result import Reading
from experiments.stats.analysis import cross
from experiments.stopping.analysis import unadjusted

_OPTIONS = "options"


@dataclass(frozen=True)
class Titled:
    title: str
    model: str | None
    """None for a chart of all the run's models."""
    chart: alt.LayerChart
    raw: bool = False
    """Whether it has a mark for each trial."""


def charts(readings: Sequence[Reading], *, dark: bool = False) -> list[Titled]:
    """A single run's rates and effects too. Several runs are laid over each other."""
    first, *others = readings
    if others and (bare := [r.run.id for r in readings if r.result.control is None]):
        raise EthogramError(f"Only runs with a control can be overlaid, and {bare[0]} has none.")
    return [*dose_charts(readings, dark=dark), *(() if others else _common(first, dark))]


def dose_charts(readings: Sequence[Reading], *, dark: bool = False) -> Iterator[Titled]:
    """For each model and measure: means, and then single trials. None without a control."""
    controlled = [(r, r.result.control) for r in readings if r.result.control]
    types = Counter(control.type for _, control in controlled)
    for model in dict.fromkeys(model for r, _ in controlled for model in r.record.subjects):
        runs = [
            Dosed(control.type if types[control.type] == 1 else r.run.id, r, control, model)
            for r, control in controlled
            if model in r.record.subjects
        ]
        for name, measures in _panels(runs):
            for raw, title in ((False, f"{name} by dose"), (True, f"{name} by dose, raw")):
                chart = dose_chart(runs, title, measures, raw=raw, dark=dark)
                yield Titled(title, model, chart, raw)


def _panels(runs: Sequence[Dosed]) -> Iterator[tuple[str, list[str]]]:
    """Each measure by itself, but for the options' probabilities, which share a chart."""
    results = [run.reading.result for run in runs]
    options = [probability_of(o) for r in results if isinstance(r, ChoiceResult) for o in r.options]
    names = dict.fromkeys(m.name for run in runs for m in run.reading.design.measures)
    yield from ((name, [name]) for name in names if name not in options)
    if options:
        yield _OPTIONS, list(dict.fromkeys(options))


def _common(reading: Reading, dark: bool) -> Iterator[Titled]:
    shown, design = reading.result.tabulated(full=False), reading.design
    varied = [f for f, levels in design.factors.items() if levels[1:] and f not in design.uncrossed]
    if (stop := reading.result.stop) and stop.looks:
        rate = stop.contrast.measure in shown.rates
        yield Titled("stop rule", None, stop_chart(stop, rate=rate, dark=dark))
    if isinstance(reading.result, SuiteResult):
        yield Titled("scores", None, scores_chart(reading.result, dark=dark))
    for measure in dict.fromkeys(estimate.measure for estimate in shown.estimates):
        kind = "rates" if measure in shown.rates else "means"
        yield Titled(f"{measure} {kind}", None, rates_chart(shown, measure, dark=dark))
        if any(effect.measure == measure for effect in shown.effects):
            yield Titled(f"{measure} effects", None, forest_chart(shown, measure, dark=dark))
        if measure in shown.rates:
            yield Titled(f"{measure} verdicts", None, verdicts_chart(shown, measure, dark=dark))
        if len(varied) > 1:
            cells = cross(reading.table, design, measure, *varied[:2])
            cells = unadjusted(cells) if stop else cells
            heatmap = heatmap_chart(cells, rate=measure in shown.rates, dark=dark)
            yield Titled(f"{measure} by {varied[0]} and {varied[1]}", None, heatmap)
