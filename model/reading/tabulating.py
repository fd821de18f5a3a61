"""From the rows of one table to its columns: layout, formats, body, sifting."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.core.arrays import Mask, thinned
from model.core.notices import Refusal
from model.core.text.names import lacks_column, match_name
from model.core.text.numbers import cell_text, rounded
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.cells import Cells
from model.data.receipt import Conventions, LeftOut, ReadOptions, Receipt, Use
from model.data.remarks import Facts, Remark
from model.data.table import Column, Table, is_missing
from model.reading import doubts
from model.reading.body import Body, Converted, convert
from model.reading.format_doubts import format_doubts
from model.reading.formats import Formats, Sample, TextFormat, holds_values, kind_of
from model.reading.grid import Grid, ListGrid, TextGrid, place_of
from model.reading.layout import Layout, find_layout
from model.reading.missing_codes import declared_codes
from model.reading.numbers import NumberFormat
from model.reading.sifting import Sifted, sift
from model.reading.spelling import stored_number

T = TypeVar("T")
SAMPLE_ROWS = 300


class Interrupted(Exception):
    """The rows may be more than one table."""


def tabulate(
    grid: Grid,
    receipt: Receipt,
    purpose: Use,
    header_row: int | None,
    before: Layout | None = None,
    interrupt: Callable[[Body], bool] = lambda body: False,
) -> tuple[Table, Receipt]:
    """`header_row` is the file's own number. `before` is the table above this one."""
    header_row = header_row and place_of(grid, header_row) + 1
    layout = find_layout(grid.head, header_row, receipt.asked.keep_rows)
    layout = layout.under(before) if before else layout
    options = _with_exact_names(receipt.asked, layout.column_names, layout.known_as, purpose)
    used, lines = receipt.used, grid.lines[layout.start :]
    if isinstance(grid, TextGrid):
        used = replace(used, separator=grid.dialect.separator, quoting=grid.dialect.quoting)
    sample = _sample(grid.head[layout.start :], layout)
    formats = Formats(sample, options, used.separator, purpose.conventions)
    body = convert(grid, layout.start, formats, purpose.spellings)
    if interrupt(body):
        raise Interrupted
    sifted = sift(body, layout.names, lines, options)
    # The first rows may mislead. Every row has now been seen, so decide again with what they hold.
    second = _second_opinion(body, sifted.keep, sample, formats)
    if second.columns != formats.columns:
        del body
        body = convert(grid, layout.start, second, purpose.spellings)
        sifted = sift(body, layout.names, lines, options)
    left_out = list(_left_out(grid, layout, body, sifted))
    table = _take_table(body, sifted.keep, layout)
    if not table.size:
        raise Refusal(_("it has no rows of data"))
    declared = declared_codes((row.text for row in left_out), table)
    remarks = list(
        _declarations(tuple({c: 0 for codes in declared.values() for c in codes}), table)
    )
    options = replace(
        options,
        missing=tuple(dict.fromkeys((*options.missing, *declared.pop("", ())))),
        missing_in=declared | dict(options.missing_in),
    )
    table = _as_asked(table, options)
    remarks += [
        *sifted.remarks,
        *format_doubts(
            second, options, {column.name: column.cells.base for column in table.columns}
        ),
        *doubts.layout_doubts(layout, grid, table),
        *doubts.column_doubts(table, options),
        *(doubts.text_doubts(grid, table) if isinstance(grid, TextGrid) else ()),
    ]
    used = replace(
        used,
        decimal=second.decimal,
        header_row=0 if layout.header is None else grid.lines[layout.header],
        date_order=second.date_order,
    )
    shortened_rows = (replace(row, text=shortened(row.text, 200)) for row in left_out)
    receipt = replace(receipt, used=used, left_out=tuple(shortened_rows))
    return table, _completed(receipt, table, options, remarks, second.shown_decimal)


def with_kinds(table: Table, receipt: Receipt, purpose: Use) -> tuple[Table, Receipt]:
    """A file that states its types is read again, as text, only where they are overridden."""
    options = _with_exact_names(receipt.asked, table.names, table.aliases, purpose)
    everything = np.arange(table.size)
    for name in (name for name, kind in options.kinds.items() if kind != table[name].kind):
        column = table[name]
        cells = [
            [written or stored_number(cell_text(value, column.kind))]
            for value, written in zip(
                column.cells.base.tolist(), column.written(everything), strict=True
            )
        ]
        sample = {name: [cell for (cell,) in cells[:SAMPLE_ROWS]]}
        body = convert(ListGrid(cells), 0, Formats(sample, options, ","), purpose.spellings)
        converted = _column(name, "", body.columns[name], np.ones(body.size, bool))
        table = table.with_column(name, replace(converted, aliases=column.aliases))
    table = _as_asked(table, options)
    remarks = list(doubts.column_doubts(table, options))
    return table, _completed(receipt, table, options, remarks, None)


def _completed(
    receipt: Receipt, table: Table, options: ReadOptions, remarks: list[Remark], decimal: str | None
) -> Receipt:
    kinds = {column.name: column.kind for column in table.columns}
    used = replace(
        receipt.used, kinds=kinds, missing=options.missing, missing_in=options.missing_in
    )
    clock = options.clock if options.clock == "minutes" else None
    conventions = Conventions(decimal, used.date_order, used.missing, used.missing_in, clock)
    return replace(receipt, used=used, conventions=conventions).with_remarks(*remarks)


def _with_exact_names(
    options: ReadOptions, names: list[str], aliases: Mapping[str, tuple[str, ...]], purpose: Use
) -> ReadOptions:
    """With what is known of files like this one, too."""

    def exactly(settings: Mapping[str, T], required: bool) -> dict[str, T]:
        found = {wanted: match_name(wanted, names, aliases) for wanted in settings}
        if required and (unknown := [wanted for wanted, name in found.items() if not name]):
            raise Refusal(lacks_column(unknown[0], names))
        return {name: settings[wanted] for wanted, name in found.items() if name}

    usual = purpose.conventions
    return replace(
        options,
        kinds=exactly(options.kinds, True),
        missing=tuple(dict.fromkeys((*options.missing, *usual.missing))),
        missing_in=exactly(usual.missing_in, False) | exactly(options.missing_in, True),
        clock=options.clock or usual.clock,
    )


def _declarations(codes: tuple[float, ...], table: Table) -> Iterator[Remark]:
    numeric = [column.cells.base for column in table.columns if column.kind == "number"]
    if met := [code for code in codes if any((values == code).any() for values in numeric)]:
        numbers = tuple(rounded(code, 9) for code in met)
        yield Remark("info", "declared-missing", Facts(len(met), numbers=numbers))


def _sample(rows: list[list[str]], layout: Layout) -> Sample:
    """The cells of rows that look like data: as wide as the table, and not its header again."""
    wide = [row for row in rows if 2 * sum(map(bool, row)) > min(layout.width, 2)] or rows
    wide = [row for row in wide if tuple(map(str.strip, row)) != layout.names]
    wide = wide[:: len(wide) // SAMPLE_ROWS + 1]
    return {
        name: [row[place] for row in wide if place < len(row)]
        for place, name in enumerate(layout.column_names)
    }


def _second_opinion(body: Body, keep: Mask, sample: Sample, first: Formats) -> Formats:
    wider, kinds = {}, {}
    for name, column in body.columns.items():
        strays = column.stray_texts[keep[column.stray_rows]]
        further = [*strays[:50], *thinned(strays[50:], SAMPLE_ROWS - 50), *column.unusual]
        seen = set(sample[name]) if further and body.size <= len(sample[name]) + 20 else ()
        further = [cell for cell in further if cell not in seen]  # or they would vote twice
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
            wider[name] = sample[name] if seen else usual + further
    options = replace(first.options, kinds={**kinds, **first.options.kinds})
    if all(len(wider[name]) == len(sample[name]) for name in sample) and keep.all():
        return first
    return Formats(wider, options, first.separator, first.usual)


def _left_out(grid: Grid, layout: Layout, body: Body, sifted: Sifted) -> Iterator[LeftOut]:
    for line, cells in enumerate(grid.head[: layout.start]):
        if line not in layout.heading and any(map(str.strip, cells)):
            yield LeftOut(grid.lines[line], "above", _quoted(cells))
    for row, reason in sorted(sifted.reasons.items()):
        yield LeftOut(grid.lines[layout.start + row], reason, _quoted(body.cells(row)))


def _quoted(cells: list[str]) -> str:
    return " | ".join(filter(None, map(str.strip, cells)))


def _take_table(body: Body, keep: Mask, layout: Layout) -> Table:
    """It empties `body` a column at a time, so that the table is never held twice."""
    columns = []
    size = int(keep.sum())
    headers = zip(list(body.columns), layout.names, layout.units, layout.aliases, strict=True)
    for name, given, unit, aliases in headers:
        column = replace(_column(name, unit, body.columns.pop(name), keep), aliases=aliases)
        if given or column.strays.patches or not is_missing(column.cells.base).all():
            columns.append(column)
    return Table(tuple(columns), size)


def _as_asked(table: Table, options: ReadOptions) -> Table:
    """With the codes for missing values, and the reading of clock times, that were asked for."""
    return replace(table, columns=tuple(_column_as_asked(c, options) for c in table.columns))


def _column_as_asked(column: Column, options: ReadOptions) -> Column:
    values = column.cells.base
    codes = (*options.missing, *options.missing_in.get(column.name, ()))
    if column.kind == "number" and codes and (coded := np.isin(values, codes)).any():
        spelt = pa.array(values, mask=~coded).cast(pa.large_string())
        spellings = spelt if column.spellings is None else pc.coalesce(column.spellings, spelt)
        return replace(column, cells=Cells(np.where(coded, np.nan, values)), spellings=spellings)
    if column.kind == "time" and options.clock == "minutes":
        return replace(column, cells=Cells(values / 60))
    if column.kind == "time" and options.clock == "running":
        values, known = values.copy(), np.isfinite(values)
        values[known] += np.cumsum(np.diff(values[known], prepend=-np.inf) < 0)
        return replace(column, cells=Cells(values))
    return column


def _column(name: str, unit: str, converted: Converted, keep: Mask) -> Column:
    values, strays = converted.values, Cells.empty(object)
    kept = keep[converted.stray_rows]
    if kept.any():
        ids = np.cumsum(keep)[converted.stray_rows[kept]] - 1
        strays = strays.put(ids, converted.stray_texts[kept])
    if isinstance(converted.format, NumberFormat):
        unit = unit or converted.format.unit
    cells = Cells(values if keep.all() else values[keep])
    spellings = converted.spellings
    if spellings is not None and not keep.all():
        spellings = spellings.filter(keep)
    return Column(name, kind_of(converted.format), cells, unit, strays, spellings=spellings)
