"""What the canvas draws: positions, a curve, and the way back from a position to cell values."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats, Ids, Mask
from model.core.text.kinds import Kind
from model.core.text.numbers import SECONDS_A_DAY, round_to_step, value_text

# Heights at some x, for one group of points.
Curve = Callable[[Floats, int], Floats]
# The low and high ends of the confidence band, and of the prediction band.
Band = Callable[[Floats, int], list[tuple[Floats, Floats]]]
Range = tuple[float, float]

# A point's role is a sum of these flags; the fit uses those that have neither of the first two.
EXCLUDED, TEST, ALTERED = 1, 2, 4
CLOCK_STEPS = (SECONDS_A_DAY, 3600, 60, 1)


@dataclass(frozen=True)
class Axis:
    title: str
    kind: Kind = "number"
    # The column whose cells the positions are, if they are: then points can be added and moved.
    column: str | None = None
    whole: bool = False  # marked only at whole numbers
    levels: tuple[str, ...] = ()  # of a category, at positions 0, 1, 2 ...
    log: bool = False  # positions are the values' logarithms to base 10
    # The cell values at 0 and at 1, on an axis of chances.
    ends: tuple[float | str, ...] = ()
    short: str = ""  # in place of a title that does not fit
    unit: float = 1.0  # the value at position 1, where positions are in a scale of their own

    def cell(self, value: float) -> float | str:
        return self.ends[value >= 0.5] if self.ends else value

    def of_point(self, position: float) -> float:
        """A row's own value. On an axis of chances that is 0 or 1, wherever it is jittered to."""
        return float(position >= 0.5) if self.ends else float(self.value(position))

    def position(self, values: Floats, floor: bool = False) -> Floats:
        """With `floor`, what a logarithmic axis can't show lies far below it instead of nowhere."""
        if not self.log:
            return values
        with np.errstate(all="ignore"):
            return np.log10(
                np.maximum(values, 1e-300) if floor else np.where(values > 0, values, np.nan)
            )

    def value(self, positions: Any) -> Any:
        return 10.0 ** np.clip(positions, -300, 300) if self.log else positions

    def rounded(self, position: float, pixel: float) -> float:
        """The roundest value within a pixel of this position."""
        if self.kind in ("number", "text"):
            value = float(self.value(position))
            return round_to_step(value, value * pixel * np.log(10) if self.log else pixel)
        step = next((step for step in CLOCK_STEPS if step <= pixel * SECONDS_A_DAY), 0.001)
        return round(position * SECONDS_A_DAY / step) * step / SECONDS_A_DAY

    def text(self, value: float, digits: int = 6) -> str:
        if self.kind != "text":
            return value_text(value, self.kind, digits)
        return self.levels[round(value)] if 0 <= round(value) < len(self.levels) else ""


@dataclass(frozen=True)
class Line:
    """A straight line through two points."""

    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def slope(self) -> float:
        return (self.y2 - self.y1) / (self.x2 - self.x1)

    def __call__(self, x: Floats, group: int = 0) -> Floats:
        return self.y1 + self.slope * (x - self.x1)


@dataclass(frozen=True, eq=False)
class Points:
    ids: Ids  # ascending
    x: Floats
    y: Floats
    roles: Array
    weights: Floats | None = None
    groups: Array | None = None  # each point's colour, and which of the curves is its own
    group_count: int = 1
    bars: Floats | None = None  # the low and high ends of error bars

    def finite(self) -> "Points":
        """Without the points that have no place, as on a logarithmic axis."""
        return self.where(np.isfinite(self.x) & np.isfinite(self.y))

    def where(self, keep: Mask) -> "Points":
        if keep.all():
            return self
        own = ((each.name, getattr(self, each.name)) for each in fields(self))
        arrays = {name: v[..., keep] for name, v in own if isinstance(v, np.ndarray)}
        return Points(group_count=self.group_count, **arrays)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def fitted(self) -> Mask:
        mask: Mask = self.roles & (EXCLUDED | TEST) == 0
        return mask

    @cached_property
    def root_weights(self) -> Floats | None:
        """The sides of the squares, against those that they would have unweighted."""
        weights = self.weights
        return None if weights is None or not len(self) else np.sqrt(weights / weights.mean())

    @cached_property
    def extent(self) -> tuple[Range, Range] | None:
        if not len(self):
            return None
        return (float(self.x.min()), float(self.x.max())), (
            float(self.y.min()),
            float(self.y.max()),
        )

    def places(self, ids: Ids) -> Ids:
        """Where these rows are among the points. Rows that have no point are passed over."""
        places = np.searchsorted(self.ids, ids).clip(max=max(len(self) - 1, 0))
        found: Ids = places[self.ids[places] == ids] if len(self) else places[:0]
        return found

    @cached_property
    def tested(self) -> Ids:
        """The places of the test rows."""
        return np.flatnonzero(self.roles & (EXCLUDED | TEST) == TEST)

    def residuals_from(self, curve: Curve) -> Floats:
        if self.groups is None:
            return self.y - curve(self.x, 0)
        residuals = np.empty(len(self))
        for group in range(self.group_count):
            own = self.groups == group
            residuals[own] = self.y[own] - curve(self.x[own], group)
        return residuals

    def within(self, x: Range, y: Range) -> Mask:
        return (self.x >= min(x)) & (self.x <= max(x)) & (self.y >= min(y)) & (self.y <= max(y))

    def squares_about(self, line: Line) -> float:
        """The sum of the squares that a line leaves, at a cost that does not grow with the rows."""
        total, x_mean, y_mean, x_squares, slope, least = self.moments
        height = float(line(np.array(x_mean))) - y_mean
        tilt = line.slope - slope
        return least + total * height * height + x_squares * tilt * tilt

    @cached_property
    def moments(self) -> tuple[float, float, float, float, float, float]:
        keep = slice(None) if self.fitted.all() else self.fitted
        x, y = self.x[keep], self.y[keep]
        if not len(x):
            return 0.0, 0.0, 0.0, 0.0, 0.0, 0.0
        w = None if self.weights is None else self.weights[keep]
        x_mean, y_mean = float(np.average(x, weights=w)), float(np.average(y, weights=w))
        dx, dy = x - x_mean, y - y_mean
        if w is not None:
            dx, dy = dx * np.sqrt(w), dy * np.sqrt(w)
        x_squares = float(dx @ dx)
        slope = float(dx @ dy) / x_squares if x_squares else 0.0
        dy -= slope * dx
        total = float(len(x) if w is None else w.sum())
        return total, x_mean, y_mean, x_squares, slope, float(dy @ dy)


@dataclass(frozen=True)
class View:
    x_axis: Axis
    y_axis: Axis
    points: Points
    curve: Curve | None = None
    lines: int = 1  # how many groups have a curve of their own
    group_names: tuple[str, ...] = ()
    grouped_by: str | None = None
    band: Band | None = None
    residuals: bool = True  # whether a point's distance from the curve is its residual
    squares: bool = True  # whether their squares are what the fit minimises
    plain: bool = True  # whether the positions are the data, so that any line can be tried on them
    extent: tuple[Range, Range] | None = None  # what to keep in sight besides the points
    # For rows in groups: each group's score at any place, and the column for a click's class.
    regions: Callable[[Floats, Floats], Floats] | None = None
    margins: bool = False
    pen: str | None = None
    centres: Floats | None = None
    arrows: tuple[tuple[str, float, float], ...] = ()
    zero: bool = False  # whether x = 0 is a line worth drawing

    def has_axes_of(self, other: "View") -> bool:
        return (self.x_axis, self.y_axis) == (other.x_axis, other.y_axis)

    @property
    def editable(self) -> bool:
        columns = {self.x_axis.column, self.y_axis.column}
        return len(columns - {None}) == 2


NO_POINTS = Points(np.empty(0, np.int64), np.empty(0), np.empty(0), np.empty(0, np.uint8))
