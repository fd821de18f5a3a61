"""How much nearer rows are to their own cluster than to the next."""

import numpy as np

from model.core.arrays import Array, Floats


class Silhouettes:
    """The distances are found once, for any number of clusterings of the same rows."""

    def __init__(self, matrix: Floats) -> None:
        lengths = np.square(matrix).sum(axis=1)
        squares = matrix @ (-2 * matrix.T)
        squares += lengths
        squares += lengths[:, None]
        np.fill_diagonal(squares, 0)
        self._distances = np.sqrt(squares.clip(min=0, out=squares), out=squares)

    def mean(self, labels: Array) -> float:
        """NaN for one cluster, or for one to each row. A row that is alone counts as 0."""
        _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if not 1 < len(sizes) < len(labels):
            return np.nan
        members = labels[:, None] == np.arange(len(sizes))
        sums = self._distances @ members.astype(float)
        own = sums[members] / (sizes[labels] - 1).clip(min=1)
        other = np.where(members, np.inf, sums / sizes).min(axis=1)
        widths = (other - own) / np.maximum(own, other).clip(min=1e-300)
        return float(np.where(sizes[labels] > 1, widths, 0).mean())
