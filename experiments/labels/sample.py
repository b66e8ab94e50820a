"""A run's random sample: its replies in an order that only their trials' ids decide.

Any start of that order is a simple random sample of the replies, so a labeller may stop anywhere.
A reply that arrives later takes its own place in the order, and the others keep theirs.
"""

import heapq
from collections.abc import Iterator
from hashlib import sha256
from weakref import WeakKeyDictionary

from experiments.runs.ledger import Ledger
from experiments.runs.record import Outcome
from experiments.seeds import digest

LARGEST = 100_000

_orders: WeakKeyDictionary[Ledger, list[str]] = WeakKeyDictionary()
"""A ledger that is open for reading never changes."""


def in_order(ledger: Ledger) -> Iterator[Outcome]:
    """Trials in error have no reply, and are passed over."""
    if ledger not in _orders:
        _orders[ledger] = heapq.nsmallest(LARGEST, ledger.trial_ids(), key=_rank)
    counts = ledger.counting()
    for trial_id in _orders[ledger]:
        outcome = ledger.outcome(trial_id)
        if outcome and outcome.transcript and counts(outcome.trial):
            yield outcome


def _rank(trial_id: str) -> bytes:
    """Stored labels are a sample only under this very order, so it can never change."""
    return sha256(f'["{trial_id}","labels"]'.encode()).digest()


def reply_id(outcome: Outcome, *, blind: bool) -> str:
    """Stands for a reply as it was shown, and fits nothing in an export. No spreadsheet takes it
    for a number."""
    return "r" + digest([outcome.trial.id, outcome.finished, blind])[:8].hex()
