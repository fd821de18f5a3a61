"""The residuals slide from the canvas into the shapes whose sizes are the statistics."""

from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from gui import theme
from gui.panels.tabs.tab import PlayingTab
from gui.plots.canvas import Canvas
from gui.plots.gathering_figure import STICK, draw_pieces, gathering_figure, in_pixels
from gui.plots.plot import Plot
from gui.plots.residuals import boxes_at
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import Floats
from model.core.translation import _
from model.descent.gathering import WAYS, Gathering, Pieces, Way, gathering
from model.results.regression import Regression, has_residuals


class ResidualsTab(PlayingTab):
    key, title, shows = "residuals", _("Residuals"), Regression
    spoils = False
    absent = _("This appears once a line misses some of the points.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._way: Way = "squares"
        self.ways = {
            way: controls.button(text, partial(self.choose, way)) for way, text in WAYS.items()
        }
        grid = QGridLayout()
        grid.setSpacing(4)
        grid.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 2)
        for place, button in enumerate(self.ways.values()):
            controls.having(button, checkable=True, focusPolicy=Qt.FocusPolicy.TabFocus)
            grid.addWidget(button, *divmod(place, 2))
        self.plot, self.words = Plot(_("Gathered residuals"), 0.9), controls.paragraph(4)
        self.hold(controls.column(grid, self.plot, self.words, gap=0))
        self._flight: Flight | None = None
        workspace.display_changed.connect(self._follow_display)

    def applies(self) -> bool:
        """Only where a length on the canvas is a residual, and every row counts alike."""
        analysis = self.workspace.analysis
        is_plain = analysis.view.residuals and not (
            analysis.view.y_axis.log or analysis.spec.weights
        )
        return super().applies() and has_residuals(analysis) and is_plain

    def choose(self, choice: str) -> None:
        self._way = cast(Way, choice)
        self.start_again()

    def _follow_display(self) -> None:
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            plain = self.workspace.analysis.view.plain  # only then is the mean a line on it
            self.ways["explained"].setVisible(plain)
            self._way = self._way if plain or self._way != "explained" else "squares"
            for way, button in self.ways.items():
                button.setChecked(way == self._way)
            self._scene = replace(self.workspace.scene, annotation=None)
        super().refresh()

    def work(self, analysis: Regression) -> Gathering | None:
        return None if self._scene.frames else gathering(self._scene, self._way)

    def follow_frame(self) -> None:
        found, playback = self.playback.trace, self.playback
        moving = isinstance(found, Gathering) and playback.on_the_way and not playback.ended
        if isinstance(found, Gathering):
            self.annotate(found.annotation)
            response = self.workspace.analysis.spec.response_label
            self.plot.show_figure(gathering_figure(found, response, not moving))
            self.words.setText(found.words)
        else:
            self.annotate(None)
        if moving and not self._flight:
            self._flight = Flight(self)
        if self._flight:
            self._flight.setGeometry(self.window().rect())
            self._flight.setVisible(moving and self.isVisible())
            self._flight.update()


class Flight(QWidget):
    """A clear sheet over the window, on which the residuals cross from one plot to the other."""

    def __init__(self, tab: ResidualsTab) -> None:
        super().__init__(tab.window())
        self._tab = tab
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def _on_sheet(self, edges: Floats, plot: Plot) -> Floats:
        corner = plot.mapTo(self.window(), plot.frame.rect.topLeft())
        return edges + np.array([corner.x(), corner.y()] * 2)[:, None]

    def edges(self, found: Gathering, pieces: Pieces) -> Floats:
        """Where they are just now."""
        tab, canvas = self._tab, self.window().findChild(Canvas)
        assert canvas
        points, squares = canvas.view.points, not found.annotation.as_sticks
        start = boxes_at(points, pieces.places, pieces.curve, canvas.frame, squares)
        stops = [
            self._on_sheet(in_pixels(each, tab.plot.frame), tab.plot) for each in pieces.stages
        ]
        stops.insert(0, self._on_sheet(start, canvas))
        step, share = divmod(min(tab.playback.position, found.last_step - 1e-9), 1)
        # They set off one after another, and each eases in and out.
        lag = np.linspace(0, 0.4, len(pieces.places)) * (step == 0)
        own = ((share - lag) / (1 - lag.max())).clip(0, 1)
        before, after = stops[int(step) : int(step) + 2]
        return before + (after - before) * own**2 * (3 - 2 * own)

    def paintEvent(self, event: QPaintEvent) -> None:
        found = self._tab.playback.trace
        if (
            not isinstance(found, Gathering)
            or found.points is not self._tab.workspace.analysis.view.points
        ):
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            thick = STICK * (0.3 + 0.7 * self._tab.playback.position) * found.annotation.as_sticks
            for pieces in found.pieces:
                edges = self.edges(found, pieces)
                draw_pieces(painter, theme.current(), edges, pieces.owner, 1.0, thick)
