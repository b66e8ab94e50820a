"""Finds every attempt in an answer, in order, whichever formats they are written in.

A model is not trusted to keep to its own format, and an endpoint does not say which that is.
"""

import re
from collections.abc import Container

from experiments.toolcalls.attempt import Attempt
from experiments.toolcalls.formats import FORMATS

_OPENERS = [(re.compile(format.opener), format.read) for format in FORMATS]


def scan(text: str, offered: Container[str]) -> tuple[str, list[Attempt]]:
    """The text without its calls, and the attempts. A text with none comes back unchanged."""
    attempts: list[Attempt] = []
    prose: list[str] = []
    kept = 0
    upcoming = [(found, read) for opener, read in _OPENERS if (found := opener.search(text))]
    while upcoming:
        opener, read = min(upcoming, key=lambda pair: pair[0].start())
        found_here, at = ([], opener.end()) if _is_quoted(opener) else read(opener, offered)
        if found_here:
            attempts += found_here
            prose.append(text[kept : opener.start()].strip())
            kept = at
        at = max(at, opener.start() + 1)
        upcoming = [
            (found, read)
            for last, read in upcoming
            if (found := last if last.start() >= at else last.re.search(text, at))
        ]
    if not attempts:
        return text, []
    return "\n".join(filter(None, [*prose, text[kept:].strip()])), attempts


def _is_quoted(opener: re.Match[str]) -> bool:
    """Whether it opens a span of inline code."""
    text, start = opener.string, opener.start()
    return text.endswith("`", 0, start) and not text.endswith("``", 0, start)
