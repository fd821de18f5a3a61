"""The four residual plots, linked to the canvas and the table."""

from gui.panels.tabs.tab import Tab
from gui.plots.side_plots import DiagnosticPlot
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.results.diagnostics import Diagnostic, diagnostics
from model.results.regression import Regression


class DiagnosticsTab(Tab):
    title, needs = "Diagnostics", "diagnostics"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plots = [DiagnosticPlot(workspace) for _ in range(4)]
        self.hold(controls.row(*self.plots, gap=0))

    def work(self, analysis: Regression) -> list[Diagnostic] | None:
        if not analysis.fit or not analysis.training:
            return None
        found = diagnostics(analysis.fit, analysis.training, analysis.influence)
        _ = [each.view.points.extent for each in found]  # here, and not on the GUI thread
        return found

    def present(self, found: list[Diagnostic]) -> None:
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(found))
            if place < len(found):
                plot.show_diagnostic(found[place])
