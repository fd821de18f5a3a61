"""Small plots with something to drag: a predictor's value, and a threshold."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from gui.plots import shapes
from gui.plots.area import Gesture
from gui.plots.figure import Figure, Key
from gui.plots.frame import Frame, Layer, padded
from gui.plots.layers import Marks, Path
from gui.plots.plot import Plot
from gui.theme import Ink
from model.results.effects import Effect, Effects
from model.views.view import Range

ARROWS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Down: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: 1,
}


class HandlePlot(Plot):
    """A press anywhere moves its one handle, and so do the arrow keys."""

    pointed = Signal(float, float)
    released = Signal()
    nudged = Signal(int)

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        return Gesture(self._finish, self._point, self._finish, self.released.emit)

    def _point(self, at: QPointF) -> None:
        self.pointed.emit(*self.frame.data(at))

    def _finish(self, at: QPointF) -> None:
        self._point(at)
        self.released.emit()

    def hover(self, position: QPointF | None) -> None:
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := ARROWS.get(event.key()):
            self.nudged.emit(way)
            self.released.emit()
        else:
            super().keyPressEvent(event)


@dataclass(frozen=True, eq=False)
class Interval:
    """A band about a curve, or a bar at each level."""

    effect: Effect

    def paint(self, painter: QPainter, frame: Frame) -> None:
        assert self.effect.band is not None
        x, (low, high) = (
            frame.across(self.effect.x),
            frame.down(self.effect.band).clip(-2, frame.height + 2),
        )
        known = np.isfinite(low + high)
        if self.effect.axis.levels:
            painter.setPen(frame.theme.pen("fit", 1.6))
            shapes.draw_lines(painter, x[known], low[known], x[known], high[known])
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(frame.theme.colour("fit", 0.2))
        for run in shapes.unbroken(known):
            painter.drawPolygon(
                shapes.polygon(
                    np.append(x[run], x[run[::-1]]), np.append(low[run], high[run[::-1]])
                )
            )


def effect_figure(effects: Effects, effect: Effect, up: Range, is_first: bool) -> Figure:
    x, levels = effect.x, effect.axis.levels
    across = (-0.5, len(levels) - 0.5) if levels else padded((float(x[0]), float(x[-1])), 0.04)
    layers: list[Layer] = [Path(np.full(2, effect.at), np.array(up), "text", 1.2, dashed=True)]
    layers += [] if effect.band is None else [Interval(effect)]
    for place, heights in enumerate(effect.heights):
        ink: Ink = place if effects.classes else "fit"
        layers.append(Marks(x, heights, ink, 3.5) if levels else Path(x, heights, ink))
    layers.append(Marks(np.full(len(effects.now), effect.at), effects.now, "text", 4.5, "hollow"))
    legend = tuple(Key(name, place) for place, name in enumerate(effects.classes) if is_first)
    return Figure(effect.axis, effects.axis, (across, up), tuple(layers), legend, title=effect.said)
