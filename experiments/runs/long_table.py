"""Builds the long table that analysis reads (see `experiments.stats.table`)."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pandas as pd

from experiments.runs.ledger import Entry
from experiments.runs.record import Judgement, RunRecord
from experiments.stats.table import COLUMNS
from experiments.studies.procedure import Observation
from experiments.studies.study import Study
from experiments.transcript import Trial

_TYPES: dict[str, Any] = {
    **dict.fromkeys(["item", "cluster", "measure", "status", "label"], "category"),
    **dict.fromkeys(["value", "reply_chars", "reply_tokens"], "float64"),
    "repeat": "int64",
    "cut_off": "bool",
}
_PIECE_ROWS = 50_000
"""Rows are packed into columns this many at a time, since a tuple takes five times the memory."""


def long_table(record: RunRecord, entries: Iterable[Entry]) -> pd.DataFrame:
    factors = record.study.design(record.study.models).factors
    types = _TYPES | {factor: pd.CategoricalDtype(list(lv)) for factor, lv in factors.items()}
    rows = _rows(record.study, list(factors), entries)
    pieces: dict[str, list[pd.Series]] = {column: [] for column in [*factors, *COLUMNS]}
    while True:
        piece = pd.DataFrame(islice(rows, _PIECE_ROWS), columns=list(pieces)).astype(types)
        if len(piece) < _PIECE_ROWS and not pieces["trial"]:
            return piece
        if piece.empty:
            break
        for column, earlier in pieces.items():
            earlier.append(piece[column].copy())
    joined = {
        column: pd.concat(pieces.pop(column), ignore_index=True).astype(types.get(column, "str"))
        for column in list(pieces)
    }
    return pd.DataFrame(joined, copy=False)


def _rows(
    study: Study, factors: list[str], entries: Iterable[Entry]
) -> Iterator[tuple[object, ...]]:
    for entry in entries:
        trial, transcript = entry.outcome.trial, entry.outcome.transcript
        levels, cluster = list(map(trial.factors.get, factors)), study.cluster_of(trial.item)
        where = (*levels, trial.id, trial.item, cluster, trial.repeat)
        for seen in study.observations(trial, transcript):
            yield *levels, *_place(trial, seen), cluster, trial.repeat, *_seen(seen)
        if transcript is None:
            for name in study.judges:
                yield *where, name, "error", None, None, False, None, None
            continue
        cut_off = any(reply.finish_reason == "length" for reply in transcript.replies)
        last = transcript.reply
        for name, judgement in entry.judgements.items():
            yield *where, name, *_scored(judgement), cut_off, len(last.text), last.completion_tokens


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
