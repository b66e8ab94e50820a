"""Writes a command's output to standard output or a file."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from experiments.errors import EthogramError


def write(lines: Iterable[str], path: Path | None) -> None:
    lines = iter(lines)
    first = list(islice(lines, 2))  # a run that cannot be read must not empty the file
    if path is None:
        sys.stdout.buffer.writelines(line.encode() for line in chain(first, lines))
        sys.stdout.flush()
        return
    try:
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(chain(first, lines))
    except OSError as error:
        raise EthogramError(f"Cannot write {path}: {error.strerror}.") from None


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    """Aligned, and never wrapped or shortened, so that names and paths can be copied."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def say(line: str) -> None:
    """Much comes from servers and files, so control characters are shown and not obeyed."""
    print("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line))
