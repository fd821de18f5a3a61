"""The losses of a linear model."""

from functools import cached_property

import numpy as np

from model.core import progress
from model.core.arrays import Floats, Ids, thinned, triangular
from model.core.notices import Refusal
from model.descent.objective import Objective
from model.fitting.encoder import round_centre
from model.fitting.linear import LinearModel
from model.fitting.model import Fit, NumberModel
from model.fitting.rows import Rows
from model.fitting.solver import triangle_of
from model.methods.generalised.fit import LogisticModel, chance, log_loss
from model.views.descent import Scaling

EXACT_ROWS = 20_000  # past this, the absolute loss that is drawn is taken from so many


class SquaredLoss(Objective):
    """Half the MSE, and a ridge's penalty. A full step follows from the triangular factor alone."""

    def __init__(self, fit: Fit, rows: Rows, scaling: Scaling | None) -> None:
        model, factor = fit.model, fit.factor
        assert isinstance(model, LinearModel)
        self._penalty: Floats | None = None
        if factor is None:
            assert fit.path
            design = model.encoder.design(rows.columns, len(rows))
            factor = triangle_of(design, rows.y, round_centre(rows.y), rows.weights)[:-1, :-1]
            total = len(rows) if rows.weights is None else rows.weights.sum()
            spreads = np.linalg.norm(factor[int(model.spec.intercept) :], axis=0) / np.sqrt(total)
            # A constant column has no coefficient, and any penalty keeps it at none.
            self._penalty = np.sqrt(fit.path.chosen or 1e-12) * np.where(
                spreads > 0, spreads, np.arange(len(spreads)) > 0
            )
        super().__init__(model, rows, factor, scaling, self._penalty)
        squares = fit.residuals @ (
            fit.residuals if rows.weights is None else fit.residuals * rows.weights
        )
        self.least_loss = float(squares) / self.total_weight / 2
        if self._penalty is not None:
            self.least_loss += float(np.square(self._penalty * model.coefficients).sum()) / 2
            self.loss_name = "loss (½ MSE + penalty)"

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

    loss_name = "loss (MAE)"
    smooth = quadratic = False

    def __init__(self, fit: Fit, rows: Rows, scaling: Scaling | None) -> None:
        if fit.factor is None:
            raise Refusal("The absolute loss goes with least squares alone, not with a penalty.")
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
    for _ in range(300 if loss else 0):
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


class LogLoss(Objective):
    """The mean log loss, which is never steeper than a quarter of the squared loss."""

    loss_name = "log loss"
    quadratic = False
    model: LogisticModel

    def __init__(self, fit: Fit, rows: Rows, scaling: Scaling | None) -> None:
        assert isinstance(fit.model, LogisticModel)
        design = fit.model.encoder.design(rows.columns, len(rows))
        super().__init__(fit.model, rows, triangle_of(design, rows.y, 0.0, None)[:-1, :-1], scaling)
        self.root = self.root / 2
        self._matrix, self._log_odds = self._parts(rows)
        self.least_loss = float(log_loss(self._log_odds, rows.y).mean())
        matrix, log_odds = (thinned(v, 10 * EXACT_ROWS) for v in (self._matrix, self._log_odds))
        spreads = chance(log_odds) * chance(-log_odds) / len(log_odds)
        self._near = triangular(matrix * np.sqrt(spreads)[:, None])

    def _parts(self, rows: Rows) -> tuple[Floats, Floats]:
        matrix = self.model.jacobian(rows.columns, len(rows))
        return matrix @ self.backward, matrix @ self.model.coefficients

    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        rows = slice(None) if batch is None else batch
        misses = chance(self._log_odds[rows] + self._matrix[rows] @ offset) - self.rows.y[rows]
        return misses @ self._matrix[rows] / len(misses)

    def excess(self, offset: Floats) -> float:
        # Near the minimum a difference of losses cancels, and the bowl there is the better guide.
        near = float(np.square(self._near @ offset).sum()) / 2
        if near < (1e-9 if len(self.rows) <= EXACT_ROWS else 1e-3):
            return near
        step = len(self.rows) // EXACT_ROWS + 1
        log_odds, y = self._log_odds[::step], self.rows.y[::step]
        moved = log_odds + self._matrix[::step] @ offset
        return abs(float((log_loss(moved, y) - log_loss(log_odds, y)).mean()))

    def losses_on(self, rows: Rows, offsets: Floats) -> Floats:
        rows = rows.sample(1_000)
        matrix, log_odds = self._parts(rows)
        parts = np.array_split(offsets, len(offsets) // 12 + 1)  # each fits the processor's cache
        return np.concatenate(
            [log_loss(log_odds + p @ matrix.T, rows.y).mean(axis=1) for p in parts]
        )

    def offset_of_model(self, model: NumberModel) -> Floats:
        assert isinstance(model, LogisticModel)
        matrix, log_odds = self._parts(self.sample)
        gaps = model.log_odds(self.sample.columns, len(self.sample)) - log_odds
        return np.linalg.lstsq(matrix, np.nan_to_num(gaps))[0]
