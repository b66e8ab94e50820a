"""Every model that can be named right now, and what each still needs. Only Ollama is asked."""

from dataclasses import dataclass
from pathlib import Path

from experiments import settings
from experiments.errors import EthogramError
from experiments.models import config_file, files, refs
from experiments.models.presets import PRESETS
from experiments.providers import ollama
from experiments.providers.endpoint import EndpointEntry
from experiments.providers.provider import ModelEntry


@dataclass(frozen=True)
class Listed:
    ref: str
    provider: str
    model: str
    state: str


def listing(models_file: Path | None = None) -> dict[str, list[Listed]]:
    """The named models, under the place that defines them."""
    path = config_file.find(models_file)
    own = config_file.read(path)
    groups: dict[str, list[Listed]] = {}
    for name, entry in (own | refs.known(models_file)).items():
        place = str(path) if name in own else "Presets" if name in PRESETS else "Bundled"
        what = PRESETS[name].purpose if place == "Presets" else entry.model
        groups.setdefault(place, []).append(Listed(name, entry.provider, what, _state(entry)))
    return groups


def in_ollama() -> list[Listed] | EthogramError:
    try:
        return [
            Listed(f"ollama:{name}", "ollama", name, "installed") for name in ollama.installed()
        ]
    except EthogramError as error:
        return error


def _state(entry: ModelEntry) -> str:
    if entry.provider == "gguf" and files.on_hub(entry.model):
        return "pulled" if files.cached(entry.model) else "not pulled"
    if entry.provider == "gguf":
        return "on disk" if Path(entry.model).exists() else "file missing"
    if isinstance(entry, EndpointEntry) and (variable := entry.key_variable):
        return "key set" if settings.lookup(variable) else f"{variable} not set"
    return ""
