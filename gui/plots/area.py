"""The plotting area: it owns the ranges, pans and zooms, and turns the pointer into gestures."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtWidgets import QGraphicsSceneWheelEvent

from gui import theme
from gui.plots.frame import Frame, Medium, Ranges, drawable

SLIP = 7  # pixels that the pointer may travel in a click
NOTCH = 120  # what a wheel reports for one click
ZOOM_A_NOTCH, PIXELS_A_NOTCH = 0.85, 40


def _ignore(*_: object) -> None:
    pass


@dataclass
class Gesture:
    """What a press leads to. It is a click unless the pointer travels."""

    click: Callable[[QPointF], None] = _ignore
    drag: Callable[[QPointF], None] = _ignore
    drop: Callable[[QPointF], None] = _ignore
    cancel: Callable[[], None] = _ignore


class PlotArea(pg.ViewBox):  # type: ignore[misc]
    """Positions are in its own pixels: Qt's matrices can't hold data near 1e15 or 1e-15."""

    gesture_ended = Signal()

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.theme, self.lettering = theme.current(), theme.font()
        self.medium: Medium = "screen"
        # The widget that shows the area says what a press means.
        self.gesture_at: Callable[[QPointF, Qt.KeyboardModifier], Gesture] = lambda *_: Gesture()
        self.gesture: Gesture | None = None
        self._origin = QPointF()
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.borderRect.hide()

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    @property
    def frame(self) -> Frame:
        (x0, x1), (y0, y1) = self.viewRange()
        place = self.geometry()
        size = max(place.width(), 1), max(place.height(), 1)
        return Frame(((x0, x1), (y0, y1)), *size, self.theme, self.medium, place.x(), place.y())

    @property
    def asked(self) -> Ranges:
        """The ranges before one is widened to keep both axes to the same scale."""
        (x0, x1), (y0, y1) = self.targetRange()
        return (x0, x1), (y0, y1)

    @property
    def pressed_with(self) -> Qt.KeyboardModifier:
        """The keys held at the press, which may be let go before it becomes a drag."""
        return Qt.KeyboardModifier(self.scene().clickEvents[0].modifiers())

    def set_ranges(self, ranges: Ranges) -> None:
        if ranges != self.asked:
            self.setRange(xRange=drawable(ranges[0]), yRange=drawable(ranges[1]), padding=0)

    def zoom(self, factor: float, about: QPointF, axis: int | None = None) -> None:
        frame = self.frame
        across, up = (
            (at + (low - at) * factor, at + (high - at) * factor)
            if axis in (None, which)
            else (low, high)
            for which, (low, high), at in zip((0, 1), frame.ranges, frame.data(about), strict=True)
        )
        self.set_ranges((across, up))

    def panning(self, start: QPointF, axis: int | None = None) -> Gesture:
        frame = self.frame

        def pan(to: QPointF) -> None:
            self.getViewWidget().viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            by = to - start
            self.set_ranges(frame.shifted(0 if axis == 1 else by.x(), 0 if axis == 0 else by.y()))

        return Gesture(drag=pan, cancel=lambda: self.set_ranges(frame.ranges))

    def wheelEvent(self, event: QGraphicsSceneWheelEvent, axis: int | None = None) -> None:
        event.accept()
        if self.gesture:
            return
        notches = event.delta() / NOTCH
        if event.orientation() == Qt.Orientation.Horizontal:
            self.set_ranges(
                self.frame.shifted(event.pixelDelta().x() or notches * PIXELS_A_NOTCH, 0)
            )
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.set_ranges(self.frame.shifted(notches * PIXELS_A_NOTCH, 0))
        else:
            self.zoom(ZOOM_A_NOTCH**notches, self.mapFromScene(event.scenePos()), axis)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        event.accept()
        at = QPointF(self.mapFromScene(event.scenePos()))
        with _errors_shown():
            if self.contains(at):
                self.gesture_at(at, event.modifiers()).click(at)
            self.gesture_ended.emit()

    def mouseDragEvent(self, event: MouseDragEvent, axis: int | None = None) -> None:
        if axis is None:
            self.follow(event, lambda at: self.gesture_at(at, self.pressed_with))
        else:
            self.follow(event, lambda at: self.panning(at, axis))

    def follow(self, event: MouseDragEvent, begin: Callable[[QPointF], Gesture]) -> None:
        """One step of a drag, on the area or on any of its items."""
        event.accept()
        with _errors_shown():
            if event.isStart():
                self._origin = self.scenePos()  # which shifts when the labels grow wider
                self.gesture = begin(QPointF(event.buttonDownScenePos()) - self._origin)
            gesture, to = self.gesture, QPointF(event.scenePos()) - self._origin
            if gesture and event.isFinish():
                self.gesture = None
                gesture.drop(to)
                self.gesture_ended.emit()
            elif gesture:
                gesture.drag(to)

    def cancel_gesture(self) -> bool:
        """Whether there was a press to forget."""
        scene, gesture, self.gesture = self.scene(), self.gesture, None
        pressed = bool(scene.clickEvents)
        scene.clickEvents, scene.dragButtons, scene.dragItem, scene.lastDrag = [], [], None, None
        if gesture:
            gesture.cancel()
            self.gesture_ended.emit()
        return pressed


def tune_pointer(scene: pg.GraphicsScene) -> None:
    pg.setConfigOption("mouseRateLimit", 0)  # or a fast drag is taken for a click
    scene.setClickRadius(0)
    scene.setMoveDistance(SLIP)
    scene.minDragTime = float("inf")  # a slow click may slip too


@contextmanager
def _errors_shown() -> Iterator[None]:
    """The scene would only print them."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
