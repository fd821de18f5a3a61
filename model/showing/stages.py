"""A trace whose every step is a picture of its own, as for k-means."""

from collections.abc import Callable
from dataclasses import dataclass, field

from model.arrays import NO_IDS, Ids
from model.notices import Notice
from model.showing.view import View


@dataclass(frozen=True)
class Stage:
    step: int
    view: View
    words: str  # what has just happened, and why
    rows: Ids = field(default_factory=lambda: NO_IDS)


@dataclass(frozen=True)
class Stages:
    last_step: int
    at: Callable[[int], Stage]
    notice: Notice
    arrives: bool = False
    # Every step is worth seeing, so each gets the same time.
    seconds_a_step: float = 0.6

    @property
    def visible_steps(self) -> int:
        return self.last_step

    def frames(self, position: float) -> list[Stage]:
        return [self.at(int(position))]
