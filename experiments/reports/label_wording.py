"""What labels add to a run's claim and to its methods paragraph."""

from collections.abc import Iterator, Sequence

from experiments.labels.kept import GUEST
from experiments.labels.results import Checked, Corrected, CorrectedEffect
from experiments.reports import figures
from experiments.stats.results import Effect, Estimate


def corrected_claim(result: Checked, claimed: Sequence[Effect] | Sequence[Estimate]) -> str:
    """The claim's numbers again, by the largest sample, and the owner's before any guest's."""
    places = [_place(raw) for raw in claimed]
    by_labeller: dict[str, list[Corrected]] = {}
    for found in (*result.corrected_estimates, *result.corrected_effects):
        if _place(found) in places and found.value is not None:
            by_labeller.setdefault(found.labeller, []).append(found)
    if not by_labeller:
        return ""
    largest = max(
        by_labeller.values(),
        key=lambda own: (not own[0].labeller.endswith(GUEST), sum(found.labels for found in own)),
    )
    numbers = ", and ".join(map(_number, largest))
    caveat = ", not adjusted for stopping" * bool(largest[0].stopping)
    return f" Corrected by the labels of {largest[0].labeller}, that is {numbers}{caveat}."


def _place(finding: Effect | Estimate | Corrected) -> tuple[object, ...]:
    step = (finding.factor, finding.level) if isinstance(finding, Effect) else ()
    return finding.measure, finding.by, *step


def _number(found: Corrected) -> str:
    if isinstance(found, CorrectedEffect):
        style, unit = figures.difference_style(rate=True), f" points with “{found.level}”"
    else:
        style, unit = figures.level_style(rate=True), ""
    return f"{figures.figure(found.value, style)}{unit} ({figures.interval(found, style)})"


def label_methods(result: Checked) -> Iterator[str]:
    for found in result.agreements:
        if found.among == "sample" and found.first.kind == "judge":
            size = sum(pair.count for pair in found.confusion)
            yield (
                f"For “{found.measure}”, {found.second.name} was given a random sample of {size:,}"
                " replies to label, without the judge's verdicts (Cohen's κ with the judge:"
                f" {figures.figure(found.kappa, figures.kappa)})."
            )
    findings = (*result.corrected_estimates, *result.corrected_effects)
    if used := dict.fromkeys(finding.method for finding in findings if finding.method):
        yield (
            "Corrected rates and effects are prediction-powered estimates from those labels,"
            f" stratified by verdict, with small-sample intervals ({', '.join(used)})."
        )
