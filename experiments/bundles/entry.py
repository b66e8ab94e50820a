"""A model of an imported run.

Its entry was written by somebody else, and could send this user's keys anywhere. So `run.json`
keeps it wrapped, and whatever connects a run's models meets the wrapper, with no check to forget.
"""

from typing import Annotated, Any

from pydantic import BeforeValidator, JsonValue, SerializeAsAny

from experiments.calls import Call
from experiments.errors import EthogramError
from experiments.models.entries import entry_from
from experiments.providers.endpoint import EndpointEntry
from experiments.providers.ollama import HOST_VARIABLE
from experiments.providers.provider import ModelEntry, Provider, Tuning
from experiments.providers.remote import RemoteEntry
from experiments.providers.sidecar import GgufEntry, GrpcEntry

RECORDED = "recorded"


def _plain(written: Any) -> Any:
    return entry_from(written) if isinstance(written, dict) else written


PlainEntry = Annotated[SerializeAsAny[ModelEntry], BeforeValidator(_plain)]


class ImportedEntry(ModelEntry):
    run_id: str
    name: str
    file_sha256: str | None
    recorded: PlainEntry
    """As the bundle had it."""
    allowed: PlainEntry | None = None
    """What this workspace's user has said may be used for it."""

    def connect(self, tuning: Tuning) -> Provider:
        if entry := self.usable():
            return entry.connect(tuning)
        raise EthogramError(
            f"This run was imported, and its model {self.name!r} is off. It wants"
            f" {wish(self.recorded)}. To see how to allow that: ethogram allow {self.run_id}"
        )

    def payload(self, call: Call) -> JsonValue:
        return self.recorded.payload(call)

    def usable(self) -> ModelEntry | None:
        """What was allowed, or else the same model among the user's own files."""
        from experiments.bundles.own_files import own_copy

        entry = self.allowed or own_copy(self.name, self.recorded, self.file_sha256)
        return entry and entry.model_copy(update={"context_window": self.context_window})


def stored_entry(written: dict[str, Any]) -> ModelEntry:
    """An entry of `run.json`."""
    return ImportedEntry.model_validate(written) if RECORDED in written else entry_from(written)


def unwrapped(entry: ModelEntry) -> ModelEntry:
    return entry.recorded if isinstance(entry, ImportedEntry) else entry


def can_be_followed(entry: ModelEntry) -> bool:
    """A file or an object on somebody else's machine leads nowhere on this one."""
    from experiments.models.files import on_hub

    return bool(on_hub(entry.model)) if isinstance(entry, GgufEntry) else entry.provider != "python"


def wish(entry: ModelEntry) -> str:
    """All that using an entry would do, to follow "It wants"."""
    if not can_be_followed(entry):
        kind = "model file" if isinstance(entry, GgufEntry) else "Python object"
        return f"the {kind} {entry.model!r}"
    if isinstance(entry, GgufEntry):
        return f"to download {entry.model!r}"
    if isinstance(entry, GrpcEntry):
        trusting = f", trusting the certificate {entry.tls!r}" * isinstance(entry.tls, str)
        return f"to call {entry.model!a}{trusting}, and send it the token in {entry.api_key_env!r}"
    if not isinstance(entry, RemoteEntry):
        return f"to use {entry.model!r} through the provider {entry.provider}"
    key, usual = entry.api_key_env, f"the address in {HOST_VARIABLE}"
    if isinstance(entry, EndpointEntry):
        key, usual = entry.key_variable, entry.dialect.base_url or ""
    written = entry.base_url and ascii(entry.base_url)  # so that no letter passes for another
    places = [entry.base_url_env and f"the address in {entry.base_url_env}", written]
    place = " or else ".join(filter(None, places)) or usual
    return f"to call {entry.model!r} at {place}" + f", and send it the key in {key}" * bool(key)
