"""Maximum likelihood by Newton's method: a weighted least-squares fit at each step."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.core import progress
from model.core.arrays import Floats, spans, total
from model.fitting.design import Design
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, Solution, solve_for_step
from model.methods.generalised.family import Family

MOST_STEPS = 25
SAFE_CHANGE = 1e-4  # of the linear predictor: so small a step is sure to go downhill


class Reached(NamedTuple):
    coefficients: Floats
    eta: Floats
    move: Floats  # the last step, or zeros if it converged
    solution: Solution | None  # None if not even one step could be taken


@dataclass(frozen=True)
class Likelihood:
    family: Family
    rows: Rows
    offset: Floats | float = 0.0

    def loss(self, eta: Floats, change: Floats | None = None) -> float:
        """Half of the deviance."""
        y, trials = self.rows.y, self.rows.weights

        def part(span: slice) -> Floats:
            losses = self.family.loss(
                eta[span] if change is None else eta[span] + change[span], y[span]
            )
            return losses if trials is None else losses * trials[span]

        with np.errstate(over="ignore", invalid="ignore"):
            return total(part, len(y))

    def level(self) -> float:
        """The intercept of a model with nothing else; or near it, if the family has its own."""
        share = np.average(self.rows.y, weights=self.rows.weights) / np.mean(np.exp(self.offset))
        return float(self.family.linked(np.asarray(share)))

    def climb(self, design: Design, coefficients: Floats, enough: float = 1e-9) -> Reached:
        """Until a step changes no row's linear predictor by `enough`."""
        y, trials, solution = self.rows.y, self.rows.weights, None
        eta, move = design.times(coefficients) + self.offset, np.zeros(design.width)
        targets, weights = np.empty((2, len(y)))
        loss = self.loss(eta)
        for _ in range(MOST_STEPS):
            progress.report()
            for span in spans(len(y)):
                targets[span], weights[span] = self.family.working(eta[span], y[span])
            try:
                solution = solve_for_step(
                    design, targets, weights if trials is None else weights * trials
                )
            except Redundant:
                break
            move, most = solution.coefficients[0], loss * (1 + 1e-12)
            change = design.times(move)
            size = max(change.max(), -change.min())
            while size > SAFE_CHANGE and not (loss := self.loss(eta, change)) <= most:
                move, change, size = move / 2, change / 2, size / 2
            coefficients = coefficients + move
            eta += change
            if size < enough:
                return Reached(coefficients, eta, np.zeros(design.width), solution)
        return Reached(coefficients, eta, move, solution)
