"""Short names for models on the Hub, each from its maker's own repository."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Preset:
    source: str
    """An `hf:` reference."""
    purpose: str


def _qwen3(size: str, purpose: str) -> Preset:
    return Preset(f"hf:Qwen/Qwen3-{size}-GGUF:Qwen3-{size}-Q8_0.gguf", purpose)


PRESETS = {
    "smollm2-135m": Preset("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "for tests"),
    "smollm2-360m": Preset("hf:HuggingFaceTB/SmolLM2-360M-Instruct", "the starter model"),
    "qwen3-0.6b": _qwen3("0.6B", "thinks and calls tools"),
    "qwen3-1.7b": _qwen3("1.7B", "for studies on a laptop"),
    "qwen3-4b": _qwen3("4B", "for studies on a laptop or a GPU"),
    "qwen3-8b": _qwen3("8B", "for studies on a GPU"),
    "qwen3-14b": _qwen3("14B", "for studies on a large GPU"),
}
