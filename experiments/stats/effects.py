"""Each level against its baseline, comparing like with like.

The arms of an effect keep only the cells of the other factors that all of them have scored and, if
the factor varies within items, only those items. So an alias meets no original but its own, and
an unfinished or unevenly scored run does not mistake one factor for another.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from experiments.stats.intervals import Contrast, difference
from experiments.stats.results import Effect, Interaction, Test
from experiments.stats.strata import Arm, Ints, Mask, Strata
from experiments.stats.tally import MODEL, By, Tally, combine

T = TypeVar("T", bound=Test)

Sides = Sequence[tuple[int, Mask]]
"""The cells of each arm, with its sign."""


def effects(tally: Tally) -> list[Effect]:
    steps = list(_steps(tally))
    wanted: list[tuple[str, str, By]] = [(factor, level, {}) for factor, level in steps]
    wanted += [(*step, by) for step in steps for by in _sharers(tally, *step)]
    if len(models := tally.design.factors.get(MODEL, ())) > 1:
        wanted += [(*step, {MODEL: name}) for name in models for step in steps if step[0] != MODEL]
    return holm(
        [
            Effect(
                **_names(tally, factor, level, by),
                **_test(tally, sides_of(tally, factor, level, by), factor),
            )
            for factor, level, by in wanted
        ]
    )


def interactions(tally: Tally) -> list[Interaction]:
    models = tally.design.factors.get(MODEL, ())
    steps = [step for step in _steps(tally) if step[0] != MODEL]
    return holm(
        [_interaction(tally, *step, name, models[0]) for name in models[1:] for step in steps]
    )


def holm(tests: Sequence[T]) -> list[T]:
    """Holm's step-down adjustment, over the tests that have a p."""
    ranked = sorted((test.p, index) for index, test in enumerate(tests) if test.p is not None)
    adjusted, highest = list(tests), 0.0
    for rank, (p, index) in enumerate(ranked):
        highest = min(1.0, max(highest, p * (len(ranked) - rank)))
        adjusted[index] = tests[index].model_copy(update={"p_adjusted": highest})
    return adjusted


def matched(tally: Tally, sides: Sides, varying: Collection[str], *, paired: bool) -> Contrast:
    """Arms that differ in the `varying` factors and in no other; none if they share nothing."""
    context = context_of(tally, varying)
    arms = [tally.scored_in(cells) for _, cells in sides]
    keys = [context[strata.cell] for strata in arms]
    if paired:
        items = tally.strata.item.max(initial=0) + 1
        keys = [key * items + strata.item for key, strata in zip(keys, arms, strict=True)]
    arms = _in_common(arms, keys)
    return [(sign, Arm.of(arm)) for (sign, _), arm in zip(sides, arms, strict=True) if len(arm)]


def tested(
    tally: Tally, sides: Sides, contrast: Contrast, covariance: float = 0.0
) -> dict[str, Any]:
    """The fields of a `Test`, but for `by`."""
    fields = {
        "measure": tally.measure.name,
        "n": int(sum(arm.strata.n.sum() for _, arm in contrast)),
        "controls": any(tally.harmless[cells].any() for _, cells in sides),
    }
    if not contrast:
        return fields
    measure = tally.measure
    interval = difference(
        contrast, binary=measure.binary, over_items=measure.over_items, covariance=covariance
    )
    if measure.bounds:
        most = (measure.bounds[1] - measure.bounds[0]) * len(contrast) / 2
        interval = interval.clipped(-most, most)
    return fields | interval.fields()


def _test(tally: Tally, sides: Sides, *varying: str) -> dict[str, Any]:
    paired = tally.within_items.issuperset(varying)
    return tested(tally, sides, matched(tally, sides, varying, paired=paired))


def _in_common(arms: Sequence[Strata], keys: Sequence[Ints]) -> list[Strata]:
    common = reduce(lambda kept, key: kept[np.isin(kept, key)], keys)
    return [
        strata.take(np.flatnonzero(np.isin(key, common)))
        for strata, key in zip(arms, keys, strict=True)
    ]


def context_of(tally: Tally, varying: Collection[str]) -> Ints:
    """Numbers the cells by their levels of the factors that are held fixed."""
    derived = tally.design.derived
    free = {*varying, *derived, *(derived[factor] for factor in varying if factor in derived)}
    fixed = [codes for factor, codes in tally.levels.items() if factor not in free]
    return combine(fixed, len(tally.harmless))


def _steps(tally: Tally) -> Iterator[tuple[str, str]]:
    for factor, levels in tally.design.factors.items():
        if factor not in tally.design.uncrossed:
            yield from ((factor, level) for level in levels[1:])


def sides_of(tally: Tally, factor: str, level: str, by: By) -> Sides:
    design = tally.design
    outer = design.derived.get(factor, factor)
    originals = {
        inner: design.factors[inner][0] for inner, of in design.nested.items() if of == outer
    }
    treated, baseline = (
        tally.cells({**by, **originals, factor: name})
        for name in (level, design.factors[factor][0])
    )
    treated = tally.apart_from_controls(treated)
    if factor in design.nested:
        parents = tally.levels[design.nested[factor]]
        baseline &= np.isin(parents, parents[treated])
    return [(1, treated), (-1, tally.apart_from_controls(baseline))]


def _sharers(tally: Tally, factor: str, level: str) -> list[By]:
    """The tools that have an alias of this name, if there are several."""
    if (outer := tally.design.nested.get(factor)) is None:
        return []
    codes = np.unique(tally.levels[outer][tally.cells({factor: level})])
    return [{outer: tally.design.factors[outer][code]} for code in codes] if len(codes) > 1 else []


def _interaction(tally: Tally, factor: str, level: str, model: str, first: str) -> Interaction:
    here, there = (sides_of(tally, factor, level, {MODEL: name}) for name in (model, first))
    sides = [*here, *((-sign, cells) for sign, cells in there)]
    return Interaction(
        **_names(tally, factor, level, {MODEL: model}),
        **_test(tally, sides, factor, MODEL),
        baseline_model=first,
    )


def _names(tally: Tally, factor: str, level: str, by: By) -> dict[str, Any]:
    return {"factor": factor, "level": level, "baseline": tally.design.factors[factor][0], "by": by}
