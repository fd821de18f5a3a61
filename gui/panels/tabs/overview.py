"""A wide table's first view: every column's distribution, and one question."""

from functools import partial

from PySide6.QtWidgets import QListWidgetItem

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.glances import Cards
from model.core.translation import _
from model.methods.starting import explaining
from model.results.analysis import Analysis
from model.results.overview import Overview


class OverviewTab(Tab):
    key, title = "overview", _("Columns")
    share, changes_model = 1.0, True
    spoils = needs_model = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        question = controls.label(_("Which column do you want to explain?"))
        question.setFont(theme.font(1.3, bold=True))
        question.setContentsMargins(4, 4, 0, 0)
        self.cards = Cards()
        self.cards.itemClicked.connect(self._choose)
        self.cards.itemActivated.connect(self._choose)
        self.hold(controls.column(question, self.cards, margin=theme.GAP))

    def applies(self) -> bool:
        return self.workspace.analysis.document.is_undecided

    def work(self, analysis: Analysis) -> Overview:
        return Overview.of(analysis.document)

    def present(self, overview: Overview) -> None:
        self.cards.show_glances(overview.columns)

    def _choose(self, item: QListWidgetItem) -> None:
        if self.workspace.document.is_undecided:
            self.workspace.attempt_in_background(
                _("choose response"), partial(explaining, response=item.text())
            )
