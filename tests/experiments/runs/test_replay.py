import pytest

from experiments.calls import Reply
from experiments.errors import EthogramError
from experiments.runs.replay import replay
from experiments.runs.run import Run
from tests.support.studies import exported, start


def test_the_same_model_replays_every_turn(scripted):
    scripted()
    report = replay(Run.find(start(follow_ups=["Sure?"], prompt_jitter=True).run_id))
    assert (report.compared, report.different, report.changes) == (40, 0, [])


def test_a_difference_is_found_in_the_last_digit_and_what_changed_is_named(scripted):
    model = scripted(lambda call: Reply("Yes.", "stop", logprob=-0.5))
    run = Run.find(start().run_id)
    model.answer = lambda call: Reply("Yes.", "stop", logprob=-0.5000001)
    model.facts = model.facts.model_copy(update={"file_sha256": "def", "engine_build": "b2"})
    trial = exported(run.id)[3]["trial"]
    report = replay(run, trial)
    assert (report.compared, report.different) == (1, 1)
    assert "log-probability" in report.differences[trial]
    assert "file hash" in report.changes[0]
    assert "engine build" in report.changes[1]


def test_an_unknown_trial_is_bad_input(scripted):
    scripted()
    with pytest.raises(EthogramError, match="no finished trial 'nope'"):
        replay(Run.find(start().run_id), "nope")
