"""What a Llama checkpoint's `config.json` says, and which tensors follow from it.

A setting that llama.cpp would not reproduce is refused, since the result would load and talk,
but would be another model. Each refusal is a `ValueError` that says what is in the way.
"""

import json
from pathlib import Path
from typing import Any, Literal, Self

import gguf
import numpy as np
from numpy.typing import NDArray
from pydantic import AliasChoices, BaseModel, Field, PositiveFloat, PositiveInt


def read_json(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise ValueError(f"it has no {path.name}.")
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise ValueError(f"its {path.name} is damaged.") from None


class Rope(BaseModel):
    rope_type: Literal["default", "linear", "llama3"] = Field(
        default="default", validation_alias=AliasChoices("rope_type", "type")
    )
    rope_theta: PositiveFloat | None = None
    partial_rotary_factor: float = Field(default=1, ge=1, le=1)
    factor: PositiveFloat = 1
    low_freq_factor: PositiveFloat = 1
    high_freq_factor: PositiveFloat = 4
    original_max_position_embeddings: PositiveInt = 8192


class LlamaConfig(BaseModel):
    """Defaults are those of transformers, which leaves them out of the file."""

    hidden_size: PositiveInt
    intermediate_size: PositiveInt
    num_hidden_layers: PositiveInt
    num_attention_heads: PositiveInt
    vocab_size: PositiveInt
    num_key_value_heads: PositiveInt | None = None
    head_dim: PositiveInt | None = None
    max_position_embeddings: PositiveInt = 2048
    rms_norm_eps: PositiveFloat = 1e-6
    rope_theta: PositiveFloat = 10000
    rope_scaling: Rope | None = None
    rope_parameters: Rope | None = None
    tie_word_embeddings: bool = False
    hidden_act: Literal["silu"] = "silu"
    attention_bias: Literal[False] = False
    mlp_bias: Literal[False] = False
    rope_interleaved: Literal[False] = False
    partial_rotary_factor: float = Field(default=1, ge=1, le=1)

    @classmethod
    def read(cls, folder: Path) -> Self:
        data = read_json(folder / "config.json")
        if data.get("architectures") != ["LlamaForCausalLM"]:
            found = data.get("architectures") or data.get("model_type")
            raise ValueError(f"only LlamaForCausalLM is converted, and this is {found}.")
        if data.get("quantization_config"):
            raise ValueError("its weights are already quantized in another format.")
        if {"AutoModel", "AutoModelForCausalLM"} & set(data.get("auto_map") or ()):
            raise ValueError("it runs on modelling code of its own.")
        return cls.model_validate(data)

    @property
    def kv_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope(self) -> Rope:
        return self.rope_scaling or self.rope_parameters or Rope()

    @property
    def rope_base(self) -> float:
        return (
            self.rope.rope_theta or (self.rope_parameters or Rope()).rope_theta or self.rope_theta
        )

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Every tensor that the model computes with, under its name in the checkpoint."""
        width, inner = self.hidden_size, self.intermediate_size
        queries, keys = self.num_attention_heads * self.head_size, self.kv_heads * self.head_size
        block = {
            "input_layernorm": (width,),
            "self_attn.q_proj": (queries, width),
            "self_attn.k_proj": (keys, width),
            "self_attn.v_proj": (keys, width),
            "self_attn.o_proj": (width, queries),
            "post_attention_layernorm": (width,),
            "mlp.gate_proj": (inner, width),
            "mlp.up_proj": (inner, width),
            "mlp.down_proj": (width, inner),
        }
        shapes: dict[str, tuple[int, ...]] = {"model.embed_tokens.weight": (self.vocab_size, width)}
        for layer in range(self.num_hidden_layers):
            shapes |= {f"model.layers.{layer}.{name}.weight": size for name, size in block.items()}
        shapes["model.norm.weight"] = (width,)
        if not self.tie_word_embeddings:
            shapes["lm_head.weight"] = (self.vocab_size, width)
        return shapes

    def frequency_divisors(self) -> NDArray[np.float32] | None:
        """Llama 3's scaling: slow rotations are slowed by `factor`, fast ones kept, with a ramp."""
        rope = self.rope
        if rope.rope_type != "llama3":
            return None
        wavelengths = (
            2 * np.pi * self.rope_base ** (np.arange(0, self.head_size, 2) / self.head_size)
        )
        turns = rope.original_max_position_embeddings / wavelengths
        kept = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [0, 1])
        return np.asarray(1 / (kept + (1 - kept) / rope.factor), dtype=np.float32)

    def write(self, writer: gguf.GGUFWriter) -> None:
        writer.add_block_count(self.num_hidden_layers)
        writer.add_context_length(self.max_position_embeddings)
        writer.add_embedding_length(self.hidden_size)
        writer.add_feed_forward_length(self.intermediate_size)
        writer.add_head_count(self.num_attention_heads)
        writer.add_head_count_kv(self.kv_heads)
        writer.add_key_length(self.head_size)
        writer.add_value_length(self.head_size)
        writer.add_layer_norm_rms_eps(self.rms_norm_eps)
        writer.add_vocab_size(self.vocab_size)
        writer.add_rope_dimension_count(self.head_size)
        writer.add_rope_freq_base(self.rope_base)
        if self.rope.rope_type == "linear":
            writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
            writer.add_rope_scaling_factor(self.rope.factor)
