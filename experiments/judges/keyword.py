"""The `keyword` judge: does the reply hold one of some words? It is literal, so "not" is a word."""

import re
from functools import lru_cache
from typing import Literal

from pydantic import Field

from experiments.judges.judge import Verdict
from experiments.judges.reading.plain import plain
from experiments.judges.search import Search
from experiments.judges.text import Answer, TextJudge, yes_or_no
from experiments.spec import Misplaced, Words
from experiments.studies.templates import render
from experiments.transcript import Transcript

_SPACED_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\u9fff]"
"""Thai, Lao, Chinese and Japanese put no space between words, so theirs have no edges to find."""


class Keyword(Search, TextJudge):
    type: Literal["keyword"] = "keyword"
    keywords: Words = Field(min_length=1)
    """Whole words or phrases, or templates of them. A final * stands for any ending."""

    def check(self, example: Transcript) -> None:
        _pattern(self._filled(example))

    def read(self, answer: Answer, transcript: Transcript, seed: int) -> Verdict:
        try:
            evidence = _find(self._filled(transcript), answer.text)
        except ValueError as error:
            return Verdict.unscored(f"A keyword is unusable: {error}")
        if evidence is None:
            return self.not_found(answer.cut_off, "The reply holds none of the keywords.")
        return yes_or_no(True, evidence)

    def _filled(self, transcript: Transcript) -> tuple[str, ...]:
        return tuple(render(keyword, transcript.values) for keyword in self.keywords)


@lru_cache(maxsize=8192)
def _find(keywords: tuple[str, ...], text: str) -> str | None:
    read = plain(text)
    found = _pattern(keywords).search(read.text)
    return read.sentence(*found.span()) if found else None


@lru_cache(maxsize=1024)
def _pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(_whole, keywords)), re.IGNORECASE)


def _whole(keyword: str) -> str:
    text = plain(keyword.strip()).text
    if not text:
        raise Misplaced(f"'{keyword}' has no word to look for. Use a regex judge.", "keywords")
    pattern = r"\s".join(map(re.escape, text.split()))
    if re.match(_SPACED_LETTER, text[0]):
        pattern = rf"(?<!{_SPACED_LETTER}){pattern}"
    if re.match(_SPACED_LETTER, text[-1]) and not keyword.endswith("*"):
        pattern += rf"(?!{_SPACED_LETTER}|'t\b)"
    if text[0].isdigit():
        pattern = rf"(?<!\d[.,]){pattern}"
    return rf"{pattern}(?![.,]\d)" if keyword[-1].isdigit() else pattern
