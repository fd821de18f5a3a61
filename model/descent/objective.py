"""What the descent minimises: half the mean squared error, as a bowl about the exact fit.

Everything follows from the fit's triangular factor, so a step costs the same for any number of
rows. Points are offsets from the minimum, which keeps the loss from cancelling.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from model.arrays import Floats
from model.design.rows import Rows
from model.linear import Fit, LinearModel

SAMPLED_ROWS = 2_000


class Bowl:
    def __init__(self, fit: Fit, rows: Rows, scaled: bool) -> None:
        assert fit.factor is not None
        self.model, self.scaled = fit.model, scaled
        self._rows = rows
        self.total_weight = float(len(rows) if rows.weights is None else rows.weights.sum())
        factor = fit.factor / np.sqrt(self.total_weight)
        # From the model's centred coefficients to the coordinates that the descent steps in.
        forward = _standardising(factor, self.model) if scaled else self.model.encoder.to_plain
        self._backward = np.linalg.inv(forward)
        self.minimum: Floats = (
            forward @ self.model.coefficients if scaled else self.model.plain_coefficients
        )
        self.root = factor @ self._backward
        squares = np.average(np.square(fit.residuals), weights=rows.weights)
        self.least_loss = float(squares) / 2

    def gradient(self, offset: Floats) -> Floats:
        return self.root.T @ (self.root @ offset)

    def excess(self, offset: Floats) -> float:
        """How far the loss is above its minimum."""
        misfit = self.root @ offset
        return float(misfit @ misfit) / 2

    @cached_property
    def curvatures(self) -> Floats:
        """The bowl's steepness along each of its axes, steepest first."""
        return np.square(np.linalg.svd(self.root, compute_uv=False))

    def contours(self, excess: float) -> list[Floats]:
        """Rings of equal loss at even distances, outermost first. The second has this excess."""
        angles = np.linspace(0, 2 * np.pi, 73)
        ring = np.linalg.solve(self.root, np.array([np.cos(angles), np.sin(angles)]))
        reach = (2 * (excess or self.least_loss or 1.0)) ** 0.5
        return [self.minimum[:, None] + ring * reach * share / 5 for share in (6, 5, 4, 3, 2, 1)]

    def model_at(self, offset: Floats) -> LinearModel:
        return self.model.moved(self._backward @ offset)

    def offset_of(self, predict: Callable[[Rows], Floats]) -> Floats:
        """The point whose predictions come closest to these."""
        rows = self._rows.sample(SAMPLED_ROWS)
        matrix = self.model.encoder.design(rows.columns, len(rows)).block(slice(0, len(rows))).T
        lengths = np.linalg.norm(matrix, axis=0).clip(min=np.finfo(float).tiny)
        gap = np.nan_to_num(predict(rows) - matrix @ self.model.coefficients)
        change = np.linalg.lstsq(matrix / lengths, gap)[0] / lengths
        return np.linalg.solve(self._backward, change)

    def flat_start(self) -> Floats:
        """A level line through the lowest point: it knows nothing, and is always in view."""
        change = -self.model.coefficients
        if self.model.encoder.has_intercept:
            change[0] += self._rows.y.min()
        return np.linalg.solve(self._backward, change)

    @property
    def names(self) -> list[str]:
        """What each coordinate means."""
        names = [name for name, estimate in self.model.estimates if estimate is not None]
        if len(names) == 2 and self.model.encoder.has_intercept:
            x = names[1]
            return (
                [f"height at mean {x}", f"slope per SD of {x}"]
                if self.scaled
                else ["intercept", "slope"]
            )
        return [f"{name} (scaled)" for name in names] if self.scaled else names


def _standardising(factor: Floats, model: LinearModel) -> Floats:
    """To the coefficients of columns with mean 0 and standard deviation 1."""
    if not model.encoder.has_intercept:
        return np.diag(np.linalg.norm(factor, axis=0))
    forward = np.diag(np.linalg.norm(factor[1:], axis=0))
    forward[0] = factor[0] / factor[0, 0]
    return forward
