"""Every result, in full."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack
from model.results.analysis import Analysis
from model.results.regression import Regression
from model.views.sheet import Sheet


class SummaryTab(Tab):
    title = "Summary"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tables, self.lists = SheetStack(), SheetStack(side_by_side=True)
        self.hold(scrolling(controls.column(self.tables, self.lists, controls.STRETCH, gap=16)))

    def refresh(self) -> None:
        # Any other kind's summary takes too long.
        self.follows_drags = isinstance(self.workspace.analysis, Regression)
        super().refresh()

    def work(self, analysis: Analysis) -> list[Sheet]:
        return analysis.sheets

    def present(self, sheets: list[Sheet]) -> None:
        self.tables.show_sheets([sheet for sheet in sheets if sheet.columns])
        self.lists.show_sheets([sheet for sheet in sheets if not sheet.columns])
