"""Labels and verdicts in one form, so that any two raters can be compared."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from experiments.labels import sample, scales
from experiments.labels.kept import Label
from experiments.runs.ledger import Ledger
from experiments.runs.record import Judgement
from experiments.studies.study import Study


@dataclass(frozen=True, slots=True)
class Rating:
    """Both are None for a reply that was skipped or left unscored."""

    label: str | None
    value: float | None


def verdict_rating(judgement: Judgement) -> Rating:
    verdict = judgement.verdict
    if verdict is None or verdict.value is None:
        return Rating(None, None)
    return Rating(verdict.label, verdict.value)


@dataclass(frozen=True)
class Ratings:
    """One labeller's on one measure, by trial."""

    ledger: Ledger
    drawn: Mapping[str, Rating]
    picked: Mapping[str, Rating]
    unblinded: frozenset[str]
    older: frozenset[str]
    """Labelled before the judge was last changed, which may have been done to fit them."""
    num_outdated: int
    """Labels of a reply that was generated again, or in words that the judge no longer has."""

    @cached_property
    def sample(self) -> dict[str, Rating]:
        """The drawn labels up to the first reply that has none. Only these are a random sample:
        past a gap, the labeller has chosen which replies to do."""
        order = (outcome.trial.id for outcome in sample.in_order(self.ledger))
        unbroken = takewhile(self.drawn.__contains__, order) if self.drawn else ()
        return {trial: self.drawn[trial] for trial in unbroken}

    @cached_property
    def others(self) -> dict[str, Rating]:
        past_gap = {
            trial: rating for trial, rating in self.drawn.items() if trial not in self.sample
        }
        return past_gap | dict(self.picked)


def ratings_of(
    labels: Iterable[Label], study: Study, ledger: Ledger, measure: str, labeller: str
) -> Ratings:
    """A label's value is found anew, so it follows a judge whose target has been changed."""
    drawn: dict[str, Rating] = {}
    picked: dict[str, Rating] = {}
    unblinded, older, num_outdated = set(), set(), 0
    for label in labels:
        if (label.measure, label.labeller) != (measure, labeller):
            continue
        outcome = ledger.outcome(label.trial)
        if not (outcome and outcome.transcript and outcome.finished == label.of):
            num_outdated += 1
            continue
        scale = scales.scale(study.judges[measure], outcome.transcript)
        if label.label is not None and label.label not in scale:
            num_outdated += 1
            continue
        value = None if label.label is None else scale[label.label]
        (drawn if label.drawn else picked)[label.trial] = Rating(label.label, value)
        if label.drawn and not label.blind:
            unblinded.add(label.trial)
        if label.revision < ledger.revision(measure):
            older.add(label.trial)
    return Ratings(ledger, drawn, picked, frozenset(unblinded), frozenset(older), num_outdated)
