"""What a descent minimises, in the coordinates that it steps in.

Points are offsets from the minimum, which keeps the loss from cancelling near it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from model.core.arrays import Floats, Ids, triangular
from model.core.translation import _
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.views.descent import Scaling

SAMPLED_ROWS = 2_000
WHOLE_MATRIX_CELLS = 4_000_000
CORRELATED = 10  # a bowl this much longer than it is wide is decorrelated, unless asked not to be


class Coordinate(NamedTuple):
    name: str
    unit: float = 1.0  # times the coordinate, the number that is shown for it
    is_term: bool = False  # whether that number stands in the equation


class Objective(ABC):
    loss_name = _("loss (½ MSE)")
    convex = True
    smooth = True
    quadratic = True
    least_loss: float

    def __init__(
        self,
        model: ParametricModel,
        rows: Rows,
        factor: Floats,
        scaling: Scaling | None,
        penalty: Floats | None = None,
    ) -> None:
        """`model` is the minimum; `factor` is R, with RᵀR = JᵀWJ."""
        self.model, self.rows = model, rows
        self.total_weight = float(len(rows) if rows.weights is None else rows.weights.sum())
        data = factor / np.sqrt(self.total_weight)
        whole = data if penalty is None else triangular(np.vstack([data, np.diag(penalty)]))
        standardising = self._standardising(data)
        if scaling is None:
            correlated = np.linalg.cond(whole @ np.linalg.inv(standardising)) ** 2 > CORRELATED
            scaling = "decorrelate" if correlated else "standardise"
        self.scaling: Scaling = scaling
        # From a change of the model's coefficients to a change of coordinates.
        self.forward: Floats = {
            "none": model.in_table_units(np.eye(len(data))),
            "standardise": standardising,
            "decorrelate": whole * np.where(whole.diagonal() < 0, -1, 1)[:, None],
            "stretch": standardising / np.resize([1.0, 6.0, 3.0], len(data))[:, None],
        }[scaling]
        self.backward = np.linalg.inv(self.forward)
        self.minimum: Floats = (
            model.plain_coefficients if scaling == "none" else self.forward @ model.coefficients
        )
        self.root = whole @ self.backward

    def _standardising(self, factor: Floats) -> Floats:
        """To the coefficients of columns with SD 1, and with mean 0 where that is free."""
        if not self.centred:
            return np.diag(_nonzero(np.linalg.norm(factor, axis=0)))
        forward = np.diag(_nonzero(np.linalg.norm(factor[1:], axis=0)))
        forward[0] = factor[0] / factor[0, 0]
        return forward

    @property
    def centred(self) -> bool:
        return self.model.spec.intercept

    @abstractmethod
    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        """Over all rows, or over those at the places in `batch`."""

    @abstractmethod
    def excess(self, offset: Floats) -> float:
        """How far the loss is above its minimum."""

    def excesses(self, offsets: Floats) -> Floats:
        """The same for many points, quickly enough to draw; perhaps from a sample of the rows."""
        flat = offsets.reshape(-1, offsets.shape[-1])
        losses = self.losses_on(self.rows, np.vstack([np.zeros(flat.shape[1]), flat]))
        return np.abs(losses[1:] - losses[0]).reshape(offsets.shape[:-1])

    @abstractmethod
    def losses_on(self, rows: Rows, offsets: Floats) -> Floats: ...

    def squares(self, loss: float) -> float | None:
        """The sum of squares that goes with a loss, if one follows from the other."""
        return None

    @cached_property
    def curvatures(self) -> Floats:
        """The steepness of the squared loss along each of its axes, steepest first."""
        return np.square(np.linalg.svd(self.root, compute_uv=False))

    @property
    def steepest_at_minimum(self) -> float:
        return float(self.curvatures[0])

    @property
    def elongation(self) -> float:
        return float(self.curvatures[0] / max(self.curvatures[-1], self.curvatures[0] * 1e-100))

    @cached_property
    def sample(self) -> Rows:
        return self.rows.sample(SAMPLED_ROWS)

    def linearised(self, rows: Rows) -> tuple[Floats, Floats, Floats]:
        """Rows in the descent's coordinates, their residuals at the minimum, and their weights."""
        residuals = rows.y - self.model.predict(rows.columns, len(rows))
        matrix = self.model.jacobian(rows.columns, len(rows)) @ self.backward
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights / rows.weights.mean()
        known = np.isfinite(residuals)
        return (
            (matrix, residuals, weights)
            if known.all()
            else (matrix[known], residuals[known], weights[known])
        )

    @cached_property
    def whole(self) -> tuple[Floats, Floats, Floats]:
        return self.linearised(self.rows)

    def batch_rows(self, batch: Ids) -> tuple[Floats, Floats, Floats]:
        """A large table's rows are made as they are needed, since a run may use few of them."""
        if len(self.rows) * len(self.minimum) <= WHOLE_MATRIX_CELLS or "whole" in vars(self):
            matrix, residuals, weights = self.whole
            return matrix[batch], residuals[batch], weights[batch]
        rows = self.rows.take(batch)
        matrix, residuals, weights = self.linearised(rows)
        return (
            matrix,
            residuals,
            weights
            if rows.weights is None
            else rows.weights * (len(self.rows) / self.total_weight),
        )

    def model_at(self, offset: Floats) -> ParametricModel:
        return self.model.moved(self.backward @ offset)

    def offset_of(self, predict: Callable[[Rows], Floats]) -> Floats:
        """The point whose predictions come closest to these."""
        rows = self.sample
        gap = np.nan_to_num(predict(rows) - self.model.predict(rows.columns, len(rows)))
        plain = self.model.jacobian(rows.columns, len(rows))
        lengths = _nonzero(np.linalg.norm(plain, axis=0))
        return self.forward @ (np.linalg.lstsq(plain / lengths, gap)[0] / lengths)

    def offset_of_model(self, model: ParametricModel) -> Floats:
        """Where a model of the same kind stands, though it was fitted to other rows."""
        return self.offset_of(lambda rows: model.predict(rows.columns, len(rows)))

    def first_start(self) -> Floats:
        """A level line through the lowest point: it knows nothing, and is always in view."""
        change = -self.model.coefficients
        if self.centred:
            change[0] += self.rows.y.min()
        return self.forward @ change

    @cached_property
    def coordinates(self) -> list[Coordinate]:
        """Each one as a reader knows it: as the equation's own number, wherever it is just that."""
        to_plain = self.model.in_table_units(self.backward)
        own = np.abs(to_plain.diagonal())
        alone = np.abs(to_plain).sum(axis=1) <= own * (1 + 1e-9)
        found = [
            Coordinate(name, float(unit), True)
            if is_alone
            else Coordinate(_("{name} and others, combined").format(name=name))
            for name, unit, is_alone in zip(self.term_names, own, alone, strict=True)
        ]
        if self.centred and not alone[0]:
            predictors = self.model.spec.predictors
            found[0] = Coordinate(
                _("height at mean {name}").format(name=predictors[0])
                if len(found) == 2 and not self.model.inputs[predictors[0]].levels
                else _("height at the means")
            )
        return found

    @property
    def term_names(self) -> list[str]:
        names = self.model.estimated
        return [_("intercept"), _("slope")] if len(names) == 2 and self.centred else names


def _nonzero(lengths: Floats) -> Floats:
    return np.where(lengths > 0, lengths, 1.0)
