"""Tables written as CSV and xlsx, and as text for the clipboard."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from model import progress
from model.arrays import Ids
from model.data.table import Column, Table
from model.files.writing import replacing
from model.notices import Refusal
from model.text.numbers import cell_text

PIECE_CELLS = 50_000
SHEET_ROWS, SHEET_COLUMNS, SHEET_CHARACTERS = 2**20, 2**14, 2**15 - 1
# A spreadsheet's number for 1970-01-01, and the first day that all spreadsheets count alike.
SHEET_EPOCH, SHEET_FIRST_DAY = 25_569, 61


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def texts(table: Table, column: Column, ids: Ids, decimal_mark: str = ".") -> list[str]:
    """Each cell in full. One that could not be read is given back as it was written."""
    values = table.values(column.name, ids).tolist()
    if column.kind == "text":
        return [inert(value or "") for value in values]
    cells = [cell_text(value, column.kind, decimal_mark) for value in values]
    if column.strays.patches:
        cells = [
            cell or inert(stray or "")
            for cell, stray in zip(cells, column.strays.take(ids), strict=True)
        ]
    return cells


def delimited(rows: Iterable[Sequence[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def save_table(path: Path, table: Table, ids: Ids) -> None:
    if path.suffix.lower() == ".xlsx":
        with workbook(path) as book:
            write_sheet(book, "Data", table, ids)
        return
    with replacing(path) as temporary, temporary.open("wb") as file:
        words = (table.values(c.name).tolist() for c in table.columns if c.kind == "text")
        if not all(word.isascii() for column in (table.names, *words) for word in column if word):
            file.write("\ufeff".encode())  # Excel reads UTF-8 only after a byte-order mark
        write_csv(file, table, ids)


def write_csv(file: BinaryIO, table: Table, ids: Ids) -> None:
    import pyarrow as pa
    import pyarrow.csv

    def cells(column: Column, piece: Ids) -> pa.Array:
        if column.kind == "number" and not column.strays.patches:
            return pa.array(table.values(column.name, piece), from_pandas=True)
        return pa.array([text or None for text in texts(table, column, piece)], pa.string())

    file.write(delimited([[inert(name) for name in table.names]], ",").encode())
    for piece in _pieces(table, ids):
        arrays = [cells(column, piece) for column in table.columns]
        pa.csv.write_csv(
            pa.table(arrays, table.names), file, pa.csv.WriteOptions(include_header=False)
        )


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
        raise Refusal(
            f"A sheet holds at most {SHEET_ROWS - 1:,} rows and {SHEET_COLUMNS:,} columns;"
            " export this table as CSV."
        )
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    day, moment, clock = (
        book.add_format({"num_format": f})
        for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")
    )
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(table.columns):
        sheet.set_column(
            place, place, min(max(len(column.name) + 2, 19 if column.kind == "date" else 11), 40)
        )
        sheet.write_string(0, place, column.name, bold)
    line = 0
    for piece in _pieces(table, ids):
        values = [
            zip(table.values(c.name, piece).tolist(), c.strays.take(piece), strict=True)
            for c in table.columns
        ]
        for row in zip(*values, strict=True):
            line += 1
            for place, (column, (value, stray)) in enumerate(zip(table.columns, row, strict=True)):
                too_early = column.kind == "date" and value + SHEET_EPOCH < SHEET_FIRST_DAY
                if column.kind == "text" or not math.isfinite(value) or too_early:
                    text = cell_text(value, column.kind) or stray
                    if text and len(text) > SHEET_CHARACTERS:
                        raise Refusal(
                            f"A cell of “{column.name}” is longer than a sheet allows; export"
                            " this table as CSV."
                        )
                    if text:
                        sheet.write_string(line, place, text)
                elif column.kind == "date":
                    sheet.write_number(
                        line, place, value + SHEET_EPOCH, moment if value % 1 else day
                    )
                else:
                    sheet.write_number(line, place, value, clock if column.kind == "time" else None)


def _pieces(table: Table, ids: Ids) -> Iterator[Ids]:
    step = PIECE_CELLS // len(table.columns) + 1
    for start in range(0, len(ids), step):
        progress.report(start / len(ids))
        yield ids[start : start + step]
