"""Rows of text cells, from a text file or from memory: the one form that tables are found in."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol, TextIO

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from model import limits, progress
from model.data.receipt import Options
from model.notices import Refusal
from model.reading.dialect import Dialect, find_dialect, lines_of
from model.reading.numbers import MISSING_NUMBER
from model.reading.shapes import NUMBER, shape_of

HEAD_ROWS = 1_000
HEAD_CHARACTERS = 200_000
PIECE_CHARACTERS = 1_000_000
PIECE_CELLS = 200_000
NOT_LETTERS = b"0123456789.,;:/-\t\r\n"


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

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        """The rows from `start` on. Each piece is parsed when called, on any thread."""


class ListGrid:
    def __init__(self, rows: list[list[str]]) -> None:
        self._rows, self.likely_rows = rows, len(rows)
        self.head = (
            rows[: min(HEAD_ROWS, 50 + HEAD_CHARACTERS // 8 // len(rows[0] or [""]))]
            if rows
            else []
        )

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        width = len(expected.types)
        step = PIECE_CELLS // width + 1
        for first in range(start, len(self._rows), step):
            progress.report(first / len(self._rows))
            yield partial(_piece_of_rows, self._rows[first : first + step], width)


class TextGrid:
    def __init__(self, open_text: Callable[[], TextIO], size: int, options: Options) -> None:
        self._open, self._size = open_text, size
        self.quoted_line_breaks = self.cut_off = False
        self._as_expected = True
        with open_text() as text:
            lines = text.readlines(HEAD_CHARACTERS)[:HEAD_ROWS]
            lines += [text.readline() for _ in range(30 - len(lines))]
        head = "".join(lines)
        if head.count("\0") > len(head) / 50 + 1:
            raise Refusal("it holds binary data, not text")
        self.likely_rows = size * len(lines) // max(len(head), 1)
        self.dialect = find_dialect(head, options)
        reader = self.dialect.rows(lines_of(self.dialect.delimited(head)))
        self.head: list[list[str]] = []
        self._lines_before = [0]  # a row with a quoted line break takes several lines
        for row in reader:
            self.head.append(row)
            self._lines_before.append(reader.line_num)  # type: ignore[attr-defined]

    @classmethod
    def of_file(cls, path: Path, encoding: str, options: Options) -> "TextGrid":
        def open_text() -> TextIO:
            text = path.open(encoding=encoding)
            if text.read(1) != "\ufeff":
                text.seek(0)
            return text

        return cls(open_text, path.stat().st_size, options)

    @classmethod
    def of_text(cls, text: str, options: Options) -> "TextGrid":
        return cls(lambda: io.StringIO(text, newline=None), len(text), options)

    def pieces(self, start: int, expected: Expected) -> Iterator[Callable[[], Piece]]:
        width = len(expected.types)
        if self.likely_rows * width > 0.9 * limits.CELLS:  # count before the memory is taken
            unquoted = (text for text in self._texts(start, width) if '"' not in text)
            limits.check_cells(width * sum(_count(text.encode(), "\n") for text in unquoted), "it")
        return (partial(self._parse, text, expected) for text in self._texts(start, width))

    def _texts(self, start: int, width: int) -> Iterator[str]:
        """The rows from `start` on, in pieces that end where a row does."""
        # Each column of a piece has its overhead, so a wide table takes longer pieces.
        done, length = 0, PIECE_CHARACTERS * min(1 + width // 200, 8)
        with self._open() as text:
            for _ in range(self._lines_before[start]):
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


def find_encoding(path: Path) -> str:
    """Digits drown the detector, so it is given letters: the first, and any that are not ASCII."""
    with path.open("rb") as file:
        letters = file.read(8)  # whole, as they may be the signature of a picture
        letters += (file.read(HEAD_CHARACTERS) + file.readline()).translate(None, NOT_LETTERS)
        while len(letters) < PIECE_CHARACTERS and (piece := file.read(2**18) + file.readline()):
            progress.report()
            if not piece.isascii():
                letters += piece.translate(None, NOT_LETTERS)
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(
        letters, encoding_era=era, max_bytes=len(letters) + 1, prefer_superset=True
    )
    if found["encoding"] is None:
        kind = found["mime_type"] or ""
        what = "a picture" if kind.startswith("image/") else f"binary data ({kind})"
        raise Refusal(f"it holds {what}, not a table")
    return (
        "utf-8" if letters.isascii() and found["encoding"] == "Windows-1252" else found["encoding"]
    )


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
