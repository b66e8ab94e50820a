"""A decoder whose logits for a token depend on that token's prefix and on nothing else.

Sequences share one KV cache, so a fork copies nothing. Three rules make that exact on the CPU:

- Below 64 rows a batch gets the flash attention kernel that visits a sequence's own cells one at a
  time, in the order that they lie in the cache.
- That order is the order of positions, because cells are only ever appended. llama.cpp would reuse
  a freed cell, so a keeper sequence holds on to every cell until `compact` packs the cache.
- Some weight types change kernel with the row count. Padding keeps every batch on one kernel.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from inference_server.decoding.model import Feed, Floats, Limits
from inference_server.engine.native import Context, Model, Row

MAX_SEQUENCES = 256
RECURRENT_SEQUENCES = 16
"""Each has a whole state of its own, of up to tens of megabytes."""
OUTPUT_BYTES = 64 << 20
"""llama.cpp reserves a row of logits for each sequence."""
MAX_PADDING = 7
OWN_PASS = 16
"""This many one-token feeds are faster in a pass of their own, where each sees only its cells."""


@dataclass(frozen=True)
class Layout:
    """How batches are shaped."""

    rows: int = 60
    least: int = 1
    multiple: int = 1
    solitary: bool = False
    """One sequence only, so that a cell's place is its position."""

    def padded(self, count: int) -> int:
        return count and max(self.least, count + -count % self.multiple)


class LlamaDecoder:
    def __init__(self, model: Model, layout: Layout, *, cells: int, threads: int) -> None:
        self._model = model
        self._layout = layout
        total = 1 if layout.solitary else _sequences(model)
        usable = 1 if layout.solitary else total - layout.least
        self._keeper = None if layout.solitary else usable
        self._scratch = range(usable + 1, total)
        self.limits = Limits(usable, layout.rows, cells - MAX_PADDING, not model.recurrent)
        self._context = Context(
            model, cells=cells, sequences=total, rows=layout.rows, threads=threads
        )

    def fork(self, source: int, target: int, length: int) -> None:
        self._keep(target)
        if source != target or not length:
            self._context.truncate(target)
        elif self.limits.rewinds:
            self._context.truncate(target, length)
        if source != target and length:
            self._context.share(source, target, length if self.limits.rewinds else -1)

    def decode(self, feeds: Sequence[Feed]) -> list[Floats]:
        singles = [feed for feed in feeds if len(feed.tokens) == 1]
        runs = [feed for feed in feeds if len(feed.tokens) > 1]
        if len(singles) >= OWN_PASS and runs:
            logits = deepcopy(self._pass(runs)) | self._pass(singles)
        else:
            logits = self._pass(feeds)
        return [row for feed in feeds for row in logits.get(feed.sequence, [])]

    def compact(self) -> None:
        if self._keeper is not None:
            self._context.truncate(self._keeper)
            self._context.pack()
            # The next search for a free cell starts at 0, and would take one that has left its
            # only sequence's sliding window.
            for sequence in range(self.limits.sequences):
                self._keep(sequence)

    def release(self) -> None:
        """Free the cache and leave the model loaded."""
        self._context.close()

    def close(self) -> None:
        self.release()
        self._model.close()

    def _keep(self, sequence: int) -> None:
        if self._keeper is not None:
            self._context.share(sequence, self._keeper)

    def _pass(self, feeds: Sequence[Feed]) -> dict[int, list[Floats]]:
        rows = [
            Row(token, feed.start + place, feed.sequence, place >= len(feed.tokens) - feed.outputs)
            for feed in feeds
            for place, token in enumerate(feed.tokens.tolist())
        ]
        scratch = self._scratch[: self._layout.padded(len(rows)) - len(rows)]
        try:
            self._context.decode(self._pad_outputs(rows + [Row(0, 0, s, False) for s in scratch]))
        finally:
            for sequence in scratch:
                self._context.truncate(sequence)
        logits: dict[int, list[Floats]] = {}
        for place, row in enumerate(rows):
            if row.output:
                logits.setdefault(row.sequence, []).append(self._context.logits(place))
        return logits

    def _pad_outputs(self, rows: list[Row]) -> list[Row]:
        """The last layer and the head see only the rows whose logits are asked for."""
        silent = [place for place, row in enumerate(rows) if not row.output]
        outputs = len(rows) - len(silent)
        for place in silent[: self._layout.padded(outputs) - outputs]:
            rows[place] = rows[place]._replace(output=True)
        return rows


def _sequences(model: Model) -> int:
    if model.recurrent:
        return RECURRENT_SEQUENCES
    return min(MAX_SEQUENCES, max(64, OUTPUT_BYTES // (4 * model.vocabulary_size)))
