"""Standard errors that do not assume that the rows miss alike and apart."""

import math
from collections.abc import Iterator

import numpy as np

from model.core.arrays import Array, Floats
from model.core.notices import Undefined
from model.core.translation import _
from model.fitting.design import Design
from model.fitting.rows import Rows
from model.fitting.solver import FULL_LEVERAGE


class Sandwich:
    """Each way gives the root of a covariance. `residuals` are times the roots of the weights."""

    def __init__(self, design: Design, inverse: Floats, rows: Rows, residuals: Floats) -> None:
        self._design, self._inverse, self._rows, self._residuals = design, inverse, rows, residuals
        self._size, self._terms = len(rows), design.width

    def _turned(self) -> Iterator[tuple[slice, Floats]]:
        """The rows a block at a time, in an orthonormal basis."""
        weights = self._rows.weights
        for span in self._design.spans():
            block = self._inverse.T @ self._design.block(span)
            yield span, block if weights is None else block * np.sqrt(weights[span])

    def _root(self, meat: Floats) -> Floats:
        sizes, axes = np.linalg.eigh(meat)
        return self._inverse @ (axes * np.sqrt(sizes.clip(min=0)))

    def hc3(self) -> Floats | Undefined:
        """Each row has a spread of its own."""
        meat = np.zeros((self._terms,) * 2)
        for span, rows in self._turned():
            leverage = np.einsum("ij,ij->j", rows, rows)
            if leverage.max() > FULL_LEVERAGE:
                return Undefined(_("A row has leverage 1, and HC3 errors are undefined then."))
            rows *= self._residuals[span] / (1 - leverage)
            meat += rows @ rows.T
        return self._root(meat)

    def clustered(self, groups: Array) -> Floats:
        """CR1: the rows of a group may miss together in any way."""
        count = int(groups.max()) + 1
        sums = np.zeros((self._terms, count))
        for span, rows in self._turned():
            for total, scores in zip(sums, rows * self._residuals[span], strict=True):
                total += np.bincount(groups[span], scores, count)
        correction = count / (count - 1) * (self._size - 1) / (self._size - self._terms)
        return self._root(sums @ sums.T * correction)

    def newey_west(self, lags: int) -> Floats:
        """Bartlett's weights are what sums over a moving window give."""
        running = np.zeros((self._terms, self._size + 2 * lags + 1))
        for span, rows in self._turned():
            running[:, lags + 1 :][:, span] = rows * self._residuals[span]
        np.cumsum(running, axis=1, out=running)
        windows = running[:, lags + 1 :] - running[:, : -lags - 1]
        correction = self._size / (self._size - self._terms) / (lags + 1)
        return self._root(windows @ windows.T * correction)


def lag_one(residuals: Floats) -> float:
    """The correlation of each with the one before."""
    return float(residuals[1:] @ residuals[:-1]) / (float(residuals @ residuals) or 1.0)


def usual_lags(residuals: Floats) -> int:
    """Newey and West's rule, or Andrews's where the residuals follow each other for longer."""
    size, following = len(residuals), min(max(lag_one(residuals), 0.0), 0.999)
    memory = 4 * following**2 / (1 - following**2) ** 2
    called_for = min(1.1447 * (memory * size) ** (1 / 3), size / 3)
    return math.floor(max(4 * (size / 100) ** (2 / 9), called_for))
