"""The widget that shows a figure, and pans and zooms it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from gui import theme
from gui.plots.figure import Axes, Figure
from gui.plots.frame import Frame, Layer, Ranges, drawable
from gui.widgets import controls
from model.views.view import Axis

NOTHING = Figure(Axis(""), Axis(""), ((0.0, 1.0), (0.0, 1.0)))


def _ignore(*_: object) -> None:
    pass


@dataclass
class Gesture:
    """What a press leads to. It is a click unless the pointer travels."""

    click: Callable[[QPointF], None] = _ignore
    drag: Callable[[QPointF], None] = _ignore
    drop: Callable[[QPointF], None] = _ignore
    cancel: Callable[[], None] = _ignore


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """The figure is painted by the same routine as its exports, under a view box kept in step."""

    export_asked = Signal()
    copy_asked = Signal()

    def __init__(self, name: str, text_scale: float = 1.0) -> None:
        self.figure = NOTHING
        self.overlay: tuple[Layer, ...] = ()  # on screen only
        self._text_scale = text_scale
        self._moved_to: Ranges | None = None
        self._drawn: tuple[object, Axes] | None = None
        self._backdrop: tuple[object, QPixmap] | None = None
        self._gesture: Gesture | None = None
        self._home = NOTHING.ranges
        self._origin = QPointF()
        self._pressed_at: QPointF | None = None  # until the press becomes a drag
        super().__init__(background=None, enableMenu=False)
        self.plotItem.hideAxis("left")
        self.plotItem.hideAxis("bottom")
        self.plotItem.hideButtons()
        self.plotItem.disableAutoRange()
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setMinimumSize(150, 110)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_figure(self, figure: Figure) -> None:
        if (figure.x_axis, figure.y_axis) != (self.figure.x_axis, self.figure.y_axis):
            self._moved_to = None
        self.figure = replace(figure, ranges=self._moved_to) if self._moved_to else figure
        self._home = figure.ranges
        self.viewport().update()

    def show_overlay(self, *layers: Layer) -> None:
        if layers or self.overlay:
            self.overlay = layers
            self.viewport().update()

    def move_to(self, ranges: Ranges) -> None:
        self._moved_to = ranges
        self.figure = replace(self.figure, ranges=ranges)
        self.viewport().update()

    def show_all(self) -> None:
        if self._moved_to:
            self.move_to(self._home)
            self._moved_to = None

    @property
    def axes(self) -> Axes:
        figure, size = self.figure, self.viewport().size()
        whole = Frame(figure.ranges, size.width(), size.height(), theme.current())
        font = theme.font(self._text_scale)
        key = figure.x_axis, figure.y_axis, figure.same_scale, figure.bare, whole, font.pointSizeF()
        if not self._drawn or self._drawn[0] != key:
            axes = Axes.fitted(figure, whole, font)
            self._drawn = key, axes
            area = axes.frame.rect
            margins = (
                area.left(),
                area.top(),
                size.width() - area.right(),
                size.height() - area.bottom(),
            )
            self.plotItem.layout.setContentsMargins(*margins)
            self.plotItem.vb.setRange(
                xRange=axes.frame.ranges[0], yRange=axes.frame.ranges[1], padding=0
            )
        return self._drawn[1]

    @property
    def frame(self) -> Frame:
        return self.axes.frame

    def paintEvent(self, event: QEvent) -> None:
        axes, figure, ratio = self.axes, self.figure, self.devicePixelRatioF()
        key = axes, figure.backdrop, ratio
        if not self._backdrop or self._backdrop[0] != key:
            picture = QPixmap(self.viewport().size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(axes.frame.theme.colour("paper"))
            with QPainter(picture) as painter:
                axes.paint(painter)
                axes.paint_layers(painter, figure.backdrop)
            self._backdrop = key, picture
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._backdrop[1])
            axes.paint_layers(painter, figure.layers, figure.legend, figure.legend_right)
            axes.paint_layers(painter, self.overlay)
            if not self.isEnabled() or self.property("stale"):
                painter.fillRect(
                    QRectF(self.viewport().rect()), axes.frame.theme.colour("paper", 0.55)
                )

    def inner(self, position: QPointF) -> QPointF:
        """From the widget's coordinates to the frame's."""
        return position - self.frame.rect.topLeft()

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        frame = self.frame

        def pan(to: QPointF) -> None:
            dx = (position.x() - to.x()) * frame.pixel[0]
            dy = (to.y() - position.y()) * frame.pixel[1]
            (x0, x1), (y0, y1) = frame.ranges
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.move_to((drawable((x0 + dx, x1 + dx)), drawable((y0 + dy, y1 + dy))))

        return Gesture(drag=pan, cancel=lambda: self.move_to(frame.ranges))

    def hover(self, position: QPointF | None) -> None:
        self.viewport().unsetCursor()

    def zoom(self, factor: float, about: QPointF, across: bool = True, up: bool = True) -> None:
        ranges = [
            drawable((at + (low - at) * factor, at + (high - at) * factor))
            if wanted
            else (low, high)
            for (low, high), at, wanted in zip(
                self.frame.ranges, self.frame.data(about), (across, up), strict=True
            )
        ]
        self.move_to((ranges[0], ranges[1]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._gesture = self.gesture_at(self.inner(event.position()), event.modifiers())
            self._pressed_at = event.position()
            self._origin = self.frame.rect.topLeft()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._gesture:
            inside = self.frame.rect.contains(event.position())
            self.hover(self.inner(event.position()) if inside else None)
            return
        if (
            self._pressed_at
            and (event.position() - self._pressed_at).manhattanLength()
            < QApplication.startDragDistance() / 2
        ):
            return
        self._pressed_at = None
        self._gesture.drag(event.position() - self._origin)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._gesture:
            return
        gesture, self._gesture = self._gesture, None
        if self._pressed_at is None:
            gesture.drop(event.position() - self._origin)
        elif self.frame.rect.contains(self._pressed_at):
            gesture.click(self.inner(self._pressed_at))
        self.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Over an axis, only that axis zooms.
        at = self.inner(event.position())
        if not self._gesture:
            self.zoom(
                0.85 ** (event.angleDelta().y() / 120), at, at.x() >= 0, at.y() <= self.frame.height
            )

    def leaveEvent(self, event: QEvent) -> None:
        if not self._gesture:
            self.hover(None)

    def cancel_gesture(self) -> bool:
        gesture, self._gesture = self._gesture, None
        if gesture:
            gesture.cancel()
            self.hover(None)
        return gesture is not None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        centre = QPointF(self.frame.width / 2, self.frame.height / 2)
        match event.key():
            case Qt.Key.Key_Escape:
                self.cancel_gesture()
            case Qt.Key.Key_Home:
                self.show_all()
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom(0.8, centre)
            case Qt.Key.Key_Minus:
                self.zoom(1.25, centre)
            case _:
                event.ignore()

    def fill_menu(self, menu: QMenu, position: QPointF) -> None:
        menu.addAction("Show all", self.show_all)
        menu.addAction("Copy plot", self.copy_asked.emit)
        menu.addAction("Export plot…", self.export_asked.emit)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.cancel_gesture()
        menu = controls.menu(self)
        self.fill_menu(menu, self.inner(QPointF(event.pos())))
        controls.pop_up(menu, event.globalPos())
