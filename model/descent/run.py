"""One run of gradient descent, and the trace that it leaves."""

import bisect
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from model.core import progress
from model.core.arrays import NO_IDS, Floats, Ids
from model.core.notices import Refusal
from model.core.translation import _
from model.descent.objective import Objective
from model.descent.optimisers import OPTIMISERS, SOLVER, Memory
from model.descent.tuning import tuned
from model.fitting.model import ParametricModel
from model.views.descent import DescentOptions

Status = Literal["converged", "diverged", "out_of_steps"]

EXACT = 1e-12  # the distance left in the fitted values, as a share of the response's spread
RUNAWAY = 1e4  # a run has diverged when its excess loss is this many times its start's
KEPT_STEPS = 1_000  # the first so many are kept, and as many again from the rest
INVISIBLE = 0.004  # the same distance, once it is a pixel or two
NEGLIGIBLE = 0.05  # of a standard error: it moves no digit that is shown


class State(NamedTuple):
    step: int
    offset: Floats
    memory: Memory


@dataclass(frozen=True)
class Position:
    """Its numbers are those of the last whole step. Only the picture glides on from there."""

    step: int
    offset: Floats  # as drawn
    loss: float
    model: ParametricModel
    drawn: ParametricModel
    batch: Ids  # the rows that the next step learns from, if not all


class Run:
    """Only some steps are kept. Any other is found again from the kept one before it."""

    def __init__(
        self,
        objective: Objective,
        asked: DescentOptions,
        start: Floats,
        spread: float,
        label: str = "",
    ) -> None:
        self.objective, self.asked, self._spread = objective, asked, spread
        self.settings = tuned(asked, objective, start) if asked.optimiser in OPTIMISERS else asked
        self.optimiser = OPTIMISERS.get(asked.optimiser, SOLVER)
        self.label = label or self.optimiser.label
        self.rate = self.settings.rate or 0.0
        self._order: tuple[int, Ids] = -1, NO_IDS
        self._kept: list[State] = []
        excesses: list[float] = []
        with np.errstate(all="ignore"):
            self.status: Status = self._descend(start, excesses)
        self.steps = [state.step for state in self._kept]
        self.offsets = np.array([state.offset for state in self._kept])
        self.excesses: Floats = np.array(excesses)

    def _descend(self, start: Floats, excesses: list[float]) -> Status:
        most = self.settings.steps or 1
        stride, first = math.ceil(most / KEPT_STEPS), self.objective.excess(start)
        state = State(0, start, (np.zeros(len(start)),) * len(self.optimiser.remembers))
        # Adam's steps are no longer than its rate, so it can stray far and still come back.
        limit = (1e30 if self.asked.optimiser == "adam" else RUNAWAY) * max(
            first, self.objective.least_loss
        )
        looks_every = 1 if self.is_exact else 10
        while True:
            step = state.step
            kept = step < KEPT_STEPS or step % stride == 0 or step == most
            if kept or step % looks_every == 0:
                excess = self.objective.excess(state.offset)
                if not excess < 1e300:
                    if not self._kept:
                        raise Refusal(_("The curve has no value at that start; choose another."))
                    return "diverged"
                arrived = self._has_arrived(state, excess)
                lost = excess > limit
                if kept or arrived or lost:
                    if step % 16 == 0 or stride > 1:
                        progress.report(step / most)
                    self._kept.append(state)
                    excesses.append(excess)
                if arrived or lost:
                    return "converged" if arrived else "diverged"
                if step == most:
                    return self._verdict(excess)
            state = self.advance(state)[0]

    def advance(self, state: State) -> tuple[State, Floats, float]:
        """The next state, and the gradient and the rate that led there."""
        step, offset, memory = state
        gradient = self.objective.gradient(offset, self.batch_at(step))
        rate = self.rate / (1 + (self.settings.decay or 0.0) * step)
        move, memory = self.optimiser.rule(gradient, rate, memory, step, self.settings)
        return State(step + 1, offset + move, memory), gradient, rate

    def batch_at(self, step: int) -> Ids | None:
        """The rows are shuffled afresh for each pass over them."""
        if not (size := self.settings.batch):
            return None
        rows = len(self.objective.rows)
        sweep, place = divmod(step, batches := rows // size)
        order = self._order
        if order[0] != sweep:
            order = self._order = (
                sweep,
                np.random.default_rng([self.settings.seed, sweep]).permutation(rows),
            )
        return order[1][place * rows // batches : (place + 1) * rows // batches]

    @property
    def is_exact(self) -> bool:
        """Whether it can be expected to end on the minimum itself, and not just near it."""
        return self.objective.smooth and not self.settings.batch

    def _has_arrived(self, state: State, excess: float) -> bool:
        objective = self.objective
        if not objective.smooth:
            return excess <= 1e-7 * objective.least_loss + 1e-9 * self._spread
        if excess <= ((EXACT if objective.quadratic else 1e-8) * self._spread) ** 2 / 2:
            return True
        if self.is_exact or excess > 1e-4 * self._spread**2:
            return False
        misses = objective.model.in_table_units(objective.backward @ state.offset)
        return bool((np.abs(misses) <= self._tolerances).all())

    @cached_property
    def _tolerances(self) -> Floats:
        """A small share of each estimate; or of its uncertainty, where it is next to nothing."""
        objective, model = self.objective, self.objective.model
        root = model.in_table_units(objective.backward @ np.linalg.inv(objective.root))
        noise = max((2 * objective.least_loss / len(objective.rows)) ** 0.5, 1e-4 * self._spread)
        floor = np.linalg.norm(root, axis=1) * noise / 5
        return np.maximum(np.abs(model.plain_coefficients), floor) * (
            5e-3 if self.settings.batch == 1 else 7e-4
        )

    def _verdict(self, excess: float) -> Status:
        objective = self.objective
        if not objective.smooth:
            near = excess <= 0.01 * objective.least_loss + 1e-4 * self._spread
        else:
            left = (2 * max(excess, 0)) ** 0.5
            near = (
                excess <= self._negligible
                if self.is_exact
                else left <= 0.01 * float(objective.sample.y.std())
            )
        steady = objective.quadratic and not self.settings.decay
        if not near and steady and self.rate > (self.stability_limit or math.inf):
            return "diverged"  # only slowly, so far
        return "converged" if near else "out_of_steps"

    @property
    def last_step(self) -> int:
        return self.steps[-1]

    @property
    def losses(self) -> Floats:
        return self.objective.least_loss + self.excesses

    @property
    def invisible(self) -> float:
        """The excess loss at which the line can't be told from the best one by eye."""
        distance = INVISIBLE * self._spread * (1 if self.is_exact else 2.5)
        return distance**2 / 2 if self.objective.smooth else distance / 4

    @property
    def _negligible(self) -> float:
        """The excess loss at which its numbers can't either."""
        noise = NEGLIGIBLE**2 * self.objective.least_loss / len(self.objective.rows)
        return min(self.invisible, max(noise, (1e-5 * self._spread) ** 2 / 2))

    def _step_below(self, excess: float) -> int | None:
        """From which the loss stays so near its minimum."""
        above = np.flatnonzero(~(self.excesses <= excess))
        place = above[-1] + 1 if len(above) else 0
        if place < len(self.steps) and self.status != "diverged":
            return self.steps[place]
        return self.last_step if self.status == "converged" else None

    @cached_property
    def near_step(self) -> int | None:
        """From which the line looks like the best one, if it ever does."""
        return self._step_below(self.invisible)

    @cached_property
    def shown_steps(self) -> int:
        """After these, nothing that is shown changes."""
        settled = self._step_below(self._negligible) if self.is_exact else self.near_step
        return min(max(self.last_step if settled is None else settled, 1), self.last_step)

    @cached_property
    def usual_rate(self) -> float:
        """That would have been chosen."""
        if self.asked.rate is None:
            return self.rate
        return tuned(replace(self.asked, rate=None), self.objective, self.offsets[0]).rate or 0.0

    @property
    def stability_limit(self) -> float | None:
        """The rate above which the run can't stay at the minimum, where one is known."""
        if not (self.is_exact and self.optimiser.follows_size) or self.optimiser is SOLVER:
            return None
        kept = self.settings.momentum if self.optimiser.remembers else 0.0
        return 2 * (1 + kept) / self.objective.steepest_at_minimum

    def passes(self, step: int) -> float:
        """How many times over the rows have been used by then."""
        return (
            step / (len(self.objective.rows) // self.settings.batch)
            if self.settings.batch
            else float(step)
        )

    def state(self, step: int) -> State:
        state = self._kept[bisect.bisect_right(self.steps, step) - 1]
        while state.step < min(step, self.last_step):
            state = self.advance(state)[0]
        return state

    def frame(self, position: float) -> Position:
        """A fractional position among the first steps lies on the way from one to the next."""
        step, offset, _memory = self.state(int(position))
        loss = self.objective.least_loss + self.objective.excess(offset)
        model = drawn = self.objective.model_at(offset)
        if step < position < min(self.last_step, KEPT_STEPS - 1):
            offset = offset + (position - step) * (self.offsets[step + 1] - offset)
            drawn = self.objective.model_at(offset)
        batch = self.batch_at(step) if step < self.last_step else None
        rows = NO_IDS if batch is None else np.sort(self.objective.rows.ids[batch])
        return Position(step, offset, loss, model, drawn, rows)
