"""One run of gradient descent, and the trace that it leaves."""

import bisect
import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from model import progress
from model.arrays import Floats
from model.descent.objective import Bowl
from model.linear import LinearModel
from model.notices import Notice, Remedy
from model.text.numbers import rounded
from model.text.phrases import count

Status = Literal["converged", "diverged", "out_of_steps"]

CLOSE_ENOUGH = 1e-12  # the distance left in the fitted values, as a share of the response's spread
RUNAWAY = 1e4  # a run has diverged when its excess loss is this many times its start's
MOST_STEPS = 1_000_000
HOPELESS_STEPS = 10_000  # enough to show a crawl that could not end within MOST_STEPS
KEPT_STEPS = 1_000  # the first so many are kept, and as many again from the rest


@dataclass(frozen=True)
class Settings:
    """A rate or a number of steps that is None is chosen so that the run converges."""

    rate: float | None = None
    steps: int | None = None
    scaled: bool = True


@dataclass(frozen=True)
class Frame:
    step: int
    point: Floats  # in the coordinates that the descent steps in
    loss: float
    model: LinearModel


class Run:
    """Only some steps are kept. Any other is found again from the kept one before it."""

    def __init__(self, bowl: Bowl, settings: Settings, start: Floats, spread: float) -> None:
        self.bowl = bowl
        self.rate = settings.rate or watchable_rate(bowl)
        self.status: Status = "out_of_steps"
        most = settings.steps or _steps_needed(bowl, self.rate)
        stride = math.ceil(most / KEPT_STEPS)
        offset, first = start, bowl.excess(start)
        goal = (CLOSE_ENOUGH * spread) ** 2 / 2
        kept = []
        with np.errstate(over="ignore", invalid="ignore"):
            for step in range(most + 1):
                excess = bowl.excess(offset)
                if not excess < 1e300:
                    self.status = "diverged"
                    break
                if excess <= goal or excess > RUNAWAY * first:
                    self.status = "converged" if excess <= goal else "diverged"
                last = self.status != "out_of_steps" or step == most
                if last or step < KEPT_STEPS or step % stride == 0:
                    progress.report(step / most)
                    kept.append((step, offset, excess))
                if last:
                    break
                offset = self._step(offset)
        if self.status == "out_of_steps" and self.rate * bowl.curvatures[0] > 2:
            self.status = "diverged"
        self.steps: list[int] = [step for step, _, _ in kept]
        self._offsets = np.array([offset for _, offset, _ in kept])
        self.excesses: Floats = np.array([excess for _, _, excess in kept])

    def _step(self, offset: Floats) -> Floats:
        return offset - self.rate * self.bowl.gradient(offset)

    @property
    def last_step(self) -> int:
        return self.steps[-1]

    @property
    def points(self) -> Floats:
        return self.bowl.minimum + self._offsets

    @property
    def losses(self) -> Floats:
        return self.bowl.least_loss + self.excesses

    def frame(self, position: float) -> Frame:
        """A fractional position lies on the way from one step to the next."""
        step = min(int(position), self.last_step)
        place = bisect.bisect_right(self.steps, step) - 1
        offset = self._offsets[place]
        for _ in range(step - self.steps[place]):
            offset = self._step(offset)
        if step < position and step < self.last_step:
            offset = offset + (position - step) * (self._step(offset) - offset)
        loss = self.bowl.least_loss + self.bowl.excess(offset)
        return Frame(step, self.bowl.minimum + offset, loss, self.bowl.model_at(offset))

    @property
    def notice(self) -> Notice:
        steps, rate, safe = (
            count(self.last_step, "step"),
            rounded(self.rate),
            watchable_rate(self.bowl),
        )
        better = Remedy(f"Use rate {rounded(safe)}", "descent", {"rate": None})
        if self.status == "converged":
            return Notice("info", "converged", f"The descent reached the exact fit in {steps}.")
        if self.status == "diverged":
            text = (
                f"The descent diverged: at rate {rate} each step overshoots the minimum by"
                " more than"
                f" the last. Rates below {rounded(2 / self.bowl.curvatures[0], 3)} are stable here,"
                f" such as {rounded(safe)}."
            )
            return Notice("warning", "diverged", text, remedy=better)
        text = f"The descent has not converged after {steps}"
        if not self.bowl.scaled and _elongation(self.bowl) > 30:
            text += (
                ": without scaling the loss is a long, narrow valley, and no rate suits both"
                " directions."
            )
            return Notice(
                "warning",
                "out-of-steps",
                text,
                remedy=Remedy("Scale", "descent", {"scaled": True, "rate": None}),
            )
        if self.rate < safe or self.rate * self.bowl.curvatures[0] > 1.9:
            text += (
                f": the rate {rate} is too {'small' if self.rate < safe else 'large'} to get there."
            )
            return Notice("warning", "out-of-steps", text, remedy=better)
        return Notice(
            "warning",
            "out-of-steps",
            f"{text}.",
            remedy=Remedy("Allow more steps", "descent", {"steps": None}),
        )


def watchable_rate(bowl: Bowl) -> float:
    """In a round bowl the best rate lands in one step and shows nothing, so a tenth of it is
    used.
    """
    best = 1 / float(bowl.curvatures[0])
    rate = best * min(1.5, _elongation(bowl) / 10)
    unit = 10.0 ** math.floor(math.log10(rate) + 1e-9)
    return float(f"{math.floor(rate / unit + 1e-9) * unit:.1g}")


def _elongation(bowl: Bowl) -> float:
    return float(bowl.curvatures[0] / max(bowl.curvatures[-1], bowl.curvatures[0] * 1e-100))


def _steps_needed(bowl: Bowl, rate: float) -> int:
    shrink = float(np.abs(1 - min(rate, 4 / bowl.curvatures[0]) * bowl.curvatures).max())
    needed = math.log(CLOSE_ENOUGH) / math.log(shrink) if 0 < shrink < 1 else math.inf
    return min(2 * math.ceil(needed) + 10, MOST_STEPS) if needed < MOST_STEPS else HOPELESS_STEPS
