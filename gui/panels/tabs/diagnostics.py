"""The four residual plots, linked to the canvas and the table."""

from gui.panels.tabs.tab import Tab
from gui.plots.side_plots import DiagnosticPlot
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.regression import Regression, has_residuals
from model.views.charts import Diagnostic


class DiagnosticsTab(Tab):
    key, title, shows = "diagnostics", _("Diagnostics"), Regression

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plots = [DiagnosticPlot(workspace) for _place in range(4)]
        self.hold(controls.row(*self.plots, gap=0))

    def applies(self) -> bool:
        return super().applies() and has_residuals(self.workspace.analysis)

    def work(self, analysis: Regression) -> list[Diagnostic] | None:
        found = analysis.diagnostics()
        _ready = [each.view.points.extent for each in found]  # here, and not on the GUI thread
        return found or None

    def present(self, found: list[Diagnostic]) -> None:
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(found))
            if place < len(found):
                plot.show_diagnostic(found[place])
