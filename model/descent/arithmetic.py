"""One step's arithmetic, as a sheet."""

import numpy as np

from model.core.translation import _
from model.descent.run import Run
from model.views.sheet import Entry, Heading, Sheet

MOST_SHOWN = 40


def this_step(run: Run, step: int) -> Sheet:
    """The update rule with the present numbers in it."""
    state = run.state(step)
    with np.errstate(all="ignore"):
        after, gradient, rate = run.advance(state)
    minimum = run.objective.minimum
    columns = {
        _("Old"): minimum + state.offset,
        _("Rate"): np.full(len(minimum), rate),
        _("Gradient"): gradient,
        **dict(zip(run.optimiser.remembers, after.memory, strict=True)),
        _("Move"): after.offset - state.offset,
        _("New"): minimum + after.offset,
    }
    values = np.column_stack(list(columns.values()))[:MOST_SHOWN].tolist()
    rows = tuple(
        (Heading(name), tuple[Entry, ...](row))
        for name, row in zip(run.objective.names, values, strict=False)
    )
    return Sheet(
        _("Step {step} to {next}").format(step=f"{state.step:,}", next=f"{after.step:,}"),
        tuple(map(Heading, columns)),
        rows,
    )
