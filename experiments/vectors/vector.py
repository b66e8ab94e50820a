"""A steering vector is a value: a direction for each layer of one model file.

Each direction is as long as its layer's mean hidden state. So a strength means the same at every
layer, and llama.cpp's own adapter, which only multiplies and adds, needs nothing else.
"""

import hashlib
import re
from collections.abc import Sequence
from statistics import fmean
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict

from experiments.calls import Direction
from experiments.errors import EthogramError
from experiments.seeds import digest
from experiments.vectors.layers import spell

Method = Literal["mean_difference", "pca"]

WEAK_ACCURACY = 0.75
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


class Separation(BaseModel, frozen=True):
    """How well a layer's direction tells apart the sides of pairs that it was not fitted on."""

    layer: int
    accuracy: float
    """The share of pairs whose positive side lies further along it. Chance is 0.5."""
    effect_size: float | None
    """The mean gap between the sides, in standard deviations of that gap."""


class Vector(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    format_version: Literal[1] = 1
    name: str
    model: str
    model_sha256: str
    architecture: str
    method: Method | Literal["imported"]
    pairs: int | None = None
    """How many it was trained on."""
    directions: tuple[Direction, ...]
    layers: tuple[int, ...]
    """Those that are steered unless others are chosen."""
    separations: tuple[Separation, ...] = ()

    @property
    def accuracy(self) -> float | None:
        """The mean over the layers that it steers."""
        steered = [each.accuracy for each in self.separations if each.layer in self.layers]
        return fmean(steered) if steered else None

    def warnings(self) -> tuple[str, ...]:
        if self.accuracy is None or self.accuracy >= WEAK_ACCURACY:
            return ()
        return (
            f"The vector sorts only {self.accuracy:.0%} of held-out pairs correctly, so it may "
            "not stand for their contrast. Try more pairs, another method or a larger model.",
        )

    def on(self, layers: Sequence[int] | None) -> tuple[Direction, ...]:
        by_layer = {each.layer: each for each in self.directions}
        wanted = layers or self.layers
        if lacking := set(wanted) - by_layer.keys():
            raise EthogramError(
                f"The vector '{self.name}' of {self.model} has layers {spell(by_layer)}, "
                f"and not {spell(lacking)}."
            )
        return tuple(by_layer[layer] for layer in wanted)


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise EthogramError(
            f"{name!r:.80} cannot be a vector's name. Use up to 64 letters, digits, hyphens, "
            "underscores and points, beginning with a letter or a digit."
        )
    return name


def values_of(direction: Direction) -> NDArray[np.float32]:
    return np.frombuffer(direction.values, "<f4")


def direction_of(layer: int, values: ArrayLike) -> Direction:
    return Direction(layer, np.asarray(values, "<f4").tobytes())


def placebo(directions: Sequence[Direction], seed: int, label: str) -> tuple[Direction, ...]:
    """The same directions, turned at random: coordinates shuffled and signs flipped.

    Every layer is turned alike, which keeps its norm and the angles between layers. Directions
    drawn apart for each layer would partly cancel, and make a placebo that is too easy to beat.
    The randomness is SHAKE-256's, so it depends on no library's version.
    """
    width = len(values_of(directions[0]))
    stream = hashlib.shake_256(digest(["placebo", seed, label])).digest(8 * width)
    draws = np.frombuffer(stream, "<u8")
    order, signs = np.argsort(draws, kind="stable"), np.where(draws % 2, -1, 1)
    return tuple(direction_of(each.layer, values_of(each)[order] * signs) for each in directions)
