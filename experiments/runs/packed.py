"""`table.npz`: as much of a large run's long table as estimates need, to spare a page the journal.

It is a cache, and holds only names and numbers that any reader of the run may see. One that is
missing, damaged or out of date is passed over, and so is a failure to write it.
"""

import json
from contextlib import suppress
from importlib.metadata import version

import numpy as np
import pandas as pd

from experiments.runs.record import RunRecord
from experiments.runs.run import Run
from store.folder import TABLES
from store.tables import journal_path

LARGE = 5000
"""Trials past which a finished run opens on what it has stored, and is read only on demand."""
_FILE = "table.npz"
_NAMES = ("item", "cluster", "measure", "status")
_NUMBERS = ("value", "cut_off")


def pack(run: Run, record: RunRecord, table: pd.DataFrame) -> None:
    """The caller holds the run's lock, and has read the table from the journals as they are."""
    if record.counts.planned <= LARGE:
        return
    named = [table[column].cat for column in _named(record)]
    try:
        head = [_stamp(run, record), [column.categories.tolist() for column in named]]
        np.savez(
            run.path / _FILE,
            np.frombuffer(json.dumps(head).encode(), np.uint8),
            *(column.codes for column in named),
            *(table[column] for column in _NUMBERS),
        )
    except OSError:
        with suppress(OSError):
            (run.path / _FILE).unlink()  # or it keeps the last of the disk from `run.json`


def unpack(run: Run, record: RunRecord) -> pd.DataFrame | None:
    with (
        suppress(Exception),  # a damaged archive can raise anything
        (run.path / _FILE).open("rb") as file,
        np.lib.npyio.NpzFile(file) as packed,
    ):
        head, *arrays = packed.values()
        stamp, names = json.loads(head.tobytes())
        if stamp == _stamp(run, record) and packed.zip and not packed.zip.testzip():
            columns = [*map(pd.Categorical.from_codes, arrays, names), *arrays[len(names) :]]
            return pd.DataFrame(dict(zip([*_named(record), *_NUMBERS], columns, strict=True)))
    return None


def _named(record: RunRecord) -> list[str]:
    return ["model", *record.study.levels(), *_NAMES]


def _stamp(run: Run, record: RunRecord) -> str:
    """Changes with anything that could change the table."""
    journals = [journal_path(run.path, table).stat() for table in TABLES]
    changes = [(journal.st_size, journal.st_mtime_ns) for journal in journals]
    return json.dumps([version("ethogram"), changes, record.judge_revisions, record.counts.planned])
