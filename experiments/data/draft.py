"""A study's data while the columns of its file are being written into it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from experiments.data.picking import Rows
from experiments.data.source import ItemFile
from experiments.data.table import Row, Table
from experiments.spec import Misplaced

Data = dict[str, Any]
CORRECT = "correct"


@dataclass
class Draft:
    study: Data
    source: ItemFile
    table: Table
    matching: Rows
    """Before sampling. What is inferred from a column is inferred from all of these."""
    items: dict[str, Data]
    readings: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return str(self.study.get("kind", "scenario"))

    def each(self) -> Iterator[tuple[Row, Data]]:
        return ((self.matching[item_id], item) for item_id, item in self.items.items())

    def need_kind(self, key: str, *kinds: str) -> None:
        if self.kind not in kinds:
            raise Misplaced(f"is only for a study of the kind {' or '.join(kinds)}.", key)

    def warn_of(self, rows: list[Row], what: str) -> None:
        if rows:
            others = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
            self.warnings.append(f"{self.table.name}, row {rows[0].number}{others}: {what}")

    def judge_correct(self, judge: Data) -> None:
        """The study's own judge of that name wins."""
        own = self.study.get("judges", {})
        if isinstance(own, dict):
            self.study["judges"] = {CORRECT: judge} | own
        elif isinstance(own, list | str):
            listed = own if isinstance(own, list) else [own]
            if not any(isinstance(entry, dict) and CORRECT in entry for entry in listed):
                self.study["judges"] = [{CORRECT: judge}, *listed]
