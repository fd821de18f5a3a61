"""How a run ended, in words, with the way out if it failed."""

from dataclasses import replace

from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.translation import _, ngettext
from model.descent.optimisers import SOLVER
from model.descent.run import Run
from model.descent.tuning import tuned


def verdict(run: Run, steps_before: int = 0) -> Notice:
    objective = run.objective
    steps = steps_before + run.last_step
    rate = rounded(run.rate)
    if run.status == "converged":
        return Notice("info", "converged", _arrival(run, steps).format(n=f"{steps:,}"))
    if run.optimiser is SOLVER:
        return Notice(
            "warning",
            "out-of-steps",
            ngettext(
                "From this start the solver settled in another, local minimum after {n} step.",
                "From this start the solver settled in another, local minimum after {n} steps.",
                steps,
            ).format(n=f"{steps:,}"),
        )
    safe = tuned(replace(run.asked, rate=None), objective, run.offsets[0]).rate or 0.0
    offered = safe if run.rate != safe else safe / 4
    better = Remedy(
        _("Use rate {rate}").format(rate=rounded(offered)),
        "descent",
        {"rate": None if offered == safe else offered},
    )
    if run.status == "diverged":
        text = _(
            "The descent diverged: at rate {rate} each step overshoots the minimum by more than the"
            " last."
        ).format(rate=rate)
        if run.asked.optimiser == "batch" and objective.quadratic:
            stable = _("Rates below {limit} are stable here, such as {safe}.").format(
                limit=rounded(2 / objective.curvatures[0], 3), safe=rounded(safe)
            )
            text = f"{text} {stable}"
        return Notice("warning", "diverged", text, remedy=better)
    remedy: Remedy | None
    failure = ngettext(
        "The descent has not converged after {n} step",
        "The descent has not converged after {n} steps",
        steps,
    ).format(n=f"{steps:,}")
    if objective.elongation > 30:
        text = (
            _(
                "{failure}: without scaling the loss is a long, narrow valley, and no rate suits"
                " every direction."
            )
            if objective.scaling == "none"
            else _(
                "{failure}: with columns that overlap the loss is a long, narrow valley, and no"
                " rate suits every direction."
            )
        )
        remedy = Remedy(
            _("Scale") if objective.scaling == "none" else _("Decorrelate"),
            "descent",
            {"scaling": None, "rate": None},
        )
    elif run.rate < safe or run.rate > 5 * safe:
        text = (
            _("{failure}: the rate {rate} is too small to get there.")
            if run.rate < safe
            else _("{failure}: the rate {rate} is too large to get there.")
        )
        remedy = better
    elif run.asked.steps or run.asked.decay is not None:
        text = _("{failure}.")
        remedy = Remedy(_("Let it choose"), "descent", {"steps": None, "decay": None})
    else:
        text = (
            _("{failure}.")
            if objective.convex
            else _("{failure}; it may be caught in a local minimum.")
        )
        remedy = None
    return Notice("warning", "out-of-steps", text.format(failure=failure, rate=rate), remedy=remedy)


def _arrival(run: Run, steps: int) -> str:
    if run.objective.smooth and run.is_exact:
        return ngettext(
            "The descent reached the exact fit in {n} step.",
            "The descent reached the exact fit in {n} steps.",
            steps,
        )
    if run.objective.smooth:
        return ngettext(
            "The descent came within 1% of the exact fit in {n} step.",
            "The descent came within 1% of the exact fit in {n} steps.",
            steps,
        )
    if run.is_exact:
        return ngettext(
            "The descent reached the least absolute error in {n} step.",
            "The descent reached the least absolute error in {n} steps.",
            steps,
        )
    return ngettext(
        "The descent came within 1% of the least absolute error in {n} step.",
        "The descent came within 1% of the least absolute error in {n} steps.",
        steps,
    )
