"""Names for the kinds of array that are passed around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_IDS: Ids = np.empty(0, np.int64)
EPSILON = float(np.finfo(float).eps)


def thinned(values: Array, most: int) -> Array:
    """Evenly spaced entries, at most `most` of them."""
    return values[:: max(1, -(-len(values) // most))]


def triangular(matrix: Floats) -> Floats:
    """R, with RᵀR = MᵀM."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))
