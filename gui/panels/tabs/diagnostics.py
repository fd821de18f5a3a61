"""Grids of small plots that are linked to the canvas and the table."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gui.panels.tabs.tab import WIDE_SHARE, Tab
from gui.plots.side_plots import DiagnosticPlot
from gui.plots.small_figures import SMALL_DOTS
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.facets import facets, has_facets
from model.results.regression import Regression, has_residuals
from model.views.charts import Diagnostic


class GridTab(Tab):
    shows, share = Regression, WIDE_SHARE
    dots = SMALL_DOTS

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plots: list[DiagnosticPlot] = []
        self._cells: list[tuple[QWidget, controls.Caption]] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._grid.setContentsMargins(0, 6, 0, 0)
        self._count = 0
        self.hold(self._grid)

    def charts(self, analysis: Regression) -> list[Diagnostic]:
        raise NotImplementedError

    def work(self, analysis: Regression) -> list[Diagnostic] | None:
        found = self.charts(analysis)
        _ready = [each.view.points.extent for each in found]  # here, and not on the GUI thread
        return found or None

    def present(self, found: list[Diagnostic]) -> None:
        if len(found) != self._count:
            self._arrange(len(found))
        for plot, (_cell, title), each in zip(self.plots, self._cells, found, strict=False):
            title.setText(each.title)
            plot.show_diagnostic(each)

    def _arrange(self, count: int) -> None:
        """The plots are made when first needed, which keeps the start quick."""
        while len(self.plots) < count:
            plot, title = DiagnosticPlot(self.workspace, self.dots), controls.Caption(bold=True)
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.plots.append(plot)
            self._cells.append((controls.holding(controls.column(title, plot, gap=0)), title))
            self.plot_made.emit(plot)
        self._count, across = count, math.ceil(count**0.5)
        for place, (cell, _title) in enumerate(self._cells):
            self._grid.addWidget(cell, *divmod(place % count, across))
            cell.setVisible(place < count)


class DiagnosticsTab(GridTab):
    key, title = "diagnostics", _("Diagnostics")

    def applies(self) -> bool:
        return super().applies() and has_residuals(self.workspace.analysis)

    def charts(self, analysis: Regression) -> list[Diagnostic]:
        return analysis.diagnostics()


class FacetsTab(GridTab):
    key, title = "facets", _("Side by side")
    share, dots = 1.0, 0.9

    def applies(self) -> bool:
        return super().applies() and has_facets(self.workspace.analysis.view)

    def charts(self, analysis: Regression) -> list[Diagnostic]:
        return facets(analysis)
