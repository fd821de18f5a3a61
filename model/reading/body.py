"""Converts every row below the header, a piece at a time and on two threads."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from model.core import limits
from model.core.arrays import NO_IDS, Array, Ids
from model.core.text.numbers import cell_text
from model.data.table import is_missing
from model.reading.formats import Format, Formats, TextFormat, kind_of
from model.reading.grid import Grid, Piece
from model.reading.numbers import NumberFormat
from model.reading.spelling import as_shown, own_spellings

THREADS = min(os.cpu_count() or 1, 4)


@dataclass
class Converted:
    format: Format
    values: Array
    stray_rows: Ids
    stray_texts: Array
    unusual: tuple[str, ...]
    spellings: pa.Array | None = None

    def stray_at(self, row: int) -> str | None:
        place = int(np.searchsorted(self.stray_rows, row))
        found = place < len(self.stray_rows) and self.stray_rows[place] == row
        return str(self.stray_texts[place]) if found else None

    def words_at(self, row: int) -> str | None:
        """The cell's text, unless it is a value or missing."""
        return self.values[row] if isinstance(self.format, TextFormat) else self.stray_at(row)


@dataclass
class Body:
    columns: dict[str, Converted]
    size: int
    overflow: dict[int, list[str]]

    @property
    def typed(self) -> list[Converted]:
        """The columns that hold numbers or dates."""
        columns = (c for c in self.columns.values() if not isinstance(c.format, TextFormat))
        return [column for column in columns if not is_missing(column.values).all()]

    def cells(self, row: int) -> list[str]:
        return [
            column.words_at(row) or cell_text(column.values[row], kind_of(column.format))
            for column in self.columns.values()
        ] + self.overflow.get(row, [])


def convert(grid: Grid, start: int, formats: Formats, spellings: bool = False) -> Body:
    parts: dict[str, list[Converted]] = {name: [] for name in formats.columns}
    values = {
        name: np.empty(0, object if isinstance(f, TextFormat) else float)
        for name, f in formats.columns.items()
    }
    overflow: dict[int, list[str]] = {}
    size, sizes = 0, []
    likely_rows = min(round(grid.likely_rows * 1.05), limits.CELLS // len(values))

    def collect(done: Body) -> None:
        """Values are copied out at once, so that the table is never held twice."""
        nonlocal size
        end = size + done.size
        limits.check_file_cells(end * len(values))
        for name, column in done.columns.items():
            if end > len(values[name]):
                values[name] = _grown(values[name], size, end, likely_rows)
            values[name][size:end] = column.values
            parts[name].append(replace(column, values=NO_IDS, stray_rows=column.stray_rows + size))
        sizes.append(done.size)
        overflow.update({row + size: cells for row, cells in done.overflow.items()})
        size = end

    with ThreadPoolExecutor(THREADS) as pool:
        waiting: deque[Future[Body]] = deque()
        for piece in grid.pieces(start, formats.expected(spellings)):
            waiting.append(pool.submit(_convert_piece, piece, formats.columns, spellings))
            if len(waiting) > THREADS + 1:
                collect(waiting.popleft().result())
        while waiting:
            collect(waiting.popleft().result())
    for array in values.values():
        array.resize(size, refcheck=False)
    columns = {
        name: _joined(parts.pop(name), sizes, format, values[name])
        for name, format in formats.columns.items()
    }
    return Body(columns, size, overflow)


def _grown(values: Array, filled: int, needed: int, likely: int) -> Array:
    if values.dtype == object:  # by steps, as room for text is cleared under the interpreter's lock
        values.resize(needed + needed // 8, refcheck=False)
        return values
    larger = np.empty(max(2 * needed, likely))
    larger[:filled] = values[:filled]
    return larger


def _convert_piece(parse: Callable[[], Piece], formats: dict[str, Format], spellings: bool) -> Body:
    piece = parse()
    columns = {}
    for (name, format), cells in zip(formats.items(), piece.columns, strict=True):
        values, stray, unusual = format.convert(cells)
        rows = np.flatnonzero(stray)
        texts = as_shown(cells.take(rows)).to_pylist() if len(rows) else []
        mark = format.decimal if isinstance(format, NumberFormat) else "."
        spelt = own_spellings(cells, values, kind_of(format), mark) if spellings else None
        columns[name] = Converted(format, values, rows, np.array(texts, object), unusual, spelt)
    return Body(columns, len(piece.columns[0]), piece.overflow)


def _joined(parts: list[Converted], sizes: list[int], format: Format, values: Array) -> Converted:
    spellings = None
    if any(part.spellings is not None for part in parts):
        pieces = (
            pa.nulls(size, pa.large_string()) if part.spellings is None else part.spellings
            for part, size in zip(parts, sizes, strict=True)
        )
        spellings = pa.concat_arrays(pieces)
    return Converted(
        format,
        values,
        np.concatenate([NO_IDS, *(part.stray_rows for part in parts)]),
        np.concatenate([np.empty(0, object), *(part.stray_texts for part in parts)]),
        tuple(text for part in parts for text in part.unusual)[:300],
        spellings,
    )
