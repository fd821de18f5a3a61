"""Chooses the settings that were left open, so that a run converges and is good to watch."""

import math
from dataclasses import replace

import numpy as np

from model.core.arrays import Floats
from model.descent.objective import Objective
from model.descent.optimisers import OPTIMISERS
from model.views.descent import MOST_STEPS, DescentOptions

HOPELESS_STEPS = 10_000  # enough to show a crawl that could not end within MOST_STEPS
ROW_VISITS = 3e8  # the most that a run on the rows themselves spends, unless asked


def tuned(settings: DescentOptions, objective: Objective, start: Floats) -> DescentOptions:
    rows = len(objective.rows)
    stochastic = OPTIMISERS[settings.optimiser].stochastic
    usual_batch = min(max(rows // 8, 2), 32) if rows < 20_000 else 512
    batch = 1 if settings.optimiser == "sgd" else min(settings.batch or usual_batch, rows)
    settings = replace(settings, batch=batch if stochastic else None, scaling=objective.scaling)
    rate = settings.rate or round_down(_rate(settings, objective, start))
    settings = replace(settings, rate=rate)
    if settings.decay is None:
        settings = replace(settings, decay=_decay(settings, objective, rate))
    return replace(settings, steps=settings.steps or _steps(settings, objective, rate))


def round_down(value: float) -> float:
    """To one significant digit."""
    unit = 10.0 ** math.floor(math.log10(value) + 1e-9)
    return float(f"{math.floor(value / unit + 1e-9) * unit:.1g}")


def _rate(settings: DescentOptions, objective: Objective, start: Floats) -> float:
    steepest, elongation = float(objective.curvatures[0]), objective.elongation
    if settings.optimiser == "adam":  # its steps are about as long as its rate
        return float(np.abs(start).max()) / 20 or 0.01
    # In a round bowl the best rate lands in one step and shows nothing, so a tenth of it is used.
    rate = min(1.5, elongation / 10) / steepest
    if settings.batch:
        matrix, _, weights = objective.linearised(objective.sample)
        lengths = weights * np.square(matrix).sum(axis=1)
        # One long row can throw a step far out, as the bowl's average steepness does not show.
        rate = min(
            rate, 0.5 / (steepest + float(lengths @ lengths / lengths.sum()) / settings.batch)
        )
    if objective.smooth and objective.convex and not objective.quadratic:
        rate = max(rate, 0.5 / steepest) if not settings.batch else rate  # it flattens on the way
    if not objective.convex:  # away from the minimum it may be steeper
        rate = min(rate, 0.5 / steepest)
    if not objective.smooth:  # the gradient has no size of its own, so the rate carries the units
        rate *= float(np.linalg.norm(objective.root @ start)) or 1.0
    return rate / 3 if settings.optimiser == "momentum" and elongation < 20 else rate


def _decay(settings: DescentOptions, objective: Objective, rate: float) -> float:
    if settings.optimiser == "adam" and objective.smooth and objective.elongation > 100:
        return 0.002  # at a steady rate it would rattle across a narrow valley for ever
    if not objective.smooth:
        return 0.005 if settings.batch else 0.03
    # The rate ends near 2 / (t × the least curvature): noise dies away, and progress doesn't.
    return (
        round_down(min(rate * float(objective.curvatures[-1]) / 2, 1.0) + 1e-300)
        if settings.batch
        else 0.0
    )


def _steps(settings: DescentOptions, objective: Objective, rate: float) -> int:
    rows = len(objective.rows)
    if settings.batch:
        return min(
            150_000 if objective.convex else 10_000,
            max(150 * rows // settings.batch, 20_000),
            30_000_000 // settings.batch,
        )
    if not objective.convex:
        return 3_000
    if not objective.quadratic:
        return round(min(max(ROW_VISITS / rows, 300), 20_000 if objective.smooth else 5_000))
    if settings.optimiser != "batch" or settings.decay:
        return 2 * HOPELESS_STEPS
    shrink = float(np.abs(1 - min(rate, 4 / objective.curvatures[0]) * objective.curvatures).max())
    needed = math.log(1e-12) / math.log(shrink) if 0 < shrink < 1 else math.inf
    return min(2 * math.ceil(needed) + 10, MOST_STEPS) if needed < MOST_STEPS else HOPELESS_STEPS
