"""Residuals, as squares or as sticks."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gui import theme
from gui.plots import shapes
from gui.plots.binning import CELL, Sources, sources_of
from gui.plots.frame import FAR, Frame
from gui.plots.layers import Cloud
from gui.theme import Ink
from model.core.arrays import Array, Floats, Ids, thinned
from model.views.view import Curve, Points

MOST_OUTLINED = 250  # past this, edges hide the picture and the fills are summed on a grid
MOST_STICKS = 3_000
DENSEST = 80  # the opacity, of 255, where the most squares overlap

Boxes = tuple[Floats, Floats, Floats, Floats]  # left, top, right, bottom


@dataclass(frozen=True)
class Residuals:
    cloud: Cloud
    curve: Curve
    ink: Ink
    squares: bool
    of_test_rows: bool = False

    def paint(self, painter: QPainter, frame: Frame) -> None:
        binned = self.cloud.binned(frame)
        tested = thinned(binned.points.tested, MOST_STICKS) if self.of_test_rows else None
        sources = binned.sources if tested is None else sources_of(binned.points, tested, 1.0)
        total = sum(len(source.x) for source in sources)
        for group in {source.group for source in sources if len(source.x)}:
            own = [source for source in sources if source.group == group]
            parts = [boxes_of(source, self.curve, frame, self.squares) for source in own]
            left, top, right, bottom = (np.concatenate(side) for side in zip(*parts, strict=True))
            ink = group if self.ink == "fit" and binned.points.groups is not None else self.ink
            if not self.squares and total <= MOST_STICKS:
                painter.setPen(
                    frame.theme.pen(
                        ink,
                        1.4 if total <= MOST_OUTLINED else 1,
                        0.75 if total <= MOST_OUTLINED else 0.4,
                    )
                )
                shapes.draw_lines(painter, left, top, left, bottom)
            elif total <= MOST_OUTLINED:
                _outlined(
                    painter,
                    frame,
                    (left, top, right, bottom),
                    ink,
                    _strength((left, top, right, bottom), total),
                )
            else:
                counts = np.concatenate([source.counts for source in own])
                opacities = _summed(frame, (left, top, right, bottom), counts)
                target = QRectF(0, 0, opacities.shape[1] * CELL, opacities.shape[0] * CELL)
                shapes.draw_shading(painter, frame, target, opacities, frame.theme.colour(ink))


@dataclass(frozen=True)
class LitResidual:
    """One point's residual, picked out."""

    points: Points
    place: int
    curve: Curve
    ink: Ink
    squares: bool

    def rect(self, frame: Frame) -> QRectF:
        edges = boxes_at(self.points, np.array([self.place]), self.curve, frame, self.squares)
        left, top, right, bottom = edges[:, 0].tolist()
        return QRectF(left, top, right - left, bottom - top)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(frame.theme.pen(self.ink, 2))
        painter.setBrush(frame.theme.colour(self.ink, 0.25))
        painter.drawRect(self.rect(frame))


def boxes_at(points: Points, places: Ids, curve: Curve, frame: Frame, squares: bool) -> Floats:
    """The edges of some points' residuals, a column for each."""
    edges = np.empty((4, len(places)))
    groups = np.zeros(len(places)) if points.groups is None else points.groups[places]
    for source in sources_of(points, places, 1.0):
        edges[:, groups == source.group] = boxes_of(source, curve, frame, squares)
    return edges


def boxes_of(source: Sources, curve: Curve, frame: Frame, squares: bool) -> Boxes:
    """A square has its residual as a side. It lies where the line leaves room, unless cut off."""
    with np.errstate(all="ignore"):
        x, y = frame.across(source.x), frame.down(source.y)
        # With a pixel further on, to tell which way it slopes.
        both = np.concatenate([source.x, source.x + frame.pixel[0]] if squares else [source.x])
        heights, further = np.split(curve(both, source.group), [len(x)])
        on_curve = frame.down(heights)
        side = np.nan_to_num(y - on_curve, copy=False).clip(-FAR, FAR)  # positive below the curve
        if squares:
            if not np.isscalar(source.root_weights):
                side = side * source.root_weights
                y = on_curve + side
            falling = further < heights
            across = np.where(falling, -side, side)
            room = np.where(across > 0, frame.width - x, x)
            turned = (np.abs(across) > room) & (room < frame.width / 2)
            other = x + np.where(turned, -across, across)
        else:
            other = x
        end = y - side
    edges = np.minimum(x, other), np.minimum(y, end), np.maximum(x, other), np.maximum(y, end)
    limits = frame.width, frame.height, frame.width, frame.height
    left, top, right, bottom = (
        np.fmin(np.fmax(e, -4), limit + 4) for e, limit in zip(edges, limits, strict=True)
    )
    return left, top, right, bottom


def _strength(boxes: Boxes, count: int) -> float:
    """Fainter the more they overlap, so that the line and the points stay in front."""
    left, top, right, bottom = boxes
    span = max(float((right.max() - left.min()) * (bottom.max() - top.min())), 1.0)
    layers = float(((right - left) * (bottom - top)).sum()) / span
    return min(1.0, (20 / count) ** 0.5, 0.7 / max(layers, 0.01))


def _outlined(painter: QPainter, frame: Frame, boxes: Boxes, ink: Ink, strength: float) -> None:
    left, top, right, bottom = boxes
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, frame.medium != "screen")
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(frame.theme.colour(ink, theme.SQUARE_FILL * strength))
    shapes.draw_rects(painter, left, top, right - left, bottom - top)
    painter.setPen(frame.theme.pen(ink, 1, theme.SQUARE_EDGE * strength**0.7))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    shapes.draw_rects(painter, left, top, right - left, bottom - top)


def _summed(frame: Frame, boxes: Boxes, counts: Array) -> Array:
    """How many boxes cover each cell: mark their signed corners, and sum along both axes."""
    width, height = -(-int(frame.width) // CELL), -(-int(frame.height) // CELL)
    left, top, right, bottom = ((edge * (1 / CELL) + 0.5).astype(np.intp) for edge in boxes)
    right = np.maximum(right, left + 1)  # a stick has no width of its own
    left, right = left.clip(0, width), right.clip(0, width)
    top = top.clip(0, height) * (width + 1)
    bottom = bottom.clip(0, height) * (width + 1)
    corners, counts = np.zeros((height + 1, width + 1), np.int32), np.ceil(counts).astype(np.int32)
    for places in (top + left, bottom + right):
        np.add.at(corners.ravel(), places, counts)
    for places in (top + right, bottom + left):
        np.subtract.at(corners.ravel(), places, counts)
    corners.cumsum(1, out=corners)
    covered = corners.cumsum(0, out=corners)[:-1, :-1].astype(np.float32)
    # Against the count of all points, so that shrinking squares fade rather than darken.
    depth = np.log1p(np.abs(covered, out=covered), out=covered)
    depth *= (DENSEST - 8) / np.log1p(counts.sum() / 3 + 1)
    opacities: Array = (np.minimum(depth, 220) + (depth > 0.5) * np.float32(8)).astype(np.uint8)
    return opacities
