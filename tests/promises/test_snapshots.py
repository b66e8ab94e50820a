"""Scripts that work today go on working."""

import pytest

from tests.promises.breaks import breaks
from tests.promises.snapshots import SURFACES, record, recorded


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_that_was_promised_is_removed_or_changed(name):
    assert breaks(recorded(name), SURFACES[name]()) == []


def test_the_snapshots_reach_returned_objects_options_and_subcommands():
    assert {"Model.infer(seed)", "Model.name", "Client.generate(top_k)"} <= {*recorded("python")}
    assert {"Client.Error.code", "Client.Steering(operator)"} <= {*recorded("python")}
    assert {"ethogram models pull <1>", "ethogram report -o"} <= {*recorded("commands")}
    assert "ethogram.v1.Inference/Generate" in recorded("proto")


def test_recording_takes_additions_and_refuses_a_removal(tmp_path):
    assert record("s", {"a": {}}, tmp_path) == record("s", {"a": {}, "b": {}}, tmp_path) == []
    assert record("s", {"b": {}}, tmp_path) == ["a is gone"]
    assert recorded("s", tmp_path) == {"a": {}, "b": {}}
