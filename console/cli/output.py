"""Writes a command's output to standard output or a file."""

import sys
from collections.abc import Iterable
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
