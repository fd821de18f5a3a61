"""From the answer down: the sentence, the estimates, the squares and the statistics."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QToolButton, QWidget

from gui.panels.results.my_line import MyLineFields
from gui.panels.results.sums import SumsChart
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack, SheetView
from model.core.text.phrases import left_to_right
from model.core.translation import _
from model.results.structure import Structure

HIDDEN = _("The best fit is hidden. Drag “My line” to make its squares as small as you can.")


class ResultsPanel(QWidget):
    def __init__(self, workspace: Workspace, keep: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self.sentence = controls.label(wrap=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reveal = controls.button(
            _("Show the best fit"), lambda: workspace.change_display(best=True)
        )
        self.sheets, self.sums = SheetStack(), SumsChart(workspace)
        self.mine, self.statistics = MyLineFields(workspace), SheetView()
        self.full = controls.having(
            QToolButton(), text=_("Full summary ›"), objectName="disclosure"
        )
        self.full.clicked.connect(lambda: workspace.tab_asked.emit("summary"))
        self.disclosure = controls.Disclosure(_("All statistics"), self.full)
        self.disclosure.setChecked(bool(QSettings().value("all_statistics", False, bool)))
        self.disclosure.toggled.connect(self._disclose)
        self.keep = controls.button(
            _("Add to the table"), keep, _("As new columns, for other models")
        )
        self.setLayout(
            controls.column(
                self.sentence,
                self.reveal,
                self.sheets,
                self.mine,
                self.sums,
                controls.column(self.statistics, self.disclosure, self.full, gap=0),
                self.keep,
                controls.STRETCH,
                gap=10,
            )
        )
        self._throttle = Throttle(self, self._refresh)
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.playback.moved,
        ):
            signal.connect(self._throttle.request)
        self._refresh()

    def _disclose(self, shown: bool) -> None:
        QSettings().setValue("all_statistics", shown)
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
        sheets = scene.sheets
        scores = next((sheet for sheet in sheets if sheet.leading), None)
        self.sheets.show_sheets([sheet for sheet in sheets if sheet is not scores])
        in_full = self.disclosure.isChecked()
        self.disclosure.setVisible(scores is not None)
        self.full.setVisible(bool(analysis.model) and not hidden and (in_full or not scores))
        if scores and not in_full:
            scores = replace(scores, rows=scores.rows[: scores.leading])
        self.statistics.show_sheet(scores)
        self.mine.refresh(scene)
        self.sums.refresh(scene)
