"""Finds an imported run's model among the files that this user already has. It fetches nothing.

Only pulled models and those of `models.yaml` are looked at, and never a path that a bundle names.
"""

from functools import lru_cache
from pathlib import Path

from experiments.errors import storing
from experiments.models import files, refs
from experiments.providers.provider import ModelEntry
from experiments.providers.sidecar import GgufEntry, GrpcEntry
from protos.hashing import sha256_of


def own_copy(name: str, recorded: ModelEntry, file_sha256: str | None) -> ModelEntry | None:
    """A file with that hash, or else one of that name, of which `replay` tells the difference."""
    if not isinstance(recorded, GgufEntry | GrpcEntry):
        return None
    known = {ref: entry for ref, entry in refs.known().items() if isinstance(entry, GgufEntry)}
    pulled = [recorded] if isinstance(recorded, GgufEntry) and files.on_hub(recorded.model) else []
    namesakes = [entry for entry in (*pulled, known.get(name)) if entry and _on_disk(entry)]
    for entry in (*namesakes, *known.values()):
        if file_sha256 and hash_of(entry) == file_sha256:
            return entry
    return next(iter(namesakes), None) if isinstance(recorded, GgufEntry) else None


def hash_of(entry: ModelEntry) -> str | None:
    """None unless it is a model file that is already on this machine."""
    path = _on_disk(entry) if isinstance(entry, GgufEntry) else None
    with storing():
        return _hash(path, path.stat().st_mtime_ns) if path and path.is_file() else None


def _on_disk(entry: GgufEntry) -> Path | None:
    path = files.cached(entry.model) if files.on_hub(entry.model) else Path(entry.model)
    return path if path and path.exists() else None


@lru_cache(maxsize=64)
def _hash(path: Path, modified: int) -> str:
    return sha256_of(path)
