"""The workspace's runs at a glance. It reads only manifests, and imports nothing heavy."""

import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from experiments import workspace
from store.documents import read_document
from store.errors import StoreError
from store.folder import MANIFEST, RunFolder

if TYPE_CHECKING:
    from experiments.runs.record import Status

_UP_TO_NAME = re.compile(rb'\n  "study": \{\n(?:    .*\n)*?    "name": ".*"')
_AFTER_STUDY = b'\n  },\n  "models": {'


@dataclass(frozen=True)
class RunSummary:
    run_id: str
    status: "Status"
    study: str | None = None
    created: str | None = None
    models: list[str] = field(default_factory=list)
    counts: dict[str, int] | None = None
    """As last written: a killed run may hold a few more trials."""
    failure: str | None = None
    started_by: str = "owner"
    seconds_left: float | None = None
    """At its pace so far, while it is running."""
    bundle: str | None = None
    """The SHA-256 of the bundle that it was imported from."""


def live_status(folder: RunFolder, stored: "Status") -> "Status":
    """A killed process leaves `running` behind, but not its lock."""
    if stored != "running" or folder.has_writer():
        return stored
    stored = folder.read_manifest()["status"]  # it may have just finished
    return "interrupted" if stored == "running" else stored


class _Skimmed(RunFolder):
    def read_manifest(self) -> dict[str, Any]:
        return read_document(self.path / MANIFEST, _study_cut_short)


def _study_cut_short(manifest: bytes) -> bytes:
    """A suite takes milliseconds to parse. JSON's strings hold no line break, so indents tell."""
    name, end = _UP_TO_NAME.search(manifest), manifest.rfind(_AFTER_STUDY)
    return manifest[: name.end()] + manifest[end:] if name and name.end() < end else manifest


def list_runs() -> list[RunSummary]:
    """Newest first. A run that cannot be read is listed as failed, with the cause."""
    summaries = map(summarise, _Skimmed.all_in(workspace.runs()))
    return sorted(summaries, key=lambda run: (run.created or "", run.run_id), reverse=True)


def summarise(folder: RunFolder) -> RunSummary:
    try:
        manifest = folder.read_manifest()
        status, counts = live_status(folder, manifest["status"]), manifest["counts"]
        finished = counts["done"] + counts["error"]
        pace = manifest["seconds"] / finished if finished and status == "running" else None
        return RunSummary(
            run_id=folder.path.name,
            status=status,
            study=manifest["study"]["name"],
            created=manifest["created"],
            models=[name for name, model in manifest["models"].items() if model["sampling"]],
            counts=counts,
            failure=manifest["failure"],
            started_by=manifest["started_by"],
            seconds_left=pace and pace * (counts["planned"] - finished),
            bundle=(manifest.get("imported") or {}).get("bundle_sha256"),
        )
    except (StoreError, OSError) as error:
        return RunSummary(folder.path.name, "failed", failure=str(error))
    except KeyError as missing:
        return RunSummary(folder.path.name, "failed", failure=f"Its run.json lacks {missing}.")
    except (TypeError, AttributeError):
        return RunSummary(folder.path.name, "failed", failure="Its run.json is damaged.")
