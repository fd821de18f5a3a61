"""An axis with its grid lines, its labels and its title, all as plain text."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gui.plots.area import PlotArea
from gui.plots.figure import PAD
from gui.plots.frame import UNCLIPPED
from gui.plots.ticks import Ticks, ticks
from model.core.text.phrases import left_to_right
from model.views.view import Axis, Range

CENTRED = Qt.AlignmentFlag.AlignCenter | UNCLIPPED
ENDING = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | UNCLIPPED
SLANT = 0.72  # the height of a slanted label, for each unit of its length


class FigureAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str, area: PlotArea) -> None:
        self.area, self.axis = area, Axis("")
        self.slanted = 0.0  # the extra height that slanted labels take
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=255, autoExpandTextSpace=False)
        self.style["tickTextOffset"] = [PAD, PAD // 2]

    @property
    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.area.lettering)

    def restyle(self) -> None:
        self.setPen(self.area.theme.pen("muted", opacity=0.7))
        self.setTickPen(self.area.theme.pen("grid"))
        self.setTickFont(self.area.lettering)
        self.setGrid(255)

    def setRange(self, low: float, high: float) -> None:
        # Counted from the low end, or marks near 1e15 would land pixels away from their values.
        super().setRange(0, high - low)

    def mark(self, marks: Ticks, span: Range) -> None:
        self.setRange(*span)
        self.setTicks([[(value - span[0], text) for value, text in marks]])

    def mapToDevice(self, point: QPointF) -> QPointF:
        return point  # an exported scene has no widget to ask

    def boundingRect(self) -> QRectF:
        """Labels are dropped unless they lie in this, so it is the whole picture."""
        if not (chart := self.parentItem()):
            return QRectF()
        spare = self.slanted * 2
        return QRectF(self.mapRectFromParent(chart.rect()).adjusted(-spare, -PAD, spare, 0))

    def paint(self, painter: QPainter, *_: object) -> None:
        # Not through a QPicture, which rescales itself to the resolution of each device.
        if self.picture is None:  # type: ignore[has-type]
            self.picture = self.generateDrawSpecs(painter)
        if not self.picture:
            return
        line, grid, labels = self.picture
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.area.medium != "screen")
        for pen, start, end in (*grid, line):
            painter.setPen(pen)
            painter.drawLine(start, end)
        painter.setFont(self.area.lettering)
        painter.setPen(self.area.theme.colour("muted"))
        for room, flags, text in labels:
            if self.slanted:
                _write_turned(painter, QPointF(room.center().x(), PAD), -45, ENDING, text)
            else:
                painter.drawText(room, int(flags), text)
        painter.setPen(self.area.theme.colour("text"))
        self.paint_title(painter, left_to_right(self.axis.title))

    def paint_title(self, painter: QPainter, title: str) -> None:
        raise NotImplementedError


class BottomAxis(FigureAxis):
    def __init__(self, area: PlotArea) -> None:
        super().__init__("bottom", area)

    def make_room(self, width: float, height: float) -> int:
        """Its height, in a picture of this size."""
        metrics = self.metrics
        lengths = [metrics.horizontalAdvance(level) for level in self.axis.levels]
        crowded = sum(lengths) + PAD * len(lengths) > width * 0.85
        self.slanted = min(max(lengths) * SLANT, height / 4) if crowded else 0.0
        return round(self.slanted + 2 * metrics.height() + 2.5 * PAD)

    def choose_marks(self, span: Range, width: float) -> Ticks:
        metrics = self.metrics
        line = metrics.height()
        if self.axis.levels:
            marks = ticks(self.axis, span, int(width / line / 2))
            room = (self.slanted + line / 2) / SLANT if self.slanted else width / max(len(marks), 1)
            return [(x, metrics.elidedText(t, Qt.TextElideMode.ElideRight, room)) for x, t in marks]
        for most in range(max(int(width / line / 3.2), 1), 0, -1):
            marks = ticks(self.axis, span, most)
            widest = max((metrics.horizontalAdvance(text) for _, text in marks), default=0)
            if len(marks) * (widest + line) <= width:
                break
        return marks

    def paint_title(self, painter: QPainter, title: str) -> None:
        metrics, width = self.metrics, self.width()
        room = QRectF(0, self.slanted + metrics.height() + PAD, width, metrics.height())
        title = metrics.elidedText(title, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(room, CENTRED, title)


class LeftAxis(FigureAxis):
    def __init__(self, area: PlotArea) -> None:
        super().__init__("left", area)

    def make_room(self, marks: Ticks, width: float) -> int:
        """Its width with these marks, in a picture of that width."""
        metrics = self.metrics
        widest = max(map(metrics.horizontalAdvance, ["00", *(text for _, text in marks)]))
        # Rounded up, so that the area holds still while the labels change.
        return round(metrics.height() + 3 * PAD + min(16 * math.ceil(widest / 16), width / 3))

    def choose_marks(self, span: Range, height: float) -> Ticks:
        return ticks(self.axis, span, int(height / self.metrics.height() / 2))

    def paint_title(self, painter: QPainter, title: str) -> None:
        metrics, height = self.metrics, self.height()
        room = height + metrics.height()
        title = self.axis.short or title if metrics.horizontalAdvance(title) > room else title
        title = metrics.elidedText(title, Qt.TextElideMode.ElideRight, room)
        _write_turned(painter, QPointF(PAD + metrics.height() / 2, height / 2), -90, CENTRED, title)


def _write_turned(painter: QPainter, at: QPointF, degrees: float, flags: int, text: str) -> None:
    painter.save()
    painter.translate(at)
    painter.rotate(degrees)
    painter.drawText(QRectF(), flags, text)
    painter.restore()
