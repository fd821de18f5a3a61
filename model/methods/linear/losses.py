"""The losses of a linear model."""

from functools import cached_property
from typing import cast

import numpy as np

from model.core import progress
from model.core.arrays import Floats, Ids, triangular
from model.core.translation import _
from model.descent.objective import Objective
from model.fitting.encoder import round_centre
from model.fitting.fit import NumberFit, SquaresFit
from model.fitting.linear import LinearModel
from model.fitting.rows import Rows
from model.fitting.solver import triangle_of
from model.views.descent import Scaling

EXACT_ROWS = 20_000  # past this, the absolute loss that is drawn is taken from so many


class SquaredLoss(Objective):
    """Half the MSE, and a ridge's penalty. A full step follows from the triangular factor alone."""

    def __init__(
        self, fit: NumberFit, rows: Rows, scaling: Scaling | None, ridge: float = 0.0
    ) -> None:
        model = cast(LinearModel, fit.model)
        self._penalty: Floats | None = None
        if fit.squares:
            factor = fit.squares.factor
        else:
            design = model.encoder.design(rows.columns, len(rows))
            factor = triangle_of(design, rows.y, round_centre(rows.y), rows.weights)[:-1, :-1]
            total = len(rows) if rows.weights is None else rows.weights.sum()
            spreads = np.linalg.norm(factor[int(model.spec.intercept) :], axis=0) / np.sqrt(total)
            # A constant column has no coefficient, and any penalty keeps it at none.
            self._penalty = np.sqrt(ridge or 1e-12) * np.where(
                spreads > 0, spreads, np.arange(len(spreads)) > 0
            )
        super().__init__(model, rows, factor, scaling, self._penalty)
        squares = fit.residuals @ (
            fit.residuals if rows.weights is None else fit.residuals * rows.weights
        )
        self.least_loss = float(squares) / self.total_weight / 2
        if self._penalty is not None:
            self.least_loss += float(np.square(self._penalty * model.coefficients).sum()) / 2
            self.loss_name = _("loss (½ MSE + penalty)")

    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        if batch is None:
            return self.root.T @ (self.root @ offset)
        matrix, residuals, weights = self.batch_rows(batch)
        gradient = (weights * (matrix @ offset - residuals)) @ matrix / len(batch)
        if self._penalty is not None:
            coefficients = self.model.coefficients + self.backward @ offset
            gradient += (self._penalty**2 * coefficients) @ self.backward
        return gradient

    def excess(self, offset: Floats) -> float:
        misfit = self.root @ offset
        return float(misfit @ misfit) / 2

    def excesses(self, offsets: Floats) -> Floats:
        return np.square(offsets @ self.root.T).sum(axis=-1) / 2

    def losses_on(self, rows: Rows, offsets: Floats) -> Floats:
        matrix, residuals, weights = self.linearised(rows.sample(10 * EXACT_ROWS))
        triangle = triangular(np.column_stack([matrix, residuals]) * np.sqrt(weights)[:, None])
        misfits = offsets @ triangle[:, :-1].T - triangle[:, -1]
        return np.square(misfits).sum(axis=-1) / (2 * weights.sum() or np.nan)

    def squares(self, loss: float) -> float | None:
        return 2 * loss * self.total_weight if self._penalty is None else None


class AbsoluteLoss(Objective):
    """The mean absolute error. Its minimum is not the least-squares fit, so it is found first."""

    loss_name = _("loss (MAE)")
    smooth = quadratic = False

    def __init__(self, fit: SquaresFit, rows: Rows, scaling: Scaling | None) -> None:
        super().__init__(fit.model, rows, fit.factor, scaling)
        matrix, residuals, weights = self.whole
        offset = _least_absolute(matrix @ np.linalg.inv(self.root), residuals, weights)
        offset = np.linalg.solve(self.root, offset)
        self.model, self.minimum = self.model_at(offset), self.minimum + offset
        self.whole = matrix, residuals - matrix @ offset, weights
        self.least_loss = float(np.average(np.abs(self.whole[1]), weights=weights))

    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        matrix, residuals, weights = self.whole if batch is None else self.batch_rows(batch)
        return (weights * np.sign(matrix @ offset - residuals)) @ matrix / len(weights)

    @cached_property
    def _drawn(self) -> tuple[Floats, Floats, Floats]:
        return (
            self.whole
            if len(self.rows) <= EXACT_ROWS
            else self.linearised(self.rows.sample(EXACT_ROWS))
        )

    def excess(self, offset: Floats) -> float:
        matrix, residuals, weights = self._drawn
        extra = np.abs(matrix @ offset - residuals) - np.abs(residuals)
        return abs(float(weights @ extra)) / len(weights)

    def losses_on(self, rows: Rows, offsets: Floats) -> Floats:
        matrix, residuals, weights = self.linearised(rows.sample(2_000))
        return np.abs(offsets @ matrix.T - residuals) @ weights / (weights.sum() or np.nan)


def _least_absolute(matrix: Floats, y: Floats, weights: Floats) -> Floats:
    """Least squares again and again, weighting each row by one over its residual's size."""
    best: Floats = np.zeros(matrix.shape[1])
    loss = float(weights @ np.abs(y))
    floor = 1e-9 * loss / len(y)
    for _pass in range(300 if loss else 0):
        progress.report()
        trust = matrix.T * (weights / np.maximum(np.abs(y - matrix @ best), floor))
        best, before = np.linalg.lstsq(trust @ matrix, trust @ y)[0], loss
        loss = float(weights @ np.abs(y - matrix @ best))
        if before - loss < 1e-8 * loss:
            break
    # The true minimum passes through as many rows as there are coefficients.
    nearest = np.argpartition(np.abs(y - matrix @ best), len(best) - 1)[: len(best)]
    corner = np.linalg.lstsq(matrix[nearest], y[nearest])[0]
    return corner if weights @ np.abs(y - matrix @ corner) <= loss else best
