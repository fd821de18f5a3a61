"""What stands in the plotting area: an item for each layer, and handles to drag."""

from collections.abc import Callable

import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import MouseClickEvent, MouseDragEvent
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from gui.plots.area import Gesture, PlotArea
from gui.plots.frame import Layer

HANDLE_RADIUS, HANDLE_REACH = 7.0, 11.0


class LayerItem(pg.GraphicsObject):  # type: ignore[misc]
    """Uncached, as Qt's item cache is slower than painting on a dense screen."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.area = area
        self.layer: Layer | None = None
        self.setParentItem(area)
        area.sigResized.connect(self._follow_size)

    def _follow_size(self) -> None:
        self.prepareGeometryChange()

    def show_layer(self, layer: Layer | None) -> None:
        self.layer = layer
        self.setVisible(layer is not None)
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(self.area.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.layer:
            painter.setFont(self.area.lettering)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.layer.paint(painter, self.area.frame)


class BackdropItem(LayerItem):
    """A layer that stays the same from frame to frame, so the screen keeps a picture of it."""

    _kept: tuple[object, QPixmap] | None = None

    def paint(self, painter: QPainter, *_: object) -> None:
        frame, ratio = self.area.frame, painter.device().devicePixelRatioF()
        if frame.medium != "screen":
            super().paint(painter)
            return
        key = self.layer, frame, self.area.lettering, ratio
        if not self._kept or self._kept[0] != key:
            picture = QPixmap((frame.rect.size() * ratio).toSize())
            picture.setDevicePixelRatio(ratio)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as keeper:
                super().paint(keeper)
            self._kept = key, picture
        painter.drawPixmap(0, 0, self._kept[1])


class HandleItem(pg.GraphicsObject):  # type: ignore[misc]
    """A ring that stays at a place in the data, and takes the drags that start on it."""

    def __init__(self, area: PlotArea, begin: Callable[[QPointF], Gesture]) -> None:
        super().__init__()
        self._area, self._begin = area, begin
        self._place: tuple[float, float] | None = None
        self.setParentItem(area)
        self.setZValue(1.5)  # over the legend, under what the pointer brings up
        self.hide()
        area.sigStateChanged.connect(self._follow_area)

    def stand_at(self, place: tuple[float, float] | None) -> None:
        self._place = place
        self.setVisible(place is not None)
        self._follow_area()

    def _follow_area(self) -> None:
        if self._place:
            self.setPos(self._area.frame.point(*self._place))

    def boundingRect(self) -> QRectF:
        return QRectF(-HANDLE_REACH, -HANDLE_REACH, 2 * HANDLE_REACH, 2 * HANDLE_REACH)

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._area.theme.pen("mine", 2.5))
        painter.setBrush(self._area.theme.colour("paper"))
        painter.drawEllipse(QPointF(), HANDLE_RADIUS, HANDLE_RADIUS)

    def mouseClickEvent(self, event: MouseClickEvent) -> None:
        if not event.modifiers():
            event.accept()

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        if not (event.isStart() and self._area.pressed_with):
            self._area.follow(event, self._begin)


def is_under(item: pg.GraphicsObject, position: QPointF) -> bool:
    """Whether one of the area's items shows at a position in the area."""
    return bool(item.isVisible() and item.contains(item.mapFromParent(position)))
