"""`csv`: one row a trial, in which no cell can become a formula."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain

from experiments.exports.rows import header, rows
from experiments.runs.ledger import Entry
from experiments.runs.record import RunRecord

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def lines(record: RunRecord, entries: Iterable[Entry]) -> Iterator[str]:
    return map(csv_line, chain([header(record)], rows(record, entries)))


def csv_line(cells: Iterable[object]) -> str:
    line = StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(defuse, cells))
    return line.getvalue()


def defuse(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would run, and U+FFFD for NUL."""
    if not isinstance(cell, str):
        return cell
    text = cell.replace("\0", "\ufffd")
    runs = _FORMULA.match(unicodedata.normalize("NFKC", text)) and not _NUMBER.fullmatch(text)
    return f"'{text}" if runs else text
