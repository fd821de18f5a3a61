"""One step's arithmetic, as a sheet whose numbers can be found in the equation."""

import numpy as np

from model.core.translation import _
from model.descent.optimisers import SOLVER
from model.descent.run import Run
from model.fitting.model import ParametricModel
from model.views.sheet import Entry, Heading, Sheet

MOST_SHOWN = 40


def this_step(run: Run, step: int, spread: float = 1.0) -> Sheet:
    """The update rule with the present numbers in it. Scaling gives each a rate of its own."""
    objective, state = run.objective, run.state(step)
    with np.errstate(all="ignore"):
        after, gradient, rate = run.advance(state)
    units = np.array([each.unit for each in objective.coordinates])
    now, move = (objective.minimum + state.offset) * units, (after.offset - state.offset) * units
    memory = (kept / units**power for power, kept in enumerate(after.memory, 1))
    columns = {
        _("Now"): now,
        _("Gradient"): gradient / units,
        **dict(zip(run.optimiser.remembers, memory, strict=True)),
        _("Rate"): rate * units ** (2 if run.optimiser.follows_size else 1),
        _("Move"): move,
        _("Next"): now + move,
    }
    if run.optimiser is SOLVER:
        del columns[_("Rate")]
    values = np.column_stack(list(columns.values())).tolist()
    rows = [
        (Heading(each.name), tuple[Entry, ...](row))
        for each, row in zip(objective.coordinates, values, strict=True)
    ][:MOST_SHOWN]
    written = objective.model.as_written(spread)
    names = [name for name, *_numbers in written] if written else objective.term_names
    ends = (_as_written(objective.model_at(at.offset), spread) for at in (state, after))
    follow = [
        (
            Heading(_("and so {name}").format(name=name)),
            (old, *[""] * (len(columns) - 3), new - old, new),
        )
        for each, name, old, new in zip(objective.coordinates, names, *ends, strict=True)
        if not each.is_term
    ][:MOST_SHOWN]
    return Sheet(
        _("Step {step} to {next}").format(step=f"{state.step:,}", next=f"{after.step:,}"),
        tuple(map(Heading, columns)),
        (*rows, *follow),
    )


def _as_written(model: ParametricModel, spread: float) -> list[float]:
    written = model.as_written(spread)
    return (
        [value for _name, value, _error in written]
        if written
        else model.plain_coefficients.tolist()
    )


def step_in_words(run: Run, step: int, spread: float) -> str:
    """The rule, and what it does to the equation."""
    rule, objective = run.optimiser.formula, run.objective
    if objective.scaling != "none" and run.optimiser is not SOLVER:
        rule = _("{formula}. Scaling gives each coefficient a rate of its own.").format(
            formula=rule
        )
    if len(objective.minimum) > 4:
        return rule
    with np.errstate(all="ignore"):
        ends = (state := run.state(step)), run.advance(state)[0]
        now, after = (objective.model_at(each.offset).equation(spread) for each in ends)
    return _("{rule}\nSo {now} becomes {next}.").format(rule=rule, now=now, next=after)
