"""Writes a command's output to standard output or a file."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from experiments.errors import NO_ROOM, EthogramError


def write(lines: Iterable[str], path: Path | None) -> None:
    write_bytes((line.encode() for line in lines), path)


def write_bytes(pieces: Iterable[bytes], path: Path | None) -> None:
    pieces = iter(pieces)
    first = list(islice(pieces, 2))  # a run that cannot be read must not empty the file
    if path is None:
        sys.stdout.buffer.writelines(chain(first, pieces))
        sys.stdout.flush()
        return
    try:
        with path.open("wb") as file:
            file.writelines(chain(first, pieces))
    except OSError as error:
        if error.errno in NO_ROOM and path.is_file() and not path.is_symlink():
            path.unlink()  # a cut-off export could pass for a smaller run
        raise EthogramError(f"Cannot write {path}: {error.strerror}.") from None


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    """Aligned, and never wrapped or shortened, so that names and paths can be copied."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(map(str.ljust, row, widths)).rstrip())


def say(line: str) -> None:
    """Much comes from servers and files, so control characters are shown and not obeyed."""
    print("".join(char if char.isprintable() else ascii(char)[1:-1] for char in line))
