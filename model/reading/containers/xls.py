"""What calamine does not tell of a sheet in Excel's old format."""

import io
from pathlib import Path

from model.reading.containers.appearance import Appearance, shows_percent


def appearance(path: Path, name: str) -> Appearance:
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True}
    with xlrd.open_workbook(
        path, io.StringIO(), ignore_workbook_corruption=True, **options
    ) as book:
        sheet = book.sheet_by_name(name)
        formats = (book.format_map.get(style.format_key) for style in book.xf_list)
        percent = [bool(each and shows_percent(each.format_str or "")) for each in formats]
        cells = ((i, j) for i in range(sheet.nrows) for j in range(sheet.row_len(i)))
        return Appearance(
            [cell for cell in cells if percent[sheet.cell_xf_index(*cell)]] if any(percent) else [],
            sorted(row for row, about in sheet.rowinfo_map.items() if about.hidden),
            [((top, left), (below - 1, past - 1)) for top, below, left, past in sheet.merged_cells],
        )
