"""The mapping between data and pixels. Layers draw in pixels, so no offset is too large."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gui.theme import Theme
from model.views.view import Range

Ranges = tuple[Range, Range]
Medium = Literal["screen", "image", "vector"]
UNCLIPPED = Qt.TextFlag.TextDontClip
FAR = 1e6  # pixels; Qt can't draw much further out than this


@dataclass(frozen=True)
class Frame:
    ranges: Ranges
    width: float
    height: float
    theme: Theme
    medium: Medium = "screen"
    left: float = 0.0
    top: float = 0.0

    @property
    def rect(self) -> QRectF:
        """The plotting area within the whole picture. Layers have its corner as their origin."""
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def pixel(self) -> tuple[float, float]:
        """The size of a pixel, in the data's units."""
        (x0, x1), (y0, y1) = self.ranges
        return (x1 - x0) / self.width, (y1 - y0) / self.height

    def across(self, x: Any) -> Any:
        return (x - self.ranges[0][0]) / self.pixel[0]

    def down(self, y: Any) -> Any:
        return (self.ranges[1][1] - y) / self.pixel[1]

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(min(max(self.across(x), -FAR), FAR), min(max(self.down(y), -FAR), FAR))

    def data(self, point: QPointF) -> tuple[float, float]:
        (left, _), (_, top) = self.ranges
        return left + point.x() * self.pixel[0], top - point.y() * self.pixel[1]

    def shifted(self, across: float, down: float) -> Ranges:
        """The ranges once the picture is pushed by so many pixels."""
        (x0, x1), (y0, y1) = self.ranges
        dx, dy = across * self.pixel[0], down * self.pixel[1]
        return (x0 - dx, x1 - dx), (y0 + dy, y1 + dy)


class Layer(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


def padded(extent: Range, share: float = 0.08) -> Range:
    low, high = extent
    margin = (high - low) * share or abs(low) * 0.1 or 1.0
    return drawable((low - margin, high + margin))


def drawable(wanted: Range) -> Range:
    """A range that floating point can both hold and divide into pixels."""
    low, high = (min(max(end, -1e290), 1e290) for end in wanted)
    # Any narrower, and the view box would widen it in its own way.
    least = max(math.ulp(max(abs(low), abs(high))) * 64, 1e-290)
    middle = (low + high) / 2
    return (low, high) if high - low >= least else (middle - least / 2, middle + least / 2)


def holds(ranges: Ranges, extent: Ranges) -> bool:
    return all(r[0] <= e[0] and e[1] <= r[1] for e, r in zip(extent, ranges, strict=True))
