"""The plain sentence, the coefficients and the statistics."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from gui.panels.results.sums import SumsChart
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack
from model.core.text.phrases import left_to_right
from model.core.translation import _
from model.results.structure import Structure

HIDDEN = _("The best line is hidden. Drag “My line” to make its squares as small as you can.")


class ResultsPanel(QWidget):
    def __init__(self, workspace: Workspace, keep: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self.sentence = controls.label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reveal = controls.button(
            _("Show the best line"), lambda: workspace.change_display(best=True)
        )
        self.sheets, self.sums = SheetStack(), SumsChart(workspace)
        self.full = controls.having(
            QToolButton(), text=_("Full summary ›"), objectName="disclosure"
        )
        self.full.clicked.connect(lambda: workspace.tab_asked.emit("summary"))
        self.keep = controls.button(
            _("Add to the table"), keep, _("As new columns, for other models")
        )
        self.setLayout(
            controls.column(
                self.sentence,
                self.reveal,
                self.sheets,
                self.sums,
                self.keep,
                self.full,
                controls.STRETCH,
                gap=10,
            )
        )
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.playback.moved,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, scene = self._workspace, self._workspace.scene
        analysis = workspace.analysis
        hidden = scene.hides_fit
        empty = (
            ""
            if analysis.document.table.size or analysis.model
            else _("Add two points or more, and the fit appears here.")
        )
        sentence = analysis.result.sentence if analysis.result else ""
        self.sentence.setText(HIDDEN if hidden else left_to_right(sentence) or empty)
        controls.restyle(self.sentence, "muted", hidden or scene.on_the_way or not analysis.model)
        self.reveal.setVisible(hidden)
        self.keep.setVisible(isinstance(analysis, Structure) and bool(analysis.fit))
        self.full.setVisible(bool(analysis.model) and not hidden)
        self.sheets.show_sheets(scene.sheets)
        self.sums.refresh(scene)
