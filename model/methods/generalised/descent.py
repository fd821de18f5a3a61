"""Gradient descent on half of the mean deviance."""

from typing import cast

import numpy as np

from model.core.arrays import Floats, Ids, thinned, triangular
from model.descent.objective import Objective
from model.fitting.fit import NumberFit
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.fitting.solver import triangle_of
from model.methods.generalised.model import GeneralisedModel, offset_of
from model.methods.linear.losses import EXACT_ROWS
from model.views.descent import Scaling


class DevianceLoss(Objective):
    quadratic = False
    model: GeneralisedModel

    def __init__(self, fit: NumberFit, rows: Rows, scaling: Scaling | None) -> None:
        model = cast(GeneralisedModel, fit.model)
        self._family, self.loss_name = model.family, model.family.loss_name
        design = model.encoder.design(rows.columns, len(rows))
        factor = triangle_of(design, rows.y, 0.0, rows.weights)[:-1, :-1]
        super().__init__(model, rows, factor, scaling)
        self._matrix, self._eta = self._parts(rows)
        self._shares = _shares(rows)
        heights = np.maximum(rows.y, self._family.link.mean(self._eta))
        self.root = self.root * self._family.greatest_weight(heights) ** 0.5
        self.least_loss = float((self._family.loss(self._eta, rows.y) * self._shares).mean())
        parts = self._matrix, self._eta, rows.y, self._shares
        matrix, eta, y, shares = (thinned(part, 10 * EXACT_ROWS) for part in parts)
        weights = self._family.working(eta, y)[1] * shares / len(eta)
        self._near = triangular(matrix * np.sqrt(weights)[:, None])

    @property
    def steepest_at_minimum(self) -> float:
        return float(np.linalg.norm(self._near, 2)) ** 2

    def _parts(self, rows: Rows) -> tuple[Floats, Floats]:
        matrix = self.model.jacobian(rows.columns, len(rows))
        offset = offset_of(self.model.spec, rows.columns, len(rows))
        return matrix @ self.backward, matrix @ self.model.coefficients + offset

    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        rows = slice(None) if batch is None else batch
        eta = self._eta[rows] + self._matrix[rows] @ offset
        residuals, weights = self._family.working(eta, self.rows.y[rows])
        return -(residuals * weights * self._shares[rows]) @ self._matrix[rows] / len(eta)

    def excess(self, offset: Floats) -> float:
        # Near the minimum a difference of losses cancels, and the bowl there is the better guide.
        near = float(np.square(self._near @ offset).sum()) / 2
        if near < (1e-9 if len(self.rows) <= EXACT_ROWS else 1e-3):
            return near
        step = len(self.rows) // EXACT_ROWS + 1
        eta, y = self._eta[::step], self.rows.y[::step]
        moved = eta + self._matrix[::step] @ offset
        rises = self._family.loss(moved, y) - self._family.loss(eta, y)
        return abs(float((rises * self._shares[::step]).mean()))

    def losses_on(self, rows: Rows, offsets: Floats) -> Floats:
        rows = rows.sample(1_000)
        matrix, eta = self._parts(rows)
        parts = np.array_split(offsets, len(offsets) // 12 + 1)  # each fits the processor's cache
        losses = (self._family.loss(eta + part @ matrix.T, rows.y) for part in parts)
        return np.concatenate([each @ _shares(rows) for each in losses]) / len(rows)

    def offset_of_model(self, model: ParametricModel) -> Floats:
        matrix, eta = self._parts(self.sample)
        gaps = (
            cast(GeneralisedModel, model).linear_predictor(self.sample.columns, len(self.sample))
            - eta
        )
        return np.linalg.lstsq(matrix, np.nan_to_num(gaps))[0]


def _shares(rows: Rows) -> Floats:
    """Each row's trials, against the usual row's."""
    return (
        np.broadcast_to(1.0, len(rows))
        if rows.weights is None
        else rows.weights / rows.weights.mean()
    )
