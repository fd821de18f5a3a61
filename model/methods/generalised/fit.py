"""A generalised model's estimates, and which of them run off to infinity."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from model.core.arrays import Floats
from model.core.notices import Notice, Refusal
from model.core.text.numbers import rounded
from model.core.translation import _
from model.fitting.design import Design
from model.fitting.encoder import Encoder
from model.fitting.model import Uncertainty
from model.fitting.redundancy import dropped_notices, solve_without_redundant
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, solve_for_step
from model.fitting.spec import Spec
from model.methods.generalised.family import Family
from model.methods.generalised.model import GeneralisedModel, offset_of
from model.methods.generalised.newton import Likelihood, Reached

TRIAL_ROWS = 100_000
M = TypeVar("M", bound=GeneralisedModel)
# From one family's fit to that of the family which suits the rows best.
Refine = Callable[[Likelihood, Design, Reached], tuple[Likelihood, Reached]]


@dataclass(frozen=True)
class Estimate(Generic[M]):
    model: M
    residuals: Floats
    notices: tuple[Notice, ...]
    # If Newton's steps stopped shrinking: the terms that are driving estimates to infinity.
    driving: list[str] | None = None
    is_perfect: bool = False


def likelihood_of(family: Family, spec: Spec, rows: Rows) -> Likelihood:
    return Likelihood(family, rows, offset_of(spec, rows.columns, len(rows)))


def estimate(
    kind: type[M], family: Family, spec: Spec, rows: Rows, refine: Refine | None = None
) -> Estimate[M]:
    full, likelihood = Encoder.learn(spec, rows), likelihood_of(family, spec, rows)
    design, solution = solve_without_redundant(full, rows, 0.0)
    start: Floats = np.zeros(design.width)
    start[0] = spec.intercept and likelihood.level()
    if len(rows) > 4 * TRIAL_ROWS:  # from a sample's answer, all the rows take half the steps
        few = rows.sample(TRIAL_ROWS)
        trial = likelihood_of(family, spec, few).climb(
            design.encoder.design(few.columns, len(few)), start, 1e-2
        )
        start = start if trial.move.any() else trial.coefficients
    reached = likelihood.climb(design, start)
    likelihood, reached = refine(likelihood, design, reached) if refine else (likelihood, reached)
    coefficients, eta, move = reached[:3]
    solution = reached.solution or solution
    if expected := likelihood.family.expected_weight:
        with suppress(Redundant):
            solution = solve_for_step(design, eta, expected(eta))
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


def require_counts(values: Floats, name: str, rows: Rows) -> None:
    if len(wrong := np.flatnonzero((values < 0) | (values != np.floor(values)))):
        text = _("{name} must be a count, whole and not negative, but is {value} in row {row:,}.")
        place = wrong[0]
        raise Refusal(
            text.format(name=name, value=rounded(float(values[place]), 12), row=rows.ids[place] + 1)
        )
