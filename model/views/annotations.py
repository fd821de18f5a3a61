"""What an open tab adds to the canvas. Places are the canvas's own positions."""

from dataclasses import dataclass
from typing import NamedTuple

from model.core.arrays import Floats
from model.views.view import Curve, Range


@dataclass(frozen=True)
class Guide:
    """A prediction: the way from one axis to the curve, and on to the other."""

    x: float
    y: float
    label: str
    of_mean: Range | None = None  # its intervals
    of_row: Range | None = None
    backwards: bool = False  # x was read from y, so the intervals lie across

    @property
    def extent(self) -> tuple[Range, Range]:
        ends = self.of_row or self.of_mean
        if self.backwards:
            return ends or (self.x, self.x), (self.y, self.y)
        return (self.x, self.x), ends or (self.y, self.y)


class Sample(NamedTuple):
    x: Floats
    y: Floats
    counts: Floats  # how often each point was drawn


@dataclass(frozen=True, eq=False)
class Ghosts:
    """The fits to other samples."""

    x: Floats
    heights: Floats  # a row for each
    latest: Curve | None
    sample: Sample | None  # that the latest was fitted to
    of_truth: bool  # whether they were drawn about a truth, which is the fit itself
    has_own_truth: bool  # unless it is another curve


@dataclass(frozen=True)
class Squares:
    """Asks for the residuals in a certain form, whatever the toolbar says."""

    as_sticks: bool = False
    of_mean_too: bool = False


Annotation = Guide | Ghosts | Squares
