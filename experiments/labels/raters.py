"""A run's judges and labellers, and which replies any two of them have both rated."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from experiments.errors import EthogramError, suggest
from experiments.labels import scales
from experiments.labels.agreement import Comparison, Rated
from experiments.labels.kept import Label
from experiments.labels.ratings import Rating, Ratings, ratings_of, verdict_rating
from experiments.labels.results import Agreement, Rater
from experiments.runs.ledger import Ledger
from experiments.studies.study import Study


@dataclass(frozen=True)
class Raters:
    study: Study
    ledger: Ledger
    labels: list[Label]
    most: int = 20
    """Disagreements to keep of each comparison."""

    @cached_property
    def labellers(self) -> dict[tuple[str, str], Ratings]:
        """By measure and name."""
        found = {(label.measure, label.labeller) for label in self.labels}
        return {
            (measure, name): ratings_of(self.labels, self.study, self.ledger, measure, name)
            for measure in scales.labellable(self.study)
            for name in sorted(name for of, name in found if of == measure)
        }

    def usual(self) -> Iterator[Agreement]:
        """Each judge with its labellers, and those with each other."""
        for measure, name in self.labellers:
            yield from self._with_judge(measure, measure, name)
        for (measure, one), (of, other) in combinations(self.labellers, 2):
            if of == measure:
                yield from self._of_labellers(measure, one, other)

    def between(self, one: str, other: str, measure: str | None) -> list[Agreement]:
        """Any two by name. A labeller is compared on `measure`, or else on all that it labelled."""
        judges = scales.labellable(self.study)
        known = [*judges, *(name for _, name in self.labellers)]
        for name in (one, other):
            if name not in known:
                raise EthogramError(
                    f"There is no judge or labeller '{name}'. {suggest(name, known)}"
                )
        if one == other:
            raise EthogramError(f"Choose two different judges or labellers, not '{one}' twice.")
        if one in judges and other in judges:
            return list(self._of_judges(one, other))
        if other in judges:
            one, other = other, one
        measures = [of for of, name in self.labellers if name == other and measure in (None, of)]
        if one in judges:
            measures = [one] if one in measures else measures
            return [found for of in measures for found in self._with_judge(of, one, other)]
        shared = (of for of in measures if (of, one) in self.labellers)
        return [found for of in shared for found in self._of_labellers(of, one, other)]

    def _with_judge(self, measure: str, judge: str, labeller: str) -> Iterator[Agreement]:
        ratings = self.labellers[measure, labeller]
        sample, others = (list(self._judged(judge, r)) for r in (ratings.sample, ratings.others))
        by_value = not all(self._fits(measure, judge, each) for each in (*sample, *others))
        raters = Rater(name=judge, kind="judge"), Rater(name=labeller, kind="labeller")
        comparison = Comparison(measure, *raters, by_value, self.most)
        yield from comparison.over(sample, "sample")
        yield from comparison.over(others, "other")

    def _judged(self, judge: str, ratings: Mapping[str, Rating]) -> Iterator[Rated]:
        for trial, rating in ratings.items():
            outcome = self.ledger.outcome(trial)
            if outcome and (judgement := self.ledger.judgements(outcome).get(judge)):
                yield outcome, verdict_rating(judgement), rating

    def _fits(self, measure: str, judge: str, rated: Rated) -> bool:
        """Whether a verdict is in the words of `measure`, and they are worth the same there."""
        (outcome, verdict, _), judges = rated, self.study.judges
        if not outcome.transcript:
            return True
        scale, own = (scales.scale(judges[name], outcome.transcript) for name in (measure, judge))
        return scale == own and verdict.label in (None, *scale)

    def _of_labellers(self, measure: str, one: str, other: str) -> Iterator[Agreement]:
        first, second = (self.labellers[measure, name] for name in (one, other))
        raters = Rater(name=one, kind="labeller"), Rater(name=other, kind="labeller")
        comparison = Comparison(measure, *raters, False, self.most)
        both = first.sample.keys() & second.sample.keys()
        rest = [
            {trial: r for trial, r in (each.sample | each.others).items() if trial not in both}
            for each in (first, second)
        ]
        yield from comparison.over(self._shared(first.sample, second.sample), "sample")
        yield from comparison.over(self._shared(*rest), "other")

    def _shared(self, first: Mapping[str, Rating], second: Mapping[str, Rating]) -> Iterator[Rated]:
        for trial, rating in first.items():
            if trial in second and (outcome := self.ledger.outcome(trial)):
                yield outcome, rating, second[trial]

    def _of_judges(self, one: str, other: str) -> Iterator[Agreement]:
        def rated() -> Iterator[Rated]:
            for entry in self.ledger.entries():
                if one in (found := entry.judgements) and other in found:
                    yield entry.outcome, verdict_rating(found[one]), verdict_rating(found[other])

        by_value = not all(
            self._fits(one, other, (outcome, verdict, verdict))
            for outcome, *verdicts in rated()
            for verdict in verdicts
        )
        raters = Rater(name=one, kind="judge"), Rater(name=other, kind="judge")
        return Comparison(one, *raters, by_value, self.most).over(rated(), "all")
