"""Opening and saving."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePath

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui.dialogs import messages, paths
from gui.state.jobs import Lane
from gui.state.workspace import NO_DEMO, Demo, Workspace
from gui.widgets import controls
from model.core.arrays import Ids
from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.receipt import ReadOptions
from model.document.document import Document
from model.document.rereading import read_again
from model.methods.starting import blank_document, document_of, unguessed
from model.reading.errors import OTHER_ENCODING
from model.results.analysing import analyse
from model.results.analysis import Analysis
from model.views.display import Display

MOST_RECENT = 10
NO_TABLE = _("The clipboard holds no table, so nothing was pasted.")
Source = Path | str  # a table's file, or pasted text


def read_source(source: Source, options: ReadOptions) -> Document:
    # The readers are slow to import, and the window must not wait for them to appear.
    from model.reading.read import read_pasted, read_table

    return document_of(
        *(read_table(source, options) if isinstance(source, Path) else read_pasted(source, options))
    )


def _read_pasted_table(text: str) -> Document:
    """A word or a sentence on the clipboard is no table, though it could be read as one."""
    document = read_source(text, ReadOptions())
    table = document.table
    has_values = any(column.kind != "text" for column in table.columns)
    if table.size < 2 or not (has_values or (len(table.columns) > 1 and "\t" in text)):
        raise Refusal(NO_TABLE)
    return document


def _own_work(document: Document) -> object:
    """What the user may have put into an example, beyond trying its settings."""
    table = document.table
    return (
        [(c.name, c.cells.patches and c.cells, c.expression) for c in table.columns],
        table.deleted.changed().tolist(),
        document.excluded.changed().tolist(),
        [spec for place, spec in enumerate(document.specs) if place != document.active],
        document.filters,
    )


def _part_of(document: Document) -> object:
    return document.receipt and (document.receipt.used.sheet, document.receipt.used.table)


def _stamp(path: Path) -> object:
    """It differs once anything has written to the file."""
    try:
        about = path.stat()
    except OSError:
        return None
    return (about.st_ino, about.st_size, about.st_mtime_ns) if path.is_file() else None


class Files(QObject):
    path_changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.path: Path | None = None
        self._in_project = False  # whether saving may write to `path`
        self._sources: dict[int, tuple[object, Source]] = {}
        self._opening: Path | None = None
        self._saved = workspace.document, workspace.display  # as last opened or saved
        self._stamp: object = None  # of the project's file at that time
        self.reading, self.saving = Lane(self, _("Reading")), Lane(self, _("Saving"))
        self.reading.refused.connect(self._tell_unread)
        self.saving.refused.connect(partial(messages.tell_failure, window))
        workspace.reread_asked.connect(self.reread)

    @property
    def _given_name(self) -> str:
        receipt = self._workspace.document.receipt
        recovered = receipt and PurePath(receipt.name).suffix and receipt.name
        return file_name(self.path) if self.path else recovered or ""

    @property
    def name(self) -> str:
        return self._given_name or _("Untitled")

    @property
    def stem(self) -> str:
        return PurePath(self._given_name).stem or _("untitled")

    @property
    def saved_as(self) -> str | None:
        """The project that holds the work just as it is."""
        return self.name if self._in_project and not self.modified else None

    @property
    def modified(self) -> bool:
        workspace = self._workspace
        history, now, (document, then) = workspace.history, workspace.kept_display, self._saved
        if now.calibrating and now.typed and now.typed != then.typed:
            return True  # readings from an instrument
        if self._in_project:
            return not history.isClean() or (now.typed, now.descents) != (then.typed, then.descents)
        if workspace.demo is not NO_DEMO:  # it opens again at will
            example = workspace.demo.example
            given = (document, *(example.documents if example else ()))
            return _own_work(workspace.document) not in map(_own_work, given)
        return not history.isClean() and (
            self.path is not None or workspace.document.table.size > 0 or history.index() > 1
        )

    def check_target(self, path: Path, kind: str) -> None:
        """A project knows its source only by name."""
        from model.files.targets import check_target

        receipt = self._workspace.document.receipt
        sources = [source] if (source := self._workspace.source_file) else []
        sources += [path] if receipt and file_name(path) == receipt.name and not sources else []
        check_target(path, kind, sources)

    @property
    def source(self) -> Source | None:
        """Where the present table can be read again from. A project holds no such thing."""
        receipt = self._workspace.document.receipt
        return self._sources.get(id(receipt.used), (None, None))[1] if receipt else None

    @staticmethod
    def recent() -> list[Path]:
        return [Path(name) for name in map(str, QSettings().value("recent", [], list))]  # type: ignore[call-overload]

    def may_discard(self) -> bool:
        controls.finish_typing(self._window)
        self.saving.wait()
        if not self.modified:
            return True
        if not self.path:
            question = _("Save your work as a project? Unsaved work will be lost.")
        elif self._in_project:
            question = _("Save the changes to {name}? Unsaved work will be lost.")
        else:
            question = _("Save your work on {name} as a project? Unsaved work will be lost.")
        answer = messages.ask_to_save(self._window, question.format(name=self.name))
        if answer == messages.Button.Save:
            self.save()
            self.saving.wait()
        return answer == messages.Button.Discard or not self.modified

    def new(self) -> None:
        self.load(lambda: (blank_document(), Display()), None)

    def choose(self) -> None:
        if path := paths.ask_to_open(self._window, _("Open"), f"*.leastwise {paths.TABLES}"):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> tuple[Document, Display]:
            from model.files.opening import open_document
            from model.files.project import is_project

            document, display = open_document(path)
            return document if is_project(path) or document.saved else unguessed(document), display

        self.load(read, path)

    def load(
        self,
        read: Callable[[], tuple[Document, Display]],
        path: Path | None,
        then: Callable[[], None] | None = None,
        demo: Demo = NO_DEMO,
        unsaved: bool = False,
    ) -> None:
        """The open work is touched only once the new one has been read and fitted.

        What is `unsaved` is in no file, and would be lost with the window.
        """
        stamp = path and _stamp(path)

        def work() -> tuple[Analysis, Display, bool, Ids]:
            from model.files.project import is_project

            document, display = read()
            rows = document.shown_rows()  # held until shown, so that the table finds them ready
            analysis = analyse(document, display.look).prepared(display)
            return analysis, display, bool(path and is_project(path)), rows

        def done(result: tuple[Analysis, Display, bool, Ids]) -> None:
            if not self.may_discard():
                return
            analysis, display, self._in_project, _ids = result
            self._sources.clear()
            if path and not self._in_project:
                self._note_source(analysis.document, path)
            self._workspace.source_file = None if self._in_project else path
            self._saved, self._stamp = (analysis.document, display), stamp
            self._workspace.open(analysis, display, demo)
            if unsaved:
                self._workspace.history.resetClean()
            self._set_path(path)
            if not analysis.document.table.size:
                self._workspace.tab_asked.emit("predict" if analysis.model else "examples")
            if then:
                then()

        self._opening = path
        self.reading.submit(work, done)

    def _tell_unread(self, text: str) -> None:
        if text == NO_TABLE:
            self._workspace.say(text)
            return
        path = self._opening
        way_out = None
        if path and OTHER_ENCODING in text:
            way_out = _("Choose how to read it…"), partial(self._open_with_options, path)
        messages.tell_failure(self._window, text, way_out)

    def _open_with_options(self, path: Path) -> None:
        from gui.dialogs.receipt import ReceiptDialog

        dialog = ReceiptDialog(self._window, None, partial(read_source, path))
        if dialog.exec() and (document := dialog.document):
            self.load(lambda: (unguessed(document), Display(edit_points=False)), path)
        dialog.deleteLater()

    def paste_table(self) -> None:
        """As a new, untitled document."""
        text = QApplication.clipboard().text()
        if len(text.strip().splitlines()) < 2:
            self._workspace.say(NO_TABLE)
            return
        self.load(
            lambda: (unguessed(_read_pasted_table(text)), Display(edit_points=False)),
            None,
            lambda: self._note_source(self._workspace.document, text),
            unsaved=True,
        )

    def show_receipt(self) -> None:
        from gui.dialogs.receipt import ReceiptDialog

        source, document = self.source, self._workspace.document
        dialog = ReceiptDialog(
            self._window, document, partial(read_source, source) if source else None
        )
        if dialog.exec() and source and dialog.document and dialog.document is not document:
            self._adopt(source, dialog.document)
        dialog.deleteLater()

    def reread(self, options: ReadOptions) -> None:
        if source := self.source:
            self._opening = None
            self.reading.submit(partial(read_source, source, options), partial(self._adopt, source))
        else:
            self._workspace.say(
                _(
                    "A project does not hold the file that it came from. Open that file to read it"
                    " another way."
                )
            )

    def _adopt(self, source: Source, read: Document) -> None:
        """Put the table as read again in the document's place, as a step that can be undone."""
        workspace = self._workspace
        is_other, was_saved = _part_of(read) != _part_of(workspace.document), not self.modified
        read, lost = read_again(workspace.document, read)
        if is_other and (self._in_project or (lost and not was_saved)):
            # Other content must not be saved over this project, nor silently take its edits' place.
            path = source if isinstance(source, Path) else None
            noting = partial(self._note_source, read, source)
            self.load(lambda: (read, Display(edit_points=False)), path, noting, unsaved=not path)
            return
        self._note_source(read, source)
        workspace.change_display(edit_points=False)
        workspace.edit(_("read again"), read)
        if is_other and was_saved:
            workspace.history.setClean()
        elif lost:
            workspace.say(
                _("The table was read afresh, without {lost}. Undo goes back.").format(
                    lost=listing(lost, 6)
                )
            )

    def _note_source(self, document: Document, source: Source) -> None:
        if document.receipt:
            self._sources[id(document.receipt.used)] = document.receipt.used, source

    def save(self) -> None:
        self.saving.wait()
        if not (self.path and self._in_project):
            self.save_as()
            return
        answer: str | None = "replace"
        if _stamp(self.path) not in (None, self._stamp):
            answer = messages.ask_about_changed(self._window, self.name)
        if answer == "replace":
            self._save_to(self.path)
        elif answer == "save_as":
            self.save_as(_("{stem} (mine)").format(stem=self.stem))

    def save_as(self, stem: str | None = None) -> None:
        if path := paths.ask_to_write(
            self._window, _("Save project"), stem or self.stem, "leastwise"
        ):
            self._save_to(path)

    def _save_to(self, path: Path) -> None:
        from model.files.project import save_project

        self.saving.wait()
        workspace = self._workspace
        document, display = workspace.document, workspace.kept_display

        def write() -> object:
            self.check_target(path, "project")
            save_project(path, document, display)
            return _stamp(path)

        def done(stamp: object) -> None:
            self._in_project, self._saved, self._stamp = True, (document, display), stamp
            # An edit made while the file was being written is still unsaved.
            if workspace.document is document:
                workspace.history.setClean()
            else:
                workspace.history.resetClean()
            self._set_path(path)

        self.saving.submit(write, done)

    def _set_path(self, path: Path | None) -> None:
        self.path = path
        if path and paths.is_nameable(path):
            paths.remember(path)
            others = [str(other) for other in self.recent() if other != path.resolve()]
            QSettings().setValue("recent", [str(path.resolve()), *others][:MOST_RECENT])
        self.path_changed.emit()
