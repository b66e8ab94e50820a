"""A few designs of `make calibration`, with fewer replications and so wider margins."""

import pytest

from tests.calibration.planning import from_pilots, plan_for
from tests.calibration.stopping import narrowed, stopping
from tests.calibration.worlds import World, fixed_power


@pytest.mark.parametrize(
    ("world", "items", "repeats"),
    [
        (World("none", 0.2, 0.2), 1, 1),
        (World("strong", 0.05, 0.1), 20, 30),
        (World("strong", 0.4, 0.2, between=True), 20, 5),
    ],
)
def test_planned_power_is_met(world, items, repeats):
    size = plan_for(world, items, repeats).needed
    assert fixed_power(world, size.items, size.repeats, 1500) == pytest.approx(size.power, abs=0.06)


def test_a_plan_under_a_stop_rule_allows_for_clusters_of_unequal_size():
    world = World("strong", 0.3, 0.15, uneven=True)
    size = plan_for(world, 40, 2, stop={}).needed
    met, _ = stopping(world, size.items, size.repeats, replications=200)
    assert met == pytest.approx(size.power, abs=0.08)


def test_under_a_width_rule_only_the_last_interval_counts():
    *_, planned, met = narrowed(World("none", 0.3, 0.3), {"when": "width", "width": 0.05})
    assert met == pytest.approx(planned, abs=4)


def test_a_pilots_range_holds_the_size_that_is_truly_needed():
    *_, held, power = from_pilots(World("none", 0.3, 0.15), 1, 60, pilots=30)
    assert held >= 0.75 and power >= 0.74


def test_a_look_after_every_round_finds_real_effects_and_few_false_ones():
    false, _ = stopping(World("strong", 0.3, 0), 100, 2, "by item", replications=200)
    found, trials = stopping(World("strong", 0.3, 0.4), 100, 2, replications=100)
    assert false <= 0.05 and found > 0.95 and trials < 200
