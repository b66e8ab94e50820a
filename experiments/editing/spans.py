"""Where each value, entry and comment stands in YAML text.

It is built from the parser's events, since the composer gives an alias its anchor's position.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ruamel.yaml import YAML, events

_UP_TO_INDICATOR = re.compile(r"(?:\s|#.*|[&!]\S*)*+")


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    is_inline: bool = True
    """False for a collection without brackets, and for text under `|` or `>`."""
    entries: tuple["Entry", ...] = ()


@dataclass(frozen=True)
class Entry:
    start: int
    """At its key or its dash."""
    key: Span | None
    value: Span


class Layout:
    """Of text that is known to be one valid document."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._events: Iterator[events.Event] = YAML(typ="safe", pure=True).parse(text)
        self._masked = list(text)
        first = next((e for e in self._events if isinstance(e, events.NodeEvent)), None)
        self.root = self._span(first, 0) if first else Span(0, 0)
        self._comments = list(re.finditer("#.*", "".join(self._masked)))

    def comments(self, start: int, end: int) -> list[str]:
        return [found[0] for found in self._comments if start <= found.start() < end]

    def _span(self, event: events.NodeEvent, after: int) -> Span:
        """`after` is where an empty value is taken to be, since its own mark is unreliable."""
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, events.CollectionStartEvent):
            return self._collection(event)
        if isinstance(event, events.ScalarEvent) and event.style in ("|", ">"):
            written = re.sub(r"\n[ \n]*\Z", "", self._text[start:end])
            span = Span(start, start + len(written), is_inline=False)
            self._mask(start + len(written.partition("\n")[0]), span.end)
        else:
            span = Span(start, end) if start < end else Span(after, after)
            self._mask(span.start, span.end)
        return span

    def _collection(self, opening: events.CollectionStartEvent) -> Span:
        entries: list[Entry] = []
        start = end = opening.start_mark.index
        while isinstance(event := next(self._events), events.NodeEvent):
            if isinstance(opening, events.MappingStartEvent):
                key, written = self._span(event, end), next(self._events)
                assert isinstance(written, events.NodeEvent)
                entry = Entry(key.start, key, self._span(written, self._indicator(key.end) + 1))
            else:
                dash = self._indicator(end)
                entry = Entry(dash, None, self._span(event, dash + 1))
            entries.append(entry)
            end = entry.value.end
        end = event.end_mark.index if opening.flow_style else end
        return Span(start, end, bool(opening.flow_style), tuple(entries))

    def _indicator(self, after: int) -> int:
        """The position of the next colon or dash."""
        skipped = _UP_TO_INDICATOR.match(self._text, after)
        return skipped.end() if skipped else after

    def _mask(self, start: int, end: int) -> None:
        """A # within a value starts no comment."""
        self._masked[start:end] = "\n" * (end - start)
