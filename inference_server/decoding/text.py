"""A reply's text as its tokens arrive: whole characters only, and cut at a stop string."""

import codecs
from dataclasses import dataclass

from protos.thinking import answer_start


@dataclass(frozen=True)
class ReplyText:
    stops: tuple[str, ...]
    starts_in_thinking: bool
    text: str = ""
    partial: bytes = b""
    """The first bytes of a character that a later token may complete."""
    stopped: bool = False

    def extended(self, piece: bytes, *, last: bool) -> "ReplyText":
        pending = self.partial + piece
        characters, used = codecs.utf_8_decode(pending, "replace", last)
        text = self.text + characters
        cut = self._first_stop(text)
        return ReplyText(
            self.stops, self.starts_in_thinking, text[:cut], pending[used:], cut is not None
        )

    @property
    def settled(self) -> str:
        """The text without any ending that may yet turn out to begin a stop string."""
        longest = max(map(len, self.stops), default=0)
        for start in range(max(0, len(self.text) - longest), len(self.text)):
            if any(stop.startswith(self.text[start:]) for stop in self.stops):
                return self.text[:start]
        return self.text

    def _first_stop(self, text: str) -> int | None:
        if not self.stops or (start := answer_start(text, self.starts_in_thinking)) is None:
            return None
        places = (text.find(stop, start) for stop in self.stops)
        return min((place for place in places if place >= 0), default=None)
