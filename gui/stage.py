"""The stage: the canvas, with plots beside it, and sheets, one bar and the tabs beneath."""

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from gui import theme
from gui.panels.tabs.bar import Tabs
from gui.panels.tabs.tab import Tab
from gui.panels.tabs.transport import Transport
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.spotlight import Spotlight
from model.core.translation import _

SHEET_SHARE = 0.4  # of the stage's height


class Stage(QWidget):
    playback_opened = Signal()

    def __init__(self, workspace: Workspace, centre: QLayout, transport: list[QAction]) -> None:
        super().__init__()
        controls.having(self, objectName="paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabs, self.transport = Tabs(workspace), Transport(workspace, transport)
        pages = self.tabs.pages.values()
        self._centre = controls.holding(centre)
        self._beside = controls.holding(controls.column(*(tab for tab in pages if tab.share)))
        self._beneath = controls.holding(controls.column(*(tab for tab in pages if not tab.share)))
        self._across = controls.splitter(Qt.Orientation.Horizontal, self._centre, self._beside)
        self._down = controls.splitter(Qt.Orientation.Vertical, self._across, self._beneath)
        for each in (self._across, self._down):
            each.splitterMoved.connect(self._remember)
        self.spotlight = Spotlight(self._down, self)

        bars = controls.row(
            self.transport, *(tab.bar for tab in pages if tab.bar), gap=theme.MARGIN
        )
        bars.setStretch(0, 1)
        bars.setContentsMargins(6, 0, theme.MARGIN, 0)
        self.bar = controls.having(QFrame(), objectName="bar")
        self.bar.setLayout(bars)
        self.bar.setFixedHeight(self.fontMetrics().height() + 18)
        self.bar.addActions(transport)
        self.enlarge = controls.having(
            controls.IconButton("arrows-out-simple", _("Take the whole stage"), "muted"),
            checkable=True,
            toolTip=_("Let this tab take the whole stage"),
        )
        self.enlarge.clicked.connect(self._enlarge)
        self.spotlight.changed.connect(self._follow_spotlight)
        self.corner = controls.row(self.enlarge, gap=0)
        self._names = controls.holding(controls.row(self.tabs, self.corner, gap=0), "names")
        self._names.layout().setStretch(0, 1)  # type: ignore[union-attr]
        sheets = (tab.beneath for tab in pages if tab.beneath)
        layout = controls.column(self._down, *sheets, self.bar, self._names, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.tabs.changed.connect(self._open)
        self.tabs.tabBarClicked.connect(self._announce_playback)
        self._open()

    def _open(self) -> None:
        self.spotlight.release()
        current = None if self.tabs.isHidden() else self.tabs.current
        # The last tab goes first, as it takes its playback and its marks on the canvas with it.
        for tab in sorted(self.tabs.pages.values(), key=lambda tab: tab is current):
            for part in filter(None, (tab.bar, tab.beneath, tab)):
                part.setVisible(tab is current)
        is_beside = bool(current and current.share)
        self._beside.setVisible(is_beside)
        self._beneath.setVisible(bool(current) and not is_beside)
        self.transport.setVisible(bool(current and current.plays))
        # It is kept while it is empty under the examples, so that the first click moves nothing.
        self.bar.setVisible(
            bool(current and (current.plays or current.bar or current.key == "examples"))
        )
        self.enlarge.setVisible(current is not None)
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        tab, width, height = self.tabs.current, self.width(), self.height()
        kept = QSettings().value(self._key(tab), 0.0, float)
        assert isinstance(kept, float)
        if tab.share:
            beside = round(kept * width) or tab.width_in(self.size())
            self._across.setSizes([width - beside, beside])
        else:
            beneath = round((kept or SHEET_SHARE) * height)
            self._down.setSizes([height - beneath, beneath])

    def _remember(self) -> None:
        tab = self.tabs.current
        sizes = (self._across if tab.share else self._down).sizes()
        QSettings().setValue(self._key(tab), sizes[1] / sum(sizes))

    def _key(self, tab: Tab) -> str:
        """Tabs of one shape share their size; a lecture has sizes of its own."""
        return f"stage/{tab.share} at {theme.text_scale()}"

    def _enlarge(self, on: bool) -> None:
        self.spotlight.release()
        if on:
            self.spotlight.toggle(self.tabs.current)

    def _follow_spotlight(self) -> None:
        self.enlarge.setChecked(self.spotlight.isVisible())
        self.arrange()

    def _announce_playback(self, place: int) -> None:
        if place >= 0 and list(self.tabs.pages.values())[place].plays:
            self.playback_opened.emit()
