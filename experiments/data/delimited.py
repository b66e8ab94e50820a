"""CSV and TSV, with whichever separator divides the lines most evenly."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice

from experiments import limits
from experiments.data.grid import Line
from experiments.errors import EthogramError

_SEPARATORS = ",;\t|"
_SAMPLE = 200


def lines(text: str, name: str, usual: str) -> list[Line]:
    """`usual` is the separator that the file's name suggests."""
    csv.field_size_limit(limits.DATA_FILE_BYTES)
    if stated := re.match(r"sep=(.)\n", text, re.IGNORECASE):
        text, separator = text[stated.end() :], stated[1]
    else:
        separator = _separator(text, name, usual)
    rows: list[list[str]] = []
    try:
        rows.extend(_split(text, separator, strict=True))
    except csv.Error:
        unquoted = [line.split(separator) for line in text.split("\n")]
        if separator != "\t" or len({len(row) for row in unquoted if any(row)}) > 1:
            raise EthogramError(
                f"{name}, row {len(rows) + 1}: a cell opens with a quote and does not end with"
                " one. Put quotes around the whole cell, and double those inside it."
            ) from None
        rows = unquoted  # as TSV is often written: no quoting, so quotes are text
    found = (Line.of(number, row, ends=True) for number, row in enumerate(rows, 1))
    return [line for line in found if line.cells]


def _split(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(text: str, name: str, usual: str) -> str:
    evenness = {separator: _evenness(text, separator) for separator in _SEPARATORS}
    best = max(evenness.values())
    fitting = [separator for separator in _SEPARATORS if evenness[separator] == best]
    if best == (0, 0) or (usual == "\t" and evenness[usual][0] == best[0]):
        return usual
    if len(fitting) > 1:
        raise EthogramError(
            f"{name}, row 1: both {fitting[0]!r} and {fitting[1]!r} could be its separator."
            f" Say which in a first line such as sep={fitting[1]}"
        )
    return fitting[0]


def _evenness(text: str, separator: str) -> tuple[int, int]:
    """How many lines have the commonest number of cells, and that number. Zeros if most do not."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(_split(text, separator, strict=False), _SAMPLE):
            widths[len(row)] += any(map(str.strip, row))
    single = widths.pop(1, 0)
    if widths.total() < max(single, 1):
        return 0, 0
    return max((count, width) for width, count in widths.items())
