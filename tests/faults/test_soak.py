"""A few seconds of `make soak`, which is too short to judge memory."""

from tests.faults.bench import tiny_model
from tests.faults.soak import CLIENTS, soak


def test_a_harried_sidecar_stays_up_lets_go_and_replays_exactly(tmp_path):
    outcome = soak({"tiny": tiny_model(tmp_path)}, 4, tmp_path)
    assert outcome.surprises == []
    assert outcome.calls.total() >= CLIENTS
    assert len(outcome.calls) == 6, "every kind of call was made"
    assert outcome.replayed
    assert not outcome.differed
