"""The legend, which can be dragged anywhere within the plotting area."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from pyqtgraph.GraphicsScene.mouseEvents import HoverEvent, MouseDragEvent
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QPainter

from gui.plots.area import Gesture, PlotArea
from gui.plots.figure import PAD, Figure, Key, Legend, Shares
from gui.plots.frame import UNCLIPPED
from gui.plots.shapes import draw_markers

COLUMN_ROOM = 170  # pixels of the area's width that each column needs


class LegendEntry(pg.GraphicsWidget):  # type: ignore[misc]
    """A mark and its name. The stock label would read the name as HTML."""

    def __init__(self, area: PlotArea, key: Key) -> None:
        super().__init__()
        metrics = QFontMetricsF(area.lettering)
        self._area, self._key, self._line = area, key, metrics.height()
        self._name = metrics.elidedText(key.name, Qt.TextElideMode.ElideMiddle, area.width() / 2.5)
        self._indent = 0 if key.ink is None else self._line
        self.setFixedWidth(self._indent + metrics.horizontalAdvance(self._name))
        self.setFixedHeight(self._line)

    def paint(self, painter: QPainter, *_: object) -> None:
        frame, line, (_name, ink, mark) = self._area.frame, self._line, self._key
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._area.lettering)
        painter.setPen(frame.theme.colour("muted" if ink is None else "text"))
        room = QRectF(self._indent, 0, 0, line)
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | UNCLIPPED, self._name)
        if ink is None:
            return
        match mark:
            case "line" | "dashes" | "thin" | "thick":
                width = {"line": 2.6, "thick": 5.0}.get(mark, 1.5)
                pen = frame.theme.pen(ink, width)
                if mark == "dashes":
                    pen.setDashPattern([line * 0.25 / pen.widthF(), line * 0.2 / pen.widthF()])
                painter.setPen(pen)
                painter.drawLine(QLineF(0, line / 2, line * 0.7, line / 2))
            case "band" | "faint band":
                shade = frame.theme.colour(ink, 0.3 if mark == "band" else 0.1)
                painter.fillRect(QRectF(0, line * 0.2, line * 0.7, line * 0.6), shade)
            case marker:
                x, y = np.array([line * 0.35]), np.array([line / 2])
                draw_markers(painter, frame, x, y, marker, ink, line / 4 / frame.theme.weight**0.7)


class FigureLegend(pg.LegendItem):  # type: ignore[misc]
    dragged = Signal(object)  # to these shares; or back to None

    def __init__(self, area: PlotArea) -> None:
        super().__init__(horSpacing=2 * PAD)
        self._area = area
        self._entries: list[LegendEntry] = []
        self._filled_for: object = None
        self._dragged_to: Shares | None = None
        # Whether something that can itself be dragged lies under it, at a position in the area.
        self.gives_way: Callable[[QPointF], bool] = lambda _: False
        self.setFlag(self.GraphicsItemFlag.ItemIgnoresTransformations, False)  # to scale in print
        self.layout.setContentsMargins(PAD, PAD / 2, PAD, PAD / 2)
        self.setParentItem(area)
        self.setZValue(1)
        self.hide()

    def show_for(self, figure: Figure) -> None:
        self.setVisible(bool(figure.legend))
        if not figure.legend:
            return
        filled_for = figure.legend, self._area.size(), self._area.lettering
        if filled_for != self._filled_for:
            self._filled_for = filled_for
            self._fill(figure.legend)
        self._dragged_to = figure.legend_at
        if figure.legend_at:
            self.anchor(figure.legend_at, figure.legend_at)
        else:
            corner = int(figure.legend_right), 0
            self.anchor(corner, corner, (-PAD if figure.legend_right else PAD, 0))

    def _fill(self, keys: Legend) -> None:
        for entry in self._entries:
            self._removeItemFromLayout(entry)
        # In a low area the legend goes on in further columns, while there is room.
        rows = max(int(self._area.height() / QFontMetricsF(self._area.lettering).height()) - 1, 1)
        columns = max(int(self._area.width() // COLUMN_ROOM), 1)
        self._entries = [LegendEntry(self._area, key) for key in keys[: rows * columns]]
        for place, entry in enumerate(self._entries):
            self.layout.addItem(entry, place % rows, place // rows)
        self.layout.activate()
        self.resize(self.layout.effectiveSizeHint(Qt.SizeHint.MinimumSize))

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._area.theme.colour("paper", 0.8))
        painter.drawRoundedRect(self.boundingRect(), 4, 4)

    def hoverEvent(self, event: HoverEvent) -> None:
        """The stock legend claims every drag here, before it is known what lies beneath."""

    def mouseDoubleClickEvent(self, event: QEvent) -> None:
        event.ignore()

    def mouseDragEvent(self, event: MouseDragEvent) -> None:
        pressed = self._area.mapFromScene(event.buttonDownScenePos())
        if not (event.isStart() and (self._area.pressed_with or self.gives_way(pressed))):
            self._area.follow(event, self._moving)

    def _moving(self, pressed: QPointF) -> Gesture:
        before, grip = self._dragged_to, self.pos() - pressed
        across, down = self._area.width() - self.width(), self._area.height() - self.height()

        def drag(to: QPointF) -> None:
            corner = to + grip
            self.dragged.emit((_share(corner.x(), across), _share(corner.y(), down)))

        return Gesture(drag=drag, cancel=lambda: self.dragged.emit(before))


def _share(distance: float, room: float) -> float:
    return min(max(distance / max(room, 1), 0.0), 1.0)
