"""The main figure: points, the lines that are showing, and one line's residuals."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from gui.plots.crowd import MOST_MARKERS
from gui.plots.figure import Figure
from gui.plots.frame import Layer, Ranges, padded
from gui.plots.group_layers import Centres, NamedArrows, Regions
from gui.plots.layers import Bands, Cloud, Dots, ErrorBars, Graph, Handles, Note, Path, Rings
from gui.plots.residuals import Residuals
from gui.theme import PINNED_INKS, RUN_INKS, Ink
from model.analyses.analysis import Analysis
from model.analyses.regression import Regression
from model.analyses.section import IDENTITY
from model.arrays import thinned
from model.descent.pace import Trace
from model.descent.race import Race
from model.models.base import NumberModel
from model.models.equation import line_equation
from model.showing.display import Display, Owner
from model.showing.stages import Stage
from model.showing.view import Curve, Line, Points, View
from model.text.numbers import rounded
from model.text.phrases import count

LINE_NAMES: dict[Owner, str] = {
    "fit": "Best fit",
    "mean": "Mean",
    "mine": "My line",
    "descent": "Descent",
}
BLANK_RANGES = (0.0, 10.0), (0.0, 10.0)
LINES_OVER_POINTS = 600  # among more points than this, a line under them would be lost


@dataclass(frozen=True)
class Showing:
    """An analysis as it is being looked at."""

    analysis: Analysis
    display: Display
    owner: Owner | None = "fit"
    trace: Trace | None = None
    frames: list[Any] = field(default_factory=list)
    arrived: bool = False

    @property
    def race(self) -> Race | None:
        """If one has been started."""
        descending = self.frames and isinstance(self.analysis, Regression)
        return self.trace if descending and isinstance(self.trace, Race) else None

    @property
    def step(self) -> int:
        return max(frame.step for frame in self.frames) + (
            self.race.steps_before if self.race else 0
        )

    @cached_property
    def curves(self) -> dict[Owner, Curve]:
        analysis, display, view = self.analysis, self.display, self.analysis.view
        curves: dict[Owner, Curve | None] = {}
        if display.mean and view.plain and isinstance(analysis, Regression) and analysis.errors:
            curves["mean"] = Line(0.0, analysis.errors.mean, 1.0, analysis.errors.mean)
        if display.best and not self.moves_points:
            curves["fit"] = view.curve
        if view.plain:
            curves["mine"] = display.my_line
        if self.my_model and isinstance(analysis, Regression):
            curves["mine"] = analysis.section.curve_of(self.my_model)
        if self.race:
            curves["descent"] = self._curve_at(self.frames[0])
        return {owner: curve for owner, curve in curves.items() if curve}

    @cached_property
    def my_model(self) -> NumberModel | None:
        analysis = self.analysis
        drawable = isinstance(analysis, Regression) and not analysis.section.moves_points
        return (
            analysis.with_values(self.display.my_values)
            if drawable and isinstance(analysis, Regression)
            else None
        )

    def _curve_at(self, frame: Any) -> Curve:
        assert isinstance(self.analysis, Regression)
        section = self.analysis.section
        return IDENTITY if section.against_predicted else section.curve_of(frame.model)

    @property
    def moves_points(self) -> bool:
        """Adjusted points follow the coefficients, so that each square stays a true residual."""
        return bool(
            self.race
            and not self.arrived
            and isinstance(self.analysis, Regression)
            and self.analysis.section.moves_points
        )

    @property
    def squares(self) -> bool:
        """Squares are drawn only where their area is what is being minimised."""
        squared = self.race.runs[0].objective.smooth if self.race else True
        return self.display.residuals == "squares" and self.analysis.view.squares and squared

    @property
    def equation(self) -> str:
        """Of the line that the eye is on."""
        analysis, view, line = self.analysis, self.analysis.view, self.display.my_line
        if isinstance(analysis, Regression):
            if self.race and not self.arrived:
                return str(self.frames[0].model.equation(analysis.spread))
            if not self.race and not self.display.best:
                if self.my_model:
                    return self.my_model.equation(analysis.spread, 4)
                return (
                    line_equation(line, view.x_axis.title, view.y_axis.title, analysis.spread)
                    if line
                    else ""
                )
        return analysis.equation

    @property
    def remark(self) -> str:
        if self.frames:
            lead = f"{self.race.runs[0].label}, " if self.race and len(self.frames) > 1 else ""
            return f"{lead}step {self.step:,}"
        analysis = self.analysis
        if (
            self.my_model
            and isinstance(analysis, Regression)
            and analysis.errors
            and (total := analysis.errors.total_squares)
        ):
            return f"my R² {rounded(1 - analysis.squares_of(self.my_model) / total, 3)}"
        return self.analysis.remark if self.display.best else "My line" * ("mine" in self.curves)

    def figure(self, cloud: Cloud, ranges: Ranges) -> Figure:
        view, display = self.analysis.view, self.display
        cloud, notes = self._moved(cloud)
        if self.frames and isinstance(stage := self.frames[0], Stage) and not self.arrived:
            view, cloud = stage.view, _cloud_of(stage.view.points, cloud)
            notes = [Rings(view.points, view.points.places(stage.rows), "text")]
        under: list[Layer] = [Regions(view.regions, view.margins)] if view.regions else []
        if view.zero:
            under.append(Path(np.zeros(2), np.array(ranges[1]), "muted", 1.2, dashed=True))
        rows = self.analysis.rows
        if (view.x_axis.log or view.y_axis.log) and rows and (lost := len(rows) - len(view.points)):
            notes.append(Note(f"{count(lost, 'row')} at zero or below: fitted, but not drawn"))
        if view.centres is not None:
            notes.append(Centres(view.centres))
        if view.arrows:
            notes.append(NamedArrows(view.arrows))
        if display.bands and display.best and view.band and not self.frames:
            under += [Bands(view.band, group, self._fit_ink(group)) for group in range(view.lines)]
        if self.owner in self.curves and display.residuals != "none" and view.residuals:
            under.append(Residuals(cloud, self.curves[self.owner], self.owner, self.squares))
        points: list[Layer] = [ErrorBars(cloud), Dots(cloud)]
        if self.race and len(batch := self.frames[0].batch):
            points.append(Rings(cloud.points, cloud.points.places(batch), "descent"))
        lines, legend = self._lines()
        over = [*points, *lines] if len(cloud.points) > LINES_OVER_POINTS else [*lines, *points]
        if display.my_line and "mine" in self.curves:
            over.append(Handles(display.my_line))
        groups: list[tuple[str, Ink | None]] = [
            (name, group)
            for group, name in enumerate(view.group_names)
            if not view.y_axis.levels[1:]
        ]
        if groups and view.grouped_by:
            groups.insert(0, (view.grouped_by, None))
        elif self.analysis.test:
            groups = [("test rows", "selection")]
        return Figure(
            view.x_axis,
            view.y_axis,
            ranges,
            (*under, *over, *notes),
            (*legend, *groups),
            legend_right=_is_emptier_on_the_right(cloud, ranges),
            title="     ".join(filter(None, [self.equation, self.remark])),
            caption=" ".join(notice.text for notice in self.analysis.disclosures),
        )

    def _fit_ink(self, group: int) -> Ink:
        view = self.analysis.view
        return group if view.lines > 1 else "text" if view.group_names else "fit"

    def _lines(self) -> tuple[list[Layer], list[tuple[str, Ink]]]:
        analysis, groups = self.analysis, range(self.analysis.view.lines)
        layers: list[Layer] = []
        legend: list[tuple[str, Ink]] = []
        if (
            isinstance(analysis, Regression)
            and analysis.errors
            and self.display.best
            and not self.frames
        ):
            for place, pinned in enumerate(analysis.pinned):
                if pinned.model and (curve := analysis.section.rival_curve(pinned.model)):
                    ink = PINNED_INKS[place % len(PINNED_INKS)]
                    layers += [Graph(curve, ink, group, dashed=True, width=1.6) for group in groups]
                    legend.append((pinned.spec.name, ink))
        for owner, curve in self.curves.items():
            if owner == "fit":
                behind = bool(self.frames)
                layers += [
                    Graph(
                        curve,
                        self._fit_ink(g),
                        g,
                        dashed=behind,
                        width=1.4 if behind else 2.2,
                        halo=len(analysis.view.points) > LINES_OVER_POINTS and not behind,
                    )
                    for g in groups
                ]
                if len(groups) == 1:
                    legend.append(
                        (analysis.spec.name if legend else LINE_NAMES[owner], self._fit_ink(0))
                    )
            elif owner != "descent":
                own = groups if owner == "mine" and self.my_model else [0]
                layers += [Graph(curve, owner, group, dashed=owner == "mean") for group in own]
                legend.append((LINE_NAMES[owner], owner))
        for run, frame, ink in zip(
            self.race.runs if self.race else (), self.frames, RUN_INKS, strict=False
        ):
            drawn = groups if frame is self.frames[0] else groups[:1]
            layers += [Graph(self._curve_at(frame), ink, group) for group in drawn]
            legend.append((run.label if len(self.frames) > 1 else LINE_NAMES["descent"], ink))
        return layers, legend if len(legend) + (len(groups) > 1) > 1 else []

    def _moved(self, cloud: Cloud) -> tuple[Cloud, list[Layer]]:
        analysis = self.analysis
        if not (self.moves_points and isinstance(analysis, Regression) and analysis.rows):
            return cloud, []
        model, rows = self.frames[0].model, analysis.drawn_sample(MOST_MARKERS)
        points = analysis.section.points(
            model, rows, rows.y - model.predict(rows.columns, len(rows))
        )
        sampled = len(rows) < len(analysis.rows)
        return Cloud(points), [
            Note(f"{len(rows):,} of {len(analysis.rows):,} points, while they move")
        ] if sampled else []


def _cloud_of(points: Points, usual: Cloud) -> Cloud:
    """The cloud that is already gathered, if these are its points."""
    groups, known = points.groups, usual.points.groups
    same = (
        points.x is usual.points.x
        and groups is not None
        and known is not None
        and (groups == known).all()
    )
    return usual if same else Cloud(points)


def _is_emptier_on_the_right(cloud: Cloud, ranges: Ranges) -> bool:
    (x0, x1), (y0, y1) = ranges
    x, y = thinned(cloud.points.x, 300), thinned(cloud.points.y, 300)
    across = (x[y > (y0 + y1) / 2] - x0) / (x1 - x0)
    return bool((across > 0.75).sum() < (across < 0.25).sum())


def all_of(view: View) -> Ranges:
    both = np.array([each for each in (view.points.extent, view.extent) if each])
    extent = (
        [(float(both[:, axis, 0].min()), float(both[:, axis, 1].max())) for axis in (0, 1)]
        if len(both)
        else None
    )
    share = 0.15 if len(view.points) <= 30 else 0.05
    if not extent:
        return BLANK_RANGES
    across = (
        (-0.6, len(view.x_axis.levels) - 0.4) if view.x_axis.levels else padded(extent[0], share)
    )
    return across, (-0.6, len(view.y_axis.levels) - 0.4) if view.y_axis.levels else padded(
        extent[1], share
    )


def plain_figure(analysis: Analysis, display: Display) -> Figure:
    return Showing(analysis, display).figure(Cloud(analysis.view.points), all_of(analysis.view))
