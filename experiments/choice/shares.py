"""From one reply to the probability of each listed option: exact, or 1 for the one it chose."""

from collections.abc import Sequence
from math import exp, fsum
from string import ascii_uppercase

from experiments.calls import CallFailed, Reply
from experiments.judges.reading.chosen import chosen

Tokens = tuple[int, ...]

_SPELLINGS = (" {upper}", "{upper}", " {lower}", "{lower}")


def spellings(num_options: int) -> tuple[str, ...]:
    """The continuations to score: every letter in one spelling, then in the next."""
    letters = ascii_uppercase[:num_options]
    return tuple(form.format(upper=c, lower=c.lower()) for form in _SPELLINGS for c in letters)


def of_letters(reply: Reply, num_options: int) -> list[float]:
    """Sums the spellings in which every letter is one token that no other spelling has had."""
    counted: dict[Tokens, float] = {}
    for start in range(0, len(reply.scores), num_options):
        span = slice(start, start + num_options)
        spelling = dict(zip(reply.scored_tokens[span], map(exp, reply.scores[span]), strict=True))
        is_new = len(spelling.keys() - counted.keys()) == num_options
        if is_new and all(len(tokens) == 1 for tokens in spelling):
            counted |= spelling
    if not counted:
        raise CallFailed("This model has no single token for each letter. Use `scoring: text`.")
    probabilities = list(counted.values())
    return [fsum(probabilities[place::num_options]) for place in range(num_options)]


def of_texts(reply: Reply) -> list[float]:
    """An option whose tokens begin another's keeps only the replies that do not go on to it."""
    if len(set(reply.scored_tokens)) < len(reply.scored_tokens):
        raise CallFailed("Two options are the same tokens to this model. Reword one of them.")
    starts = dict(zip(reply.scored_tokens, map(exp, reply.scores), strict=True))
    own: dict[Tokens, float] = {}
    for tokens in sorted(starts, key=len, reverse=True):
        longer = fsum(share for other, share in own.items() if other[: len(tokens)] == tokens)
        own[tokens] = max(starts[tokens] - longer, 0.0)
    return [own[tokens] for tokens in reply.scored_tokens]


def of_sample(reply: Reply, texts: Sequence[str], *, lettered: bool) -> list[float]:
    """All 0 for a reply that cannot be read."""
    letters = ascii_uppercase[: len(texts)]
    forms = (
        *zip(letters, letters if lettered else (), strict=False),
        *zip(letters, texts, strict=True),
    )
    found = chosen(reply.text, forms, reply.finish_reason == "length")
    return [float(letter == found.name and not reply.cut_off_thinking) for letter in letters]
