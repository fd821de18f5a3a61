"""Opening and saving."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.dialogs import messages, paths
from gui.jobs import Lane
from gui.workspace import Workspace
from model.analysis import Analysis
from model.display import Display
from model.document import Document
from model.files.tables import save_table
from model.notices import Refusal


class Files(QObject):
    path_changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.path: Path | None = None
        self.lane = Lane(self, "Reading")
        self.lane.refused.connect(self._tell)

    @property
    def stem(self) -> str:
        return self.path.stem if self.path else "points"

    @property
    def modified(self) -> bool:
        workspace = self._workspace
        return not workspace.history.isClean() and bool(workspace.document.table.present().any())

    def _tell(self, text: str) -> None:
        messages.tell_failure(self._window, text)

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        answer = messages.ask_to_save(self._window, self.path.name if self.path else "your points")
        return self.save() if answer == messages.Button.Save else answer == messages.Button.Discard

    def new(self) -> None:
        if self.may_discard():
            self.lane.cancel()
            self._take(None, Analysis(Document.blank()), Display())

    def choose(self) -> None:
        if path := paths.ask_to_open(self._window, "Open"):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> Analysis:
            from model.files.reading.read import read_table

            return Analysis(Document.of(*read_table(path))).prepared()

        def done(analysis: Analysis) -> None:
            if self.may_discard():
                self._take(path, analysis, Display(edit_points=False))

        self.lane.submit(read, done)

    def _take(self, path: Path | None, analysis: Analysis, display: Display) -> None:
        self.path = path
        self._workspace.open(analysis, display)
        self.path_changed.emit()

    def save(self) -> bool:
        path = paths.ask_to_write(
            self._window, "Save points", self.stem + "-edited" * bool(self.path), "csv"
        )
        if not path:
            return False
        try:
            save_table(path, self._workspace.document.table)
        except Refusal as refusal:
            self._tell(str(refusal))
            return False
        self._workspace.history.setClean()
        return True
