"""Warnings about a table that was read, each with the other reading where there is one."""

from collections.abc import Iterator

import numpy as np

from model.data.receipt import Options
from model.data.table import Column, Table, is_missing
from model.notices import Notice, Remedy
from model.reading.grid import TextGrid
from model.reading.layout import Layout
from model.text.numbers import rounded
from model.text.phrases import count, listing, shortened

# What instruments and statistics offices write where they have no value.
MISSING_CODES = frozenset(
    sign * code
    for sign in (1, -1)
    for code in (99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999)
) | {-99, -32768}


def column_doubts(table: Table, options: Options) -> Iterator[Notice]:
    dated = any(column.kind == "date" for column in table.columns)
    for column in table.columns:
        if column.strays.patches:
            yield _strays(column, options)
        if column.kind == "number":
            yield from _missing_codes(column, options)
        if column.kind == "time" and not options.clock and not dated:
            yield from _past_midnight(column)


def _strays(column: Column, options: Options) -> Notice:
    ids, texts = column.strays.patches[0]
    examples = listing([f"“{shortened(text, 24)}”" for text in dict.fromkeys(texts[:100])], 3)
    like = f"{column.kind}{'s' * (len(ids) > 1)}" + (f" in {column.unit}" if column.unit else "")
    verb = f"is not a {like} and is" if len(ids) == 1 else f"are not {like} and are"
    remedy = Remedy("Read as text", "reading", {"kinds": {**options.kinds, column.name: "text"}})
    text = f"{count(len(ids), 'cell')} in {column.name} ({examples}) {verb} left out."
    return Notice("warning", "stray", text, ids, remedy, (column.name,))


def _missing_codes(column: Column, options: Options) -> Iterator[Notice]:
    values = column.cells.base
    for code in {float(np.fmin.reduce(values)), float(np.fmax.reduce(values))} & MISSING_CODES:
        others = values[np.isfinite(values) & (values != code)]
        if len(others) > 2 and np.abs(others - code).min() > 3 * np.ptp(others):
            text = (
                f"{rounded(code, 7)} in {column.name} lies far from its other values, and may be a"
                " code for “missing”."
            )
            remedy = Remedy("Treat as missing", "reading", {"missing": (*options.missing, code)})
            yield Notice(
                "warning",
                "missing-code",
                text,
                np.flatnonzero(values == code),
                remedy,
                (column.name,),
            )


def _past_midnight(column: Column) -> Iterator[Notice]:
    steps = np.diff(column.cells.base[np.isfinite(column.cells.base)])
    if (steps < 0).any() and (steps % 1 < 0.26).all():
        text = f"The times in {column.name} pass midnight and start again from zero."
        remedy = Remedy("Count on", "reading", {"clock": "running"})
        yield Notice("warning", "midnight", text, remedy=remedy, columns=(column.name,))


def layout_doubts(layout: Layout, table: Table) -> Iterator[Notice]:
    names = layout.column_names()
    named = len(layout.names) - next((i for i, name in enumerate(layout.names[::-1]) if name), 0)
    if layout.header is None:
        remedy = Remedy("Use the first row", "reading", {"header_row": layout.start + 1})
        yield Notice(
            "info", "no-header", "No header was found, so the columns are numbered.", remedy=remedy
        )
    elif layout.short_header and any(
        c.name in names[named:] and c.kind == "number" for c in table.columns
    ):
        text = (
            f"The header has {count(named, 'name')}, but the rows have {layout.width} cells."
            " If commas mark decimals or thousands too, the cells must be quoted."
        )
        yield Notice("warning", "short-header", text)
    # Past an empty column, what ends sooner than the table is likely to be a block of its own.
    first = names.index(table.names[0])
    gap = next(
        (place for place, name in enumerate(names) if place > first and name not in table.names),
        len(names),
    )
    beside = tuple(name for name in names[gap:] if name in table.names)
    if beside and all(is_missing(table.values(name)[-1:])[0] for name in beside):
        text = (
            f"Past an empty column, {listing([f'“{name}”' for name in beside])} may be notes"
            " beside the table, and not part of it."
        )
        yield Notice("warning", "beside", text, columns=beside)


def text_doubts(grid: TextGrid, table: Table) -> Iterator[Notice]:
    if grid.cut_off:
        text = (
            "The last row stops short, as if the file was cut off; its last value may be"
            " incomplete."
        )
        yield Notice("warning", "cut-off", text, np.array([table.size - 1]))
    # A quotation mark that is never closed takes the lines after it into one cell.
    for column in table.columns if grid.quoted_line_breaks and len(table.columns) > 1 else ():
        texts = column.cells.base if column.kind == "text" else column.strays.dense(table.size)
        for row, text in enumerate(texts):
            if text and "\n" in text and grid.dialect.swallowed([text], len(table.columns)):
                message = (
                    f"A quotation mark in {column.name} makes one cell of several lines:"
                    f" “{shortened(text, 40)}”."
                )
                remedy = Remedy("Read quotes as text", "reading", {"quoting": False})
                yield Notice("warning", "open-quote", message, np.array([row]), remedy)
                return
