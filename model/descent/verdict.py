"""How a run ended, in words, with the way out if it failed."""

from collections.abc import Sequence

from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.translation import _, ngettext
from model.descent.optimisers import SOLVER
from model.descent.run import Run


def verdict(run: Run, steps_before: int = 0) -> Notice:
    objective = run.objective
    steps = steps_before + run.last_step
    rate = rounded(run.rate)
    if run.status == "converged":
        return Notice("info", "converged", _arrival(run, steps_before))
    if (near := run.near_step) is not None:
        text = _(
            "From step {near} on, the eye can't tell the descent from the best fit. Its digits were"
            " still changing when it stopped, at step {last}."
        ).format(near=f"{steps_before + near:,}", last=f"{steps:,}")
        return Notice("info", "out-of-steps", text)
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
    safe = run.usual_rate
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
        if objective.quadratic and (limit := run.stability_limit):
            stable = _("Rates below {limit} are stable here, such as {safe}.").format(
                limit=rounded(limit, 3), safe=rounded(safe)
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
            _("Scale") if objective.scaling == "none" else _("Remove the overlap"),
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


def _arrival(run: Run, steps_before: int) -> str:
    steps = steps_before + run.shown_steps
    if not run.objective.smooth:
        text = ngettext(
            "The descent reached the least absolute error, to the eye, in {n} step.",
            "The descent reached the least absolute error, to the eye, in {n} steps.",
            steps,
        )
    elif run.is_exact:
        text = ngettext(
            "The descent reached the best fit in {n} step.",
            "The descent reached the best fit in {n} steps.",
            steps,
        )
    else:
        text = ngettext(
            "The descent reached the best fit, as far as the eye can tell, in {n} step.",
            "The descent reached the best fit, as far as the eye can tell, in {n} steps.",
            steps,
        )
    return text.format(n=f"{steps:,}")


def race_verdict(runs: Sequence[Run]) -> Notice:
    """Judged by eye, as the picture is."""
    arrived = sorted((run for run in runs if run.near_step is not None), key=_steps)
    said = []
    if arrived:
        times = [_("{n} for {label}").format(label=_quoted(r), n=f"{_steps(r):,}") for r in arrived]
        said.append(_("Steps to the best fit: {times}.").format(times=", ".join(times)))
    for run in (run for run in runs if run not in arrived):
        text = (
            _("{label} diverged.")
            if run.status == "diverged"
            else _("{label} was still short of the best fit at step {n}.")
        )
        said.append(text.format(label=_quoted(run), n=f"{run.last_step:,}"))
    thrifty = min(arrived, key=lambda run: run.passes(_steps(run)), default=None)
    if thrifty and thrifty is not arrived[0]:
        text = _("{label} needed the fewest passes over the data.")
        said.append(text.format(label=_quoted(thrifty)))
    if runs[0].objective.scaling == "stretch":
        said.append(
            _("The bowl was made long on purpose, as in a round one all paths are straight.")
        )
    unscaled = [run for run in arrived if run.objective.scaling == "none"]
    if len(unscaled) == 1 and len(arrived) == len(runs) == 2:
        slower, faster = _steps(unscaled[0]), _steps(next(r for r in runs if r not in unscaled))
        said.append(
            _("Scaling made no real difference here.")
            if slower < 2 * max(faster, 1)
            else _("Scaling made it {n} times as quick.").format(
                n=f"{slower / max(faster, 1):,.0f}"
            )
        )
    return Notice("info", "race", " ".join(said))


def _steps(run: Run) -> int:
    return run.near_step or 0


def _quoted(run: Run) -> str:
    return _("“{label}”").format(label=run.label)
