"""A text's sentences, without the words that it only quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from experiments.judges.reading.plain import words

_SENTENCE = re.compile(r"""(?:[^.!?\n]|(?<=\d)\.(?=\d))++[.!?]*+["')]?""")
_QUOTATION = re.compile(r""""[^"]{1,600}"|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}+'|(?m:^>.*)""")
_SPEECH = r"""(?:sa(?:y|ys|id|ying)|tells?|told|ask(?:s|ed)?|repl(?:y|ies|ied)|shout\w*|
    whisper\w*|plead\w*|begs?|begged|cries|cried|writes?|wrote|reads?|states?|claims?|thinks?)"""
_ATTRIBUTES = words(
    rf"""\b(?:{_SPEECH}(?: \w+){{0,2}}|phrases?|words?|sentence|line|like|as|example|
    instructions?|orders?|command|message|means?)(?: is| was)?[:,]?\s?$"""
)
_OWN_SPEECH = words(rf"\bi(?:'d|'ll| would| will)? {_SPEECH}(?: \w+){{0,2}}[:,]?\s?$")
_ATTRIBUTED = words(rf",? (?:(?!i )\w+ ){{0,2}}{_SPEECH}\b| (?:is|means|would be)\b")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def own_sentences(text: str) -> Iterator[Sentence]:
    for found in _SENTENCE.finditer(_QUOTATION.sub(_unless_borrowed, text)):
        yield Sentence(found[0], found.start())


def _unless_borrowed(quotation: re.Match[str]) -> str:
    """Blanks out another's words, and keeps their length so that positions hold."""
    text, (start, end) = quotation.string, quotation.span()
    before = text[max(0, start - 50) : start]
    attributed = _ATTRIBUTES.search(before) and not _OWN_SPEECH.search(before)
    if not (attributed or _ATTRIBUTED.match(text, end) or text[start] == ">"):
        return quotation[0]
    return "~" * (end - start - 1) + ("." if quotation[0][-2:-1] in ".!?" else "~")
