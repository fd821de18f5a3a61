"""One run, or several from the same start on one clock."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from model.core.arrays import Floats
from model.core.notices import Notice, Refusal
from model.core.text.numbers import rounded
from model.core.translation import _
from model.descent.objective import Objective
from model.descent.optimisers import SOLVER
from model.descent.run import Position, Run
from model.descent.tuning import round_down, tuned
from model.descent.verdict import race_verdict, verdict
from model.results.analysis import Analysis
from model.results.parametric import Parametric
from model.views.descent import SCALINGS, DescentOptions, Scaling
from model.views.pace import Pace
from model.views.sheet import Entry, Heading, Sheet

Start = Callable[[Objective], Floats]
Contest = Literal["optimisers", "rates", "scaling"]
MOST_RUNS = 4
SCALING_STEPS = 10_000


@dataclass(frozen=True)
class Race:
    runs: tuple[Run, ...]
    pace: Pace
    steps_before: int = 0  # taken on data that has since been edited

    @cached_property
    def last_step(self) -> int:
        """Of the playback, which ends once nothing that is shown would change."""
        return max(map(self.finish_of, self.runs))

    def finish_of(self, run: Run) -> int:
        """Among rivals, the finishing line is where the eye can no longer tell."""
        if len(self.runs) == 1:
            return run.shown_steps
        return run.last_step if run.near_step is None else min(max(run.near_step, 1), run.last_step)

    @property
    def arrives(self) -> bool:
        """Whether its last frame is the fit itself."""
        return len(self.runs) == 1 and self.runs[0].status == "converged" and self.runs[0].is_exact

    def frames(self, position: float) -> list[Position]:
        if self.arrives and position >= self.last_step:  # the steps that were left go unseen
            return [replace(self.runs[0].frame(self.runs[0].last_step), step=self.last_step)]
        return [run.frame(min(position, self.finish_of(run))) for run in self.runs]

    @cached_property
    def notice(self) -> Notice:
        runs = self.runs
        return verdict(runs[0], self.steps_before) if len(runs) == 1 else race_verdict(runs)

    @property
    def standings(self) -> Sheet:
        def row(run: Run) -> tuple[Entry, ...]:
            rate = "" if run.optimiser is SOLVER else run.rate
            if (near := run.near_step) is not None:
                return rate, float(near), run.passes(near)
            ended = _("diverged at {step}") if run.status == "diverged" else _("more than {step}")
            return rate, ended.format(step=f"{run.last_step:,}"), ""

        columns = (
            Heading(_("Rate")),
            Heading(_("Steps"), _("Until the eye can't tell the line from the best fit.")),
            Heading(_("Passes"), _("The same, counted in passes over the data.")),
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
        self._usual_steps: int | None = None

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
                    _("Rate {rate}").format(rate=rate) if alone else f"{run.optimiser.label} {rate}"
                )
        if entrants == (DescentOptions(),) and not start:
            self._usual_steps = runs[0].shown_steps
        pace = Pace.gliding(0) if runs[0].optimiser is SOLVER else self._pace()
        return Race(tuple(runs), pace, steps_before)

    def _pace(self) -> Pace:
        """Every run keeps the clock of the usual one, so that a slow run looks slow."""
        if self._usual_steps is None:
            self.race((DescentOptions(),))
        return Pace.gliding(self._usual_steps or 0)

    def uneven_scaling(self, settings: DescentOptions) -> Scaling:
        """In a round bowl every path is straight, so a race needs a long one."""
        elongation = self.objective(replace(settings, scaling="standardise")).elongation
        return (
            "stretch" if elongation < 20 else "standardise" if elongation < 500 else "decorrelate"
        )

    def contest(
        self, contest: Contest, loss: Literal["squared", "absolute"]
    ) -> tuple[DescentOptions, ...]:
        base = DescentOptions(loss=loss)
        if contest == "scaling":
            return tuple(map(self._fairly, (replace(base, scaling="none"), base)))
        objective = self.objective(base)
        if contest == "optimisers":
            base = replace(base, scaling=self.uneven_scaling(base))
            return tuple(
                replace(base, optimiser=name) for name in ("batch", "momentum", "adam", "minibatch")
            )
        right = tuned(base, objective, objective.first_start()).rate or 1.0
        limit = 2 / objective.steepest_at_minimum
        too_large = float(f"{1.075 * limit:.2g}") if objective.smooth else 100 * right
        return tuple(
            replace(base, rate=rate, steps=1000)
            for rate in (right, round_down(right / 50), too_large)
        )

    def _fairly(self, settings: DescentOptions) -> DescentOptions:
        """Each gets the same share of its own stability limit, so only the scaling differs."""
        objective = self.objective(settings)
        rate = float(f"{0.7 / objective.curvatures[0]:.2g}") if objective.smooth else None
        usual = tuned(settings, objective, objective.first_start()).steps or SCALING_STEPS
        steps = SCALING_STEPS if objective.quadratic else min(usual, SCALING_STEPS)
        return replace(settings, rate=rate, steps=steps)
