"""Whether a decoder gives the same logits, bit for bit, however its batches are made up."""

from itertools import pairwise

import numpy as np

from inference_server.decoding.model import Decoder, Feed, Floats, Tokens

LENGTH = 12
CUTS = (0, 1, 2, 4, 7, LENGTH)
"""Batches of 1, 1, 2, 3 and 5 rows, which is where kernels tend to change."""
WIDEST = 128


def is_exact(decoder: Decoder, vocabulary_size: int) -> bool:
    """Decodes one text whole, in pieces, and from a fork beside a neighbour. Leaves cells used."""
    filler = np.linspace(0, vocabulary_size - 1, WIDEST + 2, dtype=np.int32)[1:-1]
    text = filler[:LENGTH]
    whole = decoder.decode([Feed(0, 0, text, LENGTH)])
    for start, end in pairwise(CUTS):
        if not _same(decoder.decode([Feed(1, start, text[start:end], 1)]), whole[end - 1 : end]):
            return False
    return _same(_beside_neighbour(decoder, text, filler[::-1]), whole[-2:])


def _beside_neighbour(decoder: Decoder, text: Tokens, filler: Tokens) -> list[Floats]:
    half = LENGTH // 2
    decoder.decode([Feed(2, 0, text[:half], 0), Feed(3, 0, filler[:1], 0)])
    decoder.fork(2, 4, half)
    neighbour = Feed(3, 1, filler[: min(decoder.limits.rows, WIDEST) - half], 0)
    return decoder.decode([neighbour, Feed(4, half, text[half:], 2)])


def _same(left: list[Floats], right: list[Floats]) -> bool:
    return np.array_equal(left, right)
