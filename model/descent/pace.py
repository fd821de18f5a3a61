"""Anything that can be played, and how it is spread over the seconds of its playback."""

from typing import Any, Protocol

import numpy as np

from model.core.notices import Notice
from model.views.steps import Steps

SECONDS = 5.0
SLOWEST_STEP = 0.5  # seconds
VISIBLE_SHARE = 0.88  # of the time goes to the steps whose movement can be seen


class Trace(Protocol):
    @property
    def last_step(self) -> int: ...

    @property
    def visible_steps(self) -> int: ...

    @property
    def arrives(self) -> bool:
        """Whether its last frame is the fit itself."""

    @property
    def notice(self) -> Notice: ...

    def frames(self, position: float) -> list[Any]:
        """What to show at a step, for each thing that moves."""


class Pace:
    """Most of a run's steps move the line by less than a pixel, so those are hurried through."""

    def __init__(self, trace: Trace) -> None:
        if isinstance(trace, Steps):
            self.seconds = trace.seconds_a_step * trace.last_step
            self._times, self._steps = np.array([0, self.seconds]), np.array([0.0, trace.last_step])
            return
        last, visible = trace.last_step, max(trace.visible_steps, 1)
        self.seconds = min(SECONDS, SLOWEST_STEP * last)
        # The first steps are the largest, so they get the most time.
        easing = 1.0 if visible < 12 else 6.0 if visible < 100 else visible / 15
        shares = np.linspace(0, 1, 50)
        steps = visible * (shares if easing == 1 else (easing**shares - 1) / (easing - 1))
        if visible < last:
            self.seconds = min(self.seconds, SLOWEST_STEP * visible / VISIBLE_SHARE)
            shares, steps = np.append(shares * VISIBLE_SHARE, 1), np.append(steps, last)
        self._times, self._steps = shares * self.seconds, steps

    def advance(self, position: float, seconds: float) -> float:
        """The position in the run, so many seconds after `position`."""
        now = np.interp(position, self._steps, self._times)
        return float(np.interp(now + seconds, self._times, self._steps))

    def share_of(self, position: float) -> float:
        return float(np.interp(position, self._steps, self._times)) / (self.seconds or 1)

    def position_at(self, share: float) -> float:
        return float(np.interp(share * self.seconds, self._times, self._steps))
