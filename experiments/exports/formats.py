"""Every export format. A new one is a file and a line here."""

from collections.abc import Callable, Iterable, Iterator

from experiments.errors import EthogramError, suggest
from experiments.exports import decisions, jsonl, spreadsheet
from experiments.runs.ledger import Entry
from experiments.runs.record import RunRecord
from experiments.runs.run import Run

FORMATS: dict[str, Callable[[RunRecord, Iterable[Entry]], Iterator[str]]] = {
    "jsonl": jsonl.lines,
    "decisions": decisions.lines,
    "csv": spreadsheet.lines,
}
BUNDLE = "bundle"
"""The one format that is not lines: see `experiments.bundles`."""


def export(run: Run, format_name: str) -> Iterator[str]:
    """Lines, each with its ending, in the order of the plan."""
    if format_name.lower() not in FORMATS:
        hint = suggest(format_name, [*FORMATS, BUNDLE])
        raise EthogramError(f"There is no format '{format_name}'. {hint}")
    record = run.record()
    return FORMATS[format_name.lower()](record, run.entries(record))
