"""A disk that is full before a command begins. The rounds fill one in mid-run."""

from pathlib import Path

import pytest

from tests.faults import disk
from tests.faults.bench import tiny_model
from tests.faults.command import Command
from tests.faults.site import Site


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(command):
    command.ends(2)
    return command.err.splitlines()[-1]


@pytest.fixture
def site_for(tmp_path):
    sites = []

    def make(*arguments):
        sites.append(site := Site(tmp_path / "site", *arguments))
        if not site.enter_context(disk.small_disk(site.home)):
            pytest.skip("this user may not mount a tmpfs")
        return site

    yield make
    for site in sites:
        site.close()


@pytest.mark.parametrize("kind", ["scenario", "conversation"])
def test_a_run_that_cannot_begin_leaves_nothing(site_for, kind):
    site = site_for(kind)
    with disk.filled(site.home):
        assert "is full. Make room on it." in refusal(site.start())
    assert not list(site.home.glob("runs/*"))


def test_a_sidecar_that_cannot_announce_itself_is_not_blamed(site_for, tmp_path):
    site = site_for("scenario", tiny_model(tmp_path))
    with disk.filled(site.home):
        assert "is full. Make room on it." in refusal(site.start())
    assert not any(files_in(site.home).values())
    assert not list(site.home.glob("*.draft"))


def test_a_complete_run_can_be_read_and_is_not_harmed_by_resume_or_judge(site_for):
    site = site_for("scenario")
    site.start().ends(0)
    before, report = files_in(site.run), site.output("report", site.run.name)
    with disk.filled(site.home):
        assert "is full" in refusal(site.resume())
        judge = "sorry: {type: keyword, keywords: [sorry]}"
        assert "is full" in refusal(site.command("judge", site.run.name, judge))
        assert site.output("report", site.run.name) == report
    assert files_in(site.run) == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [["runs"], ["validate"], ["runs", "--json"]])
def test_output_that_is_redirected_to_a_full_disk_gives_one_message(tmp_path, home, words):
    (tmp_path / "log.out").symlink_to("/dev/full")
    message = refusal(Command(words, home, tmp_path / "log"))
    assert message == "Error: The disk that holds this command's output is full. Make room on it."


def test_an_export_that_does_not_fit_is_not_left_looking_whole(tmp_path):
    with Site(tmp_path / "site", "scenario") as site:
        site.start().ends(0)
        export = site.command("export", site.run.name, "-o", "trials.jsonl", file_limit=disk.PAGE)
        assert "Cannot write trials.jsonl" in refusal(export)
        assert not (site.folder / "trials.jsonl").exists()
