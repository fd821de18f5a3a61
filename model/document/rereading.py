"""The same file, read another way, under the work that was done on it."""

from dataclasses import replace

import numpy as np

from model.core.expressions.tree import names_in
from model.core.text.names import distinct_names
from model.core.translation import _
from model.data.cells import Cells
from model.data.table import Column, Table
from model.document.document import Document
from model.document.edits import with_columns, with_names


def read_again(old: Document, new: Document) -> tuple[Document, list[str]]:
    """`new` with the work that was done on `old`; and what could not come along."""
    new = _under_same_names(new, old)
    if _rows_of_file(old) == _rows_of_file(new) and _holds_same_cells(old, new):
        table = _with_edits(new.table, old.table)
        carried = replace(old, receipt=new.receipt, order=None)
    else:  # whatever names single rows would now name others
        table = new.table
        carried = replace(
            new,
            specs=tuple(replace(spec, without=()) for spec in old.specs),
            active=old.active,
            shelved=old.shelved,
            filters=tuple(replace(each, first_new=table.size) for each in old.filters),
        )
    document = with_columns(carried, _with_computed(table, old.table))
    return document, _losses(old, document)


def _rows_of_file(document: Document) -> object:
    """What decides which of the file's rows each id stands for."""
    assert document.receipt
    used, left_out = document.receipt.used, [row.line for row in document.receipt.left_out]
    return used.sheet, used.table, used.header_row, left_out, document.table.rows_read


def _under_same_names(new: Document, old: Document) -> Document:
    """Columns keep the names that the user gave them."""
    given = {column.header: column.name for column in old.table.columns if column.header}
    names = distinct_names(given.get(column.header, column.name) for column in new.table.columns)
    return with_names(new, dict(zip(new.table.names, names, strict=True)))


def _holds_same_cells(old: Document, new: Document) -> bool:
    """Once the file has been written to, only equal cells show that its rows have not moved."""
    assert old.receipt and new.receipt
    if old.receipt.stamp == new.receipt.stamp:
        return True
    read = {column.header: column for column in new.table.columns}
    return all(
        (fresh := read.get(column.header))
        and fresh.kind == column.kind
        and np.array_equal(fresh.cells.base, column.cells.base, equal_nan=column.kind != "text")
        for column in old.table.columns
        if column.header
    )


def _with_edits(table: Table, old: Table) -> Table:
    table = replace(table, size=old.size, deleted=old.deleted)
    for column in old.columns:
        if column.name in table.names and table[column.name].kind == column.kind:
            fresh = table[column.name]
            cells = Cells(fresh.cells.base, column.cells.patches)
            table = table.with_column(column.name, replace(fresh, cells=cells, typed=column.typed))
        elif column.name not in table.names and _is_typed(column):
            table = table.with_column(column.name, column)
    return table


def _is_typed(column: Column) -> bool:
    return not column.expression and not len(column.cells.base)


def _with_computed(table: Table, old: Table) -> Table:
    for column in old.columns:
        numeric = {each.name for each in table.columns if each.kind != "text"}
        computable = column.expression and set(names_in(column.expression)) <= numeric
        if computable and column.name not in table.names:
            table = table.with_column(column.name, column)
    return table


def _losses(old: Document, new: Document) -> list[str]:
    def work(document: Document) -> dict[str, int]:
        edited = [c for c in document.table.columns if c.cells.patches and len(c.cells.base)]
        left_out = sum(len(spec.without) for spec in document.specs)
        return {
            _("your edits"): len(edited) + len(document.removed()),
            _("your exclusions"): len(document.excluded.changed()) + left_out,
            _("the test rows from another file"): len(document.test_files),
            _("some filters"): len(document.filters),
            _("the weights"): sum(spec.weights is not None for spec in document.specs),
            _("some of the models' terms"): sum(len(spec.terms) for spec in document.specs),
        }

    kept, known = work(new), set(new.table.names)
    made = [column.name for column in old.table.columns if not column.header]
    return [
        *(what for what, amount in work(old).items() if kept[what] < amount),
        *(_("the column “{name}”").format(name=name) for name in made if name not in known),
    ]
