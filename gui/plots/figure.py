"""A whole plot as a value, and the one routine that draws it on a screen, an image or a page."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from gui.plots.frame import Frame, Layer, Ranges
from gui.plots.shapes import Marker, draw_markers
from gui.plots.ticks import Ticks, ticks
from gui.theme import Ink
from model.core.text.phrases import left_to_right
from model.views.view import Axis

CENTRE = Qt.AlignmentFlag.AlignCenter
UNCLIPPED = Qt.TextFlag.TextDontClip
PAD = 6


class Key(NamedTuple):
    name: str
    ink: Ink | None = None  # with none, it is a heading
    mark: Marker | Literal["line", "dashes"] = "line"


Legend = tuple[Key, ...]


@dataclass(frozen=True)
class Figure:
    x_axis: Axis
    y_axis: Axis
    ranges: Ranges
    layers: tuple[Layer, ...] = ()
    legend: Legend = ()
    backdrop: tuple[Layer, ...] = ()  # under the layers, and not repainted while it stays the same
    # On screen the panels say these; an export must carry them itself.
    title: str = ""
    caption: str = ""
    legend_right: bool = False
    bare: bool = False  # without axes
    same_scale: bool = False  # for both axes, so that a circle looks round


@dataclass(frozen=True)
class Axes:
    """A figure's frame, fitted into a picture of some size, and its marks."""

    frame: Frame
    x_axis: Axis
    y_axis: Axis
    x_ticks: Ticks
    y_ticks: Ticks
    font: QFont
    bare: bool = False
    slanted: float = 0.0  # the extra height that slanted labels take

    @classmethod
    def fitted(cls, figure: Figure, whole: Frame, font: QFont) -> "Axes":
        if figure.bare:
            return cls(
                replace(whole, ranges=_same_scale(whole)) if figure.same_scale else whole,
                figure.x_axis,
                figure.y_axis,
                [],
                [],
                font,
                True,
            )
        metrics = QFontMetricsF(font)
        line, measure = metrics.height(), metrics.horizontalAdvance
        levels = figure.x_axis.levels
        crowded = sum(measure(level) + PAD for level in levels) > whole.width * 0.85
        slanted = min(max(map(measure, levels)) * 0.72, whole.height / 4) if crowded else 0.0
        height = max(whole.height - slanted - 2 * line - 2.5 * PAD - line / 2, 10)
        y_ticks = ticks(figure.y_axis, figure.ranges[1], int(height / line / 2))
        # Rounded up, so that the frame holds still while the labels change.
        labels = 16 * math.ceil(max([measure("00"), *(measure(text) for _, text in y_ticks)]) / 16)
        left = round(line + 3 * PAD + min(labels, whole.width / 3))
        width = max(whole.width - left - 2.5 * PAD, 10)
        frame = replace(
            whole,
            left=whole.left + left,
            top=whole.top + round(line / 2),
            width=round(width),
            height=round(height),
        )
        if figure.same_scale:
            frame = replace(frame, ranges=_same_scale(frame))
            y_ticks = ticks(figure.y_axis, frame.ranges[1], int(height / line / 2))
        if levels:
            x_ticks = ticks(figure.x_axis, frame.ranges[0], int(width / line / 2))
            room = (slanted + line / 2) / 0.72 if slanted else width / max(len(x_ticks), 1)
            x_ticks = [
                (x, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room))
                for x, text in x_ticks
            ]
            return cls(frame, figure.x_axis, figure.y_axis, x_ticks, y_ticks, font, slanted=slanted)
        for most in range(max(int(width / line / 3.2), 1), 0, -1):
            x_ticks = ticks(figure.x_axis, frame.ranges[0], most)
            if (
                len(x_ticks) * (max((measure(text) for _, text in x_ticks), default=0) + line)
                <= width
            ):
                break
        return cls(frame, figure.x_axis, figure.y_axis, x_ticks, y_ticks, font)

    def paint(self, painter: QPainter) -> None:
        if self.bare:
            return
        frame, theme, area = self.frame, self.frame.theme, self.frame.rect
        metrics = QFontMetricsF(self.font)
        line = metrics.height()
        across = [(area.left() + round(frame.across(x)) + 0.5, text) for x, text in self.x_ticks]
        down = [(area.top() + round(frame.down(y)) - 0.5, text) for y, text in self.y_ticks]
        painter.setPen(theme.pen("grid"))
        painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x, _ in across])
        painter.drawLines([QLineF(area.left(), y, area.right(), y) for y, _ in down])
        painter.setPen(theme.pen("muted", opacity=0.7))
        corner = area.bottomLeft() + QPointF(-0.5, 0.5)
        painter.drawPolyline(
            [QPointF(corner.x(), area.top()), corner, QPointF(area.right(), corner.y())]
        )

        painter.setFont(self.font)
        painter.setPen(theme.colour("muted"))
        for x, text in across:
            half = metrics.horizontalAdvance(text) / 2
            if self.slanted:
                painter.save()
                painter.translate(x, area.bottom() + PAD)
                painter.rotate(-45)
                painter.drawText(
                    QRectF(),
                    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | UNCLIPPED,
                    text,
                )
                painter.restore()
            elif x + half <= area.right() + 2.5 * PAD:
                painter.drawText(
                    QRectF(x, area.bottom() + PAD / 2, 0, line), CENTRE | UNCLIPPED, text
                )
        for y, text in down:
            flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | UNCLIPPED
            painter.drawText(QRectF(area.left() - PAD, y, 0, 0), flags, text)

        painter.setPen(theme.colour("text"))
        title = metrics.elidedText(
            left_to_right(self.x_axis.title), Qt.TextElideMode.ElideMiddle, area.width()
        )
        painter.drawText(
            QRectF(area.left(), area.bottom() + self.slanted + line + PAD, area.width(), line),
            CENTRE | UNCLIPPED,
            title,
        )
        room = area.height() + line
        title = metrics.elidedText(
            left_to_right(self.y_axis.title), Qt.TextElideMode.ElideRight, room
        )
        painter.save()
        painter.translate(PAD + line / 2, area.center().y())
        painter.rotate(-90)
        painter.drawText(QRectF(), CENTRE | UNCLIPPED, title)
        painter.restore()

    def paint_layers(
        self, painter: QPainter, layers: tuple[Layer, ...], legend: Legend = (), right: bool = False
    ) -> None:
        frame = self.frame
        painter.save()
        painter.translate(frame.left, frame.top)
        painter.setClipRect(QRectF(0, 0, frame.width, frame.height), Qt.ClipOperation.IntersectClip)
        painter.setFont(self.font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for layer in layers:
            painter.save()
            layer.paint(painter, frame)
            painter.restore()
        if legend:
            _paint_legend(painter, frame, legend, right)
        painter.restore()


def _same_scale(frame: Frame) -> Ranges:
    pixel = max(frame.pixel)
    (x0, x1), (y0, y1) = frame.ranges
    x = (x0 + x1) / 2
    y = (y0 + y1) / 2
    across = pixel * frame.width / 2
    down = pixel * frame.height / 2
    return (x - across, x + across), (y - down, y + down)


def _paint_legend(painter: QPainter, frame: Frame, entries: Legend, right: bool) -> float:
    metrics = QFontMetricsF(painter.font())
    line = metrics.height()
    if len(entries) > (fitting := max(int(frame.height / line) - 1, 1)):
        # In a low frame the legend goes on in further columns, while there is room.
        columns = [entries[start : start + fitting] for start in range(0, len(entries), fitting)]
        for column in columns[: int(frame.width // 170)]:
            painter.save()
            width = _paint_legend(painter, frame, column, right)
            painter.restore()
            painter.translate(-width if right else width, 0)
        return 0.0
    names = [
        metrics.elidedText(key.name, Qt.TextElideMode.ElideMiddle, frame.width / 2.5)
        for key in entries
    ]
    size = QSizeF(
        max(map(metrics.horizontalAdvance, names)) + line + 2 * PAD, line * len(names) + PAD
    )
    if right:
        painter.translate(frame.width - size.width() - PAD, 0)
    box = QRectF(QPointF(PAD, 0), size)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(frame.theme.colour("paper", 0.8))
    painter.drawRoundedRect(box, 4, 4)
    for place, (name, key) in enumerate(zip(names, entries, strict=True)):
        top = PAD / 2 + place * line
        _paint_mark(painter, frame, key, 2 * PAD + line * 0.35, top + line / 2)
        painter.setPen(frame.theme.colour("muted" if key.ink is None else "text"))
        start = 2 * PAD + (0 if key.ink is None else line)
        painter.drawText(
            QRectF(start, top, 0, line), Qt.AlignmentFlag.AlignVCenter | UNCLIPPED, name
        )
    return size.width()


def _paint_mark(painter: QPainter, frame: Frame, key: Key, x: float, y: float) -> None:
    if key.ink is None:
        return
    size = QFontMetricsF(painter.font()).height()
    match key.mark:
        case "line" | "dashes":
            dashed = key.mark == "dashes"
            painter.setPen(frame.theme.pen(key.ink, 1.5 if dashed else 2.6, dashed=dashed))
            painter.drawLine(QLineF(x - size * 0.35, y, x + size * 0.35, y))
        case marker:
            draw_markers(painter, frame, np.array([x]), np.array([y]), marker, key.ink, size / 4)
