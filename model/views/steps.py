"""A trace whose every step is a picture of its own, as for k-means."""

from collections.abc import Callable
from dataclasses import dataclass, field

from model.core.arrays import NO_IDS, Ids
from model.core.notices import Notice
from model.views.pace import Pace
from model.views.view import View


@dataclass(frozen=True)
class Step:
    step: int
    view: View
    words: str  # what has just happened, and why
    rows: Ids = field(default_factory=lambda: NO_IDS)


@dataclass(frozen=True)
class Steps:
    last_step: int
    at: Callable[[int], Step]
    notice: Notice
    arrives: bool = False
    # Every step is worth seeing, so each gets the same time.
    seconds_a_step: float = 0.6

    @property
    def pace(self) -> Pace:
        return Pace(1 / self.seconds_a_step)

    def frames(self, position: float) -> list[Step]:
        return [self.at(int(position))]
