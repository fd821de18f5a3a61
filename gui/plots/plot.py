"""The widget that shows a figure's chart, with its keys and its menu."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QGraphicsScene, QMenu

from gui import theme
from gui.plots.area import Gesture, tune_pointer
from gui.plots.chart import Chart
from gui.plots.figure import NOTHING, Figure, Shares
from gui.plots.frame import Frame, Layer, Ranges
from gui.widgets import controls
from model.core.translation import _


class Plot(pg.PlotWidget):  # type: ignore[misc]
    export_asked = Signal()
    copy_asked = Signal()
    enlarge_asked = Signal()

    def __init__(self, name: str, text_scale: float = 1.0) -> None:
        self.chart = chart = Chart()
        self.area = chart.area
        self.overlay: tuple[Layer, ...] = ()  # on screen only
        self._text_scale = text_scale
        self._given = NOTHING
        self._moved = False  # from the given figure's ranges
        self._legend_at: Shares | None = None
        super().__init__(background=None, plotItem=chart)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setMinimumSize(150, 110)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # The scene asks for a repaint one turn of the event loop late, which would be a second one.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        tune_pointer(self.scene())
        self.area.gesture_at = self.gesture_at
        self.area.gesture_ended.connect(self._end_hover)
        chart.moved.connect(self.follow_move)
        chart.legend.dragged.connect(self.move_legend)

    @property
    def figure(self) -> Figure:
        """As it is on screen."""
        figure, ranges = self.chart.figure, self.area.asked
        return figure if figure.ranges == ranges else replace(figure, ranges=ranges)

    @property
    def frame(self) -> Frame:
        self._prepare()
        return self.area.frame

    def show_figure(self, figure: Figure) -> None:
        if (figure.x_axis, figure.y_axis) != (self._given.x_axis, self._given.y_axis):
            self._moved = False
        self._given = figure
        if self._moved:
            figure = replace(figure, ranges=self.area.asked)
        if self._legend_at:
            figure = replace(figure, legend_at=self._legend_at)
        self.chart.show_figure(figure)
        self.viewport().update()

    def show_overlay(self, *layers: Layer) -> None:
        if layers or self.overlay:
            self.overlay = layers
            self.chart.overlay.show_layers(layers)
            self.viewport().update()

    def move_to(self, ranges: Ranges) -> None:
        self.area.set_ranges(ranges)
        self.follow_move()  # even to where it already was, so that it stays there

    def follow_move(self) -> None:
        """The user has panned or zoomed."""
        self._moved = True
        self.viewport().update()

    def show_all(self) -> None:
        self.move_to(self._given.ranges)
        self._moved = False

    def move_legend(self, to: Shares | None) -> None:
        self._legend_at = to
        self.chart.show_figure(replace(self.figure, legend_at=to))
        self.viewport().update()

    def _prepare(self) -> None:
        self.chart.prepare(
            QSizeF(self.size()), theme.current(), theme.font(self._text_scale), "screen"
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:
            self._prepare()  # first, so that the chart does not take a change of size for a move
        super().resizeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._prepare()  # the theme or the size of text may have changed
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, self.area.theme.colour("paper"))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        if not self.isEnabled() or self.property("stale"):
            painter.fillRect(rect, self.area.theme.colour("paper", 0.55))

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        return self.area.panning(position)

    def cancel_gesture(self) -> bool:
        return self.area.cancel_gesture()

    def hover(self, position: QPointF | None) -> None:
        self.viewport().unsetCursor()

    def _end_hover(self) -> None:
        self.hover(None)

    def inner(self, position: QPointF) -> QPointF:
        """From the widget's coordinates to the area's."""
        return position - self.frame.rect.topLeft()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The scene remembers a press until its release, which a menu or a dialog may have taken.
        if event.button() == Qt.MouseButton.LeftButton:
            self.cancel_gesture()
            super().mousePressEvent(event)
            event.accept()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.cancel_gesture()
            super().mouseDoubleClickEvent(event)
            event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            at = self.inner(event.position())
            self.hover(at if self.area.contains(at) else None)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.area.gesture:
            self.hover(None)

    def viewportEvent(self, event: QEvent) -> bool:
        # pyqtgraph has no pinch.
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            if not self.area.gesture:
                self.area.zoom(1 / max(1 + event.value(), 0.1), self.inner(event.position()))
            event.accept()
            return True
        return bool(super().viewportEvent(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Escape:
                event.setAccepted(self.cancel_gesture())
            case Qt.Key.Key_Home:
                self.show_all()
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.area.zoom(0.8, self.area.rect().center())
            case Qt.Key.Key_Minus:
                self.area.zoom(1.25, self.area.rect().center())
            case _:
                event.ignore()

    def fill_menu(self, menu: QMenu, position: QPointF) -> None:
        menu.addAction(_("Show all"), self.show_all)
        if self._legend_at and self.figure.legend:
            menu.addAction(_("Put the legend back"), lambda: self.move_legend(None))
        text = _("Back to its place") if self.property("enlarged") else _("Take the whole stage")
        menu.addAction(text, self.enlarge_asked.emit)
        menu.addAction(_("Copy plot"), self.copy_asked.emit)
        menu.addAction(_("Export plot…"), self.export_asked.emit)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.cancel_gesture()
        menu = controls.menu(self)
        self.fill_menu(menu, self.inner(QPointF(event.pos())))
        controls.pop_up(menu, event.globalPos())
