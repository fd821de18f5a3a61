"""Warnings about a table that was read, each with the other reading where there is one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.core.text.phrases import shortened
from model.data.receipt import ReadOptions
from model.data.remarks import Facts, Remark
from model.data.table import Column, Table, is_missing
from model.reading.grid import Grid, TextGrid
from model.reading.layout import Layout
from model.reading.missing_codes import suspected_codes


def column_doubts(table: Table, options: ReadOptions) -> Iterator[Remark]:
    dated = any(column.kind == "date" for column in table.columns)
    for column in table.columns:
        if column.strays.patches:
            remark = _strays(column, options)
            # Words atop the first column may label rows that are no data, whatever is fitted.
            leading = column is table.columns[0] and remark.rows[-1] == len(remark.rows) - 1
            yield replace(remark, columns=()) if leading else remark
        if column.kind == "number":
            yield from suspected_codes(column, options)
        if column.kind == "time" and not options.clock and not dated:
            yield from _past_midnight(column)


def _strays(column: Column, options: ReadOptions) -> Remark:
    ids, texts = column.strays.patches[0]
    examples = tuple(shortened(text, 24) for text in dict.fromkeys(texts[:100]))
    facts = Facts(len(ids), names=(column.name,), unit=column.unit, quotes=examples)
    form = f"{column.kind}-unit" if column.unit else column.kind
    changes = {"kinds": {**options.kinds, column.name: "text"}}
    return Remark("warning", "stray", facts, form, ids, changes, (column.name,))


def _past_midnight(column: Column) -> Iterator[Remark]:
    steps = np.diff(column.cells.base[np.isfinite(column.cells.base)])
    if (steps < 0).any() and (steps % 1 < 0.26).all():
        names, changes = (column.name,), {"clock": "running"}
        yield Remark("warning", "midnight", Facts(names=names), changes=changes, columns=names)


def layout_doubts(layout: Layout, grid: Grid, table: Table) -> Iterator[Remark]:
    names, kept = layout.column_names, set(table.names)
    if layout.doubtful:
        yield _numbers_before_the_data(layout, grid)
    named = len(layout.names) - next((i for i, name in enumerate(layout.names[::-1]) if name), 0)
    if not any(layout.names):
        yield Remark("info", "no-header", changes={"header_row": grid.lines[layout.start]})
    elif layout.short_header and any(
        c.name in names[named:] and c.kind == "number" for c in table.columns
    ):
        yield Remark("warning", "short-header", Facts(named, width=layout.width))
    # Past an empty column, what ends sooner than the table is likely to be a block of its own.
    first = names.index(table.names[0])
    gap = next(
        (place for place, name in enumerate(names) if place > first and name not in kept),
        len(names),
    )
    beside = tuple(name for name in names[gap:] if name in kept)
    if beside and all(is_missing(table.values(name)[-1:])[0] for name in beside):
        yield Remark("warning", "beside", Facts(names=beside), columns=beside)


def _numbers_before_the_data(layout: Layout, grid: Grid) -> Remark:
    under = [row for row in layout.doubtful if layout.header is not None and row > layout.header]
    row, *others = under or layout.doubtful
    cells = shortened(" ".join(grid.head[row]), 40)
    facts = Facts(1 + len(others), grid.lines[row], quotes=(cells,))
    changes = {"keep_rows": True} if under else {"header_row": 0, "table": 0}
    return Remark("warning", "numbers-left-out", facts, "before", changes=changes)


def text_doubts(grid: TextGrid, table: Table) -> Iterator[Remark]:
    if grid.cut_off:
        yield Remark("warning", "cut-off", rows=np.array([table.size - 1]))
    # A quotation mark that is never closed takes the lines after it into one cell.
    for column in table.columns if grid.quoted_line_breaks else ():
        texts = column.cells.base if column.kind == "text" else column.strays.dense(table.size)
        for row, text in enumerate(texts):
            if text and "\n" in text and grid.dialect.swallowed([text], len(table.columns)):
                facts = Facts(names=(column.name,), quotes=(shortened(text, 40),))
                rows, changes = np.array([row]), {"quoting": False}
                yield Remark("warning", "open-quote", facts, rows=rows, changes=changes)
                return
