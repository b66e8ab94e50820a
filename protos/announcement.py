"""The private file in which a sidecar tells its owner how to reach it."""

import json
import os
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import psutil


@dataclass(frozen=True)
class Announcement:
    address: str
    owner_key: str = field(repr=False)
    """The token that may name files."""
    pid: int
    started: float
    """When the process began, which tells it from a later one with the same id."""

    @classmethod
    def of_this_process(cls, address: str, owner_key: str) -> Self:
        return cls(address, owner_key, os.getpid(), psutil.Process().create_time())

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if the file is missing or damaged: either way, no sidecar can be reached by it."""
        try:
            return cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, path: Path) -> None:
        """Appears whole, and readable by its owner alone."""
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(".draft", f".{path.name}.", path.parent)
        try:
            with os.fdopen(descriptor, "w") as file:
                json.dump(asdict(self), file)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def withdraw(self, path: Path) -> None:
        """Removes the file, unless a newer sidecar has taken it over."""
        if self.read(path) == self:
            path.unlink(missing_ok=True)

    def is_running(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            is_same = abs(process.create_time() - self.started) < 1
            return is_same and process.status() != psutil.STATUS_ZOMBIE
        except (psutil.Error, ValueError, TypeError):
            return False
