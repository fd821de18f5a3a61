"""Copying, pasting and emptying the table's cells."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QApplication

from gui.panels.table.view import TableView
from gui.widgets import controls
from gui.widgets.sheets import copy_rows
from model.core.text.guarding import guarded
from model.core.translation import _
from model.document import edits
from model.document.document import Document
from model.files.tables import texts


def copy(view: TableView) -> None:
    """The selected cells; or, with their headers, whole columns or rows selected on a plot."""
    cells, workspace = view.cells, view.workspace
    table, places = cells.table, view.selected_columns()
    ids = (
        cells.ids[view.selected_rows()]
        if places
        else cells.ids[np.isin(cells.ids, workspace.selection)]
    )
    columns = [table.columns[place] for place in places] or table.columns
    header = (
        [[guarded(c.name) for c in columns]] if not places or len(ids) == len(cells.ids) > 1 else []
    )
    mark = controls.decimal_mark()

    def rows() -> list[list[str]]:
        return header + [
            list(row) for row in zip(*(texts(table, c, ids, mark) for c in columns), strict=True)
        ]

    if len(ids):
        workspace.errand.submit(rows, copy_rows)


def paste(view: TableView) -> None:
    from model.reading.typed import split_pasted

    held = QApplication.clipboard().mimeData()
    rows = split_pasted(held.text(), from_a_sheet="<table" in held.html().lower()) if held else []
    if not rows:
        return
    cursor, chosen, places = view.currentIndex(), view.selected_rows(), view.selected_columns()
    if not view.selectionModel().isSelected(cursor):  # keys can move it without the selection
        chosen, places = chosen[:0], [max(cursor.column(), 0)]
    ids = view.cells.ids[chosen[0] if len(chosen) else max(cursor.row(), 0) :]
    if len(rows) == len(rows[0]) == 1 and len(chosen) > 1:
        rows, ids = (
            [rows[0] * len(places)] * len(chosen),
            view.cells.ids[chosen],
        )  # one value fills the selection
    first = min(places[0], len(view.workspace.document.table.columns))
    view.workspace.attempt(
        _("paste"),
        partial(
            edits.paste,
            ids=ids,
            first_column=first,
            rows=rows,
            decimal_mark=controls.decimal_mark(),
        ),
    )


def empty(view: TableView) -> None:
    def emptied(document: Document) -> Document:
        table = document.table
        for block in view.blocks():
            ids = view.cells.ids[block.top() : block.bottom() + 1]
            columns = [
                c for c in table.columns[block.left() : block.right() + 1] if not c.expression
            ]
            if len(ids):
                table = table.put(ids, {column.name: column.cells.blank for column in columns})
        return document.with_table(table)

    if len(view.selected_rows()):
        view.workspace.attempt(_("empty cells"), emptied)
