"""One curve's best values, under names that mean what they say."""

import math
from dataclasses import replace

import numpy as np

from model.core.arrays import Floats
from model.fitting.spec import Spec
from model.methods.curve.equations import library_names
from model.methods.curve.library import LIBRARY
from model.methods.curve.polish import MOST_EVALUATIONS, Polished, polish
from model.methods.curve.problem import Problem
from model.methods.curve.search import Search
from model.methods.curve.spectrum import is_wave
from model.methods.curve.symmetry import usual_form


def best_values(spec: Spec, problem: Problem, starts: dict[str, float]) -> Polished | None:
    """With a start for every parameter there is no search. None if the curve has no value."""
    searching = len(starts) < len(problem.names)
    if searching:
        found = polish(problem, Search(problem, starts, spec.seed).starts())
    else:
        found = polish(problem, [np.array(list(starts.values()))], 10 * MOST_EVALUATIONS)
    if not found:
        return None
    if searching and is_wave(problem.expression):
        found = _unwound(problem, found)
    if not spec.options.curve:
        return _upright(spec, problem, found)
    if not searching or (values := usual_form(problem, found.values, starts)) is found.values:
        return found
    again = polish(problem, [values])
    return (
        again if again and again.squares <= found.squares * (1 + 1e-6) + _floor(problem) else found
    )


def is_upright(spec: Spec, problem: Problem, values: Floats) -> bool:
    """Whether a library curve's values are the usual ones of those that draw it."""
    tidy = None if spec.options.curve else _tidy(spec, problem, values)
    return bool(spec.options.curve) or (
        tidy is not None and _same_but_for_turns(problem, tidy, values)
    )


def _same_but_for_turns(problem: Problem, a: Floats, b: Floats) -> bool:
    return all(
        x == y or name.startswith("phase") for name, x, y in zip(problem.names, a, b, strict=True)
    )


def _floor(problem: Problem) -> float:
    return 1e-24 * float(
        np.square(problem.y * (1 if problem.roots is None else problem.roots)).sum()
    )


def _tidy(spec: Spec, problem: Problem, values: Floats, loosely: bool = False) -> Floats | None:
    """None if that would move a fixed parameter; but `loosely`, it is then a place to start."""
    assert spec.options.library
    own = library_names(spec)
    fixed = {each.name: each.start or 0.0 for each in spec.options.parameters if each.fixed}
    given = dict(zip(problem.names, values.tolist(), strict=True)) | fixed
    tidy = LIBRARY[spec.options.library].tidy({name: given[column] for name, column in own.items()})
    tidy = {own[name]: value for name, value in tidy.items()}
    if phase := own.get("phase"):  # within its bounds if it can be, and where it was fixed
        place = problem.names.index(phase) if phase in problem.names else None
        low = problem.low[place] if place is not None else fixed[phase] - 1e-9
        high = problem.high[place] if place is not None else fixed[phase] + 1e-9
        if not low <= tidy[phase] <= high:
            nearest = min(max(tidy[phase], low), high)
            turns = (math.ceil if nearest == low else math.floor)(
                (nearest - tidy[phase]) / math.tau
            )
            tidy[phase] += math.tau * turns
    if not loosely and any(
        not math.isclose(tidy[n], v, abs_tol=1e-9 * (n == phase)) for n, v in fixed.items()
    ):
        return None
    return np.array([tidy[name] for name in problem.names])


def _upright(spec: Spec, problem: Problem, found: Polished) -> Polished:
    """A bound or a fixed value applies to what its name means, so a swap can't evade it."""
    tidy = _tidy(spec, problem, found.values)
    if tidy is not None and ((tidy >= problem.low) & (tidy <= problem.high)).all():
        if tidy.tolist() == found.values.tolist():
            return found
        return replace(found, values=tidy, triangle=problem.triangle(tidy))
    starts = Search(problem, {}, spec.seed).starts(8)
    mirrored = (_tidy(spec, problem, each, loosely=True) for each in (found.values, *starts))
    tried = (polish(problem, [start]) for start in (*mirrored, *starts) if start is not None)
    upright = [each for each in tried if each and is_upright(spec, problem, each.values)]
    best = min(upright, key=lambda each: each.squares, default=None)
    # If upright it fits no better than a level line, the settings themselves ask for the swap.
    return best if best and best.squares < 0.98 * problem.total_squares else found


def _unwound(problem: Problem, found: Polished) -> Polished:
    """With whole turns taken off any parameter that proves to be a phase."""
    few, values = problem.sample(50), found.values
    for place in np.flatnonzero(np.abs(values) > np.pi):
        trial = values.copy()
        trial[place] = math.remainder(values[place], math.tau)
        gaps = np.abs(few.misses(trial) - few.misses(values))
        inside = problem.low[place] <= trial[place] <= problem.high[place]
        if inside and gaps.max() < 1e-7 * np.ptp(few.y):
            values = trial
    return found if values is found.values else polish(problem, [values]) or found
