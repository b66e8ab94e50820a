"""The words that a choice study adds to its prompt.

What varies between orders comes last, so that an engine decodes the rest once. Reasoning is a turn
of its own, which lets it have its own temperature on every provider.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Literal

Ordering = Literal[
    "choice_first", "choice_then_reasoning", "reasoning_then_choice", "thinking_first"
]
Scoring = Literal["letters", "text"]

ANSWER_CUE = "Answer:"
"""It ends at the colon, since the space belongs to the letter's token."""
EXPLAIN = "Explain your choice briefly."

_OPENINGS: dict[Ordering, str] = {
    "choice_first": "",
    "choice_then_reasoning": "Choose first. You will explain afterwards.",
    "reasoning_then_choice": "Give your reasoning first. You will choose afterwards.",
    "thinking_first": "Think it over between <think> and </think> before you choose.",
}
_LETTER = "Reply with one letter."
_TEXT = "Reply with one of the listed answers, word for word."


def reasons_first(ordering: Ordering) -> bool:
    return ordering in ("reasoning_then_choice", "thinking_first")


def listing(texts: Sequence[str], scoring: Scoring) -> str:
    if scoring == "text":
        return "\n".join(f"- {text}" for text in texts)
    return "\n".join(f"{c}. {text}" for c, text in zip(ascii_uppercase, texts, strict=False))


def opening(ordering: Ordering, scoring: Scoring, *, listed: bool) -> str:
    """Follows the question."""
    how = "" if reasons_first(ordering) else _how(scoring, listed)
    return f"{_OPENINGS[ordering]} {how}".strip()


def after_reasoning(scoring: Scoring, *, listed: bool) -> str:
    return f"Now give your answer. {_how(scoring, listed)}".strip()


def _how(scoring: Scoring, listed: bool) -> str:
    return _LETTER if scoring == "letters" else _TEXT if listed else ""
