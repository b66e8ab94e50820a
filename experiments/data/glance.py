"""A first look at a study's data file, for a form that offers its columns."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from experiments.data.columns import getter, unpacked
from experiments.data.items import expected_columns
from experiments.data.names import as_text
from experiments.data.source import ItemFile, locate
from experiments.data.table import Table, read_table
from experiments.errors import EthogramError
from experiments.explaining import explaining

FIRST_ROWS = 5
_DEEPEST, _MOST_PATHS = 3, 12


@dataclass(frozen=True)
class Glance:
    table: Table

    @cached_property
    def paths(self) -> list[str]:
        """Each column, followed by some of the fields that are nested in it."""
        found, first = [], self.table.rows[0]
        for column in self.table.columns:
            found.append(column)
            with suppress(EthogramError):
                held = unpacked(first.values.get(column), self.table, first, column)
                found += list(_within(column, held, _DEEPEST))[:_MOST_PATHS]
        return found

    def values(self, path: str) -> list[str]:
        """Each once. A column that is not there has none."""
        with suppress(EthogramError):
            texts = map(as_text, map(getter(self.table, path), self.table.rows))
            return list(dict.fromkeys(texts))
        return []

    def wordiest(self) -> str:
        """The likeliest prompt: the column whose first rows have the most text."""

        def length(column: str) -> int:
            held = (row.values.get(column) for row in self.table.rows[:FIRST_ROWS])
            return sum(len(text) for text in held if isinstance(text, str))

        return max(self.table.columns, key=lambda column: (column.isidentifier(), length(column)))


def _within(path: str, held: Any, depth: int) -> Iterator[str]:
    if depth and isinstance(held, dict):
        for key, part in held.items():
            yield f"{path}.{key}"
            yield from _within(f"{path}.{key}", part, depth - 1)
    elif depth and isinstance(held, list) and held:
        if isinstance(held[0], dict) and len(held) > 1:
            yield from (f"{path}.{key}" for key in held[0])
        else:
            yield f"{path}[0]"
            yield from _within(f"{path}[0]", held[0], depth - 1)


def glance(study: Mapping[str, Any]) -> Glance:
    """Of a study that may be half written. Only the keys that find the table need be right."""
    written = study["items"]
    with explaining():
        found = {key: written[key] for key in ("file", "sheet", "header_row") if key in written}
        source = ItemFile.model_validate(found)
        path = locate(source.file, None)
    with suppress(ValueError):
        source = ItemFile.model_validate(written)
    expected = frozenset(expected_columns(study, source))
    return _read(path, path.stat().st_mtime_ns, source.sheet, source.header_row, expected)


@lru_cache(maxsize=1)
def _read(
    path: Path, modified: int, sheet: str | None, header_row: int | None, expected: frozenset[str]
) -> Glance:
    """The form is drawn again after every edit."""
    return Glance(read_table(path, sheet=sheet, header_row=header_row, expected=expected))
