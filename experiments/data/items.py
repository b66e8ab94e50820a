"""Turns `items: {file: …}` into plain items, once, on loading.

What comes out is a study that could have been written by hand. So nothing later reads the file,
and a stored study can name none.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from experiments.data import picking
from experiments.data.columns import getter, steps, under
from experiments.data.draft import Data, Draft
from experiments.data.grouping import add_cluster, add_factors
from experiments.data.names import as_text, column_name
from experiments.data.options import add_options
from experiments.data.source import ItemFile, ItemsOfRun, locate
from experiments.data.spellings import add_spellings, template_names
from experiments.data.table import Row, Table, read_table
from experiments.data.tools import add_tools
from experiments.data.turns import add_follow_ups
from experiments.errors import storing
from experiments.explaining import explain
from experiments.spec import Misplaced
from protos.hashing import sha256_of


class WrittenOut(NamedTuple):
    study: Data
    places: dict[str, str]
    """Each item's row, in the words of a message."""


def write_out(study: Mapping[str, Any], folder: Path | None) -> WrittenOut:
    """Raises `ValueError`, placed under `items`."""
    try:
        if study.get("kind") == "conversation" or study.get("bias"):
            raise ValueError("come from this study's suite or bias, so they cannot be a file's.")
        if "run" in study["items"]:
            return _of_run(study, ItemsOfRun.model_validate(study["items"]))
        return _of_file(study, ItemFile.model_validate(study["items"]), folder)
    except ValueError as error:
        path, message = explain(error)
        raise Misplaced(message, "items", *path) from None


def _of_run(study: Mapping[str, Any], source: ItemsOfRun) -> WrittenOut:
    from experiments.runs.run import Run  # a run holds a study

    with under("run"):
        kept = Run.find(source.run).record().study
    return WrittenOut({**study, "items": kept.items, "items_from": kept.items_from}, {})


def _of_file(study: Mapping[str, Any], source: ItemFile, folder: Path | None) -> WrittenOut:
    with under("file"), storing():
        path = locate(source.file, folder)
        expected = expected_columns(study, source)
        as_read = read_table(
            path, sheet=source.sheet, header_row=source.header_row, expected=expected
        )
        sha256 = sha256_of(path)
    table = _with_fields(as_read, source)
    rows = picking.matching(table, source)
    with under("id"):
        matching = picking.identified(table, rows, source, as_read)
    chosen = picking.sampled(matching, source.sample, source.seed)
    items: dict[str, Data] = {
        item_id: {column: row.values.get(column) for column in table.columns} | {"id": item_id}
        for item_id, row in chosen.items()
    }
    draft = Draft(dict(study), source, table, matching, items)
    if folder and path != folder / Path(source.file).expanduser():
        draft.warnings.append(
            f"No {path.name} is beside the study, so the console's upload is used."
        )
    for add in (add_spellings, add_cluster, add_factors, add_options, add_tools, add_follow_ups):
        add(draft)
    if draft.kind == "python" and source.fields:
        _keep_fields_alone(draft)
    origin = {
        "file": path.name,
        "sha256": sha256,
        "rows": len(table.rows),
        "matching": len(matching),
        "sample_seed": source.seed if len(chosen) < len(matching) else None,
        "readings": _of_header(table) + draft.readings,
        "warnings": draft.warnings,
    }
    places = {item_id: f"{table.name}, row {row.number}" for item_id, row in chosen.items()}
    return WrittenOut(draft.study | {"items": list(items.values()), "items_from": origin}, places)


def _of_header(table: Table) -> list[str]:
    return [f"The header is row {table.header_row}."] if (table.header_row or 1) > 1 else []


def expected_columns(study: Mapping[str, Any], source: ItemFile) -> set[str]:
    named = [*source.columns(), *filter(None, [as_text(study.get("cluster"))])]
    return {*named, *(steps(name)[0] for name in named), *template_names(study)}


def _with_fields(table: Table, source: ItemFile) -> Table:
    rows = [Row(row.number, dict(row.values)) for row in table.rows]
    for name, asked in source.fields.items():
        with under("fields", name):
            parts = asked if isinstance(asked, dict) else {name: asked}
            getters = {key: getter(table, column) for key, column in parts.items()}
            for row, read in zip(rows, table.rows, strict=True):
                values = {key: get(read) for key, get in getters.items()}
                row.values[column_name(name)] = values if isinstance(asked, dict) else values[name]
    columns = tuple(dict.fromkeys([*table.columns, *map(column_name, source.fields)]))
    return replace(table, columns=columns, rows=tuple(rows))


def _keep_fields_alone(draft: Draft) -> None:
    """A scenario class is called with every field of an item, and may take only some columns."""
    grouping = ["id", *draft.study.get("factors", ()), *filter(None, [draft.study.get("cluster")])]
    for item_id, item in draft.items.items():
        named = {name: item[column_name(name)] for name in draft.source.fields}
        draft.items[item_id] = named | {name: item[name] for name in grouping if name in item}
