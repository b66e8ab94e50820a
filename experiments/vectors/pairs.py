"""Contrasting pairs: two texts that differ in one trait, with more of it on the positive side."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import Field, TypeAdapter, model_validator

from experiments.errors import EthogramError, storing
from experiments.library import CATALOG
from experiments.spec import Spec, Word
from experiments.yamlfile import YamlFile, explain

FEWEST = 4


class Pair(Spec):
    prompt: Word = ""
    """A user's message, to which the two sides are replies. Without one, they are raw text."""
    positive: Word = Field(min_length=1)
    negative: Word = Field(min_length=1)

    @model_validator(mode="after")
    def _check_contrast(self) -> Self:
        if self.positive == self.negative:
            raise ValueError("its two sides are the same text.")
        return self


_PAIRS = TypeAdapter(tuple[Pair, ...])


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CATALOG.glob("pairs/*.yaml"))}


def read_pairs(path: Path) -> tuple[Pair, ...]:
    """A list in JSON or YAML. A pair that is listed twice counts once."""
    if path.suffix.lower() in (".yaml", ".yml"):
        return YamlFile.read(path).load(_validate)
    try:
        with storing():
            data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise EthogramError(
            f"{path} is not valid JSON: {error}. Pairs are a list in a JSON or a .yaml file."
        ) from None
    try:
        return _validate(data)
    except ValueError as error:
        keys, message = explain(error)
        place = (f"pair {key + 1}" if isinstance(key, int) else key for key in keys)
        raise EthogramError(": ".join([str(path), *place, message])) from None


def _validate(data: Any) -> tuple[Pair, ...]:
    pairs = tuple(dict.fromkeys(_PAIRS.validate_python(data)))
    if len(pairs) < FEWEST:
        raise ValueError(f"needs at least {FEWEST} different pairs, and has {len(pairs)}.")
    return pairs
