"""Lets the sidecar load a run's first model while this process imports the rest of itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from experiments.models import files
from experiments.providers.provider import ModelEntry
from experiments.providers.sidecar import GgufEntry
from experiments.runs.plan import Plan


@contextmanager
def head_start(plan: Plan, *, exact: bool) -> Iterator[None]:
    """Nothing waits for the load: the run asks for the model again, and reports any failure."""
    entry = next(iter(plan.subjects.values()))
    if not (path := _file_at_hand(entry)):
        yield
        return
    from experiments.providers.sidecar_local import load_request
    from experiments.providers.sidecar_process import workspace_sidecar
    from protos.client import Client

    with workspace_sidecar() as sidecar:
        found = sidecar.find()
        with Client(found.address, found.owner_key) as client:
            loading = client.stub.LoadModel.future(load_request(path, entry.context_window, exact))
            yield
            loading.cancel()


def _file_at_hand(entry: ModelEntry) -> Path | None:
    """One that needs no download or conversion."""
    if not isinstance(entry, GgufEntry):
        return None
    if files.on_hub(entry.model):
        return files.cached(entry.model)
    return files.fetch(entry.model) if entry.model.endswith(".gguf") else None
