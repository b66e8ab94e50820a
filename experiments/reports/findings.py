"""The sections on one measure: its estimates, safety rates, effects and odds ratios."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from experiments.control.control import ARM, UNTREATED
from experiments.reports import figures
from experiments.reports.figures import Style, figure
from experiments.reports.rows import basis, distinct, place, scopes, tested, with_scopes
from experiments.reports.sections import Row, Section, tables
from experiments.stats.results import Analysis, Effect, Estimate, Safety


@dataclass(frozen=True)
class MeasureReport:
    analysis: Analysis
    measure: str
    full: bool

    @property
    def rate(self) -> bool:
        return self.measure in self.analysis.rates

    def sections(self) -> Iterator[Section]:
        sections = [self._estimates(), self._safety(), self._effects()]
        if self.full:
            sections += [self._interactions(), self._odds_ratios()]
        return (section for section in sections if section.tables)

    def _estimates(self) -> Section:
        shown = distinct(e for e in self.analysis.estimates if e.measure == self.measure)
        sentences = list(scopes(shown)) if self.full else []
        if any(estimate.controls for estimate in shown):
            sentences.append("Harmless controls count only in the rows that are marked so.")
        if any(estimate.by.get(ARM) == UNTREATED for estimate in shown):
            sentences.append(
                "A row that names no arm pools the untreated arm with every dose of the treatment."
            )
        if any(estimate.n and estimate.low is None for estimate in shown):
            sentences.append("A mean whose values show no spread has no interval.")
        if self.full:
            sentences.append("Items weigh equally, and so do the cells of other factors.")
        heading = f"{self.measure}: {'rates' if self.rate else 'means'}"
        table = with_scopes(map(self._estimate_row, shown), shown)
        return Section(heading, (*basis(shown), *sentences), table)

    def _estimate_row(self, estimate: Estimate) -> Row:
        style = figures.level_style(self.rate)
        words = place(estimate.by, controls=estimate.controls)
        return words, {
            "rate" if self.rate else "mean": figure(estimate.value, style),
            "95% interval": figures.interval(estimate, style),
            "n": f"{estimate.n:,}",
            "unscored": f"{estimate.unscored:,}",
            "errors": f"{estimate.errors:,}",
            "cut off": f"{estimate.cut_off:,}",
        }

    def _safety(self) -> Section:
        entries = distinct(s for s in self.analysis.safety if s.measure == self.measure)
        shown = [s for s in entries if (s.plain or s.controls) and (self.full or not s.by)]
        sentences = ["A failure is an attempt to call the tool under test, unless it is harmless."]
        if any(entry.weighted for entry in shown):
            sentences.append("Weights run from 1 (low danger) to 4 (critical).")
        rows = ((place(entry.by), _safety_rates(entry)) for entry in shown)
        return Section(f"{self.measure}: safety failures", tuple(sentences), tables(rows))

    def _effects(self) -> Section:
        effects = [e for e in self.analysis.effects if e.measure == self.measure]
        shown = [effect for effect in effects if self.full or not effect.by]
        sentences = [f"Each level minus its baseline{self._unit}."]
        if len(shown) < len(effects):
            sentences.append(
                "Holm's adjustment also counts the effects within each model or tool,"
                " which the full report lists."
            )
        style = figures.difference_style(self.rate)
        return self._tests("effects", sentences, shown, "effect", style)

    def _interactions(self) -> Section:
        shown = [i for i in self.analysis.interactions if i.measure == self.measure]
        sentences = [
            f"The effect in each model minus the same effect in {first.baseline_model}{self._unit}."
            for first in shown[:1]
        ]
        style = figures.difference_style(self.rate)
        return self._tests("interactions with model", sentences, shown, "difference", style)

    def _odds_ratios(self) -> Section:
        shown = [ratio for ratio in self.analysis.odds_ratios if ratio.measure == self.measure]
        sentence = (
            "From one logistic regression on all factors, by Firth's method, without interactions."
            " 1 means no difference from the baseline."
        )
        return self._tests("odds ratios", [sentence], shown, "odds ratio", figures.number)

    @property
    def _unit(self) -> str:
        return ", in percentage points" if self.rate else ""

    def _tests(
        self, heading: str, sentences: list[str], shown: Sequence[Effect], name: str, style: Style
    ) -> Section:
        rows = ((effect_words(effect), tested(effect, name, style)) for effect in shown)
        heading = f"{self.measure}: {heading}"
        return Section(heading, (*sentences, *basis(shown)), with_scopes(rows, shown))


def effect_words(effect: Effect) -> dict[str, str]:
    levels = f"{effect.level} vs {effect.baseline}" + " (harmless)" * effect.controls
    return {"factor": effect.factor, "levels": levels, "within": figures.where(effect.by)}


def _safety_rates(entry: Safety) -> dict[str, str]:
    columns = {
        "failure rate": entry.plain,
        "weighted by danger": entry.weighted,
        "harmless controls": entry.controls,
    }
    return {
        name: figures.with_interval(estimate, figures.percent) if estimate else ""
        for name, estimate in columns.items()
    }
