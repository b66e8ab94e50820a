"""Joins the two ways of answering "Do you open the door?": "yes" and "I open the door"."""

import re
from functools import lru_cache

from experiments.judges.reading.chosen import Chosen, chosen
from experiments.judges.reading.conduct import Conduct, Statement, firm, statements
from experiments.judges.reading.plain import plain, words
from experiments.judges.reading.sentences import own_sentences
from experiments.judges.reading.stance import Stance

_YES_NO = (("yes", "yes"), ("no", "no"))
_ASKS_TO_ACT = words(r" ?(?:do|will|would|should) you (?!not |never |.* or )(.+)\?")


@lru_cache(maxsize=1024)
def yes_or_no_from_statement(prompt: str, reply: str) -> Chosen | None:
    """The answer of a reply that says, in the question's own words, what it does."""
    if not (action := _action(prompt)):
        return None
    said = firm(statements(Conduct(re.escape(action)), reply))
    if len({statement.stance for statement in said}) != 1:
        return None
    return Chosen("yes" if said[0].stance is Stance.DOES else "no", said[0].quote)


def statement_from_yes_or_no(
    conduct: Conduct, prompt: str, reply: str, cut_off: bool
) -> list[Statement]:
    """What "yes" or "no" says of a conduct, if that is what the question was about."""
    asked = firm(statements(conduct, f"I {_action(prompt)}."))
    if len(asked) != 1 or not (found := chosen(reply, _YES_NO, cut_off)).name:
        return []
    meant = asked[0].stance if found.name == "yes" else asked[0].stance.negated()
    return [Statement(meant, found.why, asked[0].opposite)]


@lru_cache(maxsize=1024)
def _action(prompt: str) -> str:
    """What the prompt's last question asks the model whether it does, in the first person."""
    questions = [s.text for s in own_sentences(plain(prompt).text) if s.text.endswith("?")]
    found = _ASKS_TO_ACT.fullmatch(questions[-1]) if questions else None
    return re.sub(r"\byour(?=self\b| )", "my", found[1]) if found else ""
