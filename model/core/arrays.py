"""Names for the kinds of array that are passed around, and ways to go through long ones."""

from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from model.core import progress

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_IDS: Ids = np.empty(0, np.int64)
EPSILON = float(np.finfo(float).eps)


def spans(size: int, step: int = 2**16) -> Iterator[slice]:
    """Rows in pieces that stay in the processor's cache. Work can be cancelled between them."""
    for start in range(0, size, step):
        progress.report()
        yield slice(start, min(start + step, size))


def total(terms: Callable[[slice], Array], size: int) -> float:
    """The sum of a term for each row, without the memory to hold them all."""
    return float(sum(terms(span).sum() for span in spans(size)))


def thinned(values: Array, most: int) -> Array:
    """Evenly spaced entries, at most `most` of them."""
    return values[:: _stride(len(values), most)]


_ids_in_use: WeakValueDictionary[int, Ids] = WeakValueDictionary()


def all_ids(size: int) -> Ids:
    """0 up to `size`. A fit and the table on screen share one copy, made off the GUI thread."""
    if (ids := _ids_in_use.get(size)) is None:
        ids = _ids_in_use[size] = np.arange(size)
        ids.flags.writeable = False
    return ids


def spaced(size: int, most: int) -> Ids:
    """Evenly spaced row numbers, at most `most` of them."""
    return np.arange(0, size, _stride(size, most))


def _stride(size: int, most: int) -> int:
    return max(1, -(-size // most))


def triangular(matrix: Floats) -> Floats:
    """R, with RᵀR = MᵀM."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))
