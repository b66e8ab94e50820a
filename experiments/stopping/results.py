"""What a result says of its stop rule, under `stop` in `result.json`."""

from experiments.contrasts.naming import Named
from experiments.stats.results import Number, Value
from experiments.stopping.rule import Reason, Unit, When


class Look(Value):
    """The named contrast's interval after one round."""

    round: int
    trials: int
    low: Number
    high: Number


class StopResult(Value):
    contrast: Named
    when: When
    width: float | None
    adds: Unit
    """What each round added."""
    round: int
    """The last that counts, from 1, or so far the last that is whole."""
    max_rounds: int
    max_trials: int
    reason: Reason | None
    """Why the run ended. None while it has not."""
    looks: tuple[Look, ...]
    """Of a long run, a selection that ends with the last. The rule looked after every round."""
