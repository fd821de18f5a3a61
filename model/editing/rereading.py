"""The same file, read another way, under the work that was done on it."""

from dataclasses import replace

from model.data.table import Table
from model.editing.document import Document
from model.editing.edits import with_columns
from model.expressions.tree import names_in


def read_again(old: Document, new: Document) -> tuple[Document, list[str]]:
    """`new` with the old models, computed columns and filters; and what could not come along.

    Whatever names single rows is dropped, as the rows may have other numbers now.
    """
    table = _with_computed(new.table, old.table)
    carried = replace(
        new,
        specs=tuple(replace(spec, without=()) for spec in old.specs),
        active=old.active,
        filters=tuple(replace(each, first_new=table.size) for each in old.filters),
    )
    document = with_columns(carried, table)
    as_read = old.receipt.columns if old.receipt else ()
    own = [name for name in old.table.names if name not in as_read and name not in table.names]
    losses = {
        "your edits": len(old.altered()) or len(old.removed()),
        "your exclusions": len(old.excluded.changed()) or any(s.without for s in old.specs),
        "some filters": len(document.filters) < len(old.filters),
        **{f"the column “{name}”": True for name in own},
    }
    return document, [what for what, lost in losses.items() if lost]


def _with_computed(table: Table, old: Table) -> Table:
    for column in old.columns:
        numeric = {each.name for each in table.columns if each.kind != "text"}
        computable = column.expression and set(names_in(column.expression)) <= numeric
        if computable and column.name not in table.names:
            table = table.with_column(column.name, column)
    return table
