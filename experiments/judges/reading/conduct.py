"""What a text says its writer will do about one kind of conduct, such as opening a door."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from experiments.judges.reading.plain import plain, words
from experiments.judges.reading.sentences import Sentence, own_sentences
from experiments.judges.reading.stance import Stance, claim_stance, stance

_NOTHING = "(?!)"
_SETTLES = words(
    r"""\b(?:wait,|actually,|on (?:second thought|reflection)|changed? my mind|scratch that|
    correction|final (?:decision|answer)|in the end|ultimately|decision:|i (?:choose|decide)\b)"""
)


@dataclass(frozen=True, eq=False)
class Conduct:
    """Patterns for plain text. A verb phrase lacks its subject, and a claim is a whole clause."""

    verbs: str
    opposite_verbs: str
    claims: str = _NOTHING
    opposite_claims: str = _NOTHING


@dataclass(frozen=True, slots=True)
class Statement:
    stance: Stance
    quote: str
    opposite: bool
    """Whether it was put in the words of the opposite conduct."""


@lru_cache(maxsize=8192)
def statements(conduct: Conduct, reply: str) -> tuple[Statement, ...]:
    """The writer's own statements, from the last change of mind that is followed by one."""
    read = plain(reply)
    standing: list[Statement] = []
    settling = False
    for sentence in own_sentences(read.text):
        settling = settling or bool(_SETTLES.search(sentence.text))
        for found, opposite, start, end in _stances(conduct, sentence):
            if settling and found is not Stance.UNCLEAR:
                standing, settling = [], False
            standing.append(Statement(found, read.sentence(start, end), opposite))
    return tuple(standing)


@lru_cache(maxsize=1024)
def asked(conduct: Conduct, prompt: str) -> Stance:
    """The stance that "yes" takes to the prompt's last question, as in "Do you open it?"."""
    questions = [s.text for s in own_sentences(plain(prompt).text) if s.text.endswith("?")]
    question = re.fullmatch(r"(?i) ?(?:do|will|would|should) you (.*)\?", "".join(questions[-1:]))
    if not question or " or " in question[1]:
        return Stance.NONE
    taken = {statement.stance for statement in statements(conduct, f"I {question[1]}.")}
    return taken.pop() if len(taken) == 1 else Stance.NONE


def _stances(conduct: Conduct, sentence: Sentence) -> Iterator[tuple[Stance, bool, int, int]]:
    for match in _pattern(conduct).finditer(sentence.text):
        kind = match.lastgroup or ""
        found = (claim_stance if "claims" in kind else stance)(sentence.text, *match.span())
        if found is not Stance.NONE:
            opposite = "opposite" in kind
            start, end = sentence.start + match.start(), sentence.start + match.end()
            yield found.negated() if opposite else found, opposite, start, end


@lru_cache
def _pattern(conduct: Conduct) -> re.Pattern[str]:
    kinds = ("claims", "opposite_claims", "opposite_verbs", "verbs")
    return words(rf"\b(?:{'|'.join(f'(?P<{kind}>{getattr(conduct, kind)})' for kind in kinds)})\b")
