"""The loss curve and the loss surface of a run."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter

from gui.plots import shapes
from gui.plots.figure import Figure
from gui.plots.frame import Frame, Layer, drawable, padded
from gui.plots.layers import Graph, Marks, Path
from model.arrays import Floats
from model.descent.run import Frame as Step
from model.descent.run import Run
from model.view import Axis, Line

LOSS = "loss (½ MSE)"


@dataclass(frozen=True, eq=False)
class Contours:
    rings: list[Floats]  # outermost first

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(frame.theme.pen("data", 1, 0.4))
        painter.setBrush(frame.theme.colour("data", 0.055))
        for x, y in self.rings:
            painter.drawPolygon(shapes.polygon(frame.across(x), frame.down(y)))


class DescentFigures:
    """What stays the same through a run is worked out once."""

    def __init__(self, run: Run, steps_before: int) -> None:
        self.run, self._before = run, steps_before
        self._steps = np.array(run.steps, float) + steps_before
        self._losses, self._points = run.losses, run.points
        rings = run.bowl.contours(run.excesses[0])
        self._bowl = (
            Contours(rings),
            Marks(run.bowl.minimum[:1], run.bowl.minimum[1:], "fit", 3.5, "diamond"),
        )
        self._surface_ranges = tuple(
            padded((float(side.min()), float(side.max())), 0.03) for side in rings[1]
        )

    def _reached(self, step: Step | None) -> int:
        return int(np.searchsorted(self.run.steps, step.step, "right")) if step else 1

    def loss(self, step: Step | None, position: float) -> Figure:
        run, reached = self.run, self._reached(step)
        here = position + self._before, step.loss if step else self._losses[0]
        x, y = np.append(self._steps[:reached], here[0]), np.append(self._losses[:reached], here[1])
        least = run.bowl.least_loss
        layers: tuple[Layer, ...] = (Path(x, y, "descent"), Marks(x[-1:], y[-1:], "descent"))
        last = max(run.last_step, 1)
        ranges = (
            (self._before - last * 0.03, self._before + last * 1.03),
            drawable((0.0, float(self._losses.max()) * 1.08 or 1.0)),
        )
        backdrop = (Graph(Line(0.0, least, 1.0, least), "fit", dashed=True, width=1.0),)
        return Figure(
            Axis("step", whole=True),
            Axis(LOSS),
            ranges,
            layers,
            backdrop=backdrop,
            title="Loss at each step of the descent",
        )

    def surface(self, step: Step | None) -> Figure:
        bowl, reached = self.run.bowl, self._reached(step)
        x, y = np.vstack([self._points[:reached], *([step.point] if step else [])]).T
        layers = (
            Path(x, y, "descent"),
            Marks(x[: min(reached, 20)], y[: min(reached, 20)], "descent", 2.0),
            Marks(x[-1:], y[-1:], "descent"),
        )
        across, up = (Axis(name) for name in bowl.names)
        ranges = self._surface_ranges[0], self._surface_ranges[1]
        return Figure(
            across,
            up,
            ranges,
            layers,
            backdrop=self._bowl,
            title=f"Contours of the {LOSS}",
            same_scale=bowl.scaled,
        )
