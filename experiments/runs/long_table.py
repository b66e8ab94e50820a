"""Builds the long table that analysis reads (see `experiments.stats.table`)."""

from collections.abc import Iterable

import pandas as pd

from experiments.runs.ledger import Entry
from experiments.runs.record import Judgement, RunRecord
from experiments.stats.table import COLUMNS
from experiments.studies.procedure import Observation
from experiments.transcript import Trial

_TYPES = {
    **dict.fromkeys(["item", "cluster", "measure", "status", "label"], "category"),
    **dict.fromkeys(["value", "reply_chars", "reply_tokens"], "float64"),
    "repeat": "int64",
    "cut_off": "bool",
}


def long_table(record: RunRecord, entries: Iterable[Entry]) -> pd.DataFrame:
    study = record.study
    factors = study.design(study.models).factors
    rows = []
    for entry in entries:
        trial, transcript = entry.outcome.trial, entry.outcome.transcript
        levels = [trial.factors.get(factor) for factor in factors]
        where = (*levels, trial.id, trial.item, study.cluster_of(trial.item), trial.repeat)
        rows += [
            (
                *levels,
                *_place(trial, seen),
                study.cluster_of(trial.item),
                trial.repeat,
                *_seen(seen),
            )
            for seen in study.observations(trial, transcript)
        ]
        if transcript is None:
            rows += [
                (*where, name, "error", None, None, False, None, None) for name in study.judges
            ]
            continue
        cut_off = any(reply.finish_reason == "length" for reply in transcript.replies)
        length = len(transcript.reply.text), transcript.reply.completion_tokens
        for name, judgement in entry.judgements.items():
            rows.append((*where, name, *_scored(judgement), cut_off, *length))
    ordered = {factor: pd.CategoricalDtype(list(levels)) for factor, levels in factors.items()}
    return pd.DataFrame(rows, columns=[*factors, *COLUMNS]).astype(_TYPES | ordered)


def _place(trial: Trial, seen: Observation) -> tuple[str, str]:
    """Each observation is a trial and an item of its own, so that all weigh the same."""
    return f"{trial.id}/{seen.part}", f"{trial.item}/{trial.repeat}/{seen.part}"


def _seen(seen: Observation) -> tuple[object, ...]:
    verdict = seen.measure, seen.status, seen.label, seen.value
    return *verdict, seen.cut_off, seen.reply_chars, seen.reply_tokens


def _scored(judgement: Judgement) -> tuple[str, str | None, float | None]:
    verdict = judgement.verdict
    if verdict is None:
        return "error", None, None
    return (
        ("unscored", None, None)
        if verdict.value is None
        else ("scored", verdict.label, verdict.value)
    )
