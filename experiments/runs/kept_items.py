"""A run's items, in a file of their own when they are a data file's or are many.

`run.json` is read to list runs and is rewritten every second, so it must stay small.
"""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from experiments.runs.record import RunRecord
from experiments.studies.kinds import study_from
from experiments.studies.study import Study
from store.documents import read_document, write_document
from store.folder import RunFolder

ITEMS = "items.json"
"""In `run.json`, this name stands in the items' place."""

_MOST_IN_MANIFEST = 200


def write_record(folder: RunFolder, record: RunRecord) -> None:
    study = record.study
    if study.items_from is None and len(study.items) <= _MOST_IN_MANIFEST:
        folder.write_manifest(record.model_dump(mode="json"))
        return
    if not (folder.path / ITEMS).exists():
        write_document(folder.path / ITEMS, study.model_dump(mode="json", include={"items"}))
    manifest = record.model_dump(mode="json", exclude={"study": {"items"}})
    manifest["study"]["items"] = ITEMS
    folder.write_manifest(manifest)


def read_record(folder: RunFolder) -> RunRecord:
    manifest = folder.read_manifest()
    study = manifest.get("study")
    if isinstance(study, dict) and study.get("items") == ITEMS:
        path = folder.path / ITEMS
        manifest["study"] = _with_items(json.dumps(study), path, path.stat().st_mtime_ns)
    return RunRecord.model_validate(manifest)


@lru_cache(maxsize=2)
def _with_items(study: str, path: Path, modified: int) -> Study:
    """A command or a page reads the record several times, and many items are slow to check."""
    written: dict[str, Any] = json.loads(study)
    return study_from(written | {"items": read_document(path).get("items")})
