"""How a text file separates and quotes its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from model.data.receipt import NO_SEPARATOR, SEPARATORS, SPACES, WIDE_SPACES, ReadOptions
from model.reading import numbers, shapes

# Stands between the cells of aligned text once they are found; no real table holds it.
UNIT_SEPARATOR = "\x1f"
WORD = re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+')
WHOLE_CELL = re.compile(r'"(?:[^"]|"")*"')
LONE_CELL, NUMBERS_APART = (
    re.compile(r"[^\s,;|]+\s*"),
    re.compile(r"\d ?[\t;|] ?-?\d|\d,.*,-?\d|\.\d+,-?\d"),
)
WIDE_GAP = re.compile(r"\s{2,}|\t")
LEAST_SCORE = 0.3
SCORED_ROWS = 200

csv.field_size_limit(2**30)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoting: bool = True
    padded: bool = False  # spaces stand between a separator and a quote
    # For aligned text: the usual number of cells, and the blank positions between them.
    width: int = 0
    gutters: tuple[int, ...] = ()

    @property
    def aligned(self) -> bool:
        return self.separator in (SPACES, WIDE_SPACES)

    @property
    def delimiter(self) -> str:
        return self.separator if len(self.separator) == 1 else UNIT_SEPARATOR

    def delimited(self, text: str) -> str:
        """The text with `delimiter` between its cells."""
        if self.padded:
            return re.sub(rf'(?<={re.escape(self.separator)}) +(?=")', "", text)
        if not self.aligned:
            return text
        return "\n".join(
            [line and UNIT_SEPARATOR.join(self._cells(line)) for line in text.split("\n")]
        )

    def rows(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        """The cells of lines that are already `delimited`."""
        quoting: Any = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=strict
        )

    def split(self, text: str, strict: bool = False) -> list[list[str]]:
        return list(self.rows(lines_of(self.delimited(text)), strict))

    def swallowed(self, row: list[str], width: int) -> int:
        """How many of the lines inside a row's quoted cells look like rows of their own."""
        inner = (line for cell in row if "\n" in cell for line in cell.split("\n")[1:])
        rows = (line.split(self.delimiter) for line in inner)
        # Prose has commas too, but a space follows them.
        return sum(len(cells) == width and not cells[-1].startswith(" ") for cells in rows)

    def _cells(self, line: str) -> list[str]:
        if self.separator == WIDE_SPACES:
            cells = WIDE_GAP.split(line.strip())
        else:
            cells = WORD.findall(line) if '"' in line else line.split()
        if len(cells) == self.width or not self.width:
            return cells
        if cells[:1] == ["#"] and len(cells) == self.width + 1:
            return cells[1:]
        if len(wide := WIDE_GAP.split(line.strip())) == self.width:
            return wide
        # A blank cell, or one with a space in it, shows only by its position.
        if self.gutters and not any(line[at : at + 1].strip() for at in self.gutters):
            edges = [0, *self.gutters, len(line)]
            return [line[start:stop].strip() for start, stop in pairwise(edges)]
        return cells


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, this breaks at line feeds alone."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def find_dialect(head: str, options: ReadOptions) -> Dialect:
    """The dialect under which the most rows have a like shape and hold plain values."""
    lines = [line for line in lines_of(head) if line.strip()]
    # A long tail of lone values, such as times that were never read, says nothing of the table.
    tail = sum(1 for _ in takewhile(LONE_CELL.fullmatch, reversed(lines)))
    if sum(bool(NUMBERS_APART.search(line)) for line in lines[: len(lines) - tail][-3:]) == 3:
        lines = lines[: len(lines) - tail]
    sample = "".join(lines[-SCORED_ROWS:] if '"' not in head else lines[: 5 * SCORED_ROWS])
    separators = [options.separator] if options.separator else _candidates(lines)
    quotings = (
        [options.quoting] if options.quoting is not None else [True, False][: 1 + ('"' in head)]
    )
    dialects = [Dialect(separator, quoting) for separator in separators for quoting in quotings]
    scores = [_score(dialect, sample) for dialect in dialects]
    best = dialects[int(np.argmax(scores))] if dialects else Dialect(NO_SEPARATOR)
    if not options.separator and (max(scores, default=0) < LEAST_SCORE or _one_column(best, lines)):
        return Dialect(NO_SEPARATOR, quotings[0] and (options.quoting or _quotes_whole(lines)))
    if best.aligned:
        return _with_gutters(best, lines_of(sample))
    return replace(
        best,
        padded=best.quoting and bool(re.search(f'{re.escape(best.separator)} +"(?!")', sample)),
    )


def _quotes_whole(lines: list[str]) -> bool:
    """In a single column, a quotation mark that opens a line is as likely to be its text."""
    return all(WHOLE_CELL.fullmatch(line.strip()) for line in lines if line.startswith('"'))


def _candidates(lines: list[str]) -> list[str]:
    text = "".join(lines)
    found = [mark for mark in SEPARATORS if len(mark) == 1 and mark in text]
    tabs, usual = (Counter(line.count("\t") for line in lines).most_common(1) or [(0, 0)])[0]
    # Between regular tabs, an empty cell is a missing value and not padding.
    return found if tabs and usual > 0.7 * len(lines) else [*found, SPACES, WIDE_SPACES]


def _score(dialect: Dialect, sample: str) -> float:
    rows = [row for row in dialect.split(sample) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    usual = max(widths, key=lambda width: widths[width] * width**0.5)
    step = max(1, len(rows) // SCORED_ROWS)
    score = np.mean([_row_score(row, usual, dialect) for row in rows[::step]])
    if dialect.quoting and '"' in sample:
        try:
            dialect.split(sample, strict=True)
        except csv.Error as error:
            score *= 1.0 if "end of data" in str(error) else 0.98
        # A stray quote swallows the lines after it.
        score *= 1 - sum(dialect.swallowed(row, usual) for row in rows) / len(lines_of(sample))
    return float(score) * (0.9 if dialect.aligned else 1.0)


def _row_score(row: list[str], usual: int, dialect: Dialect) -> float:
    if len(row) < 2:
        return 0.0
    cells = row[:: max(1, len(row) // 12)]
    return (
        sum(_cell_score(c, dialect) for c in cells) / len(cells) * (1 if len(row) == usual else 0.5)
    )


def _cell_score(cell: str, dialect: Dialect) -> float:
    shape = shapes.shape_of(cell) if len(cell) < 60 else shapes.TEXT
    if shape == shapes.NUMBER and "\t" in cell.strip():
        return 0.1
    if shape == shapes.NUMBER:
        return 0.6 if " " in cell.strip() or cell.endswith(",") else 1.0
    if shape != shapes.TEXT:
        return 1.0 if shape == shapes.DATE else 0.6
    if "\t" in cell.strip() or (re.search(r"[;|](\S| ?\d)|\d,-?\d+[,.]", cell) and len(cell) < 60):
        return 0.1
    if not dialect.quoting and cell.startswith('"') and cell.endswith('"'):
        return 0.45
    return 0.3 if dialect.separator == SPACES else 0.5


def _one_column(dialect: Dialect, lines: list[str]) -> bool:
    """A lone header over values such as "1,5" or "12 kg", which only look like two cells."""
    header, *values = lines[:SCORED_ROWS]
    if (len(dialect.split(header)[0]) > 1 and not dialect.aligned) or not shapes.is_name(header):
        return False
    if dialect.aligned:
        written = [numbers.parse(value) for value in values]
        single = (
            (w and w.unit) or shapes.shape_of(v) == shapes.DATE
            for w, v in zip(written, values, strict=True)
        )
        return all(single)
    return all(shapes.shape_of(value) != shapes.TEXT for value in values)


def _with_gutters(dialect: Dialect, lines: list[str]) -> Dialect:
    rows = [(line, len(dialect.split(line)[0])) for line in lines if line.strip()]
    widths = Counter(width for _, width in rows)
    width = max(widths, key=lambda width: widths[width] * width**0.5)
    regular = [line.rstrip() for line, cells in rows if cells == width]
    regular = [line for line in regular if re.search(r"\d", line)] or regular
    inked = np.zeros(max(map(len, regular)), bool)
    for line in regular:
        inked[: len(line)] |= [not letter.isspace() for letter in line]
    starts = np.flatnonzero(inked[:-1] & ~inked[1:]) + 1
    ends = np.flatnonzero(~inked[:-1] & inked[1:])[-len(starts) :] if len(starts) else starts
    gutters = tuple(((starts + ends) // 2).tolist()) if len(starts) == width - 1 else ()
    return replace(dialect, width=width, gutters=gutters)
