"""Turns off, in a run's record, all that could run code or reach beyond the run's folder."""

from collections.abc import Mapping
from pathlib import PurePath

from experiments import usercode
from experiments.bundles.entry import ImportedEntry, unwrapped
from experiments.runs.record import ModelRecord, RunRecord


def withheld(record: RunRecord) -> RunRecord:
    """Whatever it says of itself, nothing in it is allowed."""
    models = {name: _wrapped(record.run_id, name, model) for name, model in record.models.items()}
    return without_code(record).model_copy(update={"models": models})


def without_code(record: RunRecord) -> RunRecord:
    """Each file of code keeps its name and its hash, and loses its folder."""
    moves: dict[str, str] = {}
    for file in code_files(record):
        name = PurePath(file).name
        while usercode.WITHHELD + name in moves.values():
            name = f"another-{name}"
        moves[file] = usercode.WITHHELD + name
    return with_code_moved(record, moves)


def code_files(record: RunRecord) -> list[str]:
    return usercode.files_in(record.study, *record.study.judges.values())


def with_code_moved(record: RunRecord, moves: Mapping[str, str]) -> RunRecord:
    judges = {name: usercode.moved(judge, moves) for name, judge in record.study.judges.items()}
    study = usercode.moved(record.study, moves).model_copy(update={"judges": judges})
    code = {moves.get(file, file): record.code.get(file) for file in code_files(record)}
    return record.model_copy(update={"study": study, "code": code})


def _wrapped(run_id: str, name: str, model: ModelRecord) -> ModelRecord:
    recorded = unwrapped(model.entry)
    entry = ImportedEntry(
        **recorded.model_dump(include={"provider", "model", "max_tokens", "context_window"}),
        run_id=run_id,
        name=name,
        file_sha256=model.facts.file_sha256,
        recorded=recorded,
    )
    return model.model_copy(update={"entry": entry})
