"""The sheets of xlsx, xls and ods files, as rows of text."""

import datetime
import re
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from model import limits, progress
from model.notices import Refusal
from model.reading.grid import ListGrid
from model.reading.layout import find_layout
from model.text.names import match_name
from model.text.numbers import SECONDS_A_DAY, exact, time_text
from model.text.phrases import listing

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
THREE_DECIMALS = re.compile(r"-?\d{1,3}\.\d{3}")


def read_sheet(path: Path, wanted: str | None) -> tuple[ListGrid, str, tuple[str, ...]]:
    """The wanted sheet, or else the first that holds a table; its name; and every sheet's name."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limits.check_archive(archive, "unpacked, it")
        with (
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            grid, name = _choose(book, names, wanted)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refusal(f"it is cut off, damaged, locked or not a workbook ({error})") from error
    return grid, name, tuple(names)


def _choose(book: CalamineWorkbook, names: list[str], wanted: str | None) -> tuple[ListGrid, str]:
    if wanted is not None:
        name = match_name(wanted, names)
        if name is None:
            raise Refusal(f"it has no sheet “{wanted}”, only {listing(names, 8)}")
        return _grid(book, name), name
    fallback = None
    for name in names:
        grid = _grid(book, name)
        if any(map(any, grid.head)):
            if _holds_table(grid):
                return grid, name
            fallback = fallback or (grid, name)
    if fallback is None:
        raise Refusal("every sheet in it is empty")
    return fallback


def _holds_table(grid: ListGrid) -> bool:
    rows = grid.head[find_layout(grid.head, None).start :]
    filled = [sum(map(bool, row)) for row in rows if any(row)]
    wide = sum(cells >= 2 for cells in filled)
    return wide >= 2 and 2 * wide > len(filled)


def _grid(book: CalamineWorkbook, name: str) -> ListGrid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    limits.check_cells(sheet.height * sheet.width, f"its sheet “{name}”")
    # Rows above the first cell are kept, so that row numbers are the spreadsheet's own.
    rows: list[list[str]] = [[""] * sheet.width] * (sheet.start[0] if sheet.start else 0)
    for row in sheet.to_python():
        if len(rows) % 4096 == 0:
            progress.report(len(rows) / (sheet.height + 1))
        rows.append([_text(cell) for cell in row])
    return ListGrid(rows)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = exact(cell)
        # A stored number never reads two ways, as "1.234" would.
        return text + "0" if THREE_DECIMALS.fullmatch(text) else text
    if isinstance(cell, datetime.timedelta):
        return time_text(cell.total_seconds() / SECONDS_A_DAY)
    return str(cell)
