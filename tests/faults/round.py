"""What a fault is given: a site, the round's dice, and ways to stop a run half-way."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.faults import checks
from tests.faults.command import AfterTrials
from tests.faults.console import Console
from tests.faults.site import Site


@dataclass
class Round:
    site: Site
    dice: random.Random
    reference: Path
    """The folder of the uninterrupted run."""
    console: Callable[[], Console]

    @property
    def num_trials(self):
        return json.loads((self.reference / "run.json").read_text())["counts"]["planned"]

    def moment(self):
        """In the first half, since the calls under way may finish a few more trials."""
        trials = self.dice.randint(1, self.num_trials // 2 - 1)
        return AfterTrials(trials, steps=int(2 ** self.dice.uniform(0, 11)))

    def frozen_midway(self, *later):
        command = self.site.start(self.moment(), *later).until_frozen()
        return command, self.midway()

    def midway(self):
        """Shows that the run is unfinished, and says how far it has come."""
        self.site.remember()
        stored = checks.num_stored(self.site.run)
        assert stored < self.num_trials, "the fault came too late"
        return f"at {stored}/{self.num_trials}"
