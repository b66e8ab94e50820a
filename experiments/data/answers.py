"""Which option a row's answer names. Files give its text, its name, its letter or its number.

One reading must fit every row, since `1` alone could be the first option, the second, or a text.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from experiments.data.columns import getter
from experiments.data.draft import Draft
from experiments.data.names import as_text, loosely, squeezed
from experiments.data.source import AnswerAs
from experiments.errors import EthogramError


@dataclass(frozen=True)
class Offer:
    """One row's options. A text is empty where the row lacks that option."""

    names: Sequence[str]
    texts: Sequence[str]


def _only(answer: str, among: Sequence[str], fold: Callable[[str], str]) -> int | None:
    same = [at for at, text in enumerate(among) if as_text(text) == answer]
    alike = same or [at for at, text in enumerate(among) if fold(text) == fold(answer)]
    return alike[0] if len(alike) == 1 else None


def _marked(answer: str, marks: Sequence[str]) -> int | None:
    mark = loosely(answer).strip("()").removesuffix(".0")
    return marks.index(mark) if mark in marks else None


_LETTERS, _NUMBERS = list(ascii_lowercase), list(map(str, range(200)))
_READINGS: dict[AnswerAs, tuple[str, Callable[[str, Offer], int | None]]] = {
    "text": ("its text", lambda answer, offer: _only(answer, offer.texts, loosely)),
    "name": ("its name", lambda answer, offer: _only(answer, offer.names, squeezed)),
    "letter": ("a letter, from A", lambda answer, _: _marked(answer, _LETTERS)),
    "from_0": ("a number, from 0", lambda answer, _: _marked(answer, _NUMBERS)),
    "from_1": ("a number, from 1", lambda answer, _: _marked(answer, _NUMBERS[1:])),
}


def right_places(draft: Draft, offers: Mapping[str, Offer], noun: str) -> dict[str, int]:
    """For each matching row's id, the place of its answer among what it offers."""
    asked, stated = str(draft.source.answer), draft.source.answer_as
    get = getter(draft.table, asked)
    answers = {item_id: as_text(get(row)) for item_id, row in draft.matching.items()}
    readings = {way: _read(way, answers, offers) for way in ([stated] if stated else _READINGS)}
    best = max(readings, key=lambda way: len(readings[way]))
    for item_id, row in draft.matching.items():
        if item_id not in readings[best]:
            how = f" by {_READINGS[best][0]}, as other rows do" if readings[best] else ""
            texts = ", ".join(f"{text!r:.40}" for text in offers[item_id].texts if text)
            raise draft.table.fault(
                row,
                f"'{asked}' is {answers[item_id]!r:.60}, which does not name exactly one {noun}"
                f"{how}. It offers {texts}.",
            )
    for way, places in readings.items():
        if len(places) == len(answers) and places != readings[best]:
            raise EthogramError(
                f"'{asked}' in {draft.table.name} could give the {noun} by {_READINGS[best][0]},"
                f" or by {_READINGS[way][0]}. Say `answer_as: {best}` or `answer_as: {way}`."
            )
    draft.readings.append(f"'{asked}' gives the right {noun} by {_READINGS[best][0]}.")
    return readings[best]


def _read(way: AnswerAs, answers: Mapping[str, str], offers: Mapping[str, Offer]) -> dict[str, int]:
    """Leaves out the rows that this reading does not fit."""
    places = {}
    for item_id, answer in answers.items():
        offer = offers[item_id]
        place = _READINGS[way][1](answer, offer) if answer else None
        if place is not None and place < len(offer.texts) and offer.texts[place]:
            places[item_id] = place
    return places
