"""The plots of a race: its loss, its coefficients, and its paths over the loss surface."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from gui.plots import shapes
from gui.plots.bowl import Bowl, Camera
from gui.plots.figure import Figure, Key
from gui.plots.frame import Frame, Layer, Ranges, drawable, padded
from gui.plots.layers import Arrow, Graph, Marks, Path
from gui.plots.words import Label
from gui.theme import RUN_INKS
from model.core.arrays import Floats
from model.core.translation import _
from model.descent.race import Race
from model.descent.run import Position, Run
from model.descent.surface import Surface
from model.fitting.rows import Rows
from model.views.view import Axis, Line, Range

LONG_RUN = 1500  # steps; past this, and in a race, the step axis is logarithmic
MOST_TRACES = 8
SOARING = 30  # times its start; a loss that grows more needs a logarithmic axis
AHEAD = 0.3  # the opacity of what is still to come


@dataclass(frozen=True, eq=False)
class Contours:
    rings: Floats  # outermost first

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(frame.theme.pen("data", 1, 0.4))
        painter.setBrush(frame.theme.colour("data", 0.055))
        for x, y in self.rings.transpose(0, 2, 1):
            painter.drawPolygon(shapes.polygon(frame.across(x), frame.down(y)))


@dataclass(frozen=True, eq=False)
class Together:
    """Several layers as one, so that a backdrop keeps one picture of them."""

    layers: tuple[Layer, ...]

    def paint(self, painter: QPainter, frame: Frame) -> None:
        for layer in self.layers:
            painter.save()
            layer.paint(painter, frame)
            painter.restore()


@dataclass(frozen=True, eq=False)
class Relief:
    """Filled contours of a surface of any shape."""

    depths: Floats
    ranges: Ranges

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (x0, x1), (y0, y1) = self.ranges
        bands = (np.ceil(self.depths * 10) ** 1.3 * 6).astype(np.uint8)
        shapes.draw_shading(
            painter,
            frame,
            QRectF(frame.point(x0, y1), frame.point(x1, y0)),
            bands,
            frame.theme.colour("data"),
        )


class DescentFigures:
    """What stays the same through a race is worked out once."""

    def __init__(
        self,
        race: Race,
        test: Rows | None = None,
        pair: tuple[int, int] = (0, 1),
        spoilers: bool = True,
    ) -> None:
        """Without `spoilers`, nothing marks the minimum."""
        self.race, self._test, self.spoilers = race, test, spoilers
        self.lead = race.runs[0]
        self.objective = objective = self.lead.objective
        self.pair = pair if max(pair) < len(objective.minimum) else (0, 1)
        logarithmic = len(race.runs) > 1 or race.last_step > LONG_RUN
        title = _("step (log scale)") if logarithmic else _("step")
        self._step_axis = Axis(title, whole=True, log=logarithmic)
        self._steps = [self._step_positions(np.array(run.steps, float)) for run in race.runs]
        ends = self._step_positions(np.array([0.0, max(race.last_step, 1)]))
        self._step_range = padded((float(ends[0]), float(ends[1])), 0.03)

    def _step_positions(self, steps: Floats) -> Floats:
        steps = steps + self.race.steps_before
        return np.log10(np.maximum(steps, 0.5 + steps / 2)) if self._step_axis.log else steps

    def _so_far(
        self, frames: list[Position], position: float
    ) -> list[tuple[int, Position, Floats]]:
        """For each run: the kept steps that it has passed, its frame, and their places."""
        found = []
        for run, steps, frame in zip(
            self.race.runs, self._steps, frames or self._first_frames, strict=True
        ):
            reached = int(np.searchsorted(run.steps, frame.step, "right"))
            here = self._step_positions(np.array([min(position, self.race.finish_of(run))], float))
            found.append((reached, frame, np.append(steps[:reached], here)))
        return found

    @cached_property
    def _first_frames(self) -> list[Position]:
        return self.race.frames(0)

    @cached_property
    def _test_losses(self) -> Floats | None:
        if not self._test or len(self.race.runs) > 1:
            return None
        return self.objective.losses_on(self._test, self.lead.offsets)

    def _played(self, run: Run) -> slice:
        """Those of its kept steps that the playback reaches."""
        return slice(int(np.searchsorted(run.steps, self.race.finish_of(run), "right")))

    @cached_property
    def _floor(self) -> float:
        """That losses are counted from. Rivals differ too little in the loss itself to be seen."""
        return self.objective.least_loss if len(self.race.runs) > 1 else 0.0

    def _loss_axis(self) -> tuple[Axis, Range, float]:
        """With its range, and the loss to reach."""
        lead, least, name = self.lead, self.objective.least_loss, self.objective.loss_name
        losses = lead.losses[self._played(lead)]
        first, highest = float(losses[0]), float(losses.max())
        if len(self.race.runs) > 1:
            up = Axis(_("loss above the least, log scale"), log=True, short=_("loss, log"))
            goal = max(run.invisible for run in self.race.runs)
            return up, _decades(goal / 30, max(first - least, goal) * 10), goal
        if highest > SOARING * first > 0:
            up = Axis(_("{loss}, log scale").format(loss=name), log=True, short=_("loss, log"))
            return up, _decades(max(min(least, first), first / 1000), highest * 5), least
        if self._test_losses is not None:
            tested = float(np.nan_to_num(self._test_losses[: len(losses)]).max())
            highest = max(highest, min(tested, 3 * highest))
        return (
            Axis(name, short=_("loss")),
            drawable((0.0, highest * (1.08 if highest == first else 1.3) or 1.0)),
            least,
        )

    @cached_property
    def _loss_plot(self) -> Figure:
        """Without what has been played so far."""
        up, span, goal = self._loss_axis()
        ahead: list[Layer] = [
            Path(
                x[part], up.position(run.losses[part] - self._floor, True), ink, 1.2, opacity=AHEAD
            )
            for run, x, ink in zip(self.race.runs, self._steps, RUN_INKS, strict=False)
            if (part := self._played(run))
        ]
        level = float(up.position(np.array([goal]), floor=True)[0])
        is_race = len(self.race.runs) > 1
        ink = "muted" if is_race else "fit"
        ahead.append(Graph(Line(0.0, level, 1.0, level), ink, dashed=True, width=1.0))
        if is_race:
            ahead.append(Label(self._step_range[0], level, _("looks finished"), "below", ink, 2))
        keys = Key(_("training rows"), "descent"), Key(_("test rows"), "test")
        return Figure(
            self._step_axis,
            up,
            (self._step_range, span),
            (),
            () if self._test_losses is None else keys,
            (Together(tuple(ahead)),) if self.spoilers else (),
            title=_("Loss at each step of the descent"),
            legend_at=(0.05, 0.0) if up.log else (1.0, 0.4),
        )

    def loss(self, frames: list[Position], position: float) -> Figure:
        layers: list[Layer] = []
        up, lowest = self._loss_plot.y_axis, self._loss_plot.ranges[1][0]
        for run, (reached, frame, x), ink in zip(
            self.race.runs, self._so_far(frames, position), RUN_INKS, strict=False
        ):
            y = up.position(np.append(run.losses[:reached], frame.loss) - self._floor, floor=True)
            if frame.drawn is not frame.model:  # on the way to the next step's loss
                after = up.position(run.losses[reached : reached + 1] - self._floor, floor=True)
                y[-1] += (position - frame.step) * (after[0] - y[-1])
            layers += [Path(x, y, ink), Marks(x[-1:], y[-1:].clip(min=lowest), ink, 4.0)]
            if self._test_losses is not None:
                layers.insert(0, Path(x[:-1], up.position(self._test_losses[:reached]), "test"))
        return replace(self._loss_plot, layers=tuple(layers))

    @cached_property
    def _estimates(self) -> Floats:
        """At each kept step, as the equation has them."""
        objective, offsets = self.objective, self.lead.offsets[self._played(self.lead)]
        changes = objective.model.in_table_units(objective.backward @ offsets.T)
        return objective.model.plain_coefficients + changes.T

    def coefficients(self, frames: list[Position], position: float) -> Figure:
        reached, frame, x = self._so_far(frames, position)[0]
        names, values = self.objective.term_names, self._estimates
        so_far = np.vstack([values[:reached], frame.drawn.plain_coefficients])
        layers = tuple(
            Path(x, trace, place, 1.6 if len(names) <= MOST_TRACES else 1.0)
            for place, trace in enumerate(so_far.T[:60])
        )
        legend = (
            tuple(Key(name, place) for place, name in enumerate(names))
            if len(names) <= MOST_TRACES
            else ()
        )
        ranges = self._step_range, padded((float(values.min()), float(values.max())))
        up = Axis(_("coefficient"))
        return Figure(
            self._step_axis,
            up,
            ranges,
            layers,
            legend,
            title=_("Coefficients at each step"),
            legend_right=True,
        )

    @cached_property
    def surface(self) -> Surface:
        reach = float(self.lead.excesses[0]) or self.objective.least_loss or 1.0
        return Surface(self.objective, self.pair, self.race.runs, reach)

    @cached_property
    def _map(self) -> tuple[tuple[Layer, ...], Ranges]:
        surface = self.surface
        minimum = Marks(surface.minimum[:1], surface.minimum[1:], "fit", 3.5, "diamond")
        convex = self.objective.convex
        across, up = (padded(span, 0.04) if convex else drawable(span) for span in surface.ranges)
        if not self.spoilers:
            return (), (across, up)
        ground = Contours(surface.rings) if convex else Relief(surface.depths, surface.ranges)
        ahead = (
            Path(path[self._played(run), 0], path[self._played(run), 1], ink, 1.2, opacity=AHEAD)
            for run, path, ink in zip(self.race.runs, surface.paths, RUN_INKS, strict=False)
        )
        return (Together((ground, *ahead, minimum)),), (across, up)

    def _paths(self, frames: list[Position]) -> list[Floats]:
        surface, runs = self.surface, self.race.runs
        so_far = zip(runs, surface.paths, self._so_far(frames, 0), strict=True)
        return [
            np.vstack([path[:reached], surface.place(run, frame.offset)])
            for run, path, (reached, frame, _rest) in so_far
        ]

    def contours(self, frames: list[Position]) -> Figure:
        layers: list[Layer] = []
        for path, ink in reversed(list(zip(self._paths(frames), RUN_INKS, strict=False))):
            x, y = path.T
            layers += [Path(x, y, ink, 1.6), Marks(x[-1:], y[-1:], ink, 4.0)]
            if len(self.race.runs) == 1:
                layers.append(Marks(x[:-1][:20], y[:-1][:20], ink, 2.0))
        if arrow := self._next_step((frames or self._first_frames)[0].step):
            layers.append(arrow)
        chosen = (self.objective.coordinates[place] for place in self.pair)
        across, up = (Axis(each.name, unit=each.unit) for each in chosen)
        backdrop, ranges = self._map
        return Figure(
            across,
            up,
            ranges,
            tuple(layers),
            (),
            backdrop,
            title=_("Contours of the {loss}").format(loss=self.objective.loss_name),
            same_scale=self.objective.scaling != "none" and self.objective.convex,
            square=True,
        )

    def _next_step(self, step: int) -> Arrow | None:
        """From where the lead is to where it lands, whatever its rule."""
        lead = self.lead
        if step >= lead.last_step:
            return None
        ends = (self.surface.place(lead, lead.state(at).offset) for at in (step, step + 1))
        start, end = ((float(x), float(y)) for x, y in ends)
        return Arrow(start, end)

    @cached_property
    def _heights(self) -> list[Floats]:
        return [self.surface.excesses(path) for path in self.surface.paths]

    def bowl(self, frames: list[Position], camera: Camera) -> Figure:
        names = [each.name for each in self.objective.coordinates]
        if "_bowl" not in vars(self) or self._bowl.camera != camera:
            self._bowl: Bowl = Bowl(
                self.surface, camera, (names[self.pair[0]], names[self.pair[1]])
            )
        layers: list[Layer] = []
        for path, heights, ink in reversed(
            list(zip(self._paths(frames), self._heights, RUN_INKS, strict=False))
        ):
            x, y = self._bowl.project(
                path, np.append(heights[: len(path) - 1], self.surface.excesses(path[-1:]))
            )
            layers += [Path(x, y, ink, 1.8), Marks(x[-1:], y[-1:], ink, 4.0)]
        title = _("The {loss} as a surface").format(loss=self.objective.loss_name)
        return Figure(
            Axis(""),
            Axis(""),
            Bowl.RANGES,
            tuple(layers),
            (),
            (self._bowl,),
            title=title,
            same_scale=True,
            bare=True,
        )


def _decades(low: float, high: float) -> Range:
    return padded((float(np.log10(low)), float(np.log10(high))), 0.03)
