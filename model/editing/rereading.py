"""The same file, read another way, under the work that was done on it."""

from dataclasses import replace

from model.data.cells import Cells
from model.data.table import Column, Table
from model.editing.document import Document
from model.editing.edits import with_columns
from model.expressions.tree import names_in


def read_again(old: Document, new: Document) -> tuple[Document, list[str]]:
    """`new` with the work that was done on `old`; and what could not come along."""
    if _rows_of_file(old) == _rows_of_file(new):
        table = _with_edits(new.table, old.table)
        carried = replace(old, receipt=new.receipt, order=None)
    else:  # whatever names single rows would now name others
        table = new.table
        carried = replace(
            new,
            specs=tuple(replace(spec, without=()) for spec in old.specs),
            active=old.active,
            filters=tuple(replace(each, first_new=table.size) for each in old.filters),
        )
    document = with_columns(carried, _with_computed(table, old.table))
    return document, _losses(old, document)


def _rows_of_file(document: Document) -> object:
    """What decides which of the file's rows each id stands for."""
    assert document.receipt
    used, left_out = document.receipt.used, [row.line for row in document.receipt.left_out]
    return used.sheet, used.header_row, left_out, document.table.rows_read


def _with_edits(table: Table, old: Table) -> Table:
    table = replace(table, size=old.size, deleted=old.deleted)
    for column in old.columns:
        if column.name in table.names and table[column.name].kind == column.kind:
            fresh = table[column.name]
            cells = Cells(fresh.cells.base, column.cells.patches)
            table = table.with_column(column.name, replace(fresh, cells=cells))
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
            "your edits": len(edited) + len(document.removed()),
            "your exclusions": len(document.excluded.changed()) + left_out,
            "some filters": len(document.filters),
        }

    assert old.receipt
    kept, known = work(new), {*old.receipt.columns, *new.table.names}
    return [
        *(what for what, amount in work(old).items() if kept[what] < amount),
        *(f"the column “{name}”" for name in old.table.names if name not in known),
    ]
