"""What calamine does not tell of an xlsx sheet.

The sheet's XML is searched and not parsed, as any parser in Python takes ten times as long as
calamine's whole read.
"""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass
from functools import reduce
from xml.etree import ElementTree

from model.core import limits
from model.reading.containers.appearance import Appearance, Place, shows_percent

BOOK = "xl/workbook.xml"
BUILT_IN_PERCENT = ("9", "10")
CELL = rb"<(?:\w+:)?c(?= )"
REFERENCE = rb'[^>]*? r="([A-Z]{1,3})(\d+)"'
HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]*? r="(\d+)"')
MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)"')
ROOMY = 2_000_000  # cells that may be empty before a sheet counts as sparse


@dataclass(frozen=True)
class Closed:
    """A workbook without the empty rows and columns of one sheet, and where the rest were."""

    file: io.BytesIO
    rows: list[int]
    columns: list[int]


class SheetXml:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._member = archive, _member_of(archive, name)
        self._xml = archive.read(self._member)

    def appearance(self) -> Appearance:
        xml, found = self._xml, Appearance()
        if styles := b"|".join(b"%d" % style for style in _percent_styles(self._archive)):
            cells = re.findall(CELL + rb'(?=[^>]* s="(?:%s)")' % styles + REFERENCE, xml)
            found.percentages = [_place(*cell) for cell in cells]
        if b'hidden="1"' in xml or b'hidden="true"' in xml:
            found.hidden_rows = [int(row) - 1 for row in HIDDEN_ROW.findall(xml)]
        ranges = MERGED.findall(xml, xml.rfind(b"sheetData"))
        found.merged = [(_place(*each[:2]), _place(*each[2:])) for each in ranges]
        return found

    def closed_up(self) -> Closed | None:
        """calamine takes memory for every cell up to the furthest, so gaps are closed first."""
        xml = self._xml
        last = re.search(rb' r="[A-Z]*(\d+)"', xml[max(xml.rfind(b' r="'), 0) :])
        widest = max(map(_column, set(re.findall(rb' r="([A-Z]{2,3})\d', xml))), default=25) + 1
        if not last or int(last[1]) * widest < ROOMY + 4 * xml.count(b"v>"):
            return None
        xml = re.sub(CELL + rb"[^>]*/>", b"", xml)
        places = [_place(*cell) for cell in re.findall(CELL + REFERENCE, xml)]
        rows = sorted({row for row, _ in places})
        # One empty column stays in each gap, as it parts a table from what stands beside it.
        columns = sorted({near for _, j in places for near in (max(j - 1, 0), j)})
        limits.check_sheet_cells(len(rows) * len(columns))
        new_row, new_column = (
            {old: new for new, old in enumerate(kept)} for kept in (rows, columns)
        )

        def moved(cell: re.Match[bytes]) -> bytes:
            row, column = _place(cell[1], cell[2])
            before = cell[0][: cell.start(1) - cell.start()]
            return b'%s%s%d"' % (before, _letters(new_column[column]), new_row[row] + 1)

        xml = re.sub(rb"<(?:\w+:)?dimension [^>]*/>", b"", re.sub(CELL + REFERENCE, moved, xml))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
            for name in dict.fromkeys(self._archive.namelist()):
                copy.writestr(name, xml if name == self._member else self._archive.read(name))
        file.seek(0)
        return Closed(file, rows, columns)


def _member_of(archive: zipfile.ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(archive.read(BOOK)).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == name)
    link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    percent = dict.fromkeys(BUILT_IN_PERCENT, True) | {
        each.get("numFmtId", ""): shows_percent(each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [place for place, each in enumerate(used) if percent.get(each.get("numFmtId", ""))]


def _place(letters: bytes, row: bytes) -> Place:
    return int(row) - 1, _column(letters)


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0) - 1


def _letters(column: int) -> bytes:
    return (_letters(column // 26 - 1) if column >= 26 else b"") + bytes([65 + column % 26])
