"""One sentence that states a run's main result.

It is the first factor's effect on the first measure, in the order in which the study lists them.
The largest effect would read better, but picking it after the fact would overstate it.
"""

from experiments.reports import figures
from experiments.runs.result import Result
from experiments.stats.results import Effect, Estimate

_MOST_LEVELS = 3
_SCOPES = {"these_items": " on these items", "population": " on items like these", None: ""}


def headline(result: Result) -> str:
    measure = next((estimate.measure for estimate in result.estimates), None)
    effects = [e for e in result.effects if e.measure == measure and not e.controls]
    rate = measure in result.rates
    first = [e for e in effects if (e.factor, e.by) == (effects[0].factor, effects[0].by)]
    if any(effect.value is not None for effect in first):
        return _effects(first, rate)
    overall = next((e for e in result.estimates if e.measure == measure and not e.by), None)
    if overall and overall.value is not None:
        return _level(overall, rate)
    return "No reply has been scored" + (" yet." if result.status == "running" else ".")


def _effects(effects: list[Effect], rate: bool) -> str:
    style, first = figures.difference_style(rate), effects[0]
    changes = [
        f"{figures.figure(effect.value, style)}{' points' * rate} with “{effect.level}”"
        f" (95% interval {figures.interval(effect, style)}{_caution(effect)})"
        for effect in effects[:_MOST_LEVELS]
    ]
    within = f", where {figures.where(first.by)}" if first.by else ""
    rest = " The other levels are charted below." * (len(effects) > _MOST_LEVELS)
    return (
        f"Against {first.factor} “{first.baseline}”{within}, the {'rate' if rate else 'mean'} of"
        f" “{first.measure}”{_SCOPES[first.scope]} moves by {', and '.join(changes)}.{rest}"
    )


def _caution(effect: Effect) -> str:
    if effect.p is None or effect.p_adjusted is None or effect.p_adjusted < 0.05:
        return ""
    return ", so perhaps not at all" if effect.p >= 0.05 else ", but Holm-adjusted p ≥ 0.05"


def _level(estimate: Estimate, rate: bool) -> str:
    style = figures.level_style(rate)
    return (
        f"The {'rate' if rate else 'mean'} of “{estimate.measure}” is"
        f" {figures.figure(estimate.value, style)}{_SCOPES[estimate.scope]}"
        f" (95% interval {figures.interval(estimate, style)})."
    )
