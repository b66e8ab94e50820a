"""Searches a study's sizes for those that give the power."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil
from typing import Any, Literal

import numpy as np

from experiments import limits
from experiments.planning.beliefs import Beliefs
from experiments.planning.cost import Cost
from experiments.planning.power import Number, Prospect, Shape
from experiments.planning.results import Curve, Detectable, Needed, Point, Range, Size
from experiments.planning.sequential import Rule
from experiments.stats.strata import MIN_CLUSTERS, Floats

Varied = Literal["items", "repeats"]
_ENDS = 0.05, 0.95
_POINTS = 24
_HALVINGS = 24


@dataclass(frozen=True)
class Sizing:
    shape: Shape
    beliefs: Beliefs
    rule: Rule | None
    target: float
    items: int
    repeats: int
    trials: int
    """These three are of the study as written."""
    cost: Cost
    uncertain: bool

    def prospect(self, units: Number, repeats: Number, effect: Number) -> Prospect:
        """Several numbers of units are all taken to be enough for a population."""
        sampled = isinstance(units, np.ndarray) or self.shape.is_sampled(int(units))
        return Prospect(self.shape, self.beliefs, units, repeats, effect, sampled)

    def power(self, units: Number, repeats: Number, effect: Number) -> Floats:
        """One for each draw of the beliefs."""
        return self.prospect(units, repeats, effect).power(self.rule)

    def size(self, units: int, repeats: int, effect: float | None) -> Size:
        trials, cost = self._trials(units, repeats), self.cost
        return Size(
            items=self._items(units),
            repeats=repeats,
            trials=trials,
            scope="population" if self.shape.is_sampled(units) else "these_items",
            power=effect and self.power(units, repeats, effect).mean(),
            seconds=cost.seconds and round(cost.seconds * trials, 1),
            prompt_tokens=_times(cost.prompt_tokens, trials),
            completion_tokens=_times(cost.completion_tokens, trials),
        )

    def needed(self, varied: Varied, effect: float, repeats: int = 0) -> Needed | None:
        """More items at so many repeats, or more repeats of the study's own items."""

        def at(count: Any) -> tuple[Any, Any]:
            return (count, repeats) if varied == "items" else (self.shape.units, count)

        fewest = MIN_CLUSTERS if varied == "items" else 1
        most = max(limits.TRIALS // self._trials(*at(1)), fewest)
        enough, ends = self._least(lambda n: self.power(*at(n), effect), fewest, most, whole=True)
        if enough is None:
            return None
        shown = self._items if varied == "items" else int
        low, high = (end and shown(int(end)) for end in ends)
        found = self.size(*at(int(enough)), effect)
        span = Range(low=low, high=high) if self.uncertain else None
        return Needed(**dict(found), varied=varied, range=span)

    def detectable(self, most: float) -> Detectable:
        def power(effect: Floats) -> Floats:
            return self.power(self.shape.units, self.repeats, effect)

        value, (low, high) = self._least(power, most * 1e-6, most, whole=False)
        return Detectable(value=value, range=Range(low=low, high=high) if self.uncertain else None)

    def by_count(self, varied: Varied, effect: float, enough: Size | None) -> Curve:
        units, repeats = self.shape.units, enough.repeats if enough else self.repeats
        if varied == "items":
            last = max(units, ceil(enough.items * units / self.items) if enough else 0)
            sizes = [(count, repeats) for count in _steps(MIN_CLUSTERS, 2 * last)]
        else:
            sizes = [(units, count) for count in _steps(1, 2 * max(repeats, self.repeats))]
        points = (
            self._point(self._items(u) if varied == "items" else r, u, r, effect) for u, r in sizes
        )
        return Curve(over=varied, points=tuple(points))

    def by_effect(self, most: float) -> Curve:
        effects = np.linspace(0, most, _POINTS + 1)[1:].tolist()
        points = (self._point(x, self.shape.units, self.repeats, x) for x in effects)
        return Curve(over="effect", points=tuple(points))

    def _point(self, x: float, units: int, repeats: int, effect: float) -> Point:
        powers = self.power(units, repeats, effect)
        low, high = np.quantile(powers, _ENDS) if self.uncertain else (None, None)
        trials = self._trials(units, repeats)
        return Point(x=x, trials=trials, power=powers.mean(), low=low, high=high)

    def _least(
        self,
        power: Callable[[Floats], Floats],
        fewest: float,
        most: float,
        *,
        whole: bool,
    ) -> tuple[float | None, list[float | None]]:
        """Where the mean power meets the target, and the range of where each draw's does."""

        def rounded(x: Floats) -> Floats:
            return np.ceil(x) if whole else x

        def search(met: Callable[[Floats], Any]) -> Floats:
            low, high = np.array([fewest * 0.999]), np.array([float(most)])
            for _ in range(_HALVINGS):
                is_next = (rounded(high) - rounded(low) == 1) & (low >= fewest)
                if whole and (is_next | (high <= fewest)).all():
                    break
                middle = np.sqrt(low * high)
                enough = met(rounded(middle))
                low, high = np.where(enough, low, middle), np.where(enough, middle, high)
            return np.where(met(rounded(high)), rounded(high), np.inf)

        found = [search(lambda x: power(x).mean() >= self.target)[0], np.inf, np.inf]
        if self.uncertain:
            each = search(lambda x: power(x) >= self.target)
            low, high = np.quantile(each, _ENDS, method="nearest")
            found[1:] = min(low, found[0]), max(high, found[0])
        enough, *ends = (float(x) if np.isfinite(x) else None for x in found)
        return enough, ends

    def _items(self, units: int) -> int:
        return ceil(units * self.items / self.shape.units)

    def _trials(self, units: int, repeats: int) -> int:
        return ceil(self._items(units) * repeats * self.trials / (self.items * self.repeats))


def _times(each: float | None, trials: int) -> int | None:
    return None if each is None else round(each * trials)


def _steps(first: int, last: int) -> Iterator[int]:
    """Round numbers, about evenly spaced."""
    rough = max(last, 2 * first, 10) / _POINTS
    step = min(s * 10**power for power in range(9) for s in (1, 2, 5) if s * 10**power >= rough)
    yield first
    yield from range((first // step + 1) * step, max(last, 2 * first, 10) + step, step)
