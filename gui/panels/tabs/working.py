"""A line's calculation, step by step."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from gui import theme
from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.methods.linear.least_squares import LeastSquares, is_line
from model.methods.linear.working import working
from model.views.sheet import Sheet

Working = list[tuple[str, str]]


class WorkingTab(Tab):
    key, title, shows = "working", _("Working"), LeastSquares
    absent = _("The calculation appears once there is a slope to work out.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = SheetView()
        self.steps: dict[str, QLabel] = {}
        self._form = QGridLayout()
        self._form.setHorizontalSpacing(2 * theme.MARGIN)
        self._form.setVerticalSpacing(5)
        self._form.setColumnStretch(1, 1)
        self.hold(scrolling(controls.column(self._form, self.table, controls.STRETCH, gap=14)))

    def applies(self) -> bool:
        return super().applies() and is_line(self.workspace.analysis.document)

    def work(self, analysis: LeastSquares) -> tuple[Sheet, Working] | None:
        return working(analysis)

    def present(self, result: tuple[Sheet, Working]) -> None:
        sheet, steps = result
        self.table.show_sheet(sheet)
        for name, arithmetic in steps:
            if name not in self.steps:
                self.steps[name] = controls.label(wrap=True)
                self.steps[name].setTextInteractionFlags(
                    Qt.TextInteractionFlag.TextSelectableByMouse
                )
                label = controls.label(name, muted=True)
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._form.addWidget(label, len(self.steps), 0)
                self._form.addWidget(self.steps[name], len(self.steps), 1)
            self.steps[name].setText(arithmetic)
