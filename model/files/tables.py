"""Tables written as CSV and xlsx, and as text for the clipboard."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from model.core import progress
from model.core.arrays import Ids
from model.core.notices import Refusal
from model.core.text.guarding import guarded
from model.core.text.numbers import SHEET_EPOCH, cell_text
from model.core.translation import _
from model.data.table import Column, Table, is_missing, shown_as_written
from model.files.writing import replacing

PIECE_CELLS = 50_000
SHEET_ROWS, SHEET_COLUMNS, SHEET_CHARACTERS = 2**20, 2**14, 2**15 - 1
SHEET_FIRST_DAY = 61  # the first that all spreadsheets count alike


def texts(table: Table, column: Column, ids: Ids, decimal_mark: str = ".") -> list[str]:
    """Each cell in full, as another spreadsheet would take it."""
    cells = zip(table.values(column.name, ids).tolist(), column.written(ids), strict=True)
    return [
        guarded(written if shown_as_written(value, written) else value or "")
        if column.kind == "text" or shown_as_written(value, written)
        else cell_text(value, column.kind, decimal_mark)
        for value, written in cells
    ]


def delimited(rows: Iterable[Iterable[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def save_table(path: Path, table: Table, ids: Ids, decimal_mark: str = ".") -> None:
    if path.suffix.lower() == ".xlsx":
        with workbook(path) as book:
            write_sheet(book, _("Data"), table, ids)
        return
    with replacing(path) as temporary, temporary.open("wb") as file:
        if not _is_ascii(table):
            file.write("\ufeff".encode())  # Excel reads UTF-8 only after a byte-order mark
        write_csv(file, table, ids, decimal_mark)


def _is_ascii(table: Table) -> bool:
    spelt = (c.spellings.buffers()[2] for c in table.columns if c.spellings is not None)
    words = (table.values(c.name).tolist() for c in table.columns if c.kind == "text")
    strays = (
        texts
        for column in table.columns
        for _ids, texts in (*column.strays.patches, *column.typed.patches)
    )
    return all(bytes(data or b"").isascii() for data in spelt) and all(
        word.isascii() for column in (table.names, *words, *strays) for word in column if word
    )


def write_csv(file: BinaryIO, table: Table, ids: Ids, decimal_mark: str = ".") -> None:
    """Cells that were not edited come out as they went in, so decimal commas need semicolons."""
    import pyarrow as pa
    import pyarrow.compute as pc

    separator = ";" if decimal_mark == "," else ","

    def cells(column: Column, piece: Ids) -> pa.Array:
        values = table.values(column.name, piece)
        if column.kind == "number":
            found = pa.array(values, from_pandas=True).cast(pa.string())
            found = found if decimal_mark == "." else pc.replace_substring(found, ".", decimal_mark)
            if not column.is_spelt:
                return found
            if _carries_unit(column):
                found = pc.binary_join_element_wise(found, column.unit, "")
        else:
            own = (cell_text(value, column.kind) for value in values.tolist())
            found = pa.array(map(guarded, own) if column.kind == "text" else own, pa.string())
        if column.is_spelt:
            written = column.written(piece)
            for row in np.flatnonzero(is_missing(values) & ~is_missing(written)):
                written[row] = guarded(written[row])
            spelt = pc.replace_substring_regex(pa.array(written, pa.string()), "^=", "'=")
            found = pc.coalesce(spelt, found)
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(found, '"', '""'), '"', "")
        return pc.if_else(pc.match_substring_regex(found, f'["\r\n{separator}]'), quoted, found)

    file.write(delimited([map(guarded, table.names)], separator).encode())
    for piece in _pieces(table, ids):
        columns = (pc.fill_null(cells(column, piece), "") for column in table.columns)
        lines = pc.binary_join_element_wise(*columns, separator)
        file.write("\n".join([*lines.to_pylist(), ""]).encode())


def _carries_unit(column: Column) -> bool:
    """Whether the file wrote it in every cell, as with 61%. A bare number would not read back."""
    first = column.written(np.arange(min(len(column.cells.base), 50)))
    return bool(column.unit) and any(text and text.endswith(column.unit) for text in first)


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    import xlsxwriter

    with replacing(path) as temporary:
        try:
            with xlsxwriter.Workbook(temporary, {"constant_memory": True}) as book:
                yield book
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


def write_sheet(book: Any, name: str, table: Table, ids: Ids) -> None:
    if len(ids) >= SHEET_ROWS or len(table.columns) > SHEET_COLUMNS:
        refusal = _(
            "A sheet holds at most {rows} rows and {columns} columns; export this table as CSV."
        )
        raise Refusal(refusal.format(rows=f"{SHEET_ROWS - 1:,}", columns=f"{SHEET_COLUMNS:,}"))
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    day, moment, clock, percent = (
        book.add_format({"num_format": f})
        for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss", "0.0##%")
    )
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(table.columns):
        sheet.set_column(
            place, place, min(max(len(column.name) + 2, 19 if column.kind == "date" else 11), 40)
        )
        sheet.write_string(0, place, column.name, bold)
    line, percentages = 0, [c.unit == "%" and _carries_unit(c) for c in table.columns]
    for piece in _pieces(table, ids):
        values = [
            zip(table.values(c.name, piece).tolist(), c.written(piece), strict=True)
            for c in table.columns
        ]
        for row in zip(*values, strict=True):
            line += 1
            for place, (column, (value, written)) in enumerate(
                zip(table.columns, row, strict=True)
            ):
                too_early = column.kind == "date" and value + SHEET_EPOCH < SHEET_FIRST_DAY
                verbatim = shown_as_written(value, written)
                if column.kind == "text" or not math.isfinite(value) or too_early or verbatim:
                    text = written if verbatim else cell_text(value, column.kind)
                    if text and len(text) > SHEET_CHARACTERS:
                        message = _(
                            "A cell of “{name}” is longer than a sheet allows; export this"
                            " table as CSV."
                        )
                        raise Refusal(message.format(name=column.name))
                    if text:
                        sheet.write_string(line, place, text)
                elif column.kind == "date":
                    sheet.write_number(
                        line, place, value + SHEET_EPOCH, moment if value % 1 else day
                    )
                elif percentages[place]:
                    sheet.write_number(line, place, float(Decimal(repr(value)).scaleb(-2)), percent)
                else:
                    sheet.write_number(line, place, value, clock if column.kind == "time" else None)


def _pieces(table: Table, ids: Ids) -> Iterator[Ids]:
    step = PIECE_CELLS // len(table.columns) + 1
    for start in range(0, len(ids), step):
        progress.report(start / len(ids))
        yield ids[start : start + step]
