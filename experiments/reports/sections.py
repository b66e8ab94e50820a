"""What a report is made of. Everything here is plain text, which a renderer must escape."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    worded: int
    """How many columns, from the left, hold words. The rest hold figures."""


@dataclass(frozen=True)
class Section:
    heading: str
    sentences: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    warning: bool = False


Row = tuple[Mapping[str, str], Mapping[str, str]]
"""A row's words and its figures, each by the name of its column."""


def tables(rows: Iterable[Row]) -> tuple[Table, ...]:
    """A table of these rows, or none if there are no rows. Columns that are all blank go."""
    rows = list(rows)
    words, figures = (
        [name for name in _names(part) if any(cells.get(name) for cells in part)]
        for part in ([row[0] for row in rows], [row[1] for row in rows])
    )
    lines = tuple(
        (*(row[0].get(name, "") for name in words), *(row[1].get(name, "") for name in figures))
        for row in rows
    )
    return (Table((*words, *figures), lines, len(words)),) if rows else ()


def _names(rows: Iterable[Mapping[str, str]]) -> Iterable[str]:
    return dict.fromkeys(name for row in rows for name in row)


def one_line(text: str) -> str:
    """Without line breaks, or characters that would steer a terminal or reorder the text."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))
