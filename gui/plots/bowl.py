"""The loss surface tilted into three dimensions, drawn as flat tiles from the back to the front."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from gui.plots import shapes
from gui.plots.frame import Frame
from model.core.arrays import Floats
from model.descent.surface import Surface


@dataclass(frozen=True)
class Camera:
    turn: float = 0.6  # radians
    tilt: float = 0.7  # 0 is from the side, π/2 from above

    def dragged(self, across: float, down: float) -> "Camera":
        return Camera(self.turn + across / 60, min(max(self.tilt + down / 80, 0.05), np.pi / 2))


class Bowl:
    RANGES = (-1.3, 1.3), (-1.55, 1.15)

    def __init__(self, surface: Surface, camera: Camera, names: tuple[str, str]) -> None:
        self.camera, self._names = camera, names
        self._points, self._heights = surface.mesh
        low, high = self._points.min(axis=(0, 1)), self._points.max(axis=(0, 1))
        self._centre, self._half = (low + high) / 2, (high - low) / 2
        if surface.objective.scaling != "none" and surface.objective.convex:
            self._half = np.full(2, self._half.max())
        self._top = float(np.nanmax(self._heights)) or 1.0

    def _turned(self, points: Floats) -> tuple[Floats, Floats]:
        x, y = np.moveaxis((points - self._centre) / self._half, -1, 0)
        cos, sin = np.cos(self.camera.turn), np.sin(self.camera.turn)
        return x * cos - y * sin, x * sin + y * cos

    def project(self, points: Floats, heights: Floats) -> tuple[Floats, Floats]:
        across, away = self._turned(points)
        rise = 1.3 * (np.minimum(heights / self._top, 10) - 0.55)
        return across, away * np.sin(self.camera.tilt) + rise * np.cos(self.camera.tilt)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        self._paint_floor(painter, frame)
        x, y = self.project(self._points, self._heights)

        def corners(net: Floats) -> Floats:
            return np.stack([net[:-1, :-1], net[1:, :-1], net[1:, 1:], net[:-1, 1:]], -1).reshape(
                -1, 4
            )

        across, down = corners(frame.across(x)), corners(frame.down(y))
        heights = corners(self._heights / self._top).mean(axis=1)
        away = corners(self._turned(self._points)[1]).mean(axis=1)
        depths = away * np.cos(self.camera.tilt) - 1.3 * heights * np.sin(self.camera.tilt)
        shades = [QColor(frame.theme.tint("data", 0.42 - 0.03 * level)) for level in range(12)]
        painter.setPen(frame.theme.pen("data", 0.6, 0.35))
        for tile in np.argsort(-depths).tolist():
            if np.isfinite(heights[tile]):
                painter.setBrush(shades[min(int(max(heights[tile], 0) ** 0.5 * 12), 11)])
                painter.drawPolygon(shapes.polygon(across[tile], down[tile]))

    def _paint_floor(self, painter: QPainter, frame: Frame) -> None:
        square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * 0.7
        x, y = self.project(self._centre + square * self._half, np.zeros(4))
        painter.setPen(frame.theme.pen("muted", 1, 0.5))
        painter.drawPolygon(shapes.polygon(frame.across(x), frame.down(y)))
        painter.setPen(frame.theme.colour("muted"))
        # Each name stands by the nearer of the two edges that run along its axis.
        for name, edges in zip(self._names, (((0, 1), (2, 3)), ((1, 2), (3, 0))), strict=True):
            ends = list(min(edges, key=lambda edge: y[list(edge)].mean()))
            left = x[ends].mean() < 0
            room = QRectF(
                0 if left else frame.width / 2 + 4, frame.height - 20, frame.width / 2 - 4, 18
            )
            text = painter.fontMetrics().elidedText(
                name, Qt.TextElideMode.ElideRight, int(room.width())
            )
            painter.drawText(
                room, Qt.AlignmentFlag.AlignRight if left else Qt.AlignmentFlag.AlignLeft, text
            )
