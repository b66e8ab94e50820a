"""The start of the random sample as a blind CSV file, to fill in and import."""

from collections.abc import Iterator, Sequence
from itertools import islice

from experiments.errors import EthogramError
from experiments.exports.spreadsheet import csv_line
from experiments.labels import sample, scales
from experiments.labels.blinding import Cards, Turn
from experiments.runs.run import Run

SKIP = "skip"
BYTE_ORDER_MARK = "\ufeff"
"""Without it, Excel takes a file for the system's old encoding."""

_COLUMNS = ("number", "reply_id", "measure", "question", "prompt", "reply", "choices", "label")
_LONGEST_CELL = 32_000
"""Excel spills a longer one into the next row."""


def sheet(run: Run, measure: str | None, size: int, *, blind: bool) -> Iterator[str]:
    record = run.record()
    measure = scales.chosen_measure(record.study, measure)
    with run.ledger(record) as ledger:
        cards = Cards(record.study, ledger, measure, blind=blind)
        number = 0
        for number, card in enumerate(map(cards.of, islice(sample.in_order(ledger), size)), 1):
            if number == 1:
                yield csv_line(_COLUMNS)
            shown = card.question, _cell(card.prompt), _cell(card.replies)
            choices = " | ".join([*card.choices, skip_word(card.choices)])
            yield csv_line([number, card.id, measure, *shown, choices, ""])
    if not number:
        raise EthogramError(f"Run {run.id} has no reply to label yet.")


def skip_word(choices: Sequence[str]) -> str:
    return "?" if SKIP in map(str.casefold, choices) else SKIP


def _cell(turns: Sequence[Turn]) -> str:
    text = "\n\n".join(f"{caption}: {text}" if len(turns) > 1 else text for caption, text in turns)
    if len(text) <= _LONGEST_CELL:
        return text
    half = _LONGEST_CELL // 2
    return f"{text[:half]} [too long for a cell: see the console's Label page] {text[-half:]}"
