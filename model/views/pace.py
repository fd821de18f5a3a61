"""Anything that can be played, and how it is spread over the seconds of its playback."""

import math
from dataclasses import dataclass
from typing import Any, Protocol

from model.core.notices import Notice

SECONDS = 5.0
QUICKENING = 6.0  # how many times faster the steps come at the end of those seconds
FEWEST_STEPS = 18  # in those seconds; any fewer, and the first step would drag


@dataclass(frozen=True)
class Pace:
    """The steps come at `first_speed` a second, and e^`growth` times faster with each second."""

    first_speed: float
    growth: float = 0.0
    is_smooth: bool = False  # whether it can rest between two steps

    @classmethod
    def gliding(cls, steps: int) -> "Pace":
        """So many steps take five seconds. The first are the largest, and get the most time."""
        steps = max(steps, FEWEST_STEPS)
        quickening = max(QUICKENING, steps / 15)
        growth = math.log(quickening) / SECONDS
        return cls(steps * growth / (quickening - 1), growth)

    def time_of(self, position: float) -> float:
        seconds = position / self.first_speed
        return math.log1p(seconds * self.growth) / self.growth if self.growth else seconds

    def position_at(self, time: float) -> float:
        stretched = math.expm1(time * self.growth) / self.growth if self.growth else time
        return stretched * self.first_speed

    def resting(self, position: float) -> float:
        return position if self.is_smooth else round(position)

    def speed_at(self, position: float) -> float:
        """In steps a second."""
        return self.first_speed + self.growth * position


class Trace(Protocol):
    @property
    def last_step(self) -> int: ...

    @property
    def pace(self) -> Pace: ...

    @property
    def arrives(self) -> bool:
        """Whether its last frame is the fit itself."""

    @property
    def notice(self) -> Notice | None: ...

    def frames(self, position: float) -> list[Any]:
        """What to show at a step, for each thing that moves."""
