"""The stage: the canvas, with plots beside it, and sheets, one bar and the tabs beneath."""

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

from gui import theme
from gui.panels.tabs.bar import Tabs
from gui.panels.tabs.tab import USUAL_SHARE, Tab
from gui.panels.tabs.transport import Transport
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.controls import Words
from gui.widgets.spotlight import Spotlight
from model.core.translation import _


class Stage(QWidget):
    playback_opened = Signal()

    def __init__(
        self,
        workspace: Workspace,
        centre: QLayout,
        words: tuple[Words, Words],
        transport: list[QAction],
    ) -> None:
        """The `words` stand above the canvas and below it."""
        super().__init__()
        self._words = words
        self._in_column: bool | None = None
        self._whole = False  # whether the tab has the whole stage
        controls.having(self, objectName="paper")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabs, self.transport = Tabs(workspace), Transport(workspace, transport)
        pages = self.tabs.pages.values()
        for sheet in (tab.beneath for tab in pages if tab.beneath):
            centre.addWidget(sheet)
        self._centre = controls.holding(centre)
        self._beside = controls.holding(controls.column(*(tab for tab in pages if tab.share)))
        self._beneath = controls.holding(controls.column(*(tab for tab in pages if not tab.share)))
        for holder in (self._centre, self._beside, self._beneath):
            holder.setMinimumSize(180, 90)  # whatever is in it must not make the window grow
        self._across = controls.splitter(Qt.Orientation.Horizontal, self._centre, self._beside)
        self._top = controls.holding(controls.column(self._across, gap=0))
        self._across.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._down = controls.splitter(Qt.Orientation.Vertical, self._top, self._beneath)
        for each in (self._across, self._down):
            each.splitterMoved.connect(self._remember)
        self.spotlight = Spotlight(self._across, self._top)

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
        self.corner = controls.row(self.enlarge, gap=0)
        self._names = controls.holding(controls.row(self.tabs, self.corner, gap=0), "names")
        self._names.layout().setStretch(0, 1)  # type: ignore[union-attr]
        layout = controls.column(self._down, self.bar, self._names, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.tabs.changed.connect(self._follow_tabs)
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
        self._centre.setVisible(
            not current or not (current.share == 1 or (is_beside and self._whole))
        )
        self._top.setVisible(not current or is_beside or not self._whole)
        self.enlarge.setChecked(self._whole)
        self._beneath.setVisible(bool(current) and not is_beside)
        self.transport.setVisible(bool(current and current.plays))
        # It is kept while it is empty under the examples, so that the first click moves nothing.
        self.bar.setVisible(
            bool(current and (current.plays or current.bar or current.key == "examples"))
        )
        self.enlarge.setVisible(bool(current and current.share < 1))
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        tab, width, height = self.tabs.current, self.width(), self.height()
        kept = QSettings().value(self._key(tab), 0.0, float)
        assert isinstance(kept, float)
        self._place_words(theme.text_scale() > theme.LARGER and 0 < tab.share <= USUAL_SHARE)
        if tab.share:
            beside = round(kept * width) or tab.width_in(self.size())
            self._across.setSizes([width - beside, beside])
        else:
            beneath = round((kept or tab.tallness) * height)
            self._down.setSizes([height - beneath, beneath])

    def _place_words(self, in_column: bool) -> None:
        """Across the stage, except in a lecture, where the surface needs the height."""
        for words in self._words:
            words.hold_lines(3 if in_column and words is self._words[0] else 2)
        if in_column != self._in_column:
            self._in_column, (above, below) = in_column, self._words
            box = (self._centre if in_column else self._top).layout()
            assert isinstance(box, QBoxLayout)
            for place, words in ((0, above), (-1, below)):
                was_hidden = words.isHidden() and words is above
                box.insertWidget(place, words)
                words.setHidden(was_hidden)

    def _remember(self) -> None:
        tab = self.tabs.current
        sizes = (self._across if tab.share else self._down).sizes()
        QSettings().setValue(self._key(tab), sizes[1] / sum(sizes))

    def _key(self, tab: Tab) -> str:
        """Tabs of one shape share their size; a lecture has sizes of its own."""
        return f"stage/{tab.share or -tab.tallness} at {theme.text_scale()}"

    def _enlarge(self, on: bool) -> None:
        self._whole = on
        self._open()

    def come_back(self) -> bool:
        """Whether anything had taken the whole stage."""
        had = self._whole or self.spotlight.isVisible()
        if had:
            self._enlarge(False)
        return had

    def _follow_tabs(self) -> None:
        self._enlarge(False)

    def _announce_playback(self, place: int) -> None:
        if place >= 0 and list(self.tabs.pages.values())[place].plays:
            self.playback_opened.emit()
