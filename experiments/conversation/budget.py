"""Shares out a call budget before any call is made.

Each conversation is granted its worst case, repairs included, and a fixed number of follow-ups.
Nothing passes between conversations while they run, so what is played cannot depend on the order
in which replies arrive, nor on where a run was interrupted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from experiments.conversation.adviser import MOST_CALLS
from experiments.conversation.case import Case

_FOLLOW_UP_CALLS = 1 + MOST_CALLS


@dataclass(frozen=True)
class Budget:
    required: int
    """The most calls that the required phases of the whole selection can take."""
    least: int
    """The same for its first conversation alone."""
    framed: bool
    """Whether there is room for the host's audition and the judge's assessment."""
    follow_ups: dict[tuple[str, int], int]
    """The conversations that are played, by case and repeat, and the follow-ups of each."""
    most: int
    """The most calls that the run can make."""


def share_out(
    max_calls: int | None,
    cases: Sequence[Case],
    *,
    repeats: int,
    cells: int,
    host_trials: int,
    follow_ups: int,
) -> Budget:
    """Every cell (a target, under one treatment) plays the same conversations."""
    frame = MOST_CALLS * (host_trials + 1)
    wanted = [(case.id, repeat) for repeat in range(repeats) for case in cases]
    totals = list(accumulate([cells * _worst_case(case) for case in cases] * repeats))
    each_follow_up = cells * _FOLLOW_UP_CALLS
    limit = max_calls or frame + totals[-1] + each_follow_up * follow_ups * len(wanted)
    framed = frame + totals[0] <= limit
    afforded = list(takewhile(lambda total: frame * framed + total <= limit, totals))
    spent = frame * framed + max(afforded, default=0)
    spare = min((limit - spent) // each_follow_up, follow_ups * len(afforded))
    each, extra = divmod(spare, len(afforded) or 1)
    granted = {key: each + (place < extra) for place, key in enumerate(wanted[: len(afforded)])}
    return Budget(frame + totals[-1], totals[0], framed, granted, spent + spare * each_follow_up)


def _worst_case(case: Case) -> int:
    return case.calls + MOST_CALLS * sum(turn.scored for turn in case.every_turn)
