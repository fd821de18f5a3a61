"""The small plots in the tabs."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent

from gui.plots.area import Gesture
from gui.plots.figure import Figure
from gui.plots.frame import Ranges, holds
from gui.plots.layers import Cloud
from gui.plots.plot import Plot
from gui.plots.point_plot import PointPlot
from gui.plots.small_figures import SMALL_DOTS, diagnostic_figure, diagnostic_ranges, error_figure
from gui.state.workspace import Workspace
from model.core.translation import _
from model.views.charts import Diagnostic, ErrorCurves


class DiagnosticPlot(PointPlot):
    def __init__(self, workspace: Workspace, dots: float = SMALL_DOTS) -> None:
        self._dots = dots
        self.diagnostic: Diagnostic | None = None
        self._ranges: Ranges = (0.0, 1.0), (0.0, 1.0)
        super().__init__(workspace, _("Diagnostic"), 0.9)

    def show_diagnostic(self, diagnostic: Diagnostic) -> None:
        self.diagnostic, extent = diagnostic, diagnostic.view.points.extent
        # In a drag the axes hold still while they can, so that the points are seen to move.
        held = self.workspace.dragging and extent and holds(self._ranges, extent)
        if extent and not held:
            self._ranges = diagnostic_ranges(diagnostic)
        self.setAccessibleName(diagnostic.title)
        self.show_view(diagnostic.view)

    def compose(self, cloud: Cloud) -> Figure:
        if not self.diagnostic:
            return self.figure
        return diagnostic_figure(self.diagnostic, cloud, self._ranges, self._dots)


class ErrorPlot(Plot):
    """The errors against a setting, whose value a click chooses."""

    chosen = Signal(float)

    def __init__(self, name: str) -> None:
        self.curves: ErrorCurves | None = None
        super().__init__(name, 0.9)

    def show_curves(self, curves: ErrorCurves) -> None:
        self.curves = curves
        self.show_figure(error_figure(curves))

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        return replace(super().gesture_at(position, modifiers), click=self._choose)

    def _choose(self, at: QPointF) -> None:
        if curves := self.curves:
            gaps = np.abs(curves.axis.position(curves.values) - self.frame.data(at)[0])
            self.chosen.emit(float(curves.values[gaps.argmin()]))

    def hover(self, position: QPointF | None) -> None:
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if not (way and self.curves):
            super().keyPressEvent(event)
            return
        values = np.sort(self.curves.values)
        place = int(np.abs(values - self.curves.chosen).argmin()) + way
        self.chosen.emit(float(values[min(max(place, 0), len(values) - 1)]))
