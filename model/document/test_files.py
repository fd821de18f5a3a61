"""Test rows that come from a second file."""

from dataclasses import replace

import numpy as np

from model.core import limits
from model.core.arrays import Array, all_ids
from model.core.expressions.tree import names_in
from model.core.notices import Refusal
from model.core.text.numbers import cell_text
from model.core.translation import _
from model.data.cells import Cells
from model.data.table import Column, Table, is_missing
from model.document.document import Document, HeldFile


def with_test_file(document: Document, other: Table, name: str) -> Document:
    """Its rows follow the table's own, under the same headers, in place of a random share."""
    table, start = document.table, document.table.size
    limits.check_cells((start + other.size) * len(table.columns), _("The table"))
    needed = {source for name in document.spec.columns for source in _sources(table, name)}
    columns = []
    for column in table.columns:
        values = None if column.expression else _values(column, other)
        if values is None and column.name in needed:
            text = (
                _("“{column}” holds another kind of value in {file} than it does here.")
                if other.match(column.name)
                else _("{file} has no column “{column}”, which the model needs.")
            )
            raise Refusal(text.format(file=name, column=column.name))
        if values is not None:
            base = np.concatenate([Cells(column.cells.base).dense(start), values])
            column = replace(column, cells=Cells(base, column.cells.patches))
        columns.append(column)
    return replace(
        document,
        table=replace(table, columns=tuple(columns), size=start + other.size),
        specs=tuple(spec.changed(test=0.0) for spec in document.specs),
        test_files=(*document.test_files, HeldFile(name, start, start + other.size)),
    )


def without_test_files(document: Document) -> Document:
    ids = all_ids(document.table.size)
    return document.with_table(document.table.without_rows(ids[document.of_test_files(ids)]))


def _sources(table: Table, name: str) -> list[str]:
    if (expression := table[name].expression) is None:
        return [name]
    return [source for used in names_in(expression) for source in _sources(table, used)]


def _values(column: Column, other: Table) -> Array | None:
    if not (name := other.match(column.name) or other.match(column.header or column.name)):
        return None
    found, values = other[name], other.values(name)
    if found.kind == column.kind:
        return values
    if column.kind != "text":
        return np.full(other.size, np.nan) if is_missing(values).all() else None
    # A few rows of a category can look like numbers.
    spelt = zip(values.tolist(), found.written(all_ids(other.size)), strict=True)
    return np.array([text or cell_text(v, found.kind) or None for v, text in spelt], object)
