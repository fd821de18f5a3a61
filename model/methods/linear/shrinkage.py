"""The path of a penalised fit, worked out on cross-products."""

import warnings

import numpy as np

from model.core.arrays import Floats

PENALTIES = 60


class CrossProducts:
    """Some rows, known by the cross-products of [X y], with their own means and spreads."""

    def __init__(self, gram: Floats, total: float, intercept: bool, mix: float) -> None:
        self._mix, self._intercept = mix, intercept
        self.settled = True  # whether the last path ended on its minimum
        moments = gram / (total or 1.0)
        sizes = moments.diagonal()[int(intercept) : -1]
        if intercept:
            self._means = moments[0, 1:]
            moments = moments[1:, 1:] - np.outer(self._means, self._means)
        variances = moments.diagonal()[:-1]
        # A constant column gets an infinite spread, and so no coefficient.
        self._spreads = np.sqrt(np.where(variances > 1e-13 * sizes, variances, np.inf))
        self.constant = np.isinf(self._spreads)
        scales = np.append(self._spreads, 1.0)
        self._moments = moments / np.outer(scales, scales)

    def penalties(self) -> Floats:
        """From one that leaves next to nothing to one that changes next to nothing."""
        if not self._mix:
            return np.geomspace(1e3, 1e-5, PENALTIES)
        largest = float(np.abs(self._moments[:-1, -1]).max()) / self._mix or 1.0
        least = largest * 1e-4 if self._mix == 1 else min(largest * 1e-4, 1e-4)
        return np.geomspace(largest, least, PENALTIES)

    def path(self, penalties: Floats, tolerance: float) -> Floats:
        between, with_y = self._moments[:-1, :-1], self._moments[:-1, -1]
        if not self._mix or not penalties[-1]:
            sizes, axes = np.linalg.eigh(between)
            shrunk = (axes.T @ with_y) / (
                np.where(sizes > 1e-13, sizes, np.inf) + penalties[:, None]
            )
            return shrunk @ axes.T
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import enet_path

        # A few rows with the same cross-products stand in for them all.
        sizes, axes = np.linalg.eigh(between)
        kept = sizes > 1e-13
        if not kept.any():
            return np.zeros((len(penalties), len(between)))
        roots = np.sqrt(sizes[kept])
        x = (axes[:, kept] * roots).T * len(roots) ** 0.5
        y = axes[:, kept].T @ with_y / roots * len(roots) ** 0.5
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            found = enet_path(
                x,
                y,
                l1_ratio=self._mix,
                alphas=penalties,
                tol=tolerance,
                max_iter=round(2 / tolerance**0.4) * 10,
            )
        self.settled = found[2][-1] <= 1e-7 * float(y @ y) / len(y)  # by the duality gap
        return found[1].T

    def unstandardised(self, path: Floats) -> Floats:
        slopes = path / self._spreads
        if not self._intercept:
            return slopes
        return np.column_stack([self._means[-1] - slopes @ self._means[:-1], slopes])
