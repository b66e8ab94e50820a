"""From the gaps between pairs' hidden states to a direction, for one layer.

`gaps` has a row for each pair: its positive side's state minus its negative side's.
"""

import numpy as np
from numpy.typing import NDArray

from experiments.vectors.vector import Method, Separation

Doubles = NDArray[np.float64]

FOLDS = 4


def fit(gaps: Doubles, method: Method) -> Doubles:
    """A unit vector that points to the positive side, or zeros if the gaps give none.

    PCA is of the states less their own pair's midpoint, which are the gaps halved, each way.
    Centring the gaps themselves would remove the very thing that the pairs have in common.
    """
    direction: Doubles = gaps.mean(axis=0)
    if method == "pca" and gaps.any():
        first = np.linalg.svd(gaps, full_matrices=False).Vh[0]
        direction = -first if first @ direction < 0 else first
    return direction / (float(np.linalg.norm(direction)) or 1.0)


def separation(layer: int, gaps: Doubles, method: Method) -> Separation:
    """Cross-validated: each pair is measured along a direction that was fitted without it."""
    folds = np.arange(len(gaps)) % FOLDS
    along = np.concatenate(
        [gaps[folds == fold] @ fit(gaps[folds != fold], method) for fold in range(FOLDS)]
    )
    spread = along.std(ddof=1)
    return Separation(
        layer=layer,
        accuracy=(np.sign(along).mean() + 1) / 2,
        effect_size=along.mean() / spread if spread else None,
    )
