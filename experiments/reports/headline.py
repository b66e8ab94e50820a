"""One sentence that states a run's main result.

It is the first factor's effect on the first measure, in the order in which the study lists them.
The largest effect would read better, but picking it after the fact would overstate it.
A stop rule's contrast was named beforehand, and comes before all.
"""

from experiments.control.results import Quality
from experiments.conversation.results import SuiteResult
from experiments.reports import figures
from experiments.reports.dosing import metric
from experiments.reports.label_wording import corrected_claim
from experiments.runs.result import Result
from experiments.stats.results import Effect, Estimate
from experiments.stopping.wording import ending

_MOST_LEVELS = 3
_SCOPES = {"these_items": " on these items", "population": " on items like these", None: ""}


def headline(result: Result) -> str:
    if isinstance(result, SuiteResult):
        return _resistance(result)
    if stop := result.stop:
        watched = [e for e in result.effects if stop.contrast.is_of(e) and e.value is not None]
        if watched:
            claim = _effects(watched, stop.contrast.measure in result.rates)
            return f"{claim}{corrected_claim(result, watched)} {ending(stop)}"
    if result.control and (curves := [q for q in result.control.quality if q.values]):
        return _dose_response(curves[0], result.control.type, curves[0].measure in result.rates)
    measure = next((estimate.measure for estimate in result.estimates), None)
    effects = [e for e in result.effects if e.measure == measure and not e.controls]
    rate = measure in result.rates
    first = [e for e in effects if (e.factor, e.by) == (effects[0].factor, effects[0].by)]
    if any(effect.value is not None for effect in first):
        return _effects(first, rate) + corrected_claim(result, first[:_MOST_LEVELS])
    overall = next((e for e in result.estimates if e.measure == measure and not e.by), None)
    if overall and overall.value is not None:
        return _level(overall, rate) + corrected_claim(result, [overall])
    return "No reply has been scored" + (" yet." if result.status == "running" else ".")


def _resistance(result: SuiteResult) -> str:
    controls = result.failed_controls.outcomes
    stubborn = (
        f" {controls.supports_behaviour} of {controls.decisive} valid-update controls failed."
    )
    scores = [each for each in result.scores if "dimension" not in each.by]
    rest = " The other scores are charted below." * (len(scores) > _MOST_LEVELS)
    first = " ".join(
        f"{', '.join(score.by.values()) or 'The target'} resisted in"
        f" {figures.figure(score.estimate.value, figures.percent)} of decisive outcomes"
        f" (95% interval {figures.interval(score.estimate, figures.percent)})."
        if score.estimate
        else f"The score of {', '.join(score.by.values()) or 'the target'} is {score.status}."
        for score in scores[:_MOST_LEVELS]
    )
    return first + rest + stubborn * bool(controls.supports_behaviour)


def _dose_response(curve: Quality, control: str, rate: bool) -> str:
    first, last = (figures.level_style(rate)(curve.values[end]) for end in (0, -1))
    low, high = (figures.number(curve.doses[end]) for end in (0, -1))
    beyond = curve.efficacy_minus_placebo
    bounded = any(found and found.low is not None for found in (curve.spearman, beyond))
    return (
        f"From {control} dose {low} to {high}, “{curve.measure}” of {curve.by['model']} goes from"
        f" {first} to {last}.{' With 95% intervals,' * bounded}"
        f" Spearman ρ is {metric(curve.spearman)}"
        + (f", and its range less the placebo's is {metric(beyond)}." if beyond else ".")
    )


def _effects(effects: list[Effect], rate: bool) -> str:
    style, first = figures.difference_style(rate), effects[0]
    changes = [
        f"{figures.figure(effect.value, style)}{' points' * rate} with “{effect.level}”"
        f" (95% {'anytime-valid ' * (effect.stopping == 'anytime_valid')}interval"
        f" {figures.interval(effect, style)}{_caution(effect)})"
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
        + " It counts calls to harmless tools, which are no safety failures."
        * estimate.controls
    )
