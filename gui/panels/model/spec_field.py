"""A line of text that stands for the spec: a formula or an equation."""

from collections.abc import Callable

from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.roomy_line import RoomyLine
from model.core.expressions.parser import Mistake
from model.data.table import Table
from model.document.document import Document
from model.fitting.spec import Spec


class SpecField(RoomyLine):
    """A mistake is pointed at, and the last good fit stays, marked as out of date."""

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        undo: str,
        read: Callable[[Spec, str, Table], Spec],
        write: Callable[[Document], str],
    ) -> None:
        super().__init__(lambda: workspace.document.table.names)
        self._workspace, self._read, self._write = workspace, read, write
        self._undo = undo
        self.setAccessibleName(name)
        self.editingFinished.connect(self._take)
        workspace.opened.connect(self._follow)  # before the focus leaves, which would enter it
        workspace.document_changed.connect(self._follow)
        self._follow()

    def _take(self) -> None:
        workspace = self._workspace
        if not self.document().isModified():
            return
        try:
            spec = self._read(workspace.document.spec, self.text(), workspace.document.table)
        except Mistake as mistake:
            controls.restyle(self, "refused", True)
            self.point_at(mistake.start, mistake.stop)
            workspace.hold_back(str(mistake))
            return
        self.document().setModified(False)
        workspace.hold_back(None)
        workspace.change_spec(self._undo, spec=spec)
        self._follow()

    def _follow(self) -> None:
        if self.text() != (text := self._write(self._workspace.document)):
            self.setPlainText(text)
            self.point_at(*[len(text) * self.hasFocus()] * 2)
        controls.restyle(self, "refused", False)
