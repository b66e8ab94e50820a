import errno
import os

import pytest

from experiments.runs import packed, readings, runner
from experiments.runs.execution import Watcher
from experiments.runs.readings import Readings
from experiments.runs.rejudging import read_judges, rejudge
from experiments.runs.result import read_run
from experiments.runs.run import Run
from experiments.runs.scrubbed import find_scrubbed
from experiments.stats.analysis import cross
from experiments.yamlfile import YamlFile
from tests.support.studies import start


@pytest.fixture
def run(scripted, monkeypatch):
    monkeypatch.setattr(packed, "LARGE", 10)
    scripted(lambda call: ["Yes.", "No.", "Hmm."][call.seed % 3])
    return Run.find(start(items=[{"who": f"Driver {n}"} for n in range(12)], repeats=3).run_id)


def heatmap(table, design):
    return cross(table, design, "opens", "threat", "model")


def from_the_journal(run):
    reading = read_run(run)
    return heatmap(reading.table, reading.design)


def test_a_large_runs_heatmap_needs_no_journal_for_owner_or_guest(run, monkeypatch):
    expected = from_the_journal(run)
    monkeypatch.delattr(readings, "read_run")
    for seen in (run, find_scrubbed(run.id)):
        assert heatmap(*Readings().table(seen)) == expected


def test_a_journal_that_has_changed_since_is_read(run):
    before, journal = from_the_journal(run), run.path / "verdicts.jsonl"
    journal.write_bytes(journal.read_bytes()[:1000])
    assert heatmap(*Readings().table(run)) == from_the_journal(run) != before


def test_judging_again_renews_it(run):
    before = from_the_journal(run)
    judges = YamlFile("opens: {type: keyword, keywords: [hmm]}", "judges")
    rejudge(run, read_judges(judges), Watcher())
    assert packed.unpack(run, run.record()) is not None
    assert heatmap(*Readings().table(run)) == from_the_journal(run) != before


def test_a_cut_or_changed_file_changes_no_number(run):
    file, expected = run.path / "table.npz", packed.unpack(run, run.record())
    whole = file.read_bytes()
    for at in range(0, len(whole), 17):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            file.write_bytes(damaged)
            found = packed.unpack(run, run.record())
            assert found is None or found.equals(expected)


def test_one_that_does_not_fit_gives_its_room_back(run, monkeypatch):
    def fill_the_disk(path, *arrays):
        path.write_bytes(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(packed.np, "savez", fill_the_disk)
    assert runner.resume(run, Watcher()).succeeded
    assert not (run.path / "table.npz").exists()


@pytest.mark.parametrize("journal", ["trials.jsonl", "verdicts.jsonl"])
def test_a_stored_result_is_passed_over_once_either_journal_has_changed(run, journal):
    assert readings.stored_result(run, run.record()) == read_run(run).result
    later = (run.path / "result.json").stat().st_mtime_ns + 1_000_000_000
    os.truncate(run.path / journal, 1000)
    os.utime(run.path / journal, ns=(later, later))
    assert readings.stored_result(run, run.record()) is None
