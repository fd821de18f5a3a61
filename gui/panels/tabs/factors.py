"""The loadings as a heat map, beside the scree plot."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.plots.plot import Plot
from gui.plots.small_figures import scree_figure
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.methods.factors.result import Factoring


class FactorsTab(Tab):
    title, needs = "Loadings", "factors"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.scree = SheetView(), Plot("Scree plot", 0.9)
        layout = controls.row(
            scrolling(controls.column(self.table, controls.STRETCH)), self.scree, gap=0
        )
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.hold(layout)

    def present(self, analysis: Factoring) -> None:
        self.table.show_sheet(analysis.loadings)
        self.scree.show_figure(scree_figure(*analysis.scree))
