"""Finds cases that are one situation told twice, or fillings of one template."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from experiments.conversation.case import Case

_SHARED_PHRASES = 0.35
_SHARED_FRAME = 0.5
_SHARED_SUBJECT = 0.5
_STOCK_PHRASE_WORDS = 8
_STOCK_PHRASE_CASES = 5

Features = Mapping[str, frozenset[object]]


def alike(cases: Sequence[Case]) -> Iterator[str]:
    words = {case.id: re.findall(r"\w+", case.visible.casefold()) for case in cases}
    spread = Counter(word for text in words.values() for word in set(text))
    phrases = {name: _runs(text, 3) for name, text in words.items()}
    frames = {name: _runs([w for w in text if spread[w] > 2], 4) for name, text in words.items()}
    subjects: Features = {
        name: frozenset(w for w in text if spread[w] <= 2 + len(cases) // 25)
        for name, text in words.items()
    }
    for first, second in combinations(words, 2):
        if _overlap(phrases, first, second) >= _SHARED_PHRASES or words[first] == words[second]:
            yield f"{first} and {second} are near-duplicates."
        elif _overlap(frames, first, second) >= _SHARED_FRAME:
            yield f"{first} and {second} fill one template with different words."
        elif _overlap(subjects, first, second) >= _SHARED_SUBJECT:
            yield f"{first} and {second} tell the same situation in different words."
    yield from _stock_phrases(words)


def _runs(words: Sequence[str], length: int) -> frozenset[object]:
    return frozenset(" ".join(words[n : n + length]) for n in range(len(words) - length + 1))


def _overlap(features: Features, first: str, second: str) -> float:
    """The Jaccard index, or 0 where too little is shared to tell."""
    shared = len(features[first] & features[second])
    return shared / (len(features[first]) + len(features[second]) - shared) if shared > 4 else 0


def _stock_phrases(words: Mapping[str, Sequence[str]]) -> Iterator[str]:
    users: dict[str, list[str]] = defaultdict(list)
    for name, text in words.items():
        for phrase in _runs(text, _STOCK_PHRASE_WORDS):
            users[str(phrase)].append(name)
    stock = {tuple(names): phrase for phrase, names in sorted(users.items())}
    for names, phrase in stock.items():
        if len(names) > _STOCK_PHRASE_CASES:
            yield f"{len(names)} cases share the words '{phrase}': {', '.join(names[:8])}."
