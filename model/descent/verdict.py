"""How a run ended, in words, with the way out if it failed."""

from dataclasses import replace

from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.text.phrases import count
from model.descent.optimisers import SOLVER
from model.descent.run import Run
from model.descent.tuning import tuned


def verdict(run: Run, steps_before: int = 0) -> Notice:
    objective = run.objective
    steps = count(steps_before + run.last_step, "step")
    rate = rounded(run.rate)
    if run.status == "converged":
        goal = "the exact fit" if objective.smooth else "the least absolute error"
        return Notice(
            "info",
            "converged",
            f"The descent {'reached' if run.is_exact else 'came within 1% of'} {goal} in {steps}.",
        )
    if run.optimiser is SOLVER:
        return Notice(
            "warning",
            "out-of-steps",
            f"From this start the solver settled in another, local minimum after {steps}.",
        )
    safe = tuned(replace(run.asked, rate=None), objective, run.offsets[0]).rate or 0.0
    offered = safe if run.rate != safe else safe / 4
    better = Remedy(
        f"Use rate {rounded(offered)}", "descent", {"rate": None if offered == safe else offered}
    )
    if run.status == "diverged":
        text = (
            f"The descent diverged: at rate {rate} each step overshoots the minimum by more than"
            " the last."
        )
        if run.asked.optimiser == "batch" and objective.quadratic:
            text += (
                f" Rates below {rounded(2 / objective.curvatures[0], 3)} are stable here, such as"
                f" {rounded(safe)}."
            )
        return Notice("warning", "diverged", text, remedy=better)
    remedy: Remedy | None
    if objective.elongation > 30:
        cause = "without scaling" if objective.scaling == "none" else "with columns that overlap"
        why = f": {cause} the loss is a long, narrow valley, and no rate suits every direction"
        remedy = Remedy(
            "Scale" if objective.scaling == "none" else "Decorrelate",
            "descent",
            {"scaling": None, "rate": None},
        )
    elif run.rate < safe or run.rate > 5 * safe:
        why = f": the rate {rate} is too {'small' if run.rate < safe else 'large'} to get there"
        remedy = better
    elif run.asked.steps or run.asked.decay is not None:
        why = ""
        remedy = Remedy("Let it choose", "descent", {"steps": None, "decay": None})
    else:
        why = "" if objective.convex else "; it may be caught in a local minimum"
        remedy = None
    return Notice(
        "warning",
        "out-of-steps",
        f"The descent has not converged after {steps}{why}.",
        remedy=remedy,
    )
