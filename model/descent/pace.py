"""How a run is spread over the seconds of its playback."""

import numpy as np

from model.descent.run import Run

SECONDS = 5.0
SLOWEST_STEP = 0.5  # seconds
VISIBLE_SHARE = 0.88  # of the time goes to the steps whose movement can be seen
INVISIBLE = 0.005  # of the distance at the start


class Pace:
    """Most of a run's steps move the line by less than a pixel, so those are hurried through."""

    def __init__(self, run: Run) -> None:
        self.seconds = min(SECONDS, SLOWEST_STEP * run.last_step)
        unseen = np.flatnonzero(run.excesses <= INVISIBLE**2 * run.excesses[0])
        visible = max(run.steps[unseen[0]] if len(unseen) else run.last_step, 1)
        # The first steps are the largest, so they get the most time.
        easing = 1.0 if visible < 12 else 6.0 if visible < 300 else visible / 30
        shares = np.linspace(0, 1, 50)
        steps = visible * (shares if easing == 1 else (easing**shares - 1) / (easing - 1))
        if visible < run.last_step:
            self.seconds = min(self.seconds, SLOWEST_STEP * visible / VISIBLE_SHARE)
            shares, steps = np.append(shares * VISIBLE_SHARE, 1), np.append(steps, run.last_step)
        self._times, self._steps = shares * self.seconds, steps

    def advance(self, position: float, seconds: float) -> float:
        """The position in the run, so many seconds after `position`."""
        now = np.interp(position, self._steps, self._times)
        return float(np.interp(now + seconds, self._times, self._steps))

    def share_of(self, position: float) -> float:
        return float(np.interp(position, self._steps, self._times)) / (self.seconds or 1)

    def position_at(self, share: float) -> float:
        return float(np.interp(share * self.seconds, self._times, self._steps))
