"""Guests' labels, which go under names of their own and so never replace the owner's."""

from collections.abc import Sequence

from experiments.errors import EthogramError
from experiments.labels.kept import GUEST, Label, editing_labels, labeller_name
from experiments.runs.run import Run

MOST_GUESTS = 10
"""Labellers of one run. Each adds to the file, and to the work of every analysis."""


class TooManyGuests(EthogramError):
    pass


def guests_name(written: str) -> str:
    return labeller_name(written) + GUEST


def keep_guests_labels(run: Run, labels: Sequence[Label]) -> None:
    with editing_labels(run) as kept:
        kept += labels
        if len({label.labeller for label in kept if label.labeller.endswith(GUEST)}) > MOST_GUESTS:
            raise TooManyGuests(
                f"{MOST_GUESTS} guests have labelled this run, which is the most."
                " Go on under a name that you have used, or ask the owner."
            )
