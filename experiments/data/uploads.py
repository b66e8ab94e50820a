"""The data files that the console keeps in the workspace, where a study finds them by name."""

import filecmp
import shutil
from itertools import count
from pathlib import Path

from experiments import workspace
from experiments.data.table import SUFFIXES, check_format
from experiments.errors import storing


def folder() -> Path:
    return workspace.home() / "data"


def names() -> list[str]:
    return sorted(path.name for path in folder().glob("*") if path.suffix.lower() in SUFFIXES)


def keep(upload: Path) -> str:
    """Its name here. Another file of that name is never replaced, since a study may use it."""
    with storing():
        check_format(upload, upload.name)
        folder().mkdir(parents=True, exist_ok=True)
        for number in count(1):
            kept = folder() / f"{upload.stem}{f'-{number}' * (number > 1)}{upload.suffix}"
            if not kept.exists():
                draft = kept.with_name(f".{kept.name}.draft")
                Path(shutil.copyfile(upload, draft)).replace(kept)
            if filecmp.cmp(upload, kept, shallow=False):
                break
    return kept.name
