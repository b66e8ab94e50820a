"""About how many characters a template's value has, or would have after a call."""

import re
from collections.abc import Iterator, Sequence, Sized
from itertools import chain
from typing import Any

_PLACE = 8
"""What a place in a list weighs, besides what it holds."""
_FIELD = re.compile(r"%(?:\([^()]*+\))?+[^a-zA-Z%]*+|\{[^}]*+")
_PADDING = {"center", "ljust", "rjust", "to_bytes", "zfill"}
_SPACING = {"expandtabs", "indent", "tojson", "translate", "wordwrap"}
_OTHERS = {"batch", "format", "format_map", "join", "replace", "round", "slice"}

GROWING = _PADDING | _SPACING | _OTHERS
"""The filters and methods whose result can be far larger than all that they are given."""


def size_of(value: Any, enough: int) -> int:
    """With every part counted as often as it would be printed. It stops once past `enough`."""
    if isinstance(value, str):
        return len(value)
    size = 0
    for part in _parts(value):
        size += len(part) if isinstance(part, str | bytes) else _PLACE * (1 + _count(part))
        if size > enough:
            break
    return size


def growth(name: str, subject: Any, arguments: Sequence[Any]) -> int:
    """What one of `GROWING` adds to its subject, at most."""
    given = list(chain.from_iterable(map(_parts, arguments)))
    number = max((abs(part) for part in given if isinstance(part, int)), default=0)
    text = max((len(part) for part in given if isinstance(part, str | bytes)), default=0)
    if name in _PADDING:
        return number
    if name in ("batch", "slice"):
        return number * (_PLACE + text)
    if name == "round":
        return number**2  # it raises ten to that power, which takes time more than room
    if name == "join":
        if isinstance(subject, str | bytes) and arguments and not isinstance(arguments[0], str):
            return len(subject) * _length(arguments[0])  # the method, on the separator
        return _length(subject) * text
    if name == "tojson":
        return sum(1 for _ in _parts(subject)) * max(number, text)
    written = str(subject)
    if name == "replace":
        return written.count(str(arguments[0])) * text if arguments else 0
    if name in ("expandtabs", "indent"):
        return (1 + written.count("\n") + written.count("\t")) * max(number, text)
    if name in _SPACING:
        return len(written) * text
    return sum(text + _width(field, number) for field in _FIELD.findall(written))


def _width(field: str, largest_argument: int) -> int:
    """Of a field such as %10d or {:>{width}}."""
    if "*" in field or "{" in field[1:]:
        return largest_argument
    return max((int(digits[:20]) for digits in re.findall(r"[1-9]\d*", field)), default=0)


def _parts(value: Any) -> Iterator[Any]:
    waiting = [value]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, list | tuple):
            waiting += part
        elif isinstance(part, dict):
            waiting += chain(part.keys(), part.values())


def _count(part: Any) -> int:
    return len(part) if isinstance(part, list | tuple | dict) else 0


def _length(value: Any) -> int:
    return len(value) if isinstance(value, Sized) else 0
