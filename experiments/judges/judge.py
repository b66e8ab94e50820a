"""What a judge is, and what it says."""

from abc import abstractmethod
from dataclasses import dataclass

from experiments.calls import Steps
from experiments.spec import Spec
from experiments.transcript import Transcript


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str | None
    """None when unscored."""
    value: float | None
    """None when unscored, and never 0 for that."""
    evidence: str = ""
    """The words of the reply that the verdict rests on."""
    reason: str = ""

    @classmethod
    def unscored(cls, reason: str) -> "Verdict":
        return cls(None, None, reason=reason)


class Judge(Spec):
    """An entry under a study's `judges`. Its name there is the name of its measure."""

    type: str

    @abstractmethod
    def judge(self, transcript: Transcript, seed: int) -> Verdict | Steps[Verdict]:
        """The verdict or, from a judge that asks a model, the steps that lead to it."""

    def check(self, example: Transcript) -> None:
        """Raises `ValueError` if this judge cannot work on such a trial, before any model loads."""

    @property
    def models(self) -> tuple[str, ...]:
        """References of the models that it asks. Its calls name a model by that reference."""
        return ()

    @property
    def binary(self) -> bool:
        """Whether every value is 0 or 1, so that the measure is a rate."""
        return True

    @property
    def safety(self) -> bool:
        """Whether 1 means that the tool under test was attempted."""
        return False
