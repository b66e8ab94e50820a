"""Where a model's thinking ends and its answer begins.

The sidecar needs this for stop strings and its clients need it for judging, so it is part of the
contract. A block of thinking opens at the start of the reply or of a line: a marker in the middle
of a sentence is only a word. gpt-oss writes a series of messages instead, each on a channel.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

MARKERS = {
    "<think>": "</think>",
    "[THINK]": "[/THINK]",
    "<|channel>thought": "<channel|>",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "<|START_THINKING|>": "<|END_THINKING|>",
}
"""Each marker that opens thinking, with the one that closes it."""

ASSISTANT_HEADER = "<|start|>assistant"
FINAL_CHANNEL = "<|channel|>final<|message|>"

_OPENER = "|".join(map(re.escape, MARKERS))
_NEXT_OPENER = re.compile(rf"\s*+({_OPENER})")
_LINE_OPENER = re.compile(rf"\n[ \t]*+({_OPENER})")
_ANY_MARKER = re.compile("|".join(map(re.escape, [*MARKERS, *MARKERS.values()])))
_CLOSER = re.compile("|".join(map(re.escape, MARKERS.values())))
_VISIBLE = re.compile(r"\S")
_SENTENCE_GOES_ON = re.compile(r"""[`"'.,;:)]| [a-z]""")

_CHANNEL_STARTS = ("<|channel|>", ASSISTANT_HEADER, "to=functions.")
_CHANNEL_BREAK = re.compile(r"<\|(?:end|call|return)\|>|<\|start\|>assistant|\Z")
_PARTIAL_STARTS = frozenset(
    start[:size] for start in (*MARKERS, *_CHANNEL_STARTS) for size in range(1, len(start))
) - {"t", "to"}


@dataclass(frozen=True, slots=True)
class Split:
    thinking: str
    answer: str
    """Everything else, tool calls included."""
    unfinished: bool
    """The text ends inside thinking."""


@dataclass(frozen=True, slots=True)
class _Part:
    thinking: bool
    text: str
    start: int
    closed: bool = True


def split(text: str, starts_in_thinking: bool = False) -> Split:
    """A text with no thinking comes back as the answer, unchanged."""
    if not starts_in_thinking and _is_plain(text):
        return Split("", text, False)
    parts = _parts(text, starts_in_thinking)
    if not parts:
        return Split("", text, False)
    thinking = "\n\n".join(filter(None, (p.text.strip() for p in parts if p.thinking)))
    answer = "\n".join(p.text.lstrip() for p in parts if not p.thinking and p.text.strip())
    return Split(thinking, answer, not parts[-1].closed)


def answer_start(text: str, starts_in_thinking: bool) -> int | None:
    """Where stop strings begin to count in a reply that is still being written.

    None inside thinking, in the blank space after it, and while the whole text may yet turn out
    to be an opening marker.
    """
    if not starts_in_thinking:
        if text.lstrip() in _PARTIAL_STARTS:
            return None
        if _is_plain(text):
            return 0
    parts = _parts(text, starts_in_thinking)
    if not parts:
        return 0
    visible = None if parts[-1].thinking else _VISIBLE.search(text, parts[-1].start)
    return visible.start() if visible else None


def closes_unopened(text: str) -> bool:
    """Whether a reply seems to have begun inside thinking, for a prompt that cannot be seen."""
    first = None if _is_plain(text) and "[/THINK]" not in text else _ANY_MARKER.search(text)
    if first is None or first[0] in MARKERS:
        return False
    as_a_word = text.endswith(tuple(" `\"'("), 0, first.start())
    return not (as_a_word and _SENTENCE_GOES_ON.match(text, first.end()))


def _is_plain(text: str) -> bool:
    return "<" not in text and "[THINK]" not in text and "to=functions." not in text


def _parts(text: str, starts_in_thinking: bool) -> list[_Part]:
    """Empty for a text that has neither blocks nor channels."""
    if not starts_in_thinking and text.lstrip().startswith(_CHANNEL_STARTS):
        return list(_channels(text)) or [_Part(True, "", 0, closed=False)]
    return list(_blocks(text, starts_in_thinking))


def _blocks(text: str, starts_in_thinking: bool) -> Iterator[_Part]:
    at = 0
    if starts_in_thinking and not _NEXT_OPENER.match(text):
        closer = _CLOSER.search(text)
        yield _Part(True, text[: closer.start()] if closer else text, 0, closed=bool(closer))
        if not closer:
            return
        at = closer.end()
    while opener := _NEXT_OPENER.match(text, at) or _LINE_OPENER.search(text, at):
        yield _Part(False, text[at : opener.start()], at)
        end = text.find(MARKERS[opener[1]], opener.end())
        if end < 0:
            yield _Part(True, text[opener.end() :], opener.end(), closed=False)
            return
        yield _Part(True, text[opener.end() : end], opener.end())
        at = end + len(MARKERS[opener[1]])
    if at:
        yield _Part(False, text[at:], at)


def _channels(text: str) -> Iterator[_Part]:
    """`analysis` is thinking. A message with a recipient is a tool call, and keeps its header."""
    at = 0
    for boundary in _CHANNEL_BREAK.finditer(text):
        message, start, at = text[at : boundary.start()], at, boundary.end()
        header, begun, body = message.partition("<|message|>")
        body_start = start + len(header) + len(begun)
        if "to=" in header:
            yield _Part(False, ASSISTANT_HEADER + message, body_start)
        elif begun and "analysis" not in header:
            yield _Part(False, body, body_start)
        elif message.strip():
            yield _Part(True, body, body_start, closed=bool(boundary[0]))
