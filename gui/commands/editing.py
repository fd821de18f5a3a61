"""Edits to the points and the table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import (
    QApplication,
)

from gui.commands.actions import Actions, Key
from gui.commands.menus import TABLE, fill
from gui.dialogs import columns, paths
from gui.files.opening import Files
from gui.panels.table import clipboard
from gui.panels.table.panel import TablePanel
from gui.plots.canvas import Canvas
from gui.state import row_commands
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.names import file_name
from model.core.translation import _
from model.data.receipt import Use
from model.document import edits
from model.document.document import Document
from model.document.test_files import with_test_file


def add_edit_commands(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    add, history = actions.add, workspace.history

    def selected() -> int:
        return len(workspace.selection)

    def travel(move: Callable[[], None]) -> None:
        if not canvas.cancel_gesture():
            move()

    undo = add(
        "undo",
        _("&Undo"),
        partial(travel, history.undo),
        Key.Undo,
        "arrow-counter-clockwise",
        enabled=history.canUndo,
    )
    redo = add(
        "redo",
        _("&Redo"),
        partial(travel, history.redo),
        [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"],
        "arrow-clockwise",
        enabled=history.canRedo,
    )
    history.canUndoChanged.connect(undo.setEnabled)
    history.canRedoChanged.connect(redo.setEnabled)
    undo.setIconText(_("Undo"))
    redo.setIconText(_("Redo"))
    history.undoTextChanged.connect(
        lambda text: undo.setText(
            _("&Undo {edit}").format(edit=controls.mnemonic_free(text)) if text else _("&Undo")
        )
    )
    history.redoTextChanged.connect(
        lambda text: redo.setText(
            _("&Redo {edit}").format(edit=controls.mnemonic_free(text)) if text else _("&Redo")
        )
    )
    add(
        "edit_points",
        _("&Edit points"),
        lambda: workspace.change_display(edit_points=not workspace.display.edit_points),
        icon="pencil-simple",
        tip=_("Let clicks add points, and drags move them"),
        checked=lambda: workspace.display.edit_points,
        visible=lambda: workspace.analysis.view.editable,
    )
    add(
        "select_all",
        _("Select &all points"),
        lambda: workspace.select(workspace.analysis.view.points.ids),
    )
    add(
        "exclude",
        _("E&xclude or include rows"),
        partial(row_commands.toggle_excluded, workspace),
        "Ctrl+K",
        enabled=selected,
    )
    add("delete", _("&Delete rows"), partial(row_commands.delete, workspace), enabled=selected)
    add(
        "clear",
        _("C&lear all points"),
        lambda: workspace.edit(_("clear"), edits.clear(workspace.document)),
        enabled=lambda: workspace.document.table.size,
    )


def add_table_commands(
    actions: Actions, workspace: Workspace, files: Files, panel: TablePanel
) -> None:
    add, view = actions.add, panel.view

    def cut() -> None:
        clipboard.copy(view)
        clipboard.empty(view)

    def paste() -> None:
        # Cells go where the table's cursor is. With no such place they are a table of their own.
        several = len(QApplication.clipboard().text().strip().splitlines()) > 1
        if view.hasFocus() and (workspace.document.table.size or not several):
            clipboard.paste(view)
        else:
            files.paste_table()

    def add_row() -> None:
        workspace.edit(_("add row"), edits.add_row(workspace.document))
        view.setCurrentIndex(view.cells.index(len(view.cells.ids) - 1, 0))
        view.setFocus()

    def add_test_file() -> None:
        from model.files.opening import open_document

        if not (path := paths.ask_to_open(panel, _("Test rows from a file"))):
            return

        def with_rows(document: Document) -> Document:
            other = open_document(path, purpose=Use((), document.conventions))[0]
            rows = other.table.taking(other.shown_rows())
            return with_test_file(document, rows, file_name(path))

        workspace.attempt_in_background(_("add test rows"), with_rows)

    add("cut", _("Cu&t"), cut, Key.Cut)
    add("copy", _("&Copy"), partial(clipboard.copy, view), Key.Copy)
    add("paste", _("&Paste"), paste, Key.Paste)
    add("add_row", _("Add ro&w"), add_row)
    add("add_column", _("&Add column…"), partial(columns.ask_new_column, panel, workspace))
    add("compute", _("&Compute column…"), partial(columns.ask_computed, panel, workspace))
    add(
        "filter",
        _("&Filter rows…"),
        lambda: columns.ask_filter(panel, workspace, panel.current_column),
        "Ctrl+F",
    )
    add("sort_up", _("&Sort ascending"), lambda: panel.sort(panel.current_column, False))
    add("sort_down", _("Sort &descending"), lambda: panel.sort(panel.current_column, True))
    add(
        "unsort",
        _("&Original order"),
        lambda: workspace.edit(_("original order"), replace(workspace.document, order=None)),
        enabled=lambda: workspace.document.order,
    )
    add(
        "fitted_columns",
        _("Show the model's &values for each row"),
        lambda: workspace.change_display(fitted_columns=not workspace.display.fitted_columns),
        checked=lambda: workspace.display.fitted_columns,
    )
    add(
        "keep_columns",
        _("&Keep them as new columns"),
        lambda: workspace.edit(
            _("keep as columns"),
            edits.keep_columns(workspace.document, workspace.analysis.table_with_fit),
        ),
        enabled=lambda: (
            workspace.analysis.training and workspace.analysis.model and not workspace.out_of_date
        ),
    )
    add(
        "test_file",
        _("&Test rows from a file…"),
        add_test_file,
        enabled=lambda: workspace.analysis.training and "test" in workspace.analysis.method.takes,
    )
    workspace.test_file_asked.connect(add_test_file)
    panel.more.setMenu(controls.menu(panel))
    fill(panel.more.menu(), actions, TABLE)
