"""Edits: each takes a document and gives a new one."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from model.core import limits
from model.core.arrays import Ids
from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import names_in, renamed
from model.core.notices import Refusal
from model.core.text.names import unused_name
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.arrangement import Filter, Order, SortKey, Test
from model.data.cells import Cells
from model.data.table import Column, Table, is_missing, shown_as_written
from model.document.choosing import with_first_columns
from model.document.document import Document
from model.fitting.method import Purpose
from model.fitting.rows import require_numbers
from model.views.view import View

NOT_OF_KIND = {
    "number": _("“{text}” is not a number, as the cells of “{name}” must be."),
    "date": _("“{text}” is not a date, as the cells of “{name}” must be."),
    "time": _("“{text}” is not a time, as the cells of “{name}” must be."),
}
TYPE_TO_COMPARE = {
    "number": _("Type a number to compare “{name}” with."),
    "date": _("Type a date to compare “{name}” with."),
    "time": _("Type a time to compare “{name}” with."),
    "text": _("Type some text to compare “{name}” with."),
}


def place_point(
    document: Document, view: View, row: int | None, x: float, y: float, pen: str | None = None
) -> Document:
    """Move a row's point; or, if `row` is None, add one, of the class `pen`."""
    assert view.x_axis.column and view.y_axis.column
    table = document.table
    values = {view.x_axis.column: x, view.y_axis.column: view.y_axis.cell(y)}
    if view.pen and pen:
        values[view.pen] = pen if table[view.pen].kind == "text" else float(pen)
    return document.with_table(table.put(table.size if row is None else row, values))


def keep_columns(document: Document, wider: Table) -> Document:
    """Make what a model says of each row a part of the table."""
    ids, table = np.arange(wider.size), document.table
    for column in wider.columns[len(table.columns) :]:
        table = table.with_column(
            column.name, Column.blank(column.name, column.kind).put(ids, wider.values(column.name))
        )
    return document.with_table(table)


def add_row(document: Document) -> Document:
    return document.with_table(document.table.put(document.table.size, {}))


def delete_rows(document: Document, ids: Ids) -> Document:
    return document.with_table(document.table.without_rows(ids))


def clear(document: Document) -> Document:
    """The same columns and models, with no rows."""
    columns = tuple(
        replace(Column.blank(c.name, c.kind), unit=c.unit, expression=c.expression)
        for c in document.table.columns
    )
    specs = tuple(replace(spec, without=()) for spec in document.specs)
    return Document(Table(columns), specs, document.active)


def type_cells(
    document: Document, name: str, ids: Ids, texts: list[str], decimal_mark: str
) -> Document:
    """Set cells from typed text. A column that is still empty becomes whatever is typed in it."""
    from model.reading.typed import kind_of_typed, read_typed

    table, column = document.table, document.table[name]
    if column.expression is not None:
        raise Refusal(
            _("“{name}” is computed from other columns, so change those instead.").format(name=name)
        )
    values = read_typed(texts, column, decimal_mark, document.receipt)
    if column.kind != "text" and None in values:
        kind = kind_of_typed(texts)
        in_use = _used_for_numbers(document, name) and kind == "text"
        if kind == column.kind or in_use or not is_missing(table.values(name)).all():
            unread = shortened(texts[values.index(None)], 30)
            raise Refusal(NOT_OF_KIND[column.kind].format(text=unread, name=name))
        retyped = with_columns(document, table.with_column(name, Column.blank(name, kind)))
        return type_cells(retyped, name, ids, texts, decimal_mark)
    cells, used = (
        np.array(values, column.cells.base.dtype),
        document.receipt and document.receipt.used,
    )
    if used and column.kind == "number":
        cells[np.isin(cells, [*used.missing, *used.missing_in.get(column.header, ())])] = np.nan
    typed = zip(cells.tolist(), map(str.strip, texts), strict=True)
    spellings = [text if shown_as_written(value, text) else None for value, text in typed]
    column = column.put(ids, cells, np.array(spellings, object) if any(spellings) else None)
    return document.with_table(table.put(ids, {}).with_column(name, column))


def merge_levels(document: Document, name: str, levels: Sequence[str]) -> Document:
    """Into the commonest of them."""
    values = document.table.values(name)
    rows = {level: np.flatnonzero(values == level) for level in levels}
    commonest = max(rows, key=lambda level: len(rows[level]))
    others = np.concatenate([ids for level, ids in rows.items() if level != commonest])
    return document.with_table(document.table.put(others, {name: commonest}))


def _used_for_numbers(document: Document, name: str) -> bool:
    computed = (names_in(c.expression) for c in document.table.columns if c.expression)
    modelled = (spec.columns for spec in document.specs)
    filtered = [each.column for each in document.filters]
    return any(name in names for names in (*computed, *modelled, filtered))


def paste(
    document: Document, ids: Ids, first_column: int, rows: list[list[str]], decimal_mark: str
) -> Document:
    """Fill `ids` with rows of text, from a column rightwards. Rows and columns are added to fit."""
    width, size = max(map(len, rows)), document.table.size
    ids = np.concatenate([ids[: len(rows)], np.arange(size, size + len(rows) - len(ids))])
    limits.check_cells(
        (size + len(rows)) * max(first_column + width, len(document.table.columns)),
        _("The table"),
    )
    for offset in range(width):
        if first_column + offset >= len(document.table.columns):
            document = add_column(document, _("Column {n}").format(n=first_column + offset + 1))
        texts = [row[offset] if offset < len(row) else "" for row in rows]
        document = type_cells(
            document, document.table.names[first_column + offset], ids, texts, decimal_mark
        )
    return document


def add_column(document: Document, name: str) -> Document:
    name = unused_name(name, document.table.names)
    return document.with_table(document.table.with_column(name, Column.blank(name)))


def compute_column(
    document: Document, name: str, text: str, replacing: str | None = None
) -> Document:
    """A column that follows an expression. It may use only columns before it, so never itself."""
    table = document.table
    usable = table.names if replacing is None else table.names[: table.names.index(replacing)]
    expression = parse_expression(text, usable)
    require_numbers(table, expression)
    name = _checked_name(table, name or text, replacing)
    if replacing:
        document = rename_column(document, replacing, name)
    return document.with_table(
        document.table.with_column(name, replace(Column.blank(name), expression=expression))
    )


def rename_column(document: Document, name: str, new: str) -> Document:
    return with_names(document, {name: _checked_name(document.table, new, name)})


def with_names(document: Document, names: Mapping[str, str]) -> Document:
    """Models, filters and computed columns follow the new names."""
    table = document.table
    columns = tuple(
        replace(
            c,
            name=names.get(c.name, c.name),
            expression=c.expression and renamed(c.expression, names),
        )
        for c in table.columns
    )
    receipt = document.receipt and replace(
        document.receipt,
        remarks=tuple(
            replace(n, columns=tuple(names.get(c, c) for c in n.columns))
            for n in document.receipt.remarks
        ),
    )
    return replace(
        document,
        table=replace(table, columns=columns),
        specs=tuple(spec.renamed(names) for spec in document.specs),
        shelved=tuple(spec.renamed(names) for spec in document.shelved),
        filters=tuple(replace(f, column=names.get(f.column, f.column)) for f in document.filters),
        receipt=receipt,
    )


def _checked_name(table: Table, wanted: str, own: str | None) -> str:
    name = " ".join(wanted.split())
    if not name:
        raise Refusal(_("A column needs a name."))
    if name != own and name in table.names:
        raise Refusal(_("There is already a column “{name}”.").format(name=name))
    return name


ROLE_NAMES = {
    "weights": _("the weights"),
    "exposure": _("the exposure"),
    "trials": _("the trials"),
    "cluster": _("the clusters"),
}


def uses_of(document: Document, name: str) -> list[str]:
    """What would change, out of sight, if the column went."""
    table = document.table
    uses = [
        _("the filter {text}").format(text=each.text(table))
        for each in document.filters
        if each.column == name
    ]
    for place, spec in enumerate(document.specs):
        if place != document.active and name in spec.columns:
            uses.append(_("the pinned model “{name}”").format(name=spec.name))
        else:
            roles = spec.roles
            uses += [
                said
                for key, said in ROLE_NAMES.items()
                if (e := roles[key]) and name in names_in(e)
            ]
    for spec in document.shelved:
        if name in spec.columns and name not in document.spec.columns:
            uses.append(
                _("the model that is set aside for {label}").format(label=spec.method.label)
            )
    return uses


def delete_column(document: Document, name: str) -> Document:
    """Columns that were computed from it keep their values."""
    table = document.table
    if len(table.columns) == 1:
        raise Refusal(_("A table needs at least one column."))
    columns = tuple(
        replace(
            c,
            cells=Cells.empty(float).put(np.arange(table.size), table.values(c.name)),
            expression=None,
        )
        if c.expression and name in names_in(c.expression)
        else c
        for c in table.columns
        if c.name != name
    )
    return with_columns(document, replace(table, columns=columns))


def with_columns(document: Document, table: Table) -> Document:
    """The document over a table with other columns. What needed the lost ones starts afresh."""
    specs = []
    for spec in document.specs:
        kept = spec.within(table.names)
        lost = (spec.response and not kept.response) or (spec.terms and not kept.terms)
        if (lost or not spec.columns) and spec.method.purpose is Purpose.NUMBER:
            fresh = with_first_columns(kept, table, kept.columns[0] if kept.response else None)
            kept = replace(kept, response=kept.response or fresh.response, terms=fresh.terms)
        specs.append(kept)
    filters = tuple(each for each in document.filters if each.suits(table))
    within = (spec.within(table.names) for spec in document.shelved)
    shelved = tuple(
        kept
        for kept, spec in zip(within, document.shelved, strict=True)
        if kept == spec or (kept.terms and kept.response)
    )
    return replace(document, table=table, specs=tuple(specs), filters=filters, shelved=shelved)


def pin(document: Document, **changes: Any) -> Document:
    """Keep a copy of the active model to compare with; with `changes`, a variant of it."""
    taken = [spec.name for spec in document.specs]
    fresh = next(
        name
        for number in itertools.count(1)
        if (name := _("Model {number}").format(number=number)) not in taken
    )
    if changes:
        variant = document.spec.changed(**changes)
        return replace(
            document,
            specs=(*document.specs, replace(variant, name=unused_name(variant.name, taken))),
        )
    return replace(
        document, specs=(*document.specs, replace(document.spec, name=fresh)), active=len(taken)
    )


def activate(document: Document, place: int) -> Document:
    return replace(document, active=place, shelved=())


def unpin(document: Document, place: int) -> Document:
    specs = document.specs[:place] + document.specs[place + 1 :]
    return replace(
        document,
        specs=specs,
        active=min(document.active - (place < document.active), len(specs) - 1),
    )


def sort(document: Document, name: str, descending: bool) -> Document:
    """Ties keep the order that they had."""
    earlier = [key for key in document.order.keys if key.column != name] if document.order else []
    return replace(document, order=Order(*earlier, SortKey(document.table, name, descending)))


def add_filter(document: Document, name: str, test: Test, text: str, decimal_mark: str) -> Document:
    from model.reading.typed import read_typed

    column = document.table[name]
    (value,) = read_typed([text], column, decimal_mark, document.receipt)
    if value is None or (column.kind != "text" and not np.isfinite(value)):
        raise Refusal(TYPE_TO_COMPARE[column.kind].format(name=name))
    added = Filter(
        name, test, value if column.kind == "text" else float(value), document.table.size
    )
    return replace(document, filters=(*document.filters, added))
