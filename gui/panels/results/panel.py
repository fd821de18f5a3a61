"""The plain sentence, the coefficients and the statistics."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui import controls, theme
from gui.panels.results.sums import Sums
from gui.sheets import SheetView
from gui.workspace import Workspace
from model.results import terms_sheet
from model.stats.terms import term_rows

BRIEF_COLUMNS = ("estimate", "std_error")


class ResultsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.sentence = controls.label(wrap=True)
        self.sentence.setFont(theme.font(1.1))
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.reveal = controls.button("Show the best line", lambda: workspace.show(best=True))
        self.terms, self.metrics, self.sums = SheetView(), SheetView(), Sums(workspace)
        parts = self.sentence, self.reveal, self.terms, self.metrics, self.sums
        self.setLayout(controls.column(*parts, controls.STRETCH, gap=theme.MARGIN))
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.playback.moved,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace = self._workspace
        analysis, playback = workspace.analysis, workspace.playback
        step, run = playback.moving, playback.run
        hidden = not workspace.display.best and bool(analysis.fit)
        if hidden:
            self.sentence.setText(
                "The best line is hidden. Drag “My line” to make its squares as small as you can."
            )
        else:
            self.sentence.setText(
                analysis.sentence or "Add two points or more, and the fit appears here."
            )
        controls.restyle(self.sentence, "muted", hidden or not analysis.fit)
        self.reveal.setVisible(hidden)
        if step and run and analysis.fit:
            at = f"At step {workspace.descent.steps_before + step.step:,}"
            self.terms.show_sheet(
                replace(terms_sheet(term_rows(step.model), BRIEF_COLUMNS), title=at)
            )
            errors = analysis.brief_of(step.model, 2 * step.loss * run.bowl.total_weight)
            self.metrics.show_sheet(replace(errors, title=at))
        else:
            shown = analysis.fit and (not hidden or playback.frame)
            self.terms.show_sheet(terms_sheet(analysis.terms, BRIEF_COLUMNS) if shown else None)
            self.metrics.show_sheet(analysis.brief if shown else None)
        self.sums.refresh()
