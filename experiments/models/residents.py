"""The models in the memory of the workspace's sidecar."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from experiments import workspace
from experiments.errors import EthogramError
from experiments.providers.provider import ModelEntry, ModelFacts, Tuning
from experiments.providers.sidecar_process import announcement_path
from protos import inference_pb2 as pb
from protos.announcement import Announcement
from protos.client import Client


def residents() -> list[pb.ModelInfo]:
    """Asking starts no sidecar."""
    with _client() as client:
        return [model for model in client.models() if model.loaded] if client else []


def load(entry: ModelEntry) -> ModelFacts:
    """It stays for as long as the sidecar does."""
    with closing(entry.connect(Tuning())) as provider:
        return provider.facts


def unload(name: str) -> None:
    """`name` is the sidecar's, as `residents` gives it."""
    with _client() as client:
        if client:
            client.unload(name)


@contextmanager
def _client() -> Iterator[Client | None]:
    sidecar = Announcement.read(announcement_path(workspace.home()))
    if not (sidecar and sidecar.is_running()):
        yield None
        return
    try:
        with Client(sidecar.address, sidecar.owner_key) as client:
            yield client
    except Client.Error as error:
        raise EthogramError(str(error)) from None
