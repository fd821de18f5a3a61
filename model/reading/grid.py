"""Rows of text cells, from a text file or from memory: the one form that tables are found in."""

import io
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Protocol, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from model.core import limits, progress
from model.core.notices import Refusal
from model.core.translation import _
from model.data.receipt import ReadOptions
from model.reading.dialect import Dialect, find_dialect, lines_of
from model.reading.numbers import MISSING_NUMBER
from model.reading.shapes import NUMBER, shape_of

HEAD_ROWS = 1_000
HEAD_CHARACTERS = 200_000
LONG_LINE = 20_000
PIECE_CHARACTERS = 1_000_000
PIECE_CELLS = 200_000
EVERY_LINE = range(1, 2**40)


@dataclass
class Piece:
    """Some rows. Each column is text, unless it could be parsed straight to its expected type."""

    columns: list[pa.Array]
    # What stood past the last column, by row.
    overflow: dict[int, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Expected:
    """What the first rows suggest that each column holds. Parsing straight to it is quickest."""

    types: tuple[pa.DataType, ...]
    decimal: str


class Grid(Protocol):
    head: list[list[str]]
    likely_rows: int
    lines: Sequence[int]  # the file's own number for each row, counted from 1
    is_short: bool  # whether `head` holds every row

    def rows(self) -> Iterator[list[str]]: ...

    def part(self, first: int, stop: int | None) -> "Grid":
        """Those rows alone."""

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        """The rows from `start` on. Each piece is parsed when called, on any thread."""


def place_of(grid: Grid, line: int) -> int:
    """The row that has this number in the file, or else the next one."""
    return bisect_left(grid.lines, line)


class ListGrid:
    def __init__(self, rows: list[list[str]], lines: Sequence[int] = EVERY_LINE) -> None:
        self._rows, self.likely_rows, self.lines = rows, len(rows), lines
        first = next((place for place, row in enumerate(rows) if any(row)), 0)
        width = max(map(len, rows[first : first + 50]), default=0) or 1
        self.head = rows[
            : first + min(HEAD_ROWS, (50 if width < 2000 else 12) + HEAD_CHARACTERS // 8 // width)
        ]
        self.is_short = len(self.head) == len(rows)

    def rows(self) -> Iterator[list[str]]:
        return iter(self._rows)

    def part(self, first: int, stop: int | None) -> "ListGrid":
        return ListGrid(self._rows[first:stop], self.lines[first:stop])

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        width = len(expected.types)
        step = PIECE_CELLS // width + 1
        for first in range(start, len(self._rows), step):
            progress.report(first / len(self._rows))
            yield partial(_piece_of_rows, self._rows[first : first + step], width)


class TextGrid:
    def __init__(
        self, open_text: Callable[[], TextIO], size: int, options: ReadOptions, above: int = 0
    ) -> None:
        self._open, self._size, self._options = open_text, size, options
        self.lines: Sequence[int] = EVERY_LINE[above:]
        self.quoted_line_breaks = self.cut_off = False
        self._as_expected = True
        with open_text() as text:
            lines = text.readlines(HEAD_CHARACTERS)
            # Each row of a very wide table takes long to look at, and says as much as many.
            while len(lines) < 30 and sum(len(line) > LONG_LINE for line in lines) < 8:
                lines.append(text.readline())
            self.is_short = len(lines) <= HEAD_ROWS and not text.read(1)
        del lines[HEAD_ROWS:]
        head = "".join(lines)
        if head.count("\0") > len(head) / 50 + 1:
            raise Refusal(_("it holds binary data, not text"))
        if re.match(r"(?i)\s*<(!doctype html|html|table|\?xml)", head):
            raise Refusal(
                _("it is a web page or XML; open it in a spreadsheet, and save it from there")
            )
        if sum(map(bool, map(str.strip, lines))) == 1 and len(head) > LONG_LINE:
            raise Refusal(_("it is all one line, and a table needs a line for each row"))
        self.likely_rows = size * len(lines) // max(len(head), 1)
        self.dialect = find_dialect(head, options)
        reader = self.dialect.rows(lines_of(self.dialect.delimited(head)))
        self.head: list[list[str]] = []
        self._lines_before = [0]  # a row with a quoted line break takes several lines
        for row in reader:
            limits.check_columns(len(row))
            self.head.append(row)
            self._lines_before.append(reader.line_num)  # type: ignore[attr-defined]

    @classmethod
    def of_file(cls, path: Path, encoding: str, options: ReadOptions) -> "TextGrid":
        def open_text() -> TextIO:
            text = path.open(encoding=encoding)
            if text.read(1) != "\ufeff":
                text.seek(0)
            return text

        return cls(open_text, path.stat().st_size, options)

    @classmethod
    def of_text(cls, text: str, options: ReadOptions, above: int = 0) -> "TextGrid":
        return cls(lambda: io.StringIO(text, newline=None), len(text), options, above)

    def rows(self) -> Iterator[list[str]]:
        with self._open() as text:
            yield from self._rows_of(text)

    def _rows_of(self, lines: Iterable[str]) -> Iterator[list[str]]:
        return self.dialect.rows(map(self.dialect.delimited, lines))

    def part(self, first: int, stop: int | None) -> "TextGrid":
        lines: list[str] = []

        def noted(line: str) -> str:
            lines.append(line)
            return line

        with self._open() as text:
            for row, _cells in enumerate(islice(self._rows_of(map(noted, text)), stop)):
                if row < first:
                    lines.clear()
        own, options = "".join(lines), self._options
        if not self.dialect.aligned and self.dialect.separator in own:
            options = replace(options, separator=self.dialect.separator)
        return self.of_text(own, options, first)

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        width = len(expected.types)
        if self.likely_rows * width > 0.9 * limits.CELLS:  # count before the memory is taken
            unquoted = (text for text in self._texts(start, width) if '"' not in text)
            limits.check_file_cells(width * sum(_count(text.encode(), "\n") for text in unquoted))
        return (partial(self._parse, text, expected) for text in self._texts(start, width))

    def _texts(self, start: int, width: int) -> Iterator[str]:
        """The rows from `start` on, in pieces that end where a row does."""
        # Each column of a piece has its overhead, so a wide table takes longer pieces.
        done, length = 0, PIECE_CHARACTERS * min(1 + width // 200, 8)
        with self._open() as text:
            for _line in range(self._lines_before[start]):
                text.readline()
            while piece := text.read(length):
                piece += text.readline()
                if self.dialect.quoting and '"' in piece and _count(piece.encode(), '"') % 2:
                    piece += _rest_of_quoted_cell(text)
                done += len(piece)
                progress.report(min(done / self._size, 1.0))
                yield piece

    def _parse(self, text: str, expected: Expected) -> Piece:
        data = self.dialect.delimited(text if text.endswith("\n") else text + "\n").encode()
        piece = None
        if self._as_expected:
            try:
                piece = Piece(_parse_csv(data, self.dialect, expected.types, expected.decimal))
            except pa.ArrowInvalid:
                self._as_expected = False
        piece = piece or _piece_of_text(data, len(expected.types), self.dialect)
        if not text.endswith("\n"):
            *others, last = self.dialect.split("\n".join(text[-20_000:].split("\n")[-6:]))
            regular = others[1:] and all(len(row) == len(expected.types) for row in others[1:])
            if regular and len(last) < len(expected.types):
                alike = shape_of(last[0]) == shape_of(others[-1][0])
                self.cut_off = alike and NUMBER in map(shape_of, last)
        if b'"' in data and _count(data, "\n") > len(piece.columns[0]):
            self.quoted_line_breaks = True
        return piece


def _count(data: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def _rest_of_quoted_cell(text: TextIO) -> str:
    lines: list[str] = []
    while len(lines) < HEAD_ROWS and (line := text.readline()):
        lines.append(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


def _piece_of_rows(rows: list[list[str]], width: int) -> Piece:
    overflow = {i: row[width:] for i, row in enumerate(rows) if any(map(str.strip, row[width:]))}
    padded = (row[:width] + [""] * (width - len(row)) for row in rows)
    columns = [[cell or None for cell in cells] for cells in zip(*padded, strict=True)]
    return Piece([pa.array(cells, pa.string()) for cells in columns], overflow)


def _parse_csv(
    data: bytes,
    dialect: Dialect,
    types: tuple[pa.DataType, ...],
    decimal: str = ".",
    on_ragged: Callable[[pa.csv.InvalidRow], str] | None = None,
) -> list[pa.Array]:
    names = [str(place) for place in range(len(types))]
    table = pa.csv.read_csv(
        pa.py_buffer(data),
        pa.csv.ReadOptions(use_threads=False, column_names=names, block_size=len(data) + 1),
        pa.csv.ParseOptions(
            delimiter=dialect.delimiter,
            quote_char=dialect.quoting and b'"' in data and '"',
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=on_ragged,
        ),
        pa.csv.ConvertOptions(
            check_utf8=False,
            column_types=dict(zip(names, types, strict=True)),
            decimal_point=decimal,
            null_values=[""] if on_ragged else list(MISSING_NUMBER),
            strings_can_be_null=on_ragged is not None,
        ),
    )
    return [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]


def _piece_of_text(data: bytes, width: int, dialect: Dialect) -> Piece:
    ragged: dict[int, str] = {}

    def set_aside(row: pa.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    columns = _parse_csv(data, dialect, (pa.string(),) * width, on_ragged=set_aside)
    if not ragged:
        return Piece(columns)
    # Rows with too few or too many cells are parsed apart, and put back in their places.
    apart = _piece_of_rows(
        [next(dialect.rows(lines_of(row)), []) for row in ragged.values()], width
    )
    places = list(ragged)
    is_ragged = np.zeros(len(columns[0]) + len(ragged), bool)
    is_ragged[places] = True
    order = np.argsort(np.argsort(is_ragged, kind="stable"))
    columns = [
        pa.concat_arrays(both).take(order) for both in zip(columns, apart.columns, strict=True)
    ]
    return Piece(columns, {places[row]: cells for row, cells in apart.overflow.items()})
