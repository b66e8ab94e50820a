"""A run's random sample: its replies in an order that only their trials' ids decide.

Any start of that order is a simple random sample of the replies, so a labeller may stop anywhere.
A reply that arrives later takes its own place in the order, and the others keep theirs.
"""

import heapq
from collections.abc import Iterator

from experiments.runs.ledger import Ledger
from experiments.runs.record import Outcome
from experiments.seeds import digest

LARGEST = 100_000


def in_order(ledger: Ledger) -> Iterator[Outcome]:
    """Trials in error have no reply, and are passed over."""
    counts = ledger.counting()
    for trial_id in heapq.nsmallest(LARGEST, ledger.trial_ids(), key=_rank):
        outcome = ledger.outcome(trial_id)
        if outcome and outcome.transcript and counts(outcome.trial):
            yield outcome


def _rank(trial_id: str) -> bytes:
    """Stored labels are a sample only under this very order, so it can never change."""
    return digest([trial_id, "labels"])


def reply_id(outcome: Outcome, *, blind: bool) -> str:
    """Stands for a reply as it was shown, and fits nothing in an export. No spreadsheet takes it
    for a number."""
    return "r" + digest([outcome.trial.id, outcome.finished, blind])[:8].hex()
