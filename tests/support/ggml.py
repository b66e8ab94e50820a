"""Writes pre-GGUF GGML files: the real distilgpt2, converted, and made-up ones of other layouts."""

import json
import struct
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file

TENSOR_TYPES = {"float32": 0, "float16": 1}


def numbers(*values):
    return struct.pack(f"<{len(values)}I", *values)


def write_ggml(path, start, tokens, tensors, *, scored=False, after_tokens=b"", aligned=False):
    with Path(path).open("wb") as file:
        file.write(start)
        file.writelines(numbers(len(token)) + token + bytes(4 * scored) for token in tokens)
        file.write(after_tokens)
        for name, array in tensors.items():
            kind = TENSOR_TYPES[array.dtype.name]
            file.write(numbers(array.ndim, len(name), kind, *array.shape[::-1]) + name.encode())
            file.write(bytes(-file.tell() % 32 if aligned else 0) + array.tobytes())
    return path


def distilgpt2_checkpoint():
    """Its tokens as bytes, in the order of their ids, and its weights."""
    files = ["vocab.json", "model.safetensors"]
    folder = Path(snapshot_download("distilbert/distilgpt2", allow_patterns=files))
    visible = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    hidden = [byte for byte in range(256) if byte not in visible]
    byte_of = {chr(b): b for b in visible} | {chr(256 + i): b for i, b in enumerate(hidden)}
    vocabulary = json.loads((folder / "vocab.json").read_bytes())
    tokens = [bytes(map(byte_of.get, word)) for word in sorted(vocabulary, key=vocabulary.get)]
    weights = load_file(folder / "model.safetensors")
    return tokens, {name.removeprefix("transformer."): array for name, array in weights.items()}


def write_distilgpt2(path, tokens, weights):
    tensors = {"model/wte": weights["wte.weight"].astype("f2"), "model/wpe": weights["wpe.weight"]}
    for name, array in weights.items():
        stem, _, part = name.replace("h.", "h", 1).rpartition(".")
        stem = "model/" + stem.replace(".", "/")
        if "ln_" in stem or "/c_" in stem:
            ending = "b" if part == "bias" else "g" if array.ndim == 1 else "w"
            matrix = np.ascontiguousarray(array.T, "f2")
            tensors[f"{stem}/{ending}"] = matrix if array.ndim == 2 else array
    start = b"lmgg" + numbers(len(tokens), 1024, 768, 12, 6, 1, len(tokens))
    return write_ggml(path, start, tokens, tensors)
