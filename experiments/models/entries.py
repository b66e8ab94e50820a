"""The registry of providers: each name that `provider:` may have, and the entry that it makes."""

from collections.abc import Mapping
from typing import Any

from experiments.providers.custom import ObjectEntry
from experiments.providers.dialects import DIALECTS
from experiments.providers.endpoint import EndpointEntry
from experiments.providers.ollama import OllamaEntry
from experiments.providers.provider import ModelEntry
from experiments.providers.sidecar import GgufEntry, GrpcEntry
from experiments.spec import pick

PROVIDERS: dict[str, type[ModelEntry]] = {
    "gguf": GgufEntry,
    "grpc": GrpcEntry,
    "ollama": OllamaEntry,
    **dict.fromkeys(DIALECTS, EndpointEntry),
    "python": ObjectEntry,
}


def entry_from(data: Mapping[str, Any]) -> ModelEntry:
    """Validates an entry of `models.yaml`, or restores one from `model_dump()`."""
    return pick(PROVIDERS, "provider", data).model_validate(data)
