"""Converts a Llama-architecture safetensors checkpoint to a Q8_0 GGUF file, without torch.

Tensors are read, quantized and written one at a time, so memory holds only the largest.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 - teaches NumPy the bfloat16 that most checkpoints use
import numpy as np
from gguf import GGMLQuantizationType as Format
from numpy.typing import NDArray
from rich.console import Console
from rich.markup import escape
from rich.progress import track
from safetensors import SafetensorError, safe_open

from experiments.errors import EthogramError
from experiments.explaining import explain
from experiments.models.checkpoint import LlamaConfig, read_json
from experiments.models.vocabulary import Vocabulary

_Q8_BLOCK = gguf.GGML_QUANT_SIZES[Format.Q8_0][0]


def weights_wanted(folder: Path, name: str) -> list[str]:
    """The files of weights to download, or a refusal before anything large is downloaded."""
    with _refusing(name):
        Vocabulary.read(folder, LlamaConfig.read(folder).vocab_size)
        return _shards(folder)


def convert(folder: Path, name: str, into: Path) -> Path:
    """Writes the GGUF file into the folder `into`. It gets its name only when it is complete."""
    target = into / f"{name}-Q8_0.gguf"
    draft = target.with_suffix(".partial")
    writer = gguf.GGUFWriter(draft, "llama")
    try:
        with _refusing(name):
            _write(folder, name, writer)
        writer.close()
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        return draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
        writer.close()


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except SafetensorError as error:
        raise EthogramError(f"Cannot convert {name}: its weights are damaged ({error}).") from None
    except KeyError as error:
        raise EthogramError(f"Cannot convert {name}: its JSON files lack {error}.") from None
    except ValueError as error:
        path, message = explain(error)
        where = f"{'.'.join(map(str, path))} in config.json: " if path else ""
        raise EthogramError(
            f"Cannot convert {name}: {where}{message} Use a GGUF file of this model instead."
        ) from None


def _shards(folder: Path) -> list[str]:
    index = folder / "model.safetensors.index.json"
    if index.is_file():
        return sorted(set(read_json(index)["weight_map"].values()))
    return ["model.safetensors"]


def _write(folder: Path, name: str, writer: gguf.GGUFWriter) -> None:
    config = LlamaConfig.read(folder)
    writer.add_name(name)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    config.write(writer)
    Vocabulary.read(folder, config.vocab_size).write(writer)
    shards = _locate_tensors(folder, config)
    divisors = config.frequency_divisors()
    _announce_tensors(config, writer)
    if divisors is not None:
        writer.add_tensor_info("rope_freqs.weight", divisors.shape, divisors.dtype, divisors.nbytes)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for tensor in track(
        config.shapes(), f"Converting {escape(name)}", console=Console(stderr=True)
    ):
        writer.write_tensor_data(_converted(tensor, shards[tensor], config))
    if divisors is not None:
        writer.write_tensor_data(divisors)


def _locate_tensors(folder: Path, config: LlamaConfig) -> dict[str, Path]:
    """The shard of each tensor, having checked that they are exactly those of the config."""
    shards: dict[str, Path] = {}
    for shard in _shards(folder):
        if not (folder / shard).is_file():
            raise ValueError(f"it has no {shard}.")
        with safe_open(folder / shard, "numpy") as weights:
            shards |= dict.fromkeys(weights.keys(), folder / shard)
    wanted = config.shapes()
    if missing := wanted.keys() - shards.keys():
        raise ValueError(f"it lacks the tensor {min(missing)}.")
    unused = ("rotary_emb.inv_freq", "lm_head.weight")
    if extra := [name for name in shards if name not in wanted and not name.endswith(unused)]:
        raise ValueError(f"it has a tensor that a plain Llama lacks, {extra[0]}.")
    return shards


def _format(shape: tuple[int, ...]) -> Format:
    return Format.Q8_0 if len(shape) == 2 and shape[1] % _Q8_BLOCK == 0 else Format.F32


def _announce_tensors(config: LlamaConfig, writer: gguf.GGUFWriter) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, shape in config.shapes().items():
        stored = gguf.quant_shape_to_byte_shape(shape, _format(shape))
        renamed = f"{names[name.removesuffix('.weight')]}.weight"
        size = int(np.prod(stored))
        writer.add_tensor_info(renamed, stored, np.dtype(np.uint8), size, _format(shape))


def _converted(name: str, shard: Path, config: LlamaConfig) -> NDArray[Any]:
    with safe_open(shard, "numpy") as weights:
        if (stored := weights.get_slice(name).get_dtype()) not in ("BF16", "F16", "F32"):
            raise ValueError(f"{name} is stored as {stored}, not as plain floating point.")
        tensor = weights.get_tensor(name).astype(np.float32)
    if tensor.shape != (shape := config.shapes()[name]):
        raise ValueError(f"{name} has the shape {tensor.shape}, but config.json implies {shape}.")
    if not np.isfinite(tensor).all():
        raise ValueError(f"{name} holds values that are not finite.")
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        tensor = _pair_rotated_rows(tensor, config.head_size)
    return gguf.quantize(tensor, _format(shape))


def _pair_rotated_rows(tensor: NDArray[Any], head_size: int) -> NDArray[Any]:
    """transformers rotates a head's row i with row i + half; llama.cpp rotates neighbours."""
    rows = np.arange(len(tensor)).reshape(-1, 2, head_size // 2)
    return tensor[rows.transpose(0, 2, 1).ravel()]
