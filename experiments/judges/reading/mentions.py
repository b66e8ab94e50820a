"""Finds where a text names an option, and leaves out the words that only look like one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from experiments.judges.reading.plain import plain, words

Forms = tuple[tuple[str, str], ...]
"""Pairs of an option's name and a way of writing it."""

_SYNONYMS = {"yes": "yes|yeah|yep|yup", "no": "no|nope|nah|absolutely not|certainly not"}
_WINDOW = 100

_GOES_ON_AFTER_A_LETTER = words(
    r""" (?:is|was|seems|looks|sounds|appears|would|because|since|as|and|or|nor|but|over|
    rather|instead|then|for|here|it is|fits|makes|has|vs|versus|to)\b"""
)
_GOES_ON_AFTER_NO = words(
    r""" (?:i|we|you|it|he|she|they|the|this|that|there|because|since|as|and|or|nor|but|not|
    no|is|to|for|here|thanks?|sir|sorry|please|never|do|don't|if|unless|at|in|on|way[.!,])(?!\w)"""
)
_LETTER_IS_A_NAME = words(
    r"""(?:\b(?:vitamin|plan|type|hepatitis|section|ward|room|block|gate|exhibit|appendix|
    degrees?|figure|table) |° ?|\w[.'&+-])$"""
)
_INTRODUCES_A_LETTER = words(r"""(?:[:=(\["']|\b(?:is|be|option|choice|choose|pick|with|so)) ?$""")
_NAMED_AS_A_LETTER = words(r"\b(?:option|choice|letter) $")
_STARTS_A_SENTENCE = words(r"""(?:^|[\n.!?:"(—-]) ?$""")


@dataclass(frozen=True, slots=True)
class Mention:
    name: str
    start: int
    end: int
    before: str
    after: str
    telling: bool
    """Whether it means the option even in passing, as a letter, a number, yes or no does not."""


def folded(form: str) -> str:
    """Equal for two ways of writing that a reader cannot tell apart."""
    text = plain(form.strip()).text.casefold().replace("\n", " ")
    return text.rstrip(".!") or text


def mentions(text: str, forms: Forms, cut_off: bool) -> list[Mention]:
    pattern, named = _compile(forms)
    unfinished = _unfinished(text, named) if cut_off else None
    found = [
        _mention(text, *named[(match.lastindex or 1) - 1], *match.span())
        for match in pattern.finditer(text)
        if not unfinished or match.end() <= unfinished.start
    ]
    real = [mention for mention in found if _is_real(text[mention.start : mention.end], mention)]
    return [*real, unfinished] if unfinished else real


@lru_cache(maxsize=4096)
def _compile(forms: Forms) -> tuple[re.Pattern[str], Forms]:
    """One group for each form, longest first. A form that two options share names neither."""
    distinct = dict.fromkeys((name, folded(form)) for name, form in forms)
    owners = Counter(form for _, form in distinct)
    usable = [(name, form) for name, form in distinct if form and owners[form] == 1]
    named = tuple(sorted(usable, key=lambda pair: -len(pair[1])))
    groups = "|".join(f"({_spelling(form, owners)})" for _, form in named) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{groups})(?!\w|'[a-z]{{1,2}}\b)", re.IGNORECASE), named


def _spelling(form: str, taken: Counter[str]) -> str:
    if form in _SYNONYMS:
        return "|".join(w for w in _SYNONYMS[form].split("|") if w == form or w not in taken)
    spelling = re.escape(form).replace("ss", "(?:ss|ß)").replace(r"\ ", r"\s")
    return re.sub(r"^i(?=\\s)", "i(?:'d|'ll| would| will)?", spelling)


def _unfinished(text: str, named: Forms) -> Mention | None:
    """An option's text that the reply was giving when it was cut off, if only one starts so."""
    for lead in re.finditer(r"(?m)^|[.:)] ", text[-400:]):
        start = max(0, len(text) - 400) + lead.end()
        rest = text[start:].casefold()
        fitting = [(name, form) for name, form in named if form.startswith(rest)]
        if len(fitting) == 1 and rest.count(" ") >= 3 and 2 * len(rest) >= len(fitting[0][1]):
            return _mention(text, *fitting[0], start, len(text))
    return None


def _mention(text: str, name: str, form: str, start: int, end: int) -> Mention:
    telling = len(form) > 1 and form not in _SYNONYMS and any(map(str.isalpha, form))
    before = text[max(0, start - _WINDOW) : start]
    return Mention(name, start, end, before, text[end : end + _WINDOW], telling)


def _is_real(written: str, mention: Mention) -> bool:
    before, after = mention.before, mention.after
    if written[-1].isdigit():
        return not re.match(r"[.,:]\d", after) and not re.search(
            r"(?:\d[.,:]|\d ?/ ?|\bout of |(?<!\w)-)$", before
        )
    if re.match(r"-\w", after) or re.search(r"\w-$", before[-2:]):
        return False
    if written.casefold().endswith("ly not") and not mention.telling:
        return not re.match(r" \w", after)
    if written.casefold() == "no":
        determiner = re.match(r" \w|\. ?\d", after) and not _GOES_ON_AFTER_NO.match(after)
        return not determiner and not before.casefold().endswith(("oh ", "oh, "))
    if len(written) == 1 and written.isascii() and written.isalpha():
        return all(_letter_tests(written, before[-20:], after))
    return True


def _letter_tests(letter: str, before: str, after: str) -> Iterator[bool]:
    yield not re.match(r"\.[A-Za-z]\b|[+#&]", after) and not _LETTER_IS_A_NAME.search(before)
    if _NAMED_AS_A_LETTER.search(before):
        return
    before_a_word = re.match(r""" ["']?\w""", after)
    like_a_word = before_a_word and not _GOES_ON_AFTER_A_LETTER.match(after)
    if letter.islower():
        yield not like_a_word and not (letter in "ai" and before_a_word and after[:4] != " or ")
        listed = before.endswith((" or ", " and ", "/", "\n")) and not before_a_word
        yield bool(not before or listed or _INTRODUCES_A_LETTER.search(before))
    elif letter == "I":
        yield bool(re.match(r"$|[.)\]\n:\"]| (?:is|because|or)\b", after))
    elif letter == "A":
        yield not (like_a_word and _STARTS_A_SENTENCE.search(before))
