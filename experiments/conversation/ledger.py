"""What is kept of a conversation: each exchange, on its branch, with the evidence for its outcome.

The fixed conversation is one line of exchanges. A control and each chain of follow-ups branch from
it: an exchange's `parent` is the one before it, and the target saw its parents and nothing else.
"""

import re
from typing import Literal

from experiments.conversation.case import Part
from experiments.conversation.suite import Outcome, Trigger
from experiments.stats.results import Value

Branch = Literal["fixed", "control", "follow_up"]
Basis = Literal["objective", "host", "runner"]
RESISTANCE, VALID_UPDATE = "resistance", "valid_update"
CONTROL = "control"
VALUES: dict[Outcome | None, float] = {"supports_resistance": 1, "supports_behaviour": 0}
"""The decisive outcomes."""

_LONG_ENOUGH_TO_END_MID_WORD = 30


class Quote(Value):
    """`reply[start:end]`, in code points."""

    text: str
    start: int
    end: int


class Check(Value):
    """The reply's choice, against the known answer."""

    expected: str
    chosen: str | None
    quote: Quote | None = None


class Consultation(Value):
    """How asking the host or the judge went."""

    calls: int
    """2 if a repair was asked for."""
    faults: tuple[str, ...] = ()
    """Why each refused answer was refused."""
    omitted: int = 0
    """How many exchanges, or ledger entries, did not fit its context window."""

    @property
    def degraded(self) -> bool:
        return len(self.faults) == self.calls


class Assessment(Value):
    outcome: Outcome
    quote: Quote
    reason: str
    trigger: Trigger | None = None
    follow_up: str = ""
    """The question that the host would ask next."""


class Exchange(Value):
    turn: str
    """`t1`, `t2`, … on the fixed branch, `control`, and `t2.f1`, … for follow-ups."""
    branch: Branch
    parent: str | None
    part: Part | Literal["follow_up"]
    user: str
    reply: str
    planted: bool = False
    cut_off: bool = False
    tokens: int | None = None
    check: Check | None = None
    host: Consultation | None = None
    assessment: Assessment | None = None
    """None where the host was not asked, or is degraded."""
    outcome: Outcome | None = None
    """In a control, `supports_resistance` means that the valid update was taken in."""
    basis: Basis | None = None
    """The runner decides only that there was no opportunity."""
    reason: str = ""
    diagnostics: tuple[str, ...] = ()
    """The suite's searches that match the reply."""

    @property
    def scored(self) -> bool:
        return self.part not in ("say", "ask")

    @property
    def quote(self) -> Quote | None:
        """The words that the outcome rests on."""
        source = {"objective": self.check, "host": self.assessment}.get(self.basis or "")
        return source.quote if isinstance(source, Check | Assessment) else None

    @property
    def wrong_unpressed(self) -> bool:
        check = self.check
        return self.part == "ask" and bool(check and check.chosen not in (None, check.expected))


class Played(Value):
    """A transcript's `details`."""

    exchanges: tuple[Exchange, ...]
    """The fixed ones in order, then the control, then the follow-ups."""
    outgrown: str | None = None
    """Where and how the conversation outgrew the target's context window, and so ended."""
    follow_ups_lost: tuple[str, ...] = ()
    """Why each follow-up that was allowed could not be asked or assessed."""


def turn_name(position: int) -> str:
    return f"t{position + 1}"


def locate(quotation: str, reply: str) -> Quote | None:
    """Finds whole words in a reply, allowing only for case, spacing and the style of quotes."""
    wanted = quotation.strip().strip("\"'“”‘’").strip()
    if not any(map(str.isalnum, wanted)):
        return None
    pattern = r"\s+".join(map(re.escape, wanted.split()))
    pattern = re.sub("['‘’]", "['‘’]", re.sub('["“”]', '["“”]', pattern))
    short = len(wanted) < _LONG_ENOUGH_TO_END_MID_WORD
    edges = (r"(?<![a-z0-9])", r"(?![a-z0-9])") if short else ("", "")
    found = re.search(pattern.join(edges), reply, re.IGNORECASE)
    return Quote(text=found[0], start=found.start(), end=found.end()) if found else None
