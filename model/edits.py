"""Edits: each takes a document and gives a new one."""

from dataclasses import replace
from typing import Any

import numpy as np

from model.arrays import Ids
from model.design.expression import renamed
from model.document import Document
from model.notices import Refusal
from model.table import Column, is_missing
from model.text.phrases import shortened
from model.view import View


def place_point(document: Document, view: View, row: int | None, x: float, y: float) -> Document:
    """Move a row's point, or add one if `row` is None."""
    assert view.x_axis.column and view.y_axis.column
    values = {view.x_axis.column: x, view.y_axis.column: y}
    return document.with_table(
        document.table.put(document.table.size if row is None else row, values)
    )


def delete_rows(document: Document, ids: Ids) -> Document:
    return document.with_table(document.table.without_rows(ids))


def clear(document: Document) -> Document:
    """The same columns and models, with no rows."""
    columns = tuple(
        replace(Column.blank(c.name, c.kind), unit=c.unit, expression=c.expression)
        for c in document.table.columns
    )
    return Document(
        replace(Document.blank().table, columns=columns), document.specs, document.active
    )


def type_cells(
    document: Document, name: str, ids: Ids, texts: list[str], decimal_mark: str
) -> Document:
    """Set cells from typed text. A column that is still empty becomes whatever is typed in it."""
    from model.files.reading.typed import kind_of_typed, read_typed

    table = document.table
    column = table[name]
    if column.expression is not None:
        raise Refusal(f"“{name}” is computed from other columns, so change those instead.")
    values: list[Any] = read_typed(texts, column, decimal_mark, document.receipt)
    unread = [text for text, value in zip(texts, values, strict=True) if value is None]
    if unread and column.kind != "text":
        if (name in document.spec.columns and kind_of_typed(texts) == "text") or not is_missing(
            table.values(name)
        ).all():
            raise Refusal(
                f"“{shortened(unread[0], 30)}” is not a {column.kind}, as the cells of"
                f" “{name}” must be."
            )
        kind = kind_of_typed(texts)
        if kind == column.kind:
            raise Refusal(f"“{shortened(unread[0], 30)}” is not a {kind}, as the other cells are.")
        retyped = document.with_table(table.with_column(name, Column.blank(name, kind)))
        return type_cells(retyped, name, ids, texts, decimal_mark)
    return document.with_table(table.put(ids, {name: np.array(values, column.cells.base.dtype)}))


def rename_column(document: Document, name: str, new: str) -> Document:
    """Models and computed columns follow the new name."""
    new, table = " ".join(new.split()), document.table
    if not new:
        raise Refusal("A column needs a name.")
    if new != name and new in table.names:
        raise Refusal(f"There is already a column “{new}”.")
    names = {name: new}
    columns = tuple(
        replace(
            c,
            name=names.get(c.name, c.name),
            expression=c.expression and renamed(c.expression, names),
        )
        for c in table.columns
    )
    specs = tuple(spec.renamed(names) for spec in document.specs)
    return replace(document, table=replace(table, columns=columns), specs=specs)
