"""Plays rounds: a fault strikes a run, which is resumed and compared with an uninterrupted one."""

import logging
import random
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property

from tests.faults import checks, faults
from tests.faults.console import Console
from tests.faults.round import Round
from tests.faults.site import Site
from tests.faults.studies import STUDIES

_SHARE_ON_SIDECAR = 0.2


@dataclass(frozen=True)
class Draw:
    seed: int
    fault: object
    study: str
    on_sidecar: bool

    @classmethod
    def of(cls, seed):
        """Consecutive seeds go through every fault with every study."""
        turn, place = divmod(seed, len(faults.FAULTS))
        fault, study = faults.FAULTS[place], list(STUDIES)[(turn + place) % len(STUDIES)]
        may_be = fault not in (faults.drop_endpoint, faults.stall_endpoint)
        by_lot = may_be and random.Random(f"model {seed}").random() < _SHARE_ON_SIDECAR
        return cls(seed, fault, study, fault is faults.kill_sidecar or by_lot)

    def __str__(self):
        model = "sidecar" if self.on_sidecar else "endpoint"
        return f"{self.seed} {self.fault.__name__} {self.study} {model}"


def tiny_model(folder):
    from tests.support.tiny_gguf import tiny_q8

    logging.getLogger("llama-cpp-python").setLevel(logging.ERROR)
    return tiny_q8(folder)


class Bench(ExitStack):
    """Keeps what rounds share: the model, the console and the uninterrupted runs."""

    def __init__(self, folder):
        super().__init__()
        self._folder, self._references = folder, {}

    def play(self, draw):
        """Raises `AssertionError`, or says how the fault struck."""
        reference, expected = self._reference(draw)
        with self._site(str(draw).replace(" ", "-"), draw) as site:
            dice = random.Random(draw.seed)
            how = draw.fault(Round(site, dice, reference, lambda: self._console))
            site.remember()
            site.endpoint.mend()
            site.resume().ends(0)
            checks.assert_equal(site.contents(), expected)
        return how

    def _reference(self, draw):
        if (key := (draw.study, draw.on_sidecar)) not in self._references:
            with self._site(f"uninterrupted-{len(self._references)}-{draw.seed}", draw) as site:
                site.command("run", "study.yaml").ends(0)
                self._references[key] = site.run, site.contents()
        return self._references[key]

    def _site(self, name, draw):
        return Site(self._folder / name, draw.study, self._model if draw.on_sidecar else None)

    @cached_property
    def _model(self):
        return tiny_model(self._folder)

    @cached_property
    def _console(self):
        console = self.enter_context(closing(Console(self._folder / "console")))
        console.connect()
        return console
