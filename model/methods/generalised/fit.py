"""Maximum likelihood by Newton's method: a weighted least-squares fit at each step."""

from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from model.core.arrays import Floats, spans, total
from model.core.notices import Notice
from model.fitting.encoder import Design, Encoder
from model.fitting.model import Uncertainty
from model.fitting.redundancy import dropped_notices, solve_without_redundant
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, Solution, solve
from model.fitting.spec import Spec
from model.methods.generalised.family import Family
from model.methods.generalised.model import GeneralisedModel

MOST_STEPS = 25
TRIAL_ROWS = 100_000
M = TypeVar("M", bound=GeneralisedModel)


class _Reached(NamedTuple):
    coefficients: Floats
    eta: Floats
    move: Floats  # the last step, or zeros if it converged
    solution: Solution


def _newton(
    family: Family, design: Design, y: Floats, coefficients: Floats, solution: Solution
) -> _Reached:
    eta, move = design.times(coefficients), np.zeros(design.width)
    targets, weights = np.empty((2, len(y)))

    def loss_after(change: Floats) -> float:
        return total(lambda span: family.loss(eta[span] + change[span], y[span]), len(y))

    loss = loss_after(np.broadcast_to(0.0, len(y)))
    for _ in range(MOST_STEPS):
        for span in spans(len(y)):
            targets[span], weights[span] = family.working(eta[span], y[span])
        try:
            solution = solve(design, targets, 0.0, weights)
        except Redundant:
            break
        move, most = solution.coefficients[0], loss * (1 + 1e-12)
        change = design.times(move)
        while (loss := loss_after(change)) > most:
            move, change = move / 2, change / 2
        coefficients = coefficients + move
        eta += change
        if max(change.max(), -change.min()) < 1e-9:
            return _Reached(coefficients, eta, np.zeros(design.width), solution)
    return _Reached(coefficients, eta, move, solution)


@dataclass(frozen=True)
class Estimate(Generic[M]):
    model: M
    residuals: Floats
    notices: tuple[Notice, ...]
    # If Newton's steps stopped shrinking: the terms that are driving estimates to infinity.
    driving: list[str] | None = None
    is_perfect: bool = False


def estimate(kind: type[M], spec: Spec, rows: Rows) -> Estimate[M]:
    family, full = kind.family, Encoder.learn(spec, rows)
    design, solution = solve_without_redundant(full, rows, 0.0)
    start: Floats = np.zeros(design.width)
    start[0] = spec.intercept and float(family.linked(rows.y.mean()))
    if len(rows) > 4 * TRIAL_ROWS:  # from a sample's answer, all the rows take half the steps
        few = rows.sample(TRIAL_ROWS)
        trial = _newton(
            family, design.encoder.design(few.columns, len(few)), few.y, start, solution
        )
        start = start if trial.move.any() else trial.coefficients
    coefficients, eta, move, solution = _newton(family, design, rows.y, start, solution)
    model = kind.of(
        spec, rows, design.encoder, coefficients, Uncertainty(solution.inverse, 1.0, None), full
    )
    notices = dropped_notices(full, design.encoder, len(rows))
    residuals = rows.y - family.link.mean(eta)
    if not move.any() or np.abs(design.times(move)).max() < 0.01:
        return Estimate(model, residuals, notices)
    sizes = np.abs(model.in_table_units(move)) / np.abs(model.plain_coefficients).clip(min=1e-300)
    names = [name for name, value in model.estimates if value is not None]
    perfect = bool(np.abs(residuals).max() < 1e-4)
    unbounded = tuple(n for n, size in zip(names, sizes, strict=True) if perfect or size > 1e-3)
    # In a perfect fit every coefficient drifts; those that move the predictor most drive it.
    pulls = np.abs(move) * np.max([np.ptp(design.block(s), axis=1) for s in design.spans()], axis=0)
    driving = [names[place] for place in np.argsort(-pulls) if pulls[place] > pulls.max() / 10]
    driving = [name for name in driving if name in unbounded] or spec.predictors
    return Estimate(replace(model, unbounded=unbounded), residuals, notices, driving, perfect)
