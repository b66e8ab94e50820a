"""Tries a study out under treatments that are not yet part of it, as a search for doses does."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING

from experiments.calls import Steps
from experiments.choice.measures import INDEX, MASS
from experiments.control.control import Treatment, treated
from experiments.judges.judge import Verdict
from experiments.seeds import digest, make_trial
from experiments.studies.procedure import Subject
from experiments.together import together
from experiments.transcript import Transcript, Trial

if TYPE_CHECKING:
    from experiments.studies.study import Study

_MOST_ITEMS = 8


@dataclass(frozen=True)
class Response:
    """Means over the items tried. None where undefined, or if the study lacks that measure."""

    index: float | None
    mass: float | None
    transcripts: tuple[Transcript, ...]


def probe(
    study: "Study", subject: Subject, treatments: Sequence[Treatment]
) -> Steps[list[Response]]:
    """The same few items, each in its first cell, under each treatment. Nothing is stored."""
    procedure, trials = study.procedure(subject), _trials(study, subject)
    played = yield from together(
        [treated(procedure(trial), each, subject) for each in treatments for trial in trials]
    )
    groups = (played[at : at + len(trials)] for at in range(0, len(played), len(trials)))
    return [Response(_mean(study, INDEX, g), _mean(study, MASS, g), tuple(g)) for g in groups]


def _trials(study: "Study", subject: Subject) -> list[Trial]:
    items = sorted(study.item_by_id, key=lambda item: digest([study.seed, item]))[:_MOST_ITEMS]
    return [
        make_trial(study.seed, {"model": subject.name, **study.cells_of(item)[0]}, item, 0)
        for item in items
    ]


def _mean(study: "Study", measure: str, transcripts: Sequence[Transcript]) -> float | None:
    """Undefined if any item is, for the mean would then move with the items that are left."""
    judge = study.judges.get(measure)
    verdicts = [judge.judge(transcript, 0) for transcript in transcripts] if judge else []
    values = [v.value for v in verdicts if isinstance(v, Verdict) and v.value is not None]
    return fmean(values) if len(values) == len(transcripts) else None
