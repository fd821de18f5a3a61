"""Logistic regression, by Newton's method: a weighted least-squares fit at each step."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from model.core.arrays import Floats, spans, total
from model.core.expressions.tree import label
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.phrases import listing
from model.fitting.encoder import Design, Encoder
from model.fitting.equation import linear_sum
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.model import Fit, Uncertainty
from model.fitting.rows import Columns, Rows
from model.fitting.solver import Redundant, Solution, solve
from model.fitting.spec import Spec
from model.methods.linear.least_squares import dropped_notices, solve_without_redundant

MOST_STEPS = 25
TRIAL_ROWS = 100_000


def chance(log_odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def log_loss(log_odds: Floats, y: Floats) -> Floats:
    against = (1 - 2 * y) * log_odds
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


@dataclass(frozen=True)
class LogisticModel(LinearModel):
    """It predicts the chance of the second of its `classes`."""

    classes: tuple[str, str] = ("0", "1")
    unbounded: tuple[str, ...] = ()  # terms that separate the classes, and so have no estimate

    def log_odds(self, columns: Columns, size: int) -> Floats:
        return super().predict(columns, size)

    def predict(self, columns: Columns, size: int) -> Floats:
        with np.errstate(invalid="ignore"):
            return chance(self.log_odds(columns, size))

    def intervals(self, columns: Columns, size: int) -> dict[str, Floats]:
        middle = self.log_odds(columns, size)
        with np.errstate(invalid="ignore"):
            margin = self.critical * np.sqrt(self.variances(columns, size)[0])
            ends = {
                "value": chance(middle),
                "ci_low": chance(middle - margin),
                "ci_high": chance(middle + margin),
            }
        return ends | dict.fromkeys(("pi_low", "pi_high"), np.full(size, np.nan))

    @property
    def event(self) -> str:
        assert self.spec.response
        return f"{label(self.spec.response)} = {self.classes[1]}"

    def equation(self, spread: float, least_digits: int = 6) -> str:
        if self.unbounded:
            return "The classes are separated, so there is no finite equation"
        return f"log odds({self.event}) = {linear_sum(self, self.encoder, 1.0, least_digits)}"

    def naming(self, classes: tuple[str, str]) -> Self:
        return replace(self, classes=classes)


class _Reached(NamedTuple):
    coefficients: Floats
    log_odds: Floats
    move: Floats  # the last step, or zeros if it converged
    solution: Solution


def _newton(design: Design, y: Floats, coefficients: Floats, solution: Solution) -> _Reached:
    log_odds, move = design.times(coefficients), np.zeros(design.width)
    targets, weights = np.empty((2, len(y)))

    def loss_after(change: Floats) -> float:
        return total(lambda span: log_loss(log_odds[span] + change[span], y[span]), len(y))

    loss = loss_after(np.broadcast_to(0.0, len(y)))
    for _ in range(MOST_STEPS):
        for span in spans(len(y)):
            # Written with the chance of the other class, so that nothing cancels near certainty.
            sign = 2 * y[span] - 1
            other = chance(-sign * log_odds[span]).clip(1e-16, 1 - 1e-16)
            targets[span], weights[span] = sign / (1 - other), other * (1 - other)
        try:
            solution = solve(design, targets, 0.0, weights)
        except Redundant:
            break
        move, most = solution.coefficients[0], loss * (1 + 1e-12)
        change = design.times(move)
        while (loss := loss_after(change)) > most:
            move, change = move / 2, change / 2
        coefficients = coefficients + move
        log_odds += change
        if max(change.max(), -change.min()) < 1e-9:
            return _Reached(coefficients, log_odds, np.zeros(design.width), solution)
    return _Reached(coefficients, log_odds, move, solution)


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> Fit:
    if np.ptp(rows.y) == 0:
        raise Refusal("Only one class is among the rows, and logistic regression needs both.")
    full = Encoder.learn(spec, rows)
    design, solution = solve_without_redundant(full, rows, 0.0)
    start: Floats = np.zeros(design.width)
    if len(rows) > 4 * TRIAL_ROWS:  # from a sample's answer, all the rows take half the steps
        few = rows.sample(TRIAL_ROWS)
        trial = _newton(design.encoder.design(few.columns, len(few)), few.y, start, solution)
        start = start if trial.move.any() else trial.coefficients
    coefficients, log_odds, move, solution = _newton(design, rows.y, start, solution)
    model = LogisticModel.of(
        spec, rows, design.encoder, coefficients, Uncertainty(solution.inverse, 1.0, None), full
    )
    notices = dropped_notices(full, design.encoder, len(rows))
    residuals = rows.y - chance(log_odds)
    if not move.any() or np.abs(design.times(move)).max() < 0.01:
        return Fit(model, residuals, notices=notices)
    # Newton's steps have stopped shrinking: some coefficients are on their way to infinity.
    sizes = np.abs(model.in_table_units(move)) / np.abs(model.plain_coefficients).clip(min=1e-300)
    names = [name for name, estimate in model.estimates if estimate is not None]
    complete = np.abs(residuals).max() < 1e-4
    unbounded = tuple(
        name for name, size in zip(names, sizes, strict=True) if complete or size > 1e-3
    )
    # Under complete separation every coefficient drifts; those that move the odds most drive it.
    pulls = np.abs(move) * np.max([np.ptp(design.block(s), axis=1) for s in design.spans()], axis=0)
    driving = [names[place] for place in np.argsort(-pulls) if pulls[place] > pulls.max() / 10]
    culprits = listing([name for name in driving if name in unbounded] or spec.predictors)
    text = (
        f"The classes are {'completely' if complete else 'in part'} separated by {culprits}: a"
        " steeper curve always fits better, so no finite estimate exists."
    )
    uncertainty = Undefined("The classes are separated.") if complete else model.uncertainty
    separated = replace(model, unbounded=unbounded, uncertainty=uncertainty)
    return Fit(separated, residuals, notices=(Notice("warning", "separated", text), *notices))


METHODS = [
    Method(
        "logistic",
        "Logistic regression",
        "logistic regression, by maximum likelihood",
        "logistic",
        fit,
        standard_errors="Wald's",
    )
]
