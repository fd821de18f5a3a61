"""Opening and saving."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui.dialogs import messages, paths
from gui.state.jobs import Lane
from gui.state.workspace import NO_DEMO, Demo, Workspace
from model.analyses import analyse
from model.analyses.analysis import Analysis
from model.arrays import Ids
from model.data.receipt import Options
from model.data.table import Table
from model.editing.document import Document
from model.editing.rereading import read_again
from model.reading.errors import OTHER_ENCODING
from model.showing.display import Display
from model.text.phrases import listing

MOST_RECENT = 10
Source = Path | str  # a table's file, or pasted text


def read_source(source: Source, options: Options) -> Document:
    # The readers are slow to import, and the window must not wait for them to appear.
    from model.reading.read import read_pasted, read_table

    return Document.of(
        *(read_table(source, options) if isinstance(source, Path) else read_pasted(source, options))
    )


def _is_untouched(table: Table) -> bool:
    return all(len(c.cells.base) and not c.cells.patches for c in table.columns)


class Files(QObject):
    path_changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.path: Path | None = None
        self._in_project = False  # whether saving may write to `path`
        self._sources: dict[int, tuple[object, Source]] = {}
        self._opening: Path | None = None
        self.reading, self.saving = Lane(self, "Reading"), Lane(self, "Saving")
        self.reading.refused.connect(self._tell_unread)
        self.saving.refused.connect(partial(messages.tell_failure, window))
        workspace.reread_asked.connect(self.reread)

    @property
    def stem(self) -> str:
        return self.path.stem if self.path else "untitled"

    @property
    def modified(self) -> bool:
        workspace = self._workspace
        history, table = workspace.history, workspace.document.table
        if workspace.demo is not NO_DEMO and not self.path and _is_untouched(table):
            return False  # an example that holds none of the user's points opens again at will
        return not history.isClean() and (
            self.path is not None or self._workspace.document.table.size > 0 or history.index() > 1
        )

    @property
    def source(self) -> Source | None:
        """Where the present table can be read again from. A project holds no such thing."""
        receipt = self._workspace.document.receipt
        return self._sources.get(id(receipt.used), (None, None))[1] if receipt else None

    @staticmethod
    def recent() -> list[Path]:
        return [Path(name) for name in map(str, QSettings().value("recent", [], list))]  # type: ignore[call-overload]

    def may_discard(self) -> bool:
        self.saving.wait()
        if not self.modified:
            return True
        what = "your points as a project"
        if self.path:
            name = self.path.name
            what = (
                f"the changes to {name}"
                if self._in_project
                else f"your work on {name} as a project"
            )
        answer = messages.ask_to_save(self._window, what)
        if answer == messages.Button.Save:
            self.save()
            self.saving.wait()
        return answer == messages.Button.Discard or not self.modified

    def new(self) -> None:
        self.load(lambda: (Document.blank(), Display()), None)

    def choose(self) -> None:
        if path := paths.ask_to_open(self._window, "Open", f"*.leastwise *.json {paths.TABLES}"):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> tuple[Document, Display]:
            from model.files.opening import open_document

            return open_document(path)

        self.load(read, path)

    def load(
        self,
        read: Callable[[], tuple[Document, Display]],
        path: Path | None,
        then: Callable[[], None] | None = None,
        demo: Demo = NO_DEMO,
    ) -> None:
        """The open work is touched only once the new one has been read and fitted."""

        def work() -> tuple[Analysis, Display, bool, Ids]:
            from model.files.project import is_project

            document, display = read()
            rows = document.shown_rows()  # held until shown, so that the table finds them ready
            analysis = analyse(document, display.look).prepared(display)
            return analysis, display, bool(path and is_project(path)), rows

        def done(result: tuple[Analysis, Display, bool, Ids]) -> None:
            if not self.may_discard():
                return
            analysis, display, self._in_project, _ = result
            self._sources.clear()
            if path and not self._in_project:
                self._note_source(analysis.document, path)
            self._workspace.open(analysis, display, demo)
            self._set_path(path)
            if not analysis.document.table.size:
                self._workspace.tab_asked.emit("Predict" if analysis.model else "Examples")
            if then:
                then()

        self._opening = path
        self.reading.submit(work, done)

    def _tell_unread(self, text: str) -> None:
        path = self._opening
        way_out = None
        if path and text.endswith(f"{OTHER_ENCODING}."):
            way_out = "Choose how to read it…", partial(self._open_with_options, path)
        messages.tell_failure(self._window, text, way_out)

    def _open_with_options(self, path: Path) -> None:
        from gui.dialogs.receipt import ReceiptDialog

        dialog = ReceiptDialog(self._window, None, partial(read_source, path))
        if dialog.exec() and (document := dialog.document):
            self.load(lambda: (document, Display(edit_points=False)), path)
        dialog.deleteLater()

    def paste_table(self) -> None:
        if text := QApplication.clipboard().text():
            self._opening = None
            self.reading.submit(
                partial(read_source, text, Options()), partial(self._adopt, "paste table", text)
            )

    def show_receipt(self) -> None:
        from gui.dialogs.receipt import ReceiptDialog

        source, document = self.source, self._workspace.document
        dialog = ReceiptDialog(
            self._window, document, partial(read_source, source) if source else None
        )
        if dialog.exec() and source and dialog.document and dialog.document is not document:
            self._adopt("read again", source, dialog.document)
        dialog.deleteLater()

    def reread(self, options: Options) -> None:
        if source := self.source:
            self._opening = None
            self.reading.submit(
                partial(read_source, source, options), partial(self._adopt, "read again", source)
            )
        else:
            self._workspace.say(
                "A project does not hold the file that it came from. Open that file to read it"
                " another way."
            )

    def _adopt(self, label: str, source: Source, read: Document) -> None:
        """Put another table in the document's place, as a step that can be undone."""
        workspace = self._workspace
        lost: list[str] = []
        if source == self.source:
            read, lost = read_again(workspace.document, read)
        self._note_source(read, source)
        workspace.change_display(edit_points=False)
        workspace.edit(label, read, NO_DEMO)
        if lost:
            workspace.say(f"The table was read afresh, without {listing(lost, 6)}. Undo goes back.")

    def _note_source(self, document: Document, source: Source) -> None:
        if document.receipt:
            self._sources[id(document.receipt.used)] = document.receipt.used, source

    def save(self) -> None:
        if self.path and self._in_project:
            self._save_to(self.path)
        else:
            self.save_as()

    def save_as(self) -> None:
        if path := paths.ask_to_write(self._window, "Save project", self.stem, "leastwise"):
            self._save_to(path)

    def _save_to(self, path: Path) -> None:
        from model.files.project import save_project

        self.saving.wait()
        workspace = self._workspace
        document = workspace.document

        def done(_: None) -> None:
            # An edit made while the file was being written is still unsaved.
            if workspace.document is document:
                workspace.history.setClean()
            else:
                workspace.history.resetClean()
            self._in_project = True
            self._set_path(path)

        self.saving.submit(partial(save_project, path, document, workspace.display), done)

    def _set_path(self, path: Path | None) -> None:
        self.path = path
        if path:
            paths.remember(path)
            others = [str(other) for other in self.recent() if other != path.resolve()]
            QSettings().setValue("recent", [str(path.resolve()), *others][:MOST_RECENT])
        self.path_changed.emit()
