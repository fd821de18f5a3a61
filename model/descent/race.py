"""One run, or several from the same start on one clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from model.core.arrays import Floats
from model.core.notices import Notice, Refusal
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _
from model.descent.objective import Objective
from model.descent.run import Position, Run
from model.descent.tuning import round_down, tuned
from model.descent.verdict import verdict
from model.results.analysis import Analysis
from model.results.parametric import Parametric
from model.views.descent import SCALINGS, DescentOptions, Scaling
from model.views.sheet import Entry, Heading, Sheet

Start = Callable[[Objective], Floats]
Lesson = Literal["optimisers", "rates", "scaling"]
MOST_RUNS = 4
RATE_LABELS = {
    "converged": _("Rate {rate}: about right"),
    "out_of_steps": _("Rate {rate}: too small"),
    "diverged": _("Rate {rate}: too large"),
}


@dataclass(frozen=True)
class Race:
    runs: tuple[Run, ...]
    steps_before: int = 0  # taken on data that has since been edited

    @property
    def last_step(self) -> int:
        return max(run.last_step for run in self.runs)

    @property
    def visible_steps(self) -> int:
        return max(run.visible_steps for run in self.runs)

    @property
    def arrives(self) -> bool:
        """Whether its last frame is the fit itself."""
        return len(self.runs) == 1 and self.runs[0].status == "converged" and self.runs[0].is_exact

    def frames(self, position: float) -> list[Position]:
        return [run.frame(position) for run in self.runs]

    @property
    def notice(self) -> Notice:
        if len(self.runs) == 1:
            return verdict(self.runs[0], self.steps_before)
        arrived = [run for run in self.runs if run.status == "converged"]
        if not arrived:
            return Notice("info", "race", _("No run reached the minimum."))
        if len(arrived) == 1:
            others = listing(
                [
                    _("{label} diverged").format(label=run.label)
                    if run.status == "diverged"
                    else _("{label} ran out of steps").format(label=run.label)
                    for run in self.runs
                    if run not in arrived
                ]
            )
            return Notice(
                "info",
                "race",
                _("Only {label} reached the minimum; {others}.").format(
                    label=arrived[0].label, others=others
                ),
            )
        first = min(arrived, key=lambda run: run.visible_steps)
        thrifty = min(arrived, key=lambda run: run.passes(run.visible_steps))
        text = (
            _("{first} came near the minimum in the fewest steps.")
            if thrifty is first
            else _(
                "{first} came near the minimum in the fewest steps, and {thrifty} with the fewest"
                " passes over the data."
            )
        )
        return Notice("info", "race", text.format(first=first.label, thrifty=thrifty.label))

    @property
    def standings(self) -> Sheet:
        def row(run: Run) -> tuple[Entry, ...]:
            if run.status != "converged":
                ended = (
                    _("diverged at {step}")
                    if run.status == "diverged"
                    else _("out of steps at {step}")
                )
                return run.rate, "", "", ended.format(step=f"{run.last_step:,}")
            return (
                run.rate,
                float(run.visible_steps),
                run.passes(run.visible_steps),
                f"{run.last_step:,}",
            )

        columns = (
            Heading(_("Rate")),
            Heading(_("Steps to near"), _("Until the line stays within a hair of the minimum.")),
            Heading(_("Passes"), _("The same, counted in passes over the data.")),
            Heading(_("Stopped at"), _("The step at which the run stopped.")),
        )
        return Sheet(
            _("Race"), columns, tuple((Heading(run.label), row(run)) for run in self.runs), digits=3
        )


def descent_of(analysis: Analysis) -> Parametric | None:
    """The analysis itself, if gradient descent can look for its fit."""
    return analysis if isinstance(analysis, Parametric) and analysis.descends else None


class Course:
    """An analysis to descend. Objectives are kept, as making one passes over the rows."""

    def __init__(self, analysis: Analysis) -> None:
        if not (descending := descent_of(analysis)):
            text = _("Gradient descent does not apply to the method {method}.")
            raise Refusal(text.format(method=analysis.method.key))
        self.analysis = descending
        self._objectives: dict[tuple[str, Scaling | None], Objective] = {}

    def objective(self, settings: DescentOptions) -> Objective:
        key = (
            settings.loss,
            settings.scaling or ("none" if settings.optimiser == "solver" else None),
        )
        if key not in self._objectives:
            analysis, losses = self.analysis, self.analysis.losses
            if settings.loss != DescentOptions().loss and settings.loss not in losses:
                raise Refusal(_("The absolute loss goes with least squares alone."))
            loss = losses.get(settings.loss) or next(iter(losses.values()))
            self._objectives[key] = loss(analysis.fit, analysis.training, key[1])
        return self._objectives[key]

    def race(
        self,
        entrants: tuple[DescentOptions, ...],
        start: Start | None = None,
        steps_before: int = 0,
    ) -> Race:
        lead = self.objective(entrants[0])
        offset = start(lead) if start else lead.first_start()
        runs = []
        for settings in entrants[:MOST_RUNS]:
            objective = self.objective(settings)
            own = offset if objective is lead else objective.forward @ (lead.backward @ offset)
            kind = (settings.optimiser == "solver" and self.analysis.solver) or Run
            runs.append(kind(objective, settings, own, self.analysis.spread))
        for run in runs if len(runs) > 1 else ():
            if len({each.objective.scaling for each in runs}) > 1:
                run.label = SCALINGS[run.objective.scaling].capitalize()
            elif sum(each.optimiser is run.optimiser for each in runs) > 1:
                alone = all(each.optimiser is run.optimiser for each in runs)
                rate = rounded(run.rate)
                run.label = (
                    RATE_LABELS[run.status].format(rate=rate)
                    if alone
                    else f"{run.optimiser.label} {rate}"
                )
        return Race(tuple(runs), steps_before)

    def uneven_scaling(self, settings: DescentOptions) -> Scaling:
        """In a round bowl every path is straight, so a race needs a long one."""
        elongation = self.objective(replace(settings, scaling="standardise")).elongation
        return (
            "stretch" if elongation < 20 else "standardise" if elongation < 500 else "decorrelate"
        )

    def lesson(
        self, lesson: Lesson, loss: Literal["squared", "absolute"]
    ) -> tuple[DescentOptions, ...]:
        base = DescentOptions(loss=loss)
        if lesson == "scaling":
            return replace(base, scaling="none", steps=1000), replace(base, steps=1000)
        base = replace(base, scaling=self.uneven_scaling(base))
        objective = self.objective(base)
        if lesson == "optimisers":
            return tuple(
                replace(base, optimiser=name) for name in ("batch", "momentum", "adam", "minibatch")
            )
        right = tuned(base, objective, objective.first_start()).rate or 1.0
        too_large = (
            float(f"{2.15 / objective.curvatures[0]:.2g}") if objective.smooth else 100 * right
        )
        return tuple(
            replace(base, rate=rate, steps=1000)
            for rate in (right, round_down(right / 30), too_large)
        )
