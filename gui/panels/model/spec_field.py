"""A line of text that stands for the spec: a formula or an equation."""

import re
from collections.abc import Callable

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit

from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.expressions.parser import Mistake
from model.core.expressions.tree import quoted
from model.data.table import Table
from model.document.document import Document
from model.fitting.spec import Spec


class SpecField(QLineEdit):
    """A mistake is pointed at, and the last good fit stays, marked as out of date."""

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        undo: str,
        read: Callable[[Spec, str, Table], Spec],
        write: Callable[[Document], str],
    ) -> None:
        super().__init__()
        self._workspace, self._read, self._write = workspace, read, write
        self._undo = undo
        self.setAccessibleName(name)
        self.editingFinished.connect(self._take)
        self._names = QStringListModel(self)
        self.names = QCompleter(
            self._names, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive
        )
        self.names.setWidget(self)
        self.names.activated.connect(self._complete)
        self.textEdited.connect(self._offer_names)
        workspace.document_changed.connect(self._follow)
        self._follow()

    @property
    def _begun(self) -> str:
        """The name that is being typed."""
        before = self.text()[: self.cursorPosition()]
        found = re.search(r"`[^`]*$" if before.count("`") % 2 else r"\w*$", before)
        return found[0] if found else ""

    def _offer_names(self) -> None:
        begun, names = self._begun.lstrip("`").casefold(), self._workspace.document.table.names
        fitting = [name for name in names if begun in name.casefold()] if len(begun) > 1 else []
        fitting.sort(key=lambda name: not name.casefold().startswith(begun))
        self._names.setStringList(fitting)
        if fitting and begun not in map(str.casefold, fitting):
            self.names.complete()
        elif popup := self.names.popup():
            popup.hide()

    def _complete(self, name: str) -> None:
        self.cursorBackward(True, len(self._begun))
        self.insert(quoted(name))

    def _take(self) -> None:
        workspace = self._workspace
        if not self.isModified():
            return
        try:
            spec = self._read(workspace.document.spec, self.text(), workspace.document.table)
        except Mistake as mistake:
            controls.restyle(self, "refused", True)
            self.setSelection(mistake.start, mistake.stop - mistake.start)
            workspace.hold_back(str(mistake))
            return
        self.setModified(False)
        workspace.hold_back(None)
        workspace.change_spec(self._undo, spec=spec)
        self._follow()

    def _follow(self) -> None:
        if self.text() != (text := self._write(self._workspace.document)):
            self.setText(text)
            self.setCursorPosition(len(text) if self.hasFocus() else 0)
        controls.restyle(self, "refused", False)
