"""Present: the stage alone, on the whole screen, with large text and thick lines."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QToolButton, QWidget

from gui.stage import Stage
from gui.widgets import controls
from model.core.translation import _


class Presenter(QObject):
    changed = Signal()

    def __init__(self, window: QMainWindow, stage: Stage) -> None:
        super().__init__(window)
        self._window = window
        self.active = False
        self._put_away: list[QWidget] = []
        self._state = window.windowState()
        # The menus stay within reach, as a lecture needs other lines and other examples.
        self.menus = controls.IconButton("list", _("Menus"), "muted")
        self.menus.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menus.setMenu(controls.menu(window))
        self.leave = controls.IconButton("x", _("Leave Present (Esc)"), "muted")
        self.leave.clicked.connect(self.stop)
        for button in (self.menus, self.leave):
            controls.having(button, toolTip=button.text(), visible=False)
            stage.corner.addWidget(button)

    def start(self, around: list[QWidget]) -> None:
        window = self._window
        self._put_away = [widget for widget in around if not widget.isHidden()]
        self._state = window.windowState()
        self._turn(True)
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen)

    def stop(self) -> None:
        if self.active:
            self._turn(False)
            self._window.setWindowState(self._state)

    def _turn(self, on: bool) -> None:
        self.active, menus = on, self._window.menuBar().actions()
        self.menus.menu().addActions(menus)
        for action in menus:  # a hidden menu bar's keys would not work
            (self._window.addAction if on else self._window.removeAction)(action)
        if on:
            for widget in self._put_away:
                widget.hide()
        self.changed.emit()
        for widget in (self.menus, self.leave, *self._put_away):
            widget.setVisible(on == (widget in (self.menus, self.leave)))
