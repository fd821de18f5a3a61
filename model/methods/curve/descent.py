"""Descent on a curve's loss, which may have many minima; and the solver's own steps over it."""

import numpy as np

from model.core.arrays import Floats, Ids
from model.core.expressions.tree import Number, substituted
from model.core.notices import Refusal
from model.core.translation import _
from model.descent.objective import Objective
from model.descent.run import Run, State, Status
from model.fitting.fit import NumberFit
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.methods.curve.model import CurveModel
from model.methods.curve.polish import SOLVER_ROWS, solve
from model.methods.curve.problem import Problem
from model.views.descent import Scaling

DRAWN_ROWS = 200


class CurveLoss(Objective):
    """On a large table it is the loss of a sample, about the sample's own minimum."""

    convex = quadratic = False
    model: CurveModel

    def __init__(self, fit: NumberFit, rows: Rows, scaling: Scaling | None) -> None:
        assert isinstance(fit.model, CurveModel)
        if not (squares := fit.squares):
            raise Refusal(
                _("The data can't determine this curve, so there is no minimum to descend to.")
            )
        super().__init__(fit.model, rows, squares.factor, scaling)
        self.least_loss = float(np.average(np.square(fit.residuals), weights=rows.weights)) / 2
        self.used = rows.sample(SOLVER_ROWS)
        # A sample's loss is slightly tilted; taking the tilt off restores the minimum.
        self._tilt: Floats = np.zeros(len(self.minimum))
        if self.used is not rows:
            self._tilt = self.gradient(self._tilt)
        self._level = float(self.losses_on(self.used, np.zeros((1, len(self.minimum))))[0])

    @property
    def centred(self) -> bool:
        return False

    def gradient(self, offset: Floats, batch: Ids | None = None) -> Floats:
        rows = self.used if batch is None else self.rows.take(batch)
        model = self.model_at(offset)
        misses = model.predict(rows.columns, len(rows)) - rows.y
        if rows.weights is not None:
            misses *= rows.weights / (
                rows.weights.mean() if batch is None else self.total_weight / len(self.rows)
            )
        gradient = misses @ model.jacobian(rows.columns, len(rows)) @ self.backward / len(rows)
        return gradient - self._tilt if batch is None else gradient

    def excess(self, offset: Floats) -> float:
        excess = float(
            self.losses_on(self.used, offset[None])[0] - self._level - self._tilt @ offset
        )
        # Near the minimum that difference cancels, and the fit's own bowl is a better guide.
        near = float(np.square(self.root @ offset).sum()) / 2
        return near if near < 1e-9 * self.least_loss else excess

    def excesses(self, offsets: Floats) -> Floats:
        rows = self.rows.sample(DRAWN_ROWS)
        flat = offsets.reshape(-1, offsets.shape[-1])
        losses = np.concatenate(
            [self.losses_on(rows, part) for part in np.array_split(flat, len(flat) // 300 + 1)]
        )
        return (losses - self.losses_on(rows, np.zeros((1, flat.shape[1])))).reshape(
            offsets.shape[:-1]
        )

    def losses_on(self, rows: Rows, offsets: Floats) -> Floats:
        rows = rows.sample(SOLVER_ROWS if len(offsets) == 1 else 1000)
        with np.errstate(all="ignore"):
            many = self.model.predict_many(
                rows.columns, len(rows), self.model.coefficients + offsets @ self.backward.T
            )
            return np.average(np.square(many - rows.y), axis=1, weights=rows.weights) / 2

    def squares(self, loss: float) -> float | None:
        return 2 * loss * self.total_weight

    def offset_of_model(self, model: ParametricModel) -> Floats:
        if model.coefficients.shape != self.model.coefficients.shape:
            return self.first_start()
        return self.forward @ (model.coefficients - self.model.coefficients)

    def first_start(self) -> Floats:
        """Every parameter off by a fair share, but no further than keeps the curve in view."""
        values, spread = self.model.coefficients, float(self.used.y.std())
        reach = spread / np.linalg.norm(self.root @ self.forward, axis=0)
        change = (
            np.minimum(np.abs(values) * 0.6, 1.5 * reach)
            * np.resize([-1.0, 1.0], len(values))
            * np.sign(values)
        )
        for _attempt in range(30):
            if self.excess(self.forward @ change) < 2 * spread**2:
                break
            change = change * 0.7
        return self.forward @ change


class SolverRun(Run):
    """The steps that the trust-region solver takes. It has no rate: it fits a bowl, and jumps."""

    def _descend(self, start: Floats, excesses: list[float]) -> Status:
        objective = self.objective
        assert isinstance(objective, CurveLoss)
        model, rows = objective.model, objective.used
        first = (model.coefficients + objective.backward @ start).reshape(model.groups, -1)
        groups = model.by.read(rows.columns, len(rows)) if model.by else np.zeros(len(rows))
        paths = [
            _iterates(model, rows.take(groups == group), values)
            for group, values in enumerate(first)
        ]
        for step in range(max(map(len, paths))):
            values = np.concatenate([path[min(step, len(path) - 1)] for path in paths])
            offset = objective.forward @ (values - model.coefficients)
            self._kept.append(State(step, offset, ()))
            excesses.append(
                float(np.nan_to_num(objective.excess(offset), nan=objective.least_loss))
            )
        near = (
            excesses[-1]
            <= (0.01 if rows is not objective.rows else 1e-6) * objective.least_loss
            + (1e-7 * self._spread) ** 2
        )
        return "converged" if near else "out_of_steps"

    def advance(self, state: State) -> tuple[State, Floats, float]:
        return (
            self._kept[min(state.step + 1, len(self._kept) - 1)],
            self.objective.gradient(state.offset),
            np.nan,
        )


def _iterates(model: CurveModel, rows: Rows, start: Floats) -> tuple[Floats, ...]:
    expression = substituted(
        model.curve, {name: Number(value) for name, value in model.fixed.items()}
    )
    columns = {
        name: values for name, values in rows.columns.items() if isinstance(values, np.ndarray)
    }
    roots = None if rows.weights is None else np.sqrt(rows.weights)
    open_ended = np.full(len(start), np.inf)
    found = solve(
        Problem(
            expression, list(model.parameters), columns, rows.y, roots, -open_ended, open_ended
        ),
        start,
        300,
    )
    return found.iterates[:-1] if found else (start,)
