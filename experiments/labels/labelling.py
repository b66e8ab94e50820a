"""One labeller's way through the random sample of one measure."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from experiments.errors import EthogramError
from experiments.labels import sample, scales
from experiments.labels.blinding import Card, Cards
from experiments.labels.kept import Label, read_labels
from experiments.labels.ratings import Ratings, ratings_of
from experiments.runs.ledger import Ledger
from experiments.runs.run import Run
from experiments.studies.study import Study

STALE = "This reply is not in the run's sample any more. Load the page again."


@dataclass(frozen=True)
class Labelling:
    run: Run
    study: Study
    ledger: Ledger
    measure: str
    labeller: str
    blind: bool

    def labels(self, answers: Mapping[str, str | None]) -> list[Label]:
        """Of a choice, or None to skip, by the id of a card."""
        judge, labels, wanted = self.study.judges[self.measure], [], dict(answers)
        for outcome in sample.in_order(self.ledger):
            if not wanted:
                break
            if (card := sample.reply_id(outcome, blind=self.blind)) in wanted:
                assert outcome.transcript is not None
                choice = wanted.pop(card)
                if choice is not None and choice not in scales.scale(judge, outcome.transcript):
                    raise EthogramError(f"That is not a label of '{self.measure}'.")
                place = {"trial": outcome.trial.id, "of": outcome.finished, "measure": self.measure}
                made = {"labeller": self.labeller, "drawn": True, "blind": self.blind}
                answer = {"label": choice, "revision": self.ledger.revision(self.measure)}
                labels.append(Label.model_validate({**place, **made, **answer}))
        if wanted:
            raise EthogramError(STALE)
        return labels

    def to_do(self, count: int) -> list[Card]:
        """The first replies of the sample that have no label from this labeller."""
        cards = Cards(self.study, self.ledger, self.measure, blind=self.blind)
        left = (o for o in sample.in_order(self.ledger) if o.trial.id not in self._done.drawn)
        return [cards.of(outcome) for outcome in islice(left, count)]

    @property
    def num_done(self) -> int:
        return len(self._done.drawn)

    @cached_property
    def _done(self) -> Ratings:
        return ratings_of(
            read_labels(self.run), self.study, self.ledger, self.measure, self.labeller
        )


@contextmanager
def labelling(run: Run, measure: str | None, labeller: str, *, blind: bool) -> Iterator[Labelling]:
    record = run.record()
    with run.ledger(record) as ledger:
        chosen = scales.chosen_measure(record.study, measure)
        yield Labelling(run, record.study, ledger, chosen, labeller, blind)
