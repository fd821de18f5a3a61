"""The one path from a file or pasted text to a table: grid, layout, formats, body, sifting."""

import codecs
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from model import limits
from model.arrays import Mask, thinned
from model.data.cells import Cells
from model.data.receipt import LeftOut, Options, Receipt
from model.data.table import Column, Table, is_missing
from model.notices import Refusal
from model.reading import doubts, parquet, workbook
from model.reading.body import Body, Converted, convert
from model.reading.errors import OTHER_ENCODING, reading
from model.reading.format_doubts import format_doubts
from model.reading.formats import Formats, Sample, TextFormat, holds_values, kind_of
from model.reading.grid import Grid, ListGrid, TextGrid, find_encoding
from model.reading.layout import Layout, find_layout
from model.reading.numbers import NumberFormat
from model.reading.sifting import Sifted, sift
from model.text.names import match_name, no_such_column
from model.text.numbers import cell_text
from model.text.phrases import shortened

SAMPLE_ROWS = 300
NO_OPTIONS = Options()


def read_table(path: Path, options: Options = NO_OPTIONS) -> tuple[Table, Receipt]:
    receipt = Receipt(path.name, options, Options())
    with reading(path):
        limits.check_bytes(path.stat().st_size, "it")
        with path.open("rb") as file:
            signature = file.read(4)
        if signature in workbook.SIGNATURES:
            grid, sheet, sheets = workbook.read_sheet(path, options.sheet)
            return _read_grid(grid, replace(receipt, used=Options(sheet=sheet), sheets=sheets))
        if signature == parquet.SIGNATURE:
            return _with_kinds(parquet.read_parquet(path), receipt)
        encoding = options.encoding or find_encoding(path)
        try:
            codecs.lookup(encoding)
            text = TextGrid.of_file(path, encoding, options)
            return _read_text(text, replace(receipt, used=Options(encoding=encoding)))
        except (UnicodeError, LookupError) as error:
            if isinstance(error, KeyError | IndexError):
                raise
            raise Refusal(f"it is not text in {encoding}; {OTHER_ENCODING}") from error


def read_pasted(text: str, options: Options = NO_OPTIONS) -> tuple[Table, Receipt]:
    with reading(Path("The pasted text")):
        return _read_text(
            TextGrid.of_text(text, options), Receipt("pasted cells", options, Options())
        )


def _with_kinds(table: Table, receipt: Receipt) -> tuple[Table, Receipt]:
    """A file that states its types is read again, as text, only where they are overridden."""
    options = _with_exact_names(receipt.asked, table.names)
    for name in options.kinds:
        cells = [[cell_text(value, table[name].kind)] for value in table.values(name).tolist()]
        sample = {name: [cell for (cell,) in cells[:SAMPLE_ROWS]]}
        body = convert(ListGrid(cells), 0, Formats(sample, options, ","))
        table = table.with_column(
            name, _column(name, "", body.columns[name], np.ones(body.size, bool))
        )
    table = _as_asked(table, options)
    notices = tuple(doubts.column_doubts(table, options))
    return table, replace(
        receipt, used=Options(kinds={c.name: c.kind for c in table.columns}), notices=notices
    )


def _read_text(grid: TextGrid, receipt: Receipt) -> tuple[Table, Receipt]:
    used = replace(receipt.used, separator=grid.dialect.separator, quoting=grid.dialect.quoting)
    return _read_grid(grid, replace(receipt, used=used))


def _read_grid(grid: Grid, receipt: Receipt) -> tuple[Table, Receipt]:
    layout = find_layout(grid.head, receipt.asked.header_row)
    options = _with_exact_names(receipt.asked, layout.column_names())
    sample = _sample(grid.head[layout.start :], layout)
    formats = Formats(sample, options, receipt.used.separator)
    body = convert(grid, layout.start, formats)
    sifted = sift(body, layout.names, layout.start + 1, options.keep_totals)

    # The first rows may mislead. Every row has now been seen, so decide again with what they hold.
    second = _second_opinion(body, sifted.keep, sample, options, receipt.used.separator)
    if second.columns != formats.columns:
        del body
        body = convert(grid, layout.start, second)
        sifted = sift(body, layout.names, layout.start + 1, options.keep_totals)

    left_out = tuple(_left_out(grid, layout, body, sifted))
    table = _as_asked(_take_table(body, sifted.keep, layout), options)
    if not table.size:
        raise Refusal("it has no rows of data")
    notices = [
        *sifted.notices,
        *format_doubts(second, {column.name: column.cells.base for column in table.columns}),
        *doubts.layout_doubts(layout, table),
        *doubts.column_doubts(table, options),
        *(doubts.text_doubts(grid, table) if isinstance(grid, TextGrid) else ()),
    ]
    header_row = 0 if layout.header is None else layout.header + 1
    kinds = {column.name: column.kind for column in table.columns}
    used = replace(
        receipt.used,
        decimal=second.decimal,
        header_row=header_row,
        date_order=second.date_order,
        kinds=kinds,
    )
    return table, replace(receipt, used=used, notices=tuple(notices), left_out=left_out)


def _with_exact_names(options: Options, names: list[str]) -> Options:
    kinds = {}
    for wanted, kind in options.kinds.items():
        name = match_name(wanted, names)
        if name is None:
            raise Refusal(no_such_column(wanted, names).replace("There", "there", 1))
        kinds[name] = kind
    return replace(options, kinds=kinds)


def _sample(rows: list[list[str]], layout: Layout) -> Sample:
    """The cells of rows that look like data: as wide as the table, and not its header again."""
    wide = [row for row in rows if 2 * sum(map(bool, row)) > min(layout.width, 2)] or rows
    wide = [row for row in wide if tuple(map(str.strip, row)) != layout.names]
    wide = wide[:: len(wide) // SAMPLE_ROWS + 1]
    return {
        name: [row[place] for row in wide if place < len(row)]
        for place, name in enumerate(layout.column_names())
    }


def _second_opinion(
    body: Body, keep: Mask, sample: Sample, options: Options, separator: str | None
) -> Formats:
    wider, kinds = {}, {}
    for name, column in body.columns.items():
        strays = column.stray_texts[keep[column.stray_rows]]
        further = [*strays[:50], *thinned(strays[50:], SAMPLE_ROWS - 50), *column.unusual]
        wider[name] = sample[name] + further
        if isinstance(column.format, TextFormat):
            if not keep.all():  # notes and totals may have outvoted a short column's values
                wider[name] = [cell or "" for cell in thinned(column.values[keep], SAMPLE_ROWS)]
            continue
        values = int(np.count_nonzero(~np.isnan(column.values) & keep))
        if holds_values(values, len(strays), len(set(strays[:1000]))):
            kinds[name] = kind_of(column.format)
        else:
            # Perhaps dates in the other order, or another unit; perhaps only words.
            usual = sample[name][: SAMPLE_ROWS * values // len(strays)]
            wider[name] = usual + further
    return Formats(wider, replace(options, kinds={**kinds, **options.kinds}), separator)


def _left_out(grid: Grid, layout: Layout, body: Body, sifted: Sifted) -> Iterator[LeftOut]:
    for line, cells in enumerate(grid.head[: layout.start]):
        if line not in (layout.header, layout.units_row) and any(map(str.strip, cells)):
            yield LeftOut(line + 1, "stands above the data", _quoted(cells))
    for row, reason in sorted(sifted.reasons.items()):
        yield LeftOut(layout.start + row + 1, reason, _quoted(body.cells(row)))


def _quoted(cells: list[str]) -> str:
    return shortened(" | ".join(filter(None, map(str.strip, cells))), 200)


def _take_table(body: Body, keep: Mask, layout: Layout) -> Table:
    """It empties `body` a column at a time, so that the table is never held twice."""
    columns = []
    size = int(keep.sum())
    for name, given, unit in zip(list(body.columns), layout.names, layout.units, strict=True):
        column = _column(name, unit, body.columns.pop(name), keep)
        if given or column.strays.patches or not is_missing(column.cells.base).all():
            columns.append(column)
    return Table(tuple(columns), size)


def _as_asked(table: Table, options: Options) -> Table:
    """With the codes for missing values, and the reading of clock times, that were asked for."""
    for column in table.columns:
        values = column.cells.base
        if column.kind == "number" and options.missing:
            values = np.where(np.isin(values, options.missing), np.nan, values)
        elif column.kind == "time" and options.clock == "minutes":
            values = values / 60
        elif column.kind == "time" and options.clock == "running":
            values, known = values.copy(), np.isfinite(values)
            values[known] += np.cumsum(np.diff(values[known], prepend=-np.inf) < 0)
        if values is not column.cells.base:
            table = table.with_column(column.name, replace(column, cells=Cells(values)))
    return table


def _column(name: str, unit: str, converted: Converted, keep: Mask) -> Column:
    values, strays = converted.values, Cells.empty(object)
    kept = keep[converted.stray_rows]
    if kept.any():
        ids = np.cumsum(keep)[converted.stray_rows[kept]] - 1
        strays = strays.put(ids, converted.stray_texts[kept])
    if isinstance(converted.format, NumberFormat):
        unit = unit or converted.format.unit
    cells = Cells(values if keep.all() else values[keep])
    return Column(name, kind_of(converted.format), cells, unit, strays)
