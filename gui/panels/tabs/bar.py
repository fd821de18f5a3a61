"""The tabs together."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget

from gui.panels.tabs.classes import ConfusionTab, FiveTab, TermsTab
from gui.panels.tabs.compare import CompareTab
from gui.panels.tabs.curve import CurveTab
from gui.panels.tabs.descent.tab import DescentTab
from gui.panels.tabs.diagnostics import DiagnosticsTab
from gui.panels.tabs.examples import ExamplesTab
from gui.panels.tabs.factors import FactorsTab
from gui.panels.tabs.generator import GeneratorTab
from gui.panels.tabs.penalty import PenaltyTab
from gui.panels.tabs.predict import PredictTab
from gui.panels.tabs.steps import StepsTab
from gui.panels.tabs.suggest import SuggestTab
from gui.panels.tabs.summary import SummaryTab
from gui.panels.tabs.tab import Tab
from gui.panels.tabs.transport import Transport
from gui.panels.tabs.working import WorkingTab
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _


class Tabs(QTabWidget):
    enlarged = Signal(bool)
    playback_opened = Signal()

    def __init__(self, workspace: Workspace, transport: list[QAction]) -> None:
        super().__init__()
        self.descent = DescentTab(workspace, transport)
        others = (
            TermsTab,
            FiveTab,
            ConfusionTab,
            FactorsTab,
            CurveTab,
            SuggestTab,
            PenaltyTab,
            SummaryTab,
            DiagnosticsTab,
            CompareTab,
            PredictTab,
            WorkingTab,
            GeneratorTab,
        )
        self.pages: dict[str, Tab] = {
            tab.key: tab
            for tab in (
                ExamplesTab(workspace),
                self.descent,
                StepsTab(workspace, transport),
                *(kind(workspace) for kind in others),
            )
        }
        for tab in self.pages.values():
            self.addTab(tab, tab.title)
        self.enlarge = controls.having(
            controls.IconButton("arrows-out-simple", _("Enlarge the tabs"), "muted"),
            checkable=True,
            toolTip=_("Enlarge"),
        )
        self.enlarge.toggled.connect(self.enlarged)
        corners = [tab.corner for tab in self.pages.values() if tab.corner]
        self.setCornerWidget(
            controls.holding(controls.row(*corners, self.enlarge, gap=0)), Qt.Corner.TopRightCorner
        )
        self.currentChanged.connect(self._show_corner)
        self.tabBarClicked.connect(self._announce_playback)
        workspace.analysis_changed.connect(self._follow_analysis)
        workspace.tab_asked.connect(self.open)
        self._follow_analysis()
        self._show_corner()

    def open(self, key: str) -> None:
        self.show()
        self.setCurrentWidget(self.pages[key])

    def _follow_analysis(self) -> None:
        applying = [tab.applies() for tab in self.pages.values()]
        # The next tab is chosen first, or Qt would show each in turn as its neighbour is hidden.
        for place in (place for place, applies in enumerate(applying) if applies):
            if not self.isTabVisible(place):
                self.setTabVisible(place, True)
        if not applying[self.currentIndex()]:
            self.setCurrentIndex(applying.index(True))
        for place in (place for place, applies in enumerate(applying) if not applies):
            if self.isTabVisible(place):
                self.setTabVisible(place, False)

    def _announce_playback(self, place: int) -> None:
        if (page := self.widget(place)) and page.findChild(Transport):
            self.playback_opened.emit()

    def _show_corner(self) -> None:
        for tab in self.pages.values():
            if tab.corner:
                tab.corner.setVisible(tab is self.currentWidget())
