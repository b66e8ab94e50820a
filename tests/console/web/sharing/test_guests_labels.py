import pytest

from console.web.sharing.lab import GuestsLab
from experiments.errors import EthogramError
from experiments.labels.kept import read_labels
from experiments.runs.run import Run
from experiments.sharing import labelling
from tests.support.labels import imported, sheet_rows
from tests.support.sharing import grant, is_clean


def turn(app, run_id, name="kim", answers=(), measure="opens"):
    body = {"data": [run_id, measure, name, True, answers]}
    return app.guest.post("/gradio_api/run/label_turn", json=body).json()["data"][0]


def test_a_guest_may_label_and_nothing_more(share, tmp_path, monkeypatch):
    app = share(may_label=True)
    run = Run.find(app.shared)
    imported(run, [row | {"label": "yes"} for row in sheet_rows(run, 1)], "kim")
    first = turn(app, app.shared)["cards"][0]["id"]
    assert turn(app, app.shared, answers=[[first, "no"]])["done"] == 1
    kept = read_labels(run)
    assert [(each.labeller, each.label) for each in kept] == [("kim", "yes"), ("kim (guest)", "no")]

    monkeypatch.setattr(labelling, "MOST_GUESTS", 1)
    for answer, cause in [
        (turn(app, app.private), "No such run"),
        (turn(app, app.shared, answers=[[first, "perhaps"]]), "not a label"),
        (turn(app, app.shared, answers=[[kept[0].trial, "no"]]), "not in the run's sample"),
        (turn(app, app.shared, answers="no"), "unreadable"),
        (turn(app, app.shared, measure="absent"), "no judge"),
        (turn(app, app.shared, "x" * 100), "60 characters"),
        (turn(app, app.shared, "another", [[first, "no"]]), "which is the most"),
    ]:
        assert cause in answer["error"]
    assert read_labels(run) == kept
    names = {handler.name for handler in app.blocks.fns.values()}
    assert not names & {"start", "attempt", "act", "judge", "take", "delete"}

    (run.path / "labels.json").write_text("{")
    assert is_clean(turn(app, app.shared)["error"], tmp_path)


def test_other_guests_cannot_label(share):
    app = share()
    assert not any(handler.api_name == "label_turn" for handler in app.blocks.fns.values())
    with pytest.raises(EthogramError, match="does not let guests label"):
        GuestsLab(grant()).keep_labels(app.shared, [])
