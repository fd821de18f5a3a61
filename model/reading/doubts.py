"""Warnings about a table that was read, each with the other reading where there is one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.core.notices import Notice, Remedy
from model.core.text.phrases import count, listing, shortened
from model.data.receipt import ReadOptions
from model.data.table import Column, Table, is_missing
from model.reading.grid import Grid, TextGrid
from model.reading.layout import Layout
from model.reading.missing_codes import suspected_codes
from model.reading.sifting import keeping


def column_doubts(table: Table, options: ReadOptions) -> Iterator[Notice]:
    dated = any(column.kind == "date" for column in table.columns)
    for column in table.columns:
        if column.strays.patches:
            notice = _strays(column, options)
            # Words atop the first column may label rows that are no data, whatever is fitted.
            leading = column is table.columns[0] and notice.rows[-1] == len(notice.rows) - 1
            yield replace(notice, columns=()) if leading else notice
        if column.kind == "number":
            yield from suspected_codes(column, options)
        if column.kind == "time" and not options.clock and not dated:
            yield from _past_midnight(column)


def _strays(column: Column, options: ReadOptions) -> Notice:
    ids, texts = column.strays.patches[0]
    examples = listing([f"“{shortened(text, 24)}”" for text in dict.fromkeys(texts[:100])], 3)
    like = f"{column.kind}{'s' * (len(ids) > 1)}" + (f" in {column.unit}" if column.unit else "")
    verb = f"is not a {like} and is" if len(ids) == 1 else f"are not {like} and are"
    remedy = Remedy("Read as text", "reading", {"kinds": {**options.kinds, column.name: "text"}})
    text = f"{count(len(ids), 'cell')} in {column.name} ({examples}) {verb} left out."
    return Notice("warning", "stray", text, ids, remedy, (column.name,))


def _past_midnight(column: Column) -> Iterator[Notice]:
    steps = np.diff(column.cells.base[np.isfinite(column.cells.base)])
    if (steps < 0).any() and (steps % 1 < 0.26).all():
        text = f"The times in {column.name} pass midnight and start again from zero."
        remedy = Remedy("Count on", "reading", {"clock": "running"})
        yield Notice("warning", "midnight", text, remedy=remedy, columns=(column.name,))


def layout_doubts(layout: Layout, grid: Grid, table: Table) -> Iterator[Notice]:
    names, kept = layout.column_names, set(table.names)
    if layout.doubtful:
        yield _numbers_before_the_data(layout, grid)
    named = len(layout.names) - next((i for i, name in enumerate(layout.names[::-1]) if name), 0)
    if not any(layout.names):
        first_row = grid.lines[layout.start]
        remedy = Remedy("Use the first row", "reading", {"header_row": first_row})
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
        (place for place, name in enumerate(names) if place > first and name not in kept),
        len(names),
    )
    beside = tuple(name for name in names[gap:] if name in kept)
    if beside and all(is_missing(table.values(name)[-1:])[0] for name in beside):
        text = (
            f"Past an empty column, {listing([f'“{name}”' for name in beside])} may be notes"
            " beside the table, and not part of it."
        )
        yield Notice("warning", "beside", text, columns=beside)


def _numbers_before_the_data(layout: Layout, grid: Grid) -> Notice:
    under = [row for row in layout.doubtful if layout.header is not None and row > layout.header]
    row, *others = under or layout.doubtful
    cells = shortened(" ".join(grid.head[row]), 40)
    more = f", like {len(others):,} more," if others else ""
    text = (
        f"Row {grid.lines[row]:,} of the file (“{cells}”){more} holds numbers, but stands"
        " before the data and is left out."
    )
    remedy = keeping(1 + len(others), "keep_rows")
    remedy = remedy if under else replace(remedy, changes={"header_row": 0, "table": 0})
    return Notice("warning", "numbers-left-out", text, remedy=remedy)


def text_doubts(grid: TextGrid, table: Table) -> Iterator[Notice]:
    if grid.cut_off:
        text = (
            "The last row stops short, as if the file was cut off; its last value may be"
            " incomplete."
        )
        yield Notice("warning", "cut-off", text, np.array([table.size - 1]))
    # A quotation mark that is never closed takes the lines after it into one cell.
    for column in table.columns if grid.quoted_line_breaks else ():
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
