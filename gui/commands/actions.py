"""Every command, with its name, icon and keys, and whether it applies just now."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

Key = QKeySequence.StandardKey
Test = Callable[[], Any]


class Actions(QObject):
    """Actions by `objectName`. Each states its own conditions, and `refresh` applies them all."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window = window
        self._actions: dict[str, QAction] = {}
        self._icons: dict[str, tuple[str, str]] = {}
        self._rules: list[tuple[Callable[[bool], None], Test]] = []
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.selection_changed,
            workspace.player_changed,
            workspace.annotation_changed,
            workspace.document_changed,
        ):
            signal.connect(self.refresh)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def add(
        self,
        name: str,
        text: str,
        run: Callable[[], Any],
        keys: Key | str | list[Key | str] = "",
        icon: str = "",
        ink: str = "text",
        tip: str = "",
        enabled: Test | None = None,
        checked: Test | None = None,
        visible: Test | None = None,
        local: bool = False,
    ) -> QAction:
        """A `local` action's keys work only within the widgets that it is added to."""
        action = self._actions[name] = controls.having(
            QAction(text, self._window, checkable=checked is not None), objectName=name
        )
        spellings = keys if isinstance(keys, list) else [keys] if keys else []
        sequences = [
            s
            for key in spellings
            for s in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        ]
        action.setShortcuts(
            list({sequence.toString(): sequence for sequence in sequences}.values())
        )
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        tip = tip or action.iconText()
        if shortcut:
            tip = _("{tip} ({shortcut})").format(tip=tip, shortcut=shortcut)
        action.setToolTip(controls.tooltip(tip))
        if local:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        if not local:  # whatever it acts on must hold what is still being typed
            action.triggered.connect(lambda: controls.finish_typing(self._window))
        action.triggered.connect(lambda: run())
        action.triggered.connect(self.refresh)
        for setter, test in (
            (action.setEnabled, enabled),
            (action.setChecked, checked),
            (action.setVisible, visible),
        ):
            if test:
                self._rules.append((setter, test))
        if icon:
            action.setIconVisibleInMenu(False)
            self.set_icon(name, icon, ink)
        return action

    def show_with(self, separator: QAction, group: list[QAction]) -> None:
        self._rules.append((separator.setVisible, lambda: any(a.isVisible() for a in group)))

    def set_icon(self, name: str, icon: str, ink: str = "text") -> None:
        self._icons[name] = icon, ink
        self[name].setIcon(theme.icon(icon, ink))

    def recolour(self) -> None:
        for name, (icon, ink) in self._icons.items():
            self.set_icon(name, icon, ink)

    def refresh(self) -> None:
        for setter, test in self._rules:
            setter(bool(test()))
