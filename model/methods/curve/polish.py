"""From a start to the nearest minimum, to full precision."""

import contextlib
from dataclasses import dataclass

import numpy as np

from model.core import progress
from model.core.arrays import Floats
from model.methods.curve.problem import Problem

SOLVER_ROWS = 5_000  # a larger table is solved on a sample, and then finished in a few passes
MOST_EVALUATIONS = 3_000


@dataclass(frozen=True)
class Polished:
    values: Floats
    triangle: Floats  # of [J misses] there
    converged: bool
    iterates: tuple[Floats, ...]

    @property
    def squares(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.triangle[:, -1] @ self.triangle[:, -1])


def polish(
    problem: Problem, starts: list[Floats], evaluations: int = MOST_EVALUATIONS
) -> Polished | None:
    """The best of the minima near the starts; None if the curve has no value at any of them."""
    sample = problem.sample(SOLVER_ROWS)
    best = None
    for place, start in enumerate(starts):
        if best and len(problem.y) > SOLVER_ROWS and _squares(sample, start) > 2 * best.squares:
            continue
        found = solve(sample, start, evaluations // (10 if place else 1))
        if found and (not best or found.squares < best.squares * (1 - 1e-9)):
            best = found
    return _finish(problem, best) if best and sample is not problem else best


def _squares(problem: Problem, values: Floats) -> float:
    with np.errstate(all="ignore"):
        return float(np.square(problem.misses(values)).sum())


def solve(problem: Problem, start: Floats, evaluations: int = MOST_EVALUATIONS) -> Polished | None:
    from scipy.optimize import least_squares

    start = start.clip(problem.low, problem.high)
    if not _squares(problem, start) < np.inf:
        return None
    # The solver judges sizes against 1, so it is given the data and the parameters at about that.
    size = (
        float(np.abs(problem.y if problem.roots is None else problem.y * problem.roots).max())
        or 1.0
    )
    units = np.where(start != 0, np.abs(start), 1.0)
    iterates: list[Floats] = []

    def jacobian(scaled: Floats) -> Floats:
        progress.report()
        iterates.append(scaled * units)
        return problem.linearised(scaled * units)[:-1].T * (units / size)

    def misses(scaled: Floats) -> Floats:
        found = problem.misses(scaled * units) / size
        return found if np.abs(found).max() < 1e100 else np.full(len(found), np.nan)

    with np.errstate(all="ignore"):
        try:
            bounds = problem.low / units, problem.high / units
            found = least_squares(
                misses,
                start / units,
                jacobian,
                bounds,
                x_scale="jac",
                ftol=1e-15,
                xtol=1e-15,
                gtol=None,
                max_nfev=evaluations,
            )
        except (ValueError, np.linalg.LinAlgError):  # overflow on the way
            return None
    values = np.choose(
        found.active_mask.astype(int) + 1, [problem.low, found.x * units, problem.high]
    )
    triangle = problem.triangle(values)
    if not np.isfinite(triangle).all():
        return None
    return Polished(values, triangle, found.status > 0, (*iterates, values))


def _finish(problem: Problem, sampled: Polished) -> Polished | None:
    """Gauss-Newton on every row. From this near, each pass gains several digits."""
    values, guide, iterates = sampled.values, sampled.triangle, sampled.iterates
    with contextlib.suppress(np.linalg.LinAlgError):
        squares = np.inf
        for _ in range(8):
            triangle = problem.triangle(values, guide)
            found = Polished(values, triangle, True, iterates)
            if (
                not found.squares <= squares
                or ((values <= problem.low) | (values >= problem.high)).any()
            ):
                break
            values = values - np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1])
            squares, iterates = found.squares, (*iterates, values)
            # The step's squared length, in standard errors.
            if np.square(triangle[:-1, -1]).sum() * len(problem.y) < 1e-3 * squares:
                return Polished(values, triangle, True, iterates)
    return solve(problem, sampled.values, 100)
