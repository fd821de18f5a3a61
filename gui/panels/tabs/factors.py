"""The loadings as a heat map, beside the scree plot."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.plots.plot import Plot
from gui.plots.small_figures import scree_figure
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.methods.factors.result import Factoring
from model.views.charts import Scree


class FactorsTab(Tab):
    key, title, shows = "loadings", _("Loadings"), Factoring
    share = 0.45

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.scree = SheetView(), Plot(_("Scree plot"), 0.9)
        layout = controls.column(
            scrolling(controls.column(self.table, controls.STRETCH)), self.scree, gap=0
        )
        layout.setStretch(0, 2)
        layout.setStretch(1, 2)
        self.hold(layout)

    def present(self, analysis: Factoring) -> None:
        self.table.show_sheet(analysis.per_term)
        self.scree.show_figure(scree_figure(Scree(*analysis.scree)))
