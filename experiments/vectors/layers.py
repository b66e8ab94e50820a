"""A choice of layers, as people write it: `12`, `10-23`, `4, 10-12`, or a list of those."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Annotated, Any

from pydantic import BeforeValidator

_SPAN = re.compile(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?")


def read_layers(written: Any) -> tuple[int, ...]:
    parts = written if isinstance(written, list | tuple) else [written]
    layers: set[int] = set()
    for part in ",".join(map(str, parts)).split(","):
        span = _SPAN.fullmatch(part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise ValueError(f"'{part}' is neither a layer nor a rising range, as in 12 or 10-23.")
        layers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return tuple(sorted(layers))


def spell(layers: Iterable[int]) -> str:
    runs = groupby(enumerate(sorted(layers)), lambda placed: placed[1] - placed[0])
    spans = ([layer for _, layer in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else f"{span[0]}" for span in spans)


def middle(available: Collection[int], depth: int) -> tuple[int, ...]:
    """From a third to four fifths of a model's depth, or all that there is if none lies there."""
    band = range(round(depth / 3), round(depth * 0.8))
    return tuple(layer for layer in available if layer in band) or tuple(available)


Layers = Annotated[tuple[int, ...], BeforeValidator(read_layers)]
