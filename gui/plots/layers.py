"""The things that figures are made of. Each paints itself in a frame's pixels."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gui import theme
from gui.plots import shapes
from gui.plots.binning import MOST_MARKERS, Binned, gather
from gui.plots.frame import Frame
from gui.plots.shapes import Marker
from gui.plots.words import Note
from gui.theme import Ink
from model.core.arrays import Floats, Ids, thinned
from model.core.translation import _, ngettext
from model.views.view import ALTERED, EXCLUDED, TEST, Band, Curve, Points


class Cloud:
    """Points, and how they were last binned."""

    def __init__(self, points: Points, binned: Binned | None = None) -> None:
        self.points, self._on_screen = points, binned
        self._exported: tuple[Frame, Binned] | None = None

    def binned(self, frame: Frame) -> Binned:
        if frame.medium == "screen" and self._on_screen:
            return self._on_screen
        exported = self._exported  # read once, as a preview and an export may both be at work
        if not exported or exported[0] != frame:
            exported = self._exported = frame, gather(self.points, frame)
        return exported[1]


def radius_for(count: int) -> float:
    return 5.5 if count <= 30 else 4.5 if count <= 120 else 3.5 if count <= 600 else 2.5


def ink_of(points: Points, group: int, single: Ink) -> Ink:
    return single if points.groups is None else group


@dataclass(frozen=True)
class Dots:
    cloud: Cloud
    size: float = 1.0
    ink: Ink | None = None  # for them all, in place of their own

    def paint(self, painter: QPainter, frame: Frame) -> None:
        binned = self.cloud.binned(frame)
        points, places = binned.points, binned.singles
        if binned.ranges and binned.shading:
            # While the view moves, the last picture moves with it.
            (x0, x1), (y0, y1) = binned.ranges
            target = QRectF(frame.point(x0, y1), frame.point(x1, y0))
            for group, opacities in reversed(binned.shading):
                ink = "muted" if group < 0 else ink_of(points, group, "data")
                shapes.draw_shading(painter, frame, target, opacities, frame.theme.colour(ink))
            Note(
                ngettext("density of {n:,} point", "density of {n:,} points", len(points)).format(
                    n=len(points)
                )
                if self.size == 1
                else _("density"),
                "top-right" if self.size < 1 else "bottom-right",
            ).paint(painter, frame)
        radius = 3.5 if binned.shading else max(radius_for(len(places)) * self.size, 2.0)
        opacity = 1.0 if len(places) <= 120 or binned.shading else 0.8
        roles = points.roles[places]
        markers: dict[Marker, Ids] = {
            "dot": places[roles == 0],
            "triangle": places[roles & (TEST | EXCLUDED) == TEST],
            "diamond": places[roles == ALTERED],
            "hollow": places[roles & EXCLUDED > 0],
        }
        for marker, members in markers.items():
            for group in range(points.group_count if len(members) else 0):
                own = members if points.groups is None else members[points.groups[members] == group]
                ink = self.ink or ink_of(
                    points, group, {"diamond": "text", "triangle": "test"}.get(marker, "data")
                )
                x, y = frame.across(points.x[own]), frame.down(points.y[own])
                shapes.draw_markers(painter, frame, x, y, marker, ink, radius, opacity)


@dataclass(frozen=True)
class Rings:
    """Picks out some of the points."""

    points: Points
    places: Ids
    ink: Ink

    def paint(self, painter: QPainter, frame: Frame) -> None:
        places = thinned(self.places, MOST_MARKERS)
        x = frame.across(self.points.x[places])
        y = frame.down(self.points.y[places])
        radius = radius_for(len(self.points))
        if len(places) > 200:
            shapes.draw_markers(painter, frame, x, y, "dot", self.ink, radius)
        else:
            shapes.draw_markers(painter, frame, x, y, "ring", self.ink, radius + 3)


@dataclass(frozen=True)
class Graph:
    """A curve across the whole frame."""

    curve: Curve
    ink: Ink
    group: int = 0
    dashed: bool = False
    width: float = theme.LINE_WIDTH
    halo: bool = False  # to stand out from points of its own colour
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x = np.linspace(*frame.ranges[0], max(int(frame.width) // 3, 2))
        with np.errstate(all="ignore"):
            across, down = frame.across(x), frame.down(self.curve(x, self.group))
            bends = np.abs(np.diff(down, 2))
            # From above the frame to below it in one stride is a pole, and is not joined up.
            leaps = np.abs(np.diff((down > frame.height) * 1 - (down < 0))) == 2
        if (bends < 1e-3).all() and np.abs(down).max() < 1e5:
            across, down = across[[0, -1]], down[[0, -1]]
            if down[0] != down[1]:  # trimmed, as not every reader of SVG clips
                ends = down.clip(0, frame.height)
                across = across[0] + (ends - down[0]) * (across[1] - across[0]) / (
                    down[1] - down[0]
                )
                down = ends
        else:
            down[1:][leaps] = np.nan
        if self.halo:
            painter.setPen(frame.theme.pen("paper", self.width + 2))
            shapes.draw_path(painter, frame, across, down)
        painter.setPen(frame.theme.pen(self.ink, self.width, self.opacity, self.dashed))
        shapes.draw_path(painter, frame, across, down)


@dataclass(frozen=True, eq=False)
class Path:
    x: Floats
    y: Floats
    ink: Ink
    width: float = 1.8
    dashed: bool = False
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        with np.errstate(all="ignore"):
            x, y = frame.across(self.x), frame.down(self.y)
        # Neighbours that fall on one pixel add nothing but time.
        new = np.ones(len(x), bool)
        new[1:-1] = ((np.diff(np.round(x / 2)) != 0) | (np.diff(np.round(y / 2)) != 0))[:-1]
        painter.setPen(frame.theme.pen(self.ink, self.width, self.opacity, self.dashed))
        shapes.draw_path(painter, frame, x[new], y[new])


@dataclass(frozen=True, eq=False)
class Marks:
    x: Floats
    y: Floats
    ink: Ink
    radius: float = 4.5
    marker: Marker = "dot"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x = frame.across(np.atleast_1d(self.x))
        y = frame.down(np.atleast_1d(self.y))
        shapes.draw_markers(painter, frame, x, y, self.marker, self.ink, self.radius)


@dataclass(frozen=True)
class Bands:
    band: Band
    group: int
    ink: Ink

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x = np.linspace(*frame.ranges[0], max(int(frame.width) // 5, 2))
        painter.setPen(Qt.PenStyle.NoPen)
        for (low, high), opacity in zip(self.band(x, self.group), (0.2, 0.08), strict=True):
            painter.setBrush(frame.theme.colour(self.ink, opacity))
            for run in shapes.unbroken(np.isfinite(low) & np.isfinite(high)):
                down = frame.down(np.append(low[run], high[run[::-1]])).clip(-2, frame.height + 2)
                painter.drawPolygon(
                    shapes.polygon(frame.across(np.append(x[run], x[run[::-1]])), down)
                )


@dataclass(frozen=True)
class ErrorBars:
    cloud: Cloud

    def paint(self, painter: QPainter, frame: Frame) -> None:
        binned = self.cloud.binned(frame)
        if binned.points.bars is None:
            return
        x = frame.across(binned.points.x[binned.singles]).clip(-9, frame.width + 9)
        low, high = frame.down(binned.points.bars[:, binned.singles]).clip(-9, frame.height + 9)
        painter.setPen(frame.theme.pen("data", 1.2, 0.8))
        shapes.draw_lines(painter, x, low, x, high)
        for end in (low, high):
            shapes.draw_lines(painter, x - 3, end, x + 3, end)


@dataclass(frozen=True)
class Arrow:
    start: tuple[float, float]
    end: tuple[float, float]
    ink: Ink = "text"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        line = QLineF(frame.point(*self.start), frame.point(*self.end))
        if line.length() > 3:
            head = min(line.length() / 2, 7 * frame.theme.weight)
            painter.translate(line.p2())
            painter.rotate(-line.angle())
            painter.setPen(frame.theme.pen(self.ink, 1.3))
            painter.drawLine(QLineF(-line.length(), 0, -head / 2, 0))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(frame.theme.colour(self.ink))
            painter.drawPolygon([QPointF(), QPointF(-head, head / 2), QPointF(-head, -head / 2)])


@dataclass(frozen=True)
class Box:
    rect: QRectF

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(frame.theme.pen("selection"))
        painter.setBrush(frame.theme.colour("selection", 0.12))
        painter.drawRect(self.rect)
