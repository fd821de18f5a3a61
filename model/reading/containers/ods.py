"""What calamine does not tell of an OpenDocument sheet."""

import zipfile
from xml.etree import ElementTree

from model.core import limits
from model.reading.containers.appearance import Appearance

CONTENT = "content.xml"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
SIGNS = (b'"percentage"', b"table:visibility", b"-spanned")


def appearance(archive: zipfile.ZipFile, name: str) -> Appearance:
    xml, found = archive.read(CONTENT), Appearance()
    if not any(sign in xml for sign in SIGNS):
        return found
    sheets = ElementTree.fromstring(xml).iter(f"{TABLE}table")
    sheet = next(each for each in sheets if each.get(f"{TABLE}name") == name)
    row = 0
    for line in sheet.iter(f"{TABLE}table-row"):
        rows, column = range(row, row := row + _count(line, "rows-repeated")), 0
        is_filled = any(cell.get(VALUE_TYPE) for cell in line)
        if is_filled and line.get(f"{TABLE}visibility", "visible") != "visible":
            found.hidden_rows += rows
        for cell in line if is_filled else ():
            columns = range(column, column := column + _count(cell, "columns-repeated"))
            if cell.get(VALUE_TYPE) == "percentage":
                limits.check_sheet_cells(len(found.percentages) + len(rows) * len(columns))
                found.percentages += [(i, j) for i in rows for j in columns]
            down, across = _count(cell, "rows-spanned") - 1, _count(cell, "columns-spanned") - 1
            if down or across:
                found.merged.append(((rows[0], columns[0]), (rows[0] + down, columns[0] + across)))
    return found


def _count(element: ElementTree.Element, what: str) -> int:
    return max(int(element.get(f"{TABLE}number-{what}", 1)), 1)
