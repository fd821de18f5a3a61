"""The small plots in the tabs."""

from gui.plots.figure import Figure
from gui.plots.frame import Ranges
from gui.plots.layers import Cloud
from gui.plots.point_plot import PointPlot
from gui.plots.small_figures import diagnostic_figure, diagnostic_ranges
from gui.state.workspace import Workspace
from model.core.translation import _
from model.views.charts import Diagnostic


class DiagnosticPlot(PointPlot):
    def __init__(self, workspace: Workspace) -> None:
        self.diagnostic: Diagnostic | None = None
        self._ranges: Ranges = (0.0, 1.0), (0.0, 1.0)
        super().__init__(workspace, _("Diagnostic"), 0.9)

    def show_diagnostic(self, diagnostic: Diagnostic) -> None:
        self.diagnostic, extent = diagnostic, diagnostic.view.points.extent
        # In a drag the axes hold still while they can, so that the points are seen to move.
        held = (
            self.workspace.dragging
            and extent
            and all(
                r[0] <= e[0] and e[1] <= r[1] for e, r in zip(extent, self._ranges, strict=True)
            )
        )
        if extent and not held:
            self._ranges = diagnostic_ranges(diagnostic)
        self.setAccessibleName(diagnostic.title)
        self.show_view(diagnostic.view)

    def compose(self, cloud: Cloud) -> Figure:
        return (
            diagnostic_figure(self.diagnostic, cloud, self._ranges)
            if self.diagnostic
            else self.figure
        )
