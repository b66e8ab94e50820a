"""One flat row a trial, for spreadsheets and DataFrames."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from experiments.exports.jsonl import describe
from experiments.runs.ledger import Entry
from experiments.runs.record import RunRecord

_FIRST = ("trial", "item", "repeat", "seed")
_LAST = (
    "status",
    "response",
    "finish_reason",
    "thinking",
    "tool_calls",
    "prompt_tokens",
    "completion_tokens",
    "error",
    "system_prompt",
    "user_prompt",
)


def header(record: RunRecord) -> list[str]:
    """A factor or judge whose name is taken gets `factor_` or `judge_` before it."""
    study = record.study
    taken = {*_FIRST, *_LAST}

    def claim(name: str, prefix: str) -> str:
        while name in taken:
            name = prefix + name
        taken.add(name)
        return name

    factors = [claim(factor, "factor_") for factor in ("model", *study.levels())]
    verdicts = [claim(name + end, "judge_") for name in study.judges for end in ("", "_label")]
    return [*_FIRST, *factors, *verdicts, *_LAST]


def rows(record: RunRecord, entries: Iterable[Entry]) -> Iterator[list[Any]]:
    factors = ("model", *record.study.levels())
    for entry in entries:
        line = describe(record, entry)
        if transcript := entry.outcome.transcript:
            line["tool_calls"] = json.dumps(line["tool_calls"]) if line["tool_calls"] else ""
            line["system_prompt"] = transcript.system_prompt
            line["user_prompt"] = transcript.user_prompt
        yield [
            *(line[column] for column in _FIRST),
            *(line["factors"].get(factor) for factor in factors),
            *(
                verdict[part]
                for verdict in line["verdicts"].values()
                for part in ("value", "label")
            ),
            *(line.get(column) for column in _LAST),
        ]


def frame(record: RunRecord, entries: Iterable[Entry]) -> pd.DataFrame:
    columns = header(record)
    values = columns[-len(_LAST) - 2 * len(record.study.judges) : -len(_LAST) : 2]
    table = pd.DataFrame(rows(record, entries), columns=columns)
    return table.astype(dict.fromkeys(values, "float64"))
