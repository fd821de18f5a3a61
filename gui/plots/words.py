"""Layers of text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from gui import theme
from gui.plots.frame import Frame
from gui.theme import Ink

Align = Qt.AlignmentFlag
CORNERS = {
    "top-left": Align.AlignLeft | Align.AlignTop,
    "top-right": Align.AlignRight | Align.AlignTop,
    "bottom-right": Align.AlignRight | Align.AlignBottom,
}
Side = Literal["left", "right", "above", "below", "on"]


@dataclass(frozen=True)
class Note:
    """A remark in a corner."""

    text: str
    corner: str = "bottom-right"
    ink: Ink = "muted"

    def paint(self, painter: QPainter, frame: Frame) -> None:
        room = QRectF(6, 0, frame.width - 12, frame.height - 3)
        painter.setPen(frame.theme.colour(self.ink))
        painter.drawText(room, CORNERS[self.corner] | Qt.TextFlag.TextWordWrap, self.text)


@dataclass(frozen=True)
class Label:
    """Words beside a place in the data. They stay within the frame."""

    x: float
    y: float
    text: str
    side: Side = "right"
    ink: Ink = "text"
    gap: float = 7  # pixels between it and its place

    def paint(self, painter: QPainter, frame: Frame) -> None:
        box = QRectF(QPointF(), QFontMetricsF(painter.font()).size(0, self.text)).adjusted(
            -2, 0, 2, 0
        )
        across, down = box.width() / 2 + self.gap, box.height() / 2 + self.gap * 0.7
        shifts = {
            "left": (-across, 0),
            "right": (across, 0),
            "above": (0, -down),
            "below": (0, down),
        }
        box.moveCenter(frame.point(self.x, self.y) + QPointF(*shifts.get(self.side, (0, 0))))
        box = _within(box, frame)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(frame.theme.colour("paper", 0.75))
        painter.drawRoundedRect(box, 3, 3)
        painter.setPen(frame.theme.colour(self.ink))
        painter.drawText(box, Align.AlignCenter, self.text)


@dataclass(frozen=True)
class Invitation:
    """What to do with an empty plot."""

    headline: str
    detail: str = ""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.medium != "screen":
            return
        middle = frame.height * 0.45
        across = Align.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.setPen(frame.theme.colour("muted"))
        painter.setFont(theme.font())
        painter.drawText(
            QRectF(20, middle + 6, frame.width - 40, frame.height), across, self.detail
        )
        painter.setPen(frame.theme.colour("text"))
        painter.setFont(theme.font(1.5))
        painter.drawText(
            QRectF(20, 0, frame.width - 40, middle), across | Align.AlignBottom, self.headline
        )


@dataclass(frozen=True)
class Card:
    """Names and values beside a point, clear of whatever it is told to `avoid`."""

    x: float
    y: float
    lines: tuple[tuple[str, str], ...]
    avoid: Callable[[Frame], QRectF] | None = None

    def texts(self, metrics: QFontMetricsF) -> list[tuple[str, str]]:
        most, elide = 12 * metrics.height(), Qt.TextElideMode.ElideRight
        return [
            (metrics.elidedText(name, elide, most), metrics.elidedText(value, elide, most))
            for name, value in self.lines
        ]

    def box(self, frame: Frame, metrics: QFontMetricsF) -> QRectF:
        widths = (
            max(map(metrics.horizontalAdvance, each))
            for each in zip(*self.texts(metrics), strict=True)
        )
        width, height = sum(widths) + 30, len(self.lines) * (metrics.height() + 1) + 10
        at = frame.point(self.x, self.y)
        point = QRectF(at, at).adjusted(-9, -9, 9, 9)
        taken = point.united(self.avoid(frame)) if self.avoid else point
        # Beside a vast square it would be far from its point, and there is square to spare.
        nears = (point, taken) if taken.height() < 1.5 * height else (point,)
        places = (
            _within(QRectF(x, y, width, height), frame)
            for near in nears
            for y in (near.top() - 5 - height, near.bottom() + 5, at.y() - height / 2)
            for x in (near.right() + 5, near.left() - 5 - width)
        )
        return min(places, key=lambda box: (_area(box & point), _area(box & taken)))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics = QFontMetricsF(painter.font())
        box = self.box(frame, metrics)
        painter.setPen(frame.theme.pen("border"))
        painter.setBrush(frame.theme.colour("paper", 0.95))
        painter.drawRoundedRect(box, 5, 5)
        # On baselines of our own, as a script from another font brings its own line spacing.
        for place, (name, value) in enumerate(self.texts(metrics)):
            baseline = box.top() + 5 + metrics.ascent() + place * (metrics.height() + 1)
            painter.setPen(frame.theme.colour("muted"))
            painter.drawText(QPointF(box.left() + 8, baseline), name)
            painter.setPen(frame.theme.colour("text"))
            left = box.right() - 8 - metrics.horizontalAdvance(value)
            painter.drawText(QPointF(left, baseline), value)


def _within(box: QRectF, frame: Frame) -> QRectF:
    x = max(min(box.left(), frame.width - box.width() - 1), 0)
    y = max(min(box.top(), frame.height - box.height() - 1), 0)
    return QRectF(round(x) + 0.5, round(y) + 0.5, box.width(), box.height())


def _area(box: QRectF) -> float:
    return box.width() * box.height()
