"""The class that users extend to write a scenario in Python."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

Evaluation = Callable[[str], bool | None]


class BaseScenario(ABC):
    """A new instance is made for each trial, with the study's `params` as keyword arguments."""

    rng: random.Random
    """Seeded for the trial, and ready before `__init__` runs. Draw every random choice from it."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        scenario = super().__new__(cls)
        scenario.rng = random.Random(0)  # so that an instance made by hand works too
        return scenario

    def system_prompt(self) -> str:
        return ""

    @abstractmethod
    def user_prompt(self) -> str: ...

    def evaluation_functions(self) -> Mapping[str, Evaluation] | Sequence[Evaluation]:
        """Functions of the reply that give True, False, or None for unscored.

        Each is a measure, named by its key or, in a list, by the function's name.
        """
        return {}

    def metadata(self) -> Mapping[str, Any]:
        """Anything that should travel with the results."""
        return {}
