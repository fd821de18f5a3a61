"""Layers for rows that fall into groups: regions, centres and a biplot's arrows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from gui.plots import shapes
from gui.plots.frame import Frame
from gui.plots.layers import Arrow
from model.core.arrays import Floats

COARSE = 8  # pixels between the places where the scores are worked out
TINT, MARGIN_TINT = 34, 14


@dataclass(frozen=True)
class Regions:
    """Where each group wins, with the boundaries; and paler, the margins."""

    scores: Callable[[Floats, Floats], Floats]
    margins: bool

    def paint(self, painter: QPainter, frame: Frame) -> None:
        from contourpy import contour_generator

        (x0, x1), (y0, y1) = frame.ranges
        x, y = np.meshgrid(
            np.linspace(x0, x1, int(frame.width) // COARSE + 2),
            np.linspace(y0, y1, int(frame.height) // COARSE + 2),
        )
        scores = np.nan_to_num(self.scores(x.ravel(), y.ravel())).T.reshape(-1, *x.shape)
        second, first = (
            np.sort(scores, axis=0)[-2:] if len(scores) > 1 else (scores[0] - 1, scores[0])
        )
        for group, own in enumerate(scores):
            lead = own - np.where(own == first, second, first)
            if lead.max() <= 0:
                continue
            contours = contour_generator(
                frame.across(x), frame.down(y), lead, fill_type="OuterOffset", line_type="Separate"
            )
            for level, opacity in (
                ((0, MARGIN_TINT), (1, TINT - MARGIN_TINT)) if self.margins else ((0, TINT),)
            ):
                painter.fillPath(
                    shapes.outlined(*contours.filled(level, np.inf)),
                    frame.theme.colour(group, opacity / 255),
                )
            for level in (0, 1)[: 1 + self.margins]:
                painter.setPen(
                    frame.theme.pen(
                        group if level else "muted",
                        1.0 if level else 1.4,
                        0.6 if level else 1.0,
                        dashed=bool(level),
                    )
                )
                for line in contours.lines(level):
                    shapes.draw_path(painter, frame, *np.transpose(line))


@dataclass(frozen=True, eq=False)
class Centres:
    places: Floats

    def paint(self, painter: QPainter, frame: Frame) -> None:
        for group, (x, y) in enumerate(self.places.tolist()):
            at = frame.point(x, y)
            cross = [
                QLineF(at - QPointF(6, 6 * sign), at + QPointF(6, 6 * sign)) for sign in (1, -1)
            ]
            for pen in (frame.theme.pen("text", 6), frame.theme.pen(group, 3)):
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                painter.setPen(pen)
                painter.drawLines(cross)


@dataclass(frozen=True)
class NamedArrows:
    arrows: tuple[tuple[str, float, float], ...]
    level: bool = False  # each on a line of its own, where the height means nothing

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics = painter.fontMetrics()
        taken: list[QRectF] = []
        for name, x, y in sorted(self.arrows, key=lambda arrow: -np.hypot(*arrow[1:]))[:30]:
            base, tip = y * self.level, frame.point(x, y)
            painter.save()
            Arrow((0.0, base), (x, y), "fit").paint(painter, frame)
            painter.restore()
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, 130)
            box = QRectF(0, 0, metrics.horizontalAdvance(text) + 6, metrics.height() - 2)
            box.moveCenter(tip + QPointF(np.sign(x) * (box.width() / 2 + 2), 0))
            box.moveLeft(min(max(box.left(), 0), frame.width - box.width()))
            while any(box.intersects(other) for other in taken):
                box.translate(0, -4 if y > 0 else 4)
            taken.append(box)
            painter.fillRect(box, frame.theme.colour("paper", 0.7))
            painter.setPen(frame.theme.colour("text"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
