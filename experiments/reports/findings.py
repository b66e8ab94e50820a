"""The sections on one measure: its estimates, safety rates, effects and odds ratios."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from experiments.reports import figures
from experiments.reports.figures import Style, figure
from experiments.reports.sections import Row, Section, tables
from experiments.stats.results import Analysis, Effect, Estimate, Finding, Safety, Test
from experiments.stats.strata import MIN_CLUSTERS

SCOPES = {
    "these_items": (
        "Intervals about these items say what more repeats would show, and nothing of other"
        f" items: that takes {MIN_CLUSTERS} items (or clusters) of similar weight in each arm."
    ),
    "population": (
        "Intervals about the population allow for differences between items, and speak of"
        " items like these in general."
    ),
}


class Placed(Protocol):
    @property
    def by(self) -> Mapping[str, str]: ...


P = TypeVar("P", bound=Placed)


def distinct(entries: Iterable[P]) -> list[P]:
    """Without factors of one level, whose entry only repeats the overall one."""
    entries = list(entries)
    levels = Counter(factor for entry in entries for factor in entry.by)
    return [entry for entry in entries if all(levels[factor] > 1 for factor in entry.by)]


def place(by: Mapping[str, str], *, controls: bool = False) -> dict[str, str]:
    level = ", ".join(by.values()) + (" (harmless)" if controls and by else "")
    return {"factor": ", ".join(by) or "overall", "level": level}


def scopes(findings: Iterable[Finding]) -> tuple[str, ...]:
    used = {finding.scope for finding in findings}
    return tuple(sentence for scope, sentence in SCOPES.items() if scope in used)


def basis(finding: Finding, among: Sequence[Finding], *, full: bool) -> dict[str, str]:
    """The method and scope. A brief table has only the scope, and that only if it varies."""
    scope = {"scope": (finding.scope or "").replace("_", " ")}
    if full:
        return {"method": finding.method or ""} | scope
    return scope if len(scopes(among)) > 1 else {}


def tested(test: Test, name: str, style: Style) -> dict[str, str]:
    return {
        name: figure(test.value, style),
        "95% interval": figures.interval(test, style),
        "n": f"{test.n:,}",
        "p": figure(test.p, figures.p_value),
        "p (Holm)": figure(test.p_adjusted, figures.p_value),
    }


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
        sentences = list(scopes(shown))
        if any(estimate.controls for estimate in shown):
            sentences.append("Harmless controls count only in the rows that are marked so.")
        if any(estimate.n and estimate.low is None for estimate in shown):
            sentences.append("A mean whose values show no spread has no interval.")
        if self.full:
            sentences.append("Items weigh equally, and so do the cells of other factors.")
        rows = (self._estimate_row(estimate, shown) for estimate in shown)
        heading = f"{self.measure}: {'rates' if self.rate else 'means'}"
        return Section(heading, tuple(sentences), tables(rows))

    def _estimate_row(self, estimate: Estimate, among: Sequence[Estimate]) -> Row:
        style = figures.level_style(self.rate)
        words = place(estimate.by, controls=estimate.controls)
        if estimate.controls and not estimate.by:
            words["level"] = "(harmless)"
        return words, {
            "rate" if self.rate else "mean": figure(estimate.value, style),
            "95% interval": figures.interval(estimate, style),
            "n": f"{estimate.n:,}",
            "unscored": f"{estimate.unscored:,}",
            "errors": f"{estimate.errors:,}",
            "cut off": f"{estimate.cut_off:,}",
            **basis(estimate, among, full=self.full),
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
                f"Holm's adjustment also counts {len(effects) - len(shown)} effects within one"
                " model or tool, which --show-stats lists."
            )
        rows = self._rows(shown, "effect", figures.difference_style(self.rate))
        return Section(f"{self.measure}: effects", tuple(sentences), tables(rows))

    def _interactions(self) -> Section:
        shown = [i for i in self.analysis.interactions if i.measure == self.measure]
        sentences = (
            f"The effect in each model minus the same effect in {first.baseline_model}{self._unit}."
            for first in shown[:1]
        )
        rows = self._rows(shown, "difference", figures.difference_style(self.rate))
        return Section(f"{self.measure}: interactions with model", tuple(sentences), tables(rows))

    def _odds_ratios(self) -> Section:
        shown = [ratio for ratio in self.analysis.odds_ratios if ratio.measure == self.measure]
        sentence = (
            "From one logistic regression on all factors, by Firth's method, without interactions."
            " 1 means no difference from the baseline."
        )
        rows = self._rows(shown, "odds ratio", figures.number)
        return Section(f"{self.measure}: odds ratios", (sentence,), tables(rows))

    @property
    def _unit(self) -> str:
        return ", in percentage points" if self.rate else ""

    def _rows(self, effects: Sequence[Effect], name: str, style: Style) -> Iterator[Row]:
        for effect in effects:
            levels = f"{effect.level} vs {effect.baseline}" + " (harmless)" * effect.controls
            words = {"factor": effect.factor, "levels": levels, "within": figures.where(effect.by)}
            yield words, tested(effect, name, style) | basis(effect, effects, full=self.full)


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
