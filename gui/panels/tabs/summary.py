"""Every result, in full."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack
from model.core.translation import _
from model.results.result import Result
from model.views.sheet import Sheet


class SummaryTab(Tab):
    key, title = "summary", _("Summary")
    needs_rows, tallness = False, 0.45

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tables, self.lists = SheetStack(), SheetStack(side_by_side=True)
        self.hold(scrolling(controls.column(self.tables, self.lists, controls.STRETCH, gap=16)))

    def refresh(self) -> None:
        self.follows_drags = self.workspace.analysis.method.result.is_quick
        super().refresh()

    def work(self, analysis: Result) -> list[Sheet]:
        return analysis.sheets

    def present(self, sheets: list[Sheet]) -> None:
        self.tables.show_sheets([sheet for sheet in sheets if sheet.columns])
        self.lists.show_sheets([sheet for sheet in sheets if not sheet.columns])
