"""The sheets of xlsx, xls and ods files, as rows of the text that they show."""

import datetime
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from model.core import limits, progress
from model.core.notices import Refusal
from model.core.text.numbers import SECONDS_A_DAY, exact, time_text
from model.core.translation import _
from model.reading.containers import ods, xls, xlsx
from model.reading.containers.appearance import Appearance
from model.reading.grid import ListGrid
from model.reading.spelling import stored_number

OLD_SIGNATURE = b"\xd0\xcf\x11\xe0"
PARTS = {xlsx.BOOK, "xl/workbook.bin", ods.CONTENT}


@dataclass(frozen=True)
class Worksheet:
    grid: ListGrid
    hidden_rows: list[int]


class Workbook:
    def __init__(self, path: Path, book: CalamineWorkbook, archive: zipfile.ZipFile | None) -> None:
        self._path, self._book, self._archive = path, book, archive
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.names = [each.name for each in sheets]
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]

    def sheet(self, name: str) -> Worksheet:
        parts = self._archive.namelist() if self._archive else []
        closed, appearance = None, Appearance()
        try:
            if not self._archive:
                appearance = xls.appearance(self._path, name)
            elif ods.CONTENT in parts:
                appearance = ods.appearance(self._archive, name)
            elif xlsx.BOOK in parts:
                xml = xlsx.SheetXml(self._archive, name)
                closed, appearance = xml.closed_up(), xml.appearance()
                del xml
        except (Refusal, progress.Cancelled):
            raise
        except Exception as error:  # a damaged file can fail anywhere inside xlrd, in any way
            message = _("its sheet “{name}” is damaged ({error})")
            raise Refusal(message.format(name=name, error=error)) from error
        book = CalamineWorkbook.from_filelike(closed.file) if closed else self._book
        cells = _Cells(book.get_sheet_by_name(name, load_merged_cells=False), closed)
        cells.show(appearance)
        hidden = [row for row in appearance.hidden_rows if any(cells.rows.get(row, ()))]
        return Worksheet(cells.texts(), hidden)


@contextmanager
def open_workbook(path: Path) -> Iterator[Workbook]:
    try:
        with ExitStack() as stack:
            archive = None
            file = stack.enter_context(path.open("rb"))
            if file.read(4) != OLD_SIGNATURE:
                archive = stack.enter_context(zipfile.ZipFile(path))
                limits.check_archive(archive)
            file.seek(0)
            yield Workbook(path, stack.enter_context(CalamineWorkbook.from_filelike(file)), archive)
    except (CalamineError, zipfile.BadZipFile) as error:
        message = _("it is cut off, damaged, locked or not a workbook ({error})")
        raise Refusal(message.format(error=error)) from error


class _Cells:
    """A sheet's values, by the spreadsheet's own row and column."""

    def __init__(self, sheet: CalamineSheet, closed: xlsx.Closed | None) -> None:
        limits.check_sheet_cells(sheet.height * sheet.width, sheet.name)
        top, left = sheet.start or (0, 0)
        rows = closed.rows[top:] if closed else range(top, top + sheet.height)
        columns = closed.columns[left:] if closed else range(left, left + sheet.width)
        self.rows: dict[int, list[Any]] = dict(zip(rows, sheet.to_python(), strict=False))
        self._places = {column: place for place, column in enumerate(columns)}

    def show(self, appearance: Appearance) -> None:
        for row, column in appearance.percentages:
            cells, place = self.rows.get(row), self._places.get(column)
            if cells and place is not None and type(cells[place]) in (int, float):
                hundredths = float(Decimal(f"{cells[place]:.15g}").scaleb(2))
                cells[place] = _text(hundredths) + "%"
        last_row = max(self.rows, default=0)
        for (top, left), (bottom, right) in appearance.merged:
            cells, first = self.rows.get(top), self._places.get(left)
            if not cells or first is None:
                continue
            places = [self._places[j] for j in range(left, right + 1) if j in self._places]
            if first == 0 and len(places) > 1 and all(cell == "" for cell in cells[1:]):
                continue  # a title or a note, which stays one cell
            for row in range(top, min(bottom, last_row) + 1):
                for place in places if row in self.rows else ():
                    self.rows[row][place] = cells[first]

    def texts(self) -> ListGrid:
        """A gap of any length takes at most two rows."""
        rows: list[list[str]] = []
        lines, blank, size = [0], [""] * len(self._places), len(self.rows)
        for row in list(self.rows):
            if len(rows) % 4096 == 0:
                progress.report(1 - len(self.rows) / size)
            cells = self.rows.pop(row)
            if cells != blank:
                gap = range(lines[-1] + 1, row + 1)[:2]
                rows += [*[blank] * len(gap), [_text(cell) for cell in cells]]
                lines += [*gap, row + 1]
        return ListGrid(rows, lines[1:])


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return stored_number(exact(cell))
    if isinstance(cell, datetime.timedelta):
        return time_text(cell.total_seconds() / SECONDS_A_DAY)
    return str(cell)
