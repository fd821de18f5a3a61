"""The main window: it lays the panels out and wires the commands, and does nothing else."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QScrollArea, QSplitter, QWidget

from gui import theme
from gui.commands import menus
from gui.commands.actions import Actions, Key
from gui.commands.editing import add_edit_commands, add_table_commands
from gui.commands.files import add_file_commands
from gui.commands.viewing import add_playback_commands, add_view_commands
from gui.commands.welcome import add_welcome_commands
from gui.dialogs.axis import edit_axis
from gui.files.autosave import Autosaver
from gui.files.exports import Exports
from gui.files.opening import Files
from gui.files.recovery import Recovery
from gui.panels.headline import Headline
from gui.panels.model.panel import ModelPanel
from gui.panels.notice_line import NoticeLine
from gui.panels.results.panel import ResultsPanel
from gui.panels.status import StatusBar
from gui.panels.table.panel import TablePanel
from gui.panels.tabs.bar import Tabs
from gui.plots.canvas import Canvas
from gui.plots.plot import Plot
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

TABS_HEIGHT = 200
TITLE_BAR = 36  # pixels at most; its true height is not known until the window is shown
STALE_AFTER = 150  # milliseconds; any sooner and a quick refit would flicker


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        controls.having(self, acceptDrops=True)
        self._apply_theme()
        self.workspace = workspace = Workspace(self)
        self.files = Files(self, workspace)
        self.exports = Exports(self, workspace, self.files)
        self.commands = actions = Actions(self, workspace)
        self.canvas = Canvas(workspace)
        add_file_commands(actions, workspace, self.files, self.exports, self.canvas)
        add_edit_commands(actions, workspace, self.canvas)
        add_view_commands(actions, workspace, self.canvas)
        add_playback_commands(actions, workspace)
        transport = [actions[name] for name in menus.TRANSPORT.split()]
        self.canvas.addActions(transport)

        self.table = TablePanel(workspace)
        add_table_commands(actions, workspace, self.files, self.table)
        self.autosaver = Autosaver(self, workspace, self.files)
        self.recovery = Recovery(self.files, self.autosaver)
        self.headline, self.notices = Headline(workspace), NoticeLine(workspace)
        self.model = ModelPanel(workspace)
        self.results = ResultsPanel(workspace, actions["keep_columns"].trigger)
        self.tabs = Tabs(workspace, transport)
        lanes = [
            self.files.reading,
            self.files.saving,
            self.exports.lane,
            workspace.errand,
            workspace.lane,
            workspace.descent.lane,
            workspace.steps.lane,
            *(tab.lane for tab in self.tabs.pages.values()),
        ]
        self.status = StatusBar(workspace, lanes, actions["receipt"])
        self.setStatusBar(self.status)
        self._lay_out()
        self._add_window_commands()
        add_welcome_commands(actions, workspace, self.files, self)
        menus.build_bars(self, actions)
        self._connect()
        self._restore()
        if _wants_large_text():
            self._size_text()
        actions.refresh()
        self._retitle()
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        stage = controls.holding(
            controls.column(self.recovery, self.headline, self.canvas, self.notices, gap=0), "paper"
        )
        self.side = controls.having(
            QScrollArea(widgetResizable=True), minimumWidth=250, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.side.setWidget(
            controls.holding(
                controls.column(self.model, self.results, margin=theme.MARGIN, gap=theme.MARGIN)
            )
        )
        middle = _splitter(
            "middle", Qt.Orientation.Vertical, {stage: 430, self.tabs: TABS_HEIGHT}, stage
        )
        self.tabs.enlarged.connect(
            lambda large: middle.setSizes(
                [middle.height() // 3, middle.height() * 2 // 3]
                if large
                else [middle.height() - TABS_HEIGHT, TABS_HEIGHT]
            )
        )
        self.setCentralWidget(
            _splitter(
                "across",
                Qt.Orientation.Horizontal,
                {self.table: 215, middle: 780, self.side: 285},
                middle,
            )
        )

    def _add_window_commands(self) -> None:
        add = self.commands.add
        add("quit", _("&Quit"), self.close, [Key.Quit, "Ctrl+Q"])
        panels = {
            "table_panel": (_("&Table"), self.table),
            "side_panel": (_("&Results"), self.side),
            "tabs_panel": (_("Ta&bs"), self.tabs),
        }
        for number, (name, (text, panel)) in enumerate(panels.items(), 1):
            add(
                name,
                text,
                partial(_toggle, panel),
                f"Ctrl+{number}",
                checked=partial(lambda p: not p.isHidden(), panel),
            )
        for choice, text in {
            "system": _("System theme"),
            "light": _("Light theme"),
            "dark": _("Dark theme"),
        }.items():
            add(
                choice,
                text,
                partial(self._choose_theme, choice),
                checked=partial(lambda c: _theme_choice() == c, choice),
            )
        add("large_text", _("&Larger text"), self._toggle_text, "Ctrl+L", checked=_wants_large_text)
        self._panels = {name: panel for name, (_text, panel) in panels.items()}

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.unsaved_changed.connect(self._retitle)
        workspace.history.indexChanged.connect(self._retitle)
        self.files.path_changed.connect(self._retitle)
        workspace.opened.connect(self.canvas.setFocus)
        self.tabs.playback_opened.connect(self.canvas.setFocus)  # so that Space plays
        self.exports.done.connect(self.status.announce)
        self.canvas.axis_asked.connect(partial(edit_axis, self, workspace, self.canvas))
        for plot in self.findChildren(Plot):
            plot.export_asked.connect(partial(self.exports.plot, plot))
            plot.copy_asked.connect(partial(self.exports.copy_plot, plot))
        self._stale = QTimer(self, singleShot=True, interval=STALE_AFTER)
        self._stale.timeout.connect(self._mark_stale)
        workspace.lane.busy_changed.connect(self._watch_staleness)
        workspace.lane.cancelled.connect(self._mark_stale)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _watch_staleness(self) -> None:
        if not self.workspace.out_of_date:
            self._stale.stop()
            self._mark_stale()
        elif not self._stale.isActive():
            self._stale.start()

    def _mark_stale(self) -> None:
        stale = self.workspace.out_of_date or self.workspace.held_back
        for widget in (self.headline, self.results):
            widget.setEnabled(not stale)
        # A tab's own controls must stay live under the hand that is changing the model with them.
        abandoned = self.workspace.out_of_date and not self.workspace.lane.busy
        for tab in self.tabs.pages.values():
            tab.setEnabled(not stale or (tab.changes_model and not abandoned))
        controls.restyle(self.canvas, "stale", stale and not self.workspace.dragging)

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.files.name.replace('[*]', '[*][*]')}[*] – Leastwise")
        self.setWindowModified(self.files.modified)

    def _apply_theme(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        theme.apply(app, _theme_choice())

    def _toggle_text(self) -> None:
        QSettings().setValue("large_text", not _wants_large_text())
        self._size_text()

    def _size_text(self) -> None:
        theme.enlarge_text(self, large := _wants_large_text())
        self.side.setMinimumWidth(round(285 * theme.LARGER) if large else 250)

    def _choose_theme(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self._follow_system_theme()

    def _follow_system_theme(self) -> None:
        self._apply_theme()
        self.commands.recolour()

    def _restore(self) -> None:
        settings = QSettings()
        geometry = settings.value("geometry")
        if not isinstance(geometry, QByteArray) or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            height = room.height() - TITLE_BAR
            self.resize(min(1360, max(room.width(), 1000)), min(840, max(height, 640)))
        for splitter in self.findChildren(QSplitter):
            if isinstance(state := settings.value(f"layout/{splitter.objectName()}"), QByteArray):
                splitter.restoreState(state)
        for name, panel in self._panels.items():
            panel.setHidden(bool(settings.value(f"hidden/{name}", False, bool)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self.exports.lane.wait()
        self.autosaver.finish()
        self.recovery.finish()
        self.workspace.playback.load(None)
        for lane in self.findChildren(Lane):
            lane.cancel()
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        for splitter in self.findChildren(QSplitter):
            settings.setValue(f"layout/{splitter.objectName()}", splitter.saveState())
        for name, panel in self._panels.items():
            settings.setValue(f"hidden/{name}", panel.isHidden())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        event.acceptProposedAction()
        # Later, so that a question about unsaved work does not hold up the program it came from.
        QTimer.singleShot(0, self, partial(self.files.open, path))


def _splitter(
    name: str, orientation: Qt.Orientation, sizes: dict[QWidget, int], growing: QWidget
) -> QSplitter:
    splitter = controls.having(
        QSplitter(orientation, handleWidth=1, childrenCollapsible=False), objectName=name
    )
    for place, widget in enumerate(sizes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, int(widget is growing))
    splitter.setSizes(list(sizes.values()))
    return splitter


def _toggle(panel: QWidget) -> None:
    panel.setVisible(panel.isHidden())


def _theme_choice() -> str:
    return str(QSettings().value("theme", "system"))


def _wants_large_text() -> bool:
    return bool(QSettings().value("large_text", False, bool))
