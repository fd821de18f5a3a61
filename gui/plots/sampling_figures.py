"""The plots of a sampling: a histogram that builds, and each sample's interval."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from gui.plots import shapes
from gui.plots.figure import Figure, Key
from gui.plots.frame import Frame, Layer, padded
from gui.plots.layers import Path
from gui.theme import Ink
from model.core.arrays import Floats
from model.core.translation import _
from model.descent.scene import LINE_NAMES
from model.results.sampling import Sampling
from model.views.view import Axis, Range

MOST_INTERVALS = 100


@dataclass(frozen=True, eq=False)
class Bars:
    edges: Floats
    counts: Floats
    ink: Ink
    opacity: float

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x, top = frame.across(self.edges), frame.down(self.counts)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(frame.theme.colour(self.ink, self.opacity))
        shapes.draw_rects(painter, x[:-1] + 0.5, top, np.diff(x) - 1, frame.down(0.0) - top)


@dataclass(frozen=True, eq=False)
class Spans:
    low: Floats
    high: Floats
    y: Floats
    ink: Ink
    opacity: float = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        down = frame.down(self.y)
        painter.setPen(frame.theme.pen(self.ink, 1.3 / frame.theme.weight**0.5, self.opacity))
        shapes.draw_lines(painter, frame.across(self.low), down, frame.across(self.high), down)


class SamplingFigures:
    """The axes are those of the last sample, so that they hold still on the way."""

    def __init__(self, sampling: Sampling) -> None:
        self.sampling = sampling

    @cached_property
    def _span(self) -> Range:
        sampling = self.sampling
        known = sampling.estimates[np.isfinite(sampling.estimates)]
        # A few wild samples must not squeeze the rest into one bar.
        low, high = np.quantile(known, [0.02, 0.98]) if len(known) else [sampling.centre] * 2
        reach = max(1.5 * (sampling.centre - low), 1.5 * (high - sampling.centre))
        if sampling.scheme == "shuffle":
            reach = max(reach, 1.1 * abs(sampling.observed))
        reach = max(reach, (5 if sampling.scheme == "truth" else 3) * (sampling.formula or 0))
        return padded((sampling.centre - reach, sampling.centre + reach), 0.02)

    @cached_property
    def edges(self) -> Floats:
        return np.linspace(*self._span, 26 if self.sampling.last_step <= 200 else 42)

    def _counts(self, values: Floats) -> Floats:
        return np.histogram(values[np.isfinite(values)], self.edges)[0].astype(float)

    def _bell(self, drawn: int) -> tuple[Floats, Floats]:
        """The counts that the formula's standard error leads one to expect."""
        x, error = np.linspace(*self._span, 120), self.sampling.formula or np.inf
        density = np.exp(-(((x - self.sampling.centre) / error) ** 2) / 2) / error
        return x, density / (2 * np.pi) ** 0.5 * drawn * (self.edges[1] - self.edges[0])

    @cached_property
    def _top(self) -> float:
        sampling = self.sampling
        tallest = max(
            self._counts(sampling.estimates).max(), self._bell(sampling.last_step)[1].max()
        )
        return 1.35 * max(float(tallest), 1.0)

    def histogram(self, drawn: int) -> Figure:
        sampling, top = self.sampling, self._top
        values = sampling.estimates[:drawn]
        layers: list[Layer] = [Bars(self.edges, self._counts(values), "data", 0.7)]
        name, ink = (
            (_("The truth"), "text") if sampling.scheme == "truth" else (LINE_NAMES["fit"], "fit")
        )
        keys = [Key(name, ink, "dashes")]
        if sampling.scheme == "shuffle":
            beyond = self._counts(values[sampling.surprising[:drawn]])
            layers.append(Bars(self.edges, beyond, "text", 0.85))
            marks = [sampling.observed, -sampling.observed]
        else:
            marks = [sampling.centre]
        if sampling.formula:
            layers.append(Path(*self._bell(drawn), "text", 1.3))
            keys.append(Key(_("The formula"), "text", "thin"))
        for place, mark in enumerate(marks):
            upright = np.full(2, mark), np.array([0, top * 0.8])
            layers.append(Path(*upright, ink, 1.6, dashed=True, opacity=0.35 if place else 1))
        return Figure(
            Axis(sampling.name),
            Axis(_("samples"), whole=True),
            (self._span, (0.0, top)),
            tuple(layers),
            tuple(keys),
            title=_("The estimate in each sample"),
        )

    def intervals(self, drawn: int) -> Figure:
        """The last hundred, one above the other."""
        sampling, margins = self.sampling, self.sampling.margins
        assert margins is not None
        first = max(drawn - MOST_INTERVALS, 0)
        shown, top = np.arange(first, drawn), first + min(MOST_INTERVALS, sampling.last_step) + 1.0
        low, high = sampling.estimates - margins, sampling.estimates + margins
        missed = sampling.surprising[shown]
        layers: tuple[Layer, ...] = (
            *(
                Spans(low[own], high[own], own + 1.0, ink, opacity)
                for own, ink, opacity in ((shown[~missed], "data", 0.6), (shown[missed], "text", 1))
            ),
            Path(np.full(2, sampling.centre), np.array([first, top]), "text", 1.3, dashed=True),
        )
        return Figure(
            Axis(_("each sample's 95% interval")),
            Axis(_("sample"), whole=True),
            (self._span, (float(first), top)),
            layers,
            title=_("Each sample's interval"),
        )
