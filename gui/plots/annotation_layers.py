"""What an open tab adds to the canvas: a prediction, or the fits to other samples."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from gui.plots import shapes
from gui.plots.figure import Key
from gui.plots.frame import Frame, Layer
from gui.plots.layers import Graph, Marks, radius_for
from gui.plots.words import Label, Side
from model.core.translation import _
from model.views.annotations import Ghosts, Guide


@dataclass(frozen=True)
class GuideLines:
    guide: Guide

    def paint(self, painter: QPainter, frame: Frame) -> None:
        guide, at = self.guide, frame.point(self.guide.x, self.guide.y)
        painter.setPen(frame.theme.pen("text", 1, 0.6, dashed=True))
        painter.drawLine(QLineF(QPointF(at.x(), frame.height), at))
        painter.drawLine(QLineF(at, QPointF(0, at.y())))
        for ends, width in ((guide.of_row, 1.5), (guide.of_mean, 5.0)):
            if ends:
                low, high = (
                    frame.point(end, guide.y) if guide.backwards else frame.point(guide.x, end)
                    for end in ends
                )
                painter.setPen(frame.theme.pen("text", width))
                painter.drawLine(low, high)
                cap = QPointF(0, 5) if guide.backwards else QPointF(5, 0)
                for end in (low, high) if ends is guide.of_row else ():
                    painter.drawLine(end - cap, end + cap)
        Marks(np.array([guide.x]), np.array([guide.y]), "text", 5, "hollow").paint(painter, frame)
        side: Side = "below" if guide.backwards else "left"
        Label(guide.x, guide.y, guide.label, side, gap=14).paint(painter, frame)


def guide_keys(guide: Guide) -> list[Key]:
    if guide.backwards:
        return [Key(_("95% interval"), "text", "thin")] if guide.of_row else []
    keys = (
        (guide.of_mean, Key(_("Mean, 95%"), "text", "thick")),
        (guide.of_row, Key(_("One new row, 95%"), "text", "thin")),
    )
    return [key for ends, key in keys if ends]


@dataclass(frozen=True)
class GhostLines:
    ghosts: Ghosts

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x, heights = frame.across(self.ghosts.x), frame.down(self.ghosts.heights)
        opacity = min(0.5, 1.8 * frame.theme.weight / max(len(heights), 1) ** 0.5)
        pen = frame.theme.pen("data", 1 / frame.theme.weight, opacity)
        painter.setPen(pen)
        for each in heights:
            for run in shapes.unbroken(np.isfinite(each)):
                painter.drawPolyline(shapes.polygon(x[run], each[run]))


def latest_sample(ghosts: Ghosts) -> list[Layer]:
    layers: list[Layer] = [Graph(ghosts.latest, "data")] if ghosts.latest else []
    if ghosts.sample:
        x, y, counts = ghosts.sample
        radius = radius_for(len(x))
        layers.append(Marks(x[counts > 0], y[counts > 0], "data", radius))
        layers += [
            Marks(x[counts > again], y[counts > again], "data", radius + 3.5 * again, "hoop")
            for again in range(1, min(int(counts.max()), 4))
        ]
    return layers
