"""The main window: it lays the panels out and wires the commands, and does nothing else."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QScrollArea, QToolBar, QWidget

from gui import theme
from gui.commands import menus
from gui.commands.actions import Actions, Key
from gui.commands.editing import add_edit_commands, add_table_commands
from gui.commands.files import add_file_commands
from gui.commands.playing import add_playback_commands
from gui.commands.viewing import add_view_commands
from gui.commands.welcome import add_welcome_commands
from gui.dialogs.axis import edit_axis
from gui.files.autosave import Autosaver
from gui.files.exports import Exports
from gui.files.opening import Files
from gui.files.recovery import Recovery
from gui.panels.headline import Headline
from gui.panels.lesson import LessonStrip
from gui.panels.model.panel import ModelPanel
from gui.panels.notice_line import NoticeLine
from gui.panels.results.panel import ResultsPanel
from gui.panels.results.sums import SumsStrip
from gui.panels.status import StatusBar
from gui.panels.table.panel import TablePanel
from gui.plots.canvas import Canvas
from gui.plots.plot import Plot
from gui.presenting import Presenter
from gui.stage import Stage
from gui.state.jobs import Lane
from gui.state.playback import Playback
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

TABLE_WIDTHS = 165, 300  # between which it suits its columns, until the user sizes it
SIDE_WIDTH = 276
TURNS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}
TITLE_BAR = 36  # pixels at most; its true height is not known until the window is shown
STALE_AFTER = 150  # milliseconds; any sooner and a quick refit would flicker


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        controls.having(self, acceptDrops=True)
        theme.apply(_application(), _theme_choice())
        theme.scale_text(self, 1.0)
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
        self.lesson, self.sums = LessonStrip(workspace), SumsStrip(workspace)
        centre = controls.column(self.recovery, self.headline, self.canvas, self.sums, gap=0)
        self.stage = Stage(workspace, centre, (self.lesson, self.notices), transport)
        self.tabs, self.presenter = self.stage.tabs, Presenter(self, self.stage)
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
        self._size_text()
        actions.refresh()
        self._retitle()
        self.canvas.take_keys()

    def _lay_out(self) -> None:
        self.side = controls.having(
            QScrollArea(widgetResizable=True), minimumWidth=250, focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.side.setWidget(
            controls.holding(
                controls.column(self.model, self.results, margin=theme.MARGIN, gap=theme.MARGIN)
            )
        )
        self._table_wants = 0
        self.table.setMinimumWidth(120)
        self.stage.setMinimumWidth(560)
        parts = self.table, self.stage, self.side
        self._panes = controls.splitter(Qt.Orientation.Horizontal, *parts, growing=1)
        self.setCentralWidget(self._panes)

    def _add_window_commands(self) -> None:
        add = self.commands.add
        add("quit", _("&Quit"), self.close, [Key.Quit, "Ctrl+Q"])
        panels = {
            "table_panel": (_("&Table"), self.table),
            "side_panel": (_("&Results"), self.side),
            "tabs_panel": (_("Tabs"), self.tabs),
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
        add("large_text", _("Lar&ger text"), self._toggle_text, "Ctrl+L", checked=_wants_large_text)
        add(
            "present",
            _("&Present"),
            self._toggle_presenting,
            "F5",
            "presentation",
            tip=_("The stage alone, large enough for a projector"),
            checked=lambda: self.presenter.active,
        )
        self._panels = {name: panel for name, (_text, panel) in panels.items()}

    def _connect(self) -> None:
        workspace = self.workspace
        workspace.unsaved_changed.connect(self._retitle)
        workspace.history.indexChanged.connect(self._retitle)
        self.files.path_changed.connect(self._retitle)
        workspace.opened.connect(self.canvas.take_keys)
        self.stage.playback_opened.connect(self.canvas.take_keys)  # so that Space plays
        self.tabs.descent.rate.finished.connect(self.canvas.take_keys)
        self.presenter.changed.connect(self._follow_presenter)
        self.table.view.columns_sized.connect(self._suit_table)
        self.table.whole.toggled.connect(self._open_table)
        self._panes.splitterMoved.connect(self._keep_panes)
        self.exports.done.connect(self.status.announce)
        self.canvas.axis_asked.connect(partial(edit_axis, self, workspace, self.canvas))
        for plot in self.findChildren(Plot):
            self._connect_plot(plot)
        for tab in self.tabs.pages.values():
            tab.plot_made.connect(self._connect_plot)
        self._stale = QTimer(self, singleShot=True, interval=STALE_AFTER)
        self._stale.timeout.connect(self._mark_stale)
        workspace.lane.busy_changed.connect(self._watch_staleness)
        workspace.lane.cancelled.connect(self._mark_stale)
        workspace.opened.connect(self._mark_stale)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    def _connect_plot(self, plot: Plot) -> None:
        plot.export_asked.connect(partial(self.exports.plot, plot))
        plot.copy_asked.connect(partial(self.exports.copy_plot, plot))
        plot.enlarge_asked.connect(partial(self.stage.spotlight.toggle, plot))

    def _open_table(self, whole: bool) -> None:
        self.stage.setVisible(not whole)
        self._size_panes()

    def _suit_table(self, wanted: int) -> None:
        self._table_wants = wanted
        self._size_panes()

    def _size_panes(self) -> None:
        """As the user left them; or with the table as wide as its columns, if they all fit."""
        if self.presenter.active or not self.isVisible():
            return
        if self.table.whole.isChecked():
            side = self.side.width()
            self._panes.setSizes([self._panes.width() - side, 0, side])
            return
        if isinstance(state := QSettings().value("layout/panes"), QByteArray):
            self._panes.restoreState(state)
            return
        scale, width = theme.text_scale(), self._panes.width()
        least, most, side = (round(each * scale) for each in (*TABLE_WIDTHS, SIDE_WIDTH))
        usual = (least + most) // 2
        wanted = max(self._table_wants, least, min(self.table.title_width, usual))
        table = wanted if wanted <= most else usual
        self._panes.setSizes([table, width - table - side - 2, side])

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._size_panes()

    def _keep_panes(self) -> None:
        QSettings().setValue("layout/panes", self._panes.saveState())

    def _toggle_presenting(self) -> None:
        if self.presenter.active:
            self.presenter.stop()
        else:
            bars = self.menuBar(), *self.findChildren(QToolBar), self.status
            self.presenter.start([*bars, self.table, self.side])

    def _follow_presenter(self) -> None:
        self._follow_system_theme()
        self._size_text()
        self.canvas.take_keys()
        self.commands.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self.stage.come_back():
            self.presenter.stop()
        elif self.lesson.isVisible() and event.key() in TURNS:  # the keys that a clicker sends
            self.lesson.go_to(self.lesson.place + TURNS[event.key()])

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

    def _toggle_text(self) -> None:
        QSettings().setValue("large_text", not _wants_large_text())
        self._size_text()

    def _size_text(self) -> None:
        presenting, usual = self.presenter.active, theme.LARGER if _wants_large_text() else 1.0
        theme.scale_text(self, theme.PROJECTED_TEXT if presenting else usual)
        self.side.setMinimumWidth(round(SIDE_WIDTH * usual))
        self.sums.setVisible(presenting)
        self.stage.arrange()
        QTimer.singleShot(0, self, self._size_panes)  # once the new sizes of text have been taken

    def _choose_theme(self, choice: str) -> None:
        QSettings().setValue("theme", choice)
        self._follow_system_theme()

    def _follow_system_theme(self) -> None:
        weight = theme.PROJECTED_LINES if self.presenter.active else 1.0
        theme.apply(_application(), _theme_choice(), weight)
        self.commands.recolour()

    def _restore(self) -> None:
        settings = QSettings()
        geometry = settings.value("geometry")
        if not isinstance(geometry, QByteArray) or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            height = room.height() - TITLE_BAR
            self.resize(min(1360, max(room.width(), 1000)), min(840, max(height, 640)))
        for name, panel in self._panels.items():
            panel.setHidden(bool(settings.value(f"hidden/{name}", False, bool)))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self.presenter.stop()
        self.exports.lane.wait()
        self.autosaver.finish()
        self.recovery.finish()
        for playback in self.findChildren(Playback):
            playback.load(None)
        for lane in self.findChildren(Lane):
            lane.cancel()
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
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


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _toggle(panel: QWidget) -> None:
    panel.setVisible(panel.isHidden())


def _theme_choice() -> str:
    return str(QSettings().value("theme", "system"))


def _wants_large_text() -> bool:
    return bool(QSettings().value("large_text", False, bool))
