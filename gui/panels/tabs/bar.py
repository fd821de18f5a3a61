"""The tabs together."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTabBar

from gui.panels.tabs.classes import ConfusionTab, FiveTab, TermsTab
from gui.panels.tabs.compare import CompareTab
from gui.panels.tabs.curve import CurveTab
from gui.panels.tabs.descent.tab import DescentTab
from gui.panels.tabs.diagnostics import DiagnosticsTab, FacetsTab
from gui.panels.tabs.effects import EffectsTab
from gui.panels.tabs.examples import ExamplesTab
from gui.panels.tabs.factors import FactorsTab
from gui.panels.tabs.generator import GeneratorTab
from gui.panels.tabs.groups import GroupsTab
from gui.panels.tabs.overfitting import OverfittingTab
from gui.panels.tabs.overview import OverviewTab
from gui.panels.tabs.penalty import PenaltyTab
from gui.panels.tabs.predict import PredictTab
from gui.panels.tabs.residuals import ResidualsTab
from gui.panels.tabs.sampling import SamplingTab
from gui.panels.tabs.steps import StepsTab
from gui.panels.tabs.suggest import SuggestTab
from gui.panels.tabs.summary import SummaryTab
from gui.panels.tabs.tab import Tab
from gui.panels.tabs.threshold import ThresholdTab
from gui.panels.tabs.working import WorkingTab
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _


class Tabs(QTabBar):
    """Their names. The stage places the tabs themselves."""

    changed = Signal()  # another is open, or they are all put away or brought back

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        controls.having(self, drawBase=False, expanding=False, accessibleName=_("Tabs"))
        self.descent = DescentTab(workspace)
        others = (
            StepsTab,
            TermsTab,
            FiveTab,
            ConfusionTab,
            FactorsTab,
            CurveTab,
            SuggestTab,
            PenaltyTab,
            ResidualsTab,
            SamplingTab,
            OverfittingTab,
            FacetsTab,
            ThresholdTab,
            EffectsTab,
            GroupsTab,
            DiagnosticsTab,
            SummaryTab,
            CompareTab,
            PredictTab,
            WorkingTab,
            GeneratorTab,
        )
        tabs = (
            ExamplesTab(workspace),
            OverviewTab(workspace),
            self.descent,
            *(kind(workspace) for kind in others),
        )
        self.pages: dict[str, Tab] = {tab.key: tab for tab in tabs}
        for tab in tabs:
            self.addTab(tab.title)
        self.currentChanged.connect(self.changed)
        self.currentChanged.connect(self._follow_analysis, Qt.ConnectionType.QueuedConnection)
        workspace.analysis_changed.connect(self._follow_analysis)
        workspace.tab_asked.connect(self.open)
        self._follow_analysis()

    @property
    def current(self) -> Tab:
        return list(self.pages.values())[self.currentIndex()]

    def offers(self, key: str) -> bool:
        return self.isTabVisible(list(self.pages).index(key))

    def open(self, key: str) -> None:
        """After the key and a slash may come a choice within that tab."""
        key, _slash, choice = key.partition("/")
        self.show()
        if self.offers(key):
            self.setCurrentIndex(list(self.pages).index(key))
            if choice:
                self.pages[key].choose(choice)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.changed.emit()

    def _follow_analysis(self) -> None:
        # With either of these there is nothing else to look at.
        only = next((key for key in ("examples", "overview") if self.pages[key].applies()), None)
        applying = [tab.key == only if only else tab.applies() for tab in self.pages.values()]
        # The next tab is chosen first, or Qt would show each in turn as its neighbour is hidden.
        for place in (place for place, applies in enumerate(applying) if applies):
            if not self.isTabVisible(place):
                self.setTabVisible(place, True)
        if not applying[self.currentIndex()]:
            self.setCurrentIndex(applying.index(True))
        for place in (place for place, applies in enumerate(applying) if not applies):
            if self.isTabVisible(place):
                self.setTabVisible(place, False)
