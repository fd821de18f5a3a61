"""The table with its name and size."""

from PySide6.QtWidgets import QWidget

from gui import controls, theme
from gui.panels.table.view import TableView
from gui.workspace import Workspace
from model.text.phrases import count


class TablePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.view = TableView(workspace)
        self._name, self.size_line = controls.Line(bold=True), controls.Line(ink="muted")
        heading = controls.column(self._name, self.size_line, gap=0)
        heading.setContentsMargins(theme.MARGIN, theme.GAP, theme.GAP, 4)
        self.setLayout(controls.column(heading, self.view, gap=0))
        workspace.document_changed.connect(self._refresh)
        workspace.selection_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        receipt, selected = self._workspace.document.receipt, len(self._workspace.selection)
        self._name.setText(receipt.name if receipt else "Points")
        self.size_line.setText(
            count(len(self.view.cells.ids), "row")
            + (f", {selected:,} selected" if selected else "")
        )
