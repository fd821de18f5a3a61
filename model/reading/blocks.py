"""Finds where one table of a file ends and the next begins."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from model.core import progress
from model.core.text.phrases import shortened
from model.data.table import is_missing
from model.reading import shapes
from model.reading.body import Body
from model.reading.headers import is_scale
from model.reading.page import RULE

KEPT_ROWS = 60  # of each table: enough to find its header
NEAR_ROWS = 12  # a header stands no further than this above its data
PAGE = re.compile(r"(?i)\bpage \d|continued|\f")


class RowShape(NamedTuple):
    """Which of a row's cells are filled, are values, and are names."""

    filled: frozenset[int]
    values: frozenset[int]
    names: frozenset[int]


class Row(NamedTuple):
    number: int
    cells: list[str]
    shape: RowShape

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(self.cells[place].strip() for place in sorted(self.shape.filled))


@dataclass
class Block:
    """A table, from the row `first` up to the next one's, with its title and its notes."""

    first: int
    shape: RowShape  # of its first row of data
    title: str = ""
    header: tuple[tuple[str, ...], ...] = ()
    set_apart: bool = False  # a blank line stands before it
    subheaded: bool = False  # titles stand inside it, and so do not end it
    mixed: bool = False  # words stand among its values, as in a list of settings
    size: int = 1
    leftmost: int = 0  # the first column that its latest row fills
    head: list[list[str]] = field(default_factory=list)

    @property
    def label(self) -> str:
        return shortened(self.title or ", ".join(self.header[0] if self.header else ()), 28)

    @property
    def weight(self) -> int:
        return (self.size - 1) * len(self.shape.values)

    def fits(self, shape: RowShape) -> bool:
        return 2 * len(shape.values & self.shape.values) > len(self.shape.values)


def find_blocks(rows: Iterable[list[str]]) -> list[Block]:
    """One pass that holds few rows, so that it can go over a file of any length."""
    found: list[Block] = []
    between: list[Row] = []  # since the last row of data
    blanks = 0
    for number, cells in enumerate(rows):
        if not number % 4096:
            progress.report()
        row = Row(number, cells, _shape("\x1f".join(cells).translate(shapes.ONES)))
        blanks += not row.shape.filled
        current = found[-1] if found else None
        spaced_out = blanks > max(2, 0.4 * number)  # then a gap says nothing
        if row.shape.values and (new := _starting(current, between, row, spaced_out)):
            found.append(new)
            between = []
        elif current and row.shape.values and not row.shape.names & current.shape.values:
            current.size += current.fits(row.shape)
            current.leftmost = min(row.shape.filled)
            current.mixed |= any(each.shape.names & current.shape.values for each in between)
            if len(current.head) < KEPT_ROWS:
                current.head.append(cells)
            between = []
        else:
            between.append(row)
            del between[KEPT_ROWS:-KEPT_ROWS]
    return _without_preambles(found)


def may_hold_another(body: Body) -> bool:
    """Whether a gap or a header stands among the rows of a long table."""
    typed = body.typed
    if not typed:
        return False
    rows, counts = np.unique(np.concatenate([c.stray_rows for c in typed]), return_counts=True)
    if (counts > max(1, len(typed) // 2)).any():
        return True
    empty = np.flatnonzero(np.isnan(typed[0].values[:-2]))
    for column in body.columns.values():
        empty = empty[is_missing(column.values[empty])]
    return len(np.setdiff1d(empty, rows)) > 0


@lru_cache(maxsize=2**12)
def _shape(joined: str) -> RowShape:
    cells = [] if RULE.fullmatch(joined.replace("\x1f", "")) else joined.split("\x1f")
    found = [shapes.shape_of(cell) for cell in cells]
    return RowShape(
        frozenset(j for j, shape in enumerate(found) if shape != shapes.BLANK),
        frozenset(j for j, shape in enumerate(found) if shape in (shapes.NUMBER, shapes.DATE)),
        frozenset(j for j, cell in enumerate(cells) if shapes.is_name(cell)),
    )


def _starting(
    current: Block | None, between: list[Row], row: Row, spaced_out: bool
) -> Block | None:
    """The table whose first row of values this is, if it is the first of one."""
    if current and not between:
        return None
    gaps = [each.number for each in between if not each.shape.filled and not spaced_out]
    filled = [each for each in between if each.shape.filled]
    heads = [each for each in filled[-NEAR_ROWS:] if _heads(each.shape, row.shape, bool(gaps))]
    titles = [
        each
        for each in filled
        if each.number > (gaps[0] if gaps else -1) or not current
        if (not heads or each.number < heads[0].number) and each.shape.names
    ]
    lone = [each.words[0] for each in titles if len(each.shape.filled) == 1]
    block = Block(
        gaps[0] if gaps else between[0].number if between else 0,
        row.shape,
        lone[-1].strip("#*[] :") if lone else "",
        tuple(each.words for each in heads),
        bool(gaps),
        bool(heads) and len(filled[-1].shape.filled) == 1 < len(heads[-1].shape.filled),
        leftmost=min(row.shape.filled),
        head=[*(each.cells for each in between[-KEPT_ROWS:]), row.cells],
    )
    if not current:
        return block
    if set(block.header) & set(current.header):
        repeated = block.title == current.title != "" or any(map(PAGE.search, lone))
        ends = bool(gaps and titles) and not repeated
    elif heads:
        ends = bool(gaps or titles) or _is_plain_header(heads[0], row.shape)
    elif gaps and lone:
        ends = not (current.subheaded and current.fits(row.shape))
    else:
        ends = bool(gaps) and _is_grid_header(row, current)
    return block if ends else None


def _heads(shape: RowShape, data: RowShape, after_gap: bool) -> bool:
    over_values = len(shape.names & data.values)
    return (
        2 * over_values >= len(data.values)
        and len(shape.names) >= min(2, len(data.filled))
        and 2 * len(shape.filled) >= len(data.filled)
        and (not shape.values or (after_gap and over_values > len(shape.values)))
    )


def _is_plain_header(row: Row, data: RowShape) -> bool:
    """With nothing to set it apart, it must name every value, and each differently."""
    distinct = len(set(row.words)) == len(row.words)
    return distinct and len(data.values) > 1 and data.values <= row.shape.names


def _is_grid_header(row: Row, current: Block) -> bool:
    has_corner = min(row.shape.filled) > current.leftmost
    return has_corner and is_scale([row.cells[j] for j in sorted(row.shape.values)])


def _without_preambles(found: list[Block]) -> list[Block]:
    """Settings and metadata hold values too, but belong to the table that follows them."""
    tables: list[Block] = []
    for block in found:
        while tables and _introduces(tables[-1], block):
            before = tables.pop()
            block.first, block.set_apart = before.first, before.set_apart
            block.title = block.title or before.title
            block.head = [*before.head[:KEPT_ROWS], *block.head]
        tables.append(block)
    if tables:
        tables[0].first = 0
    return tables


def _introduces(block: Block, following: Block) -> bool:
    shape, touching = block.shape, not following.set_apart
    labelled = min(shape.filled) not in shape.values
    if labelled and len(shape.values) == 1:
        has_colon = any(cell.rstrip().endswith((":", "=")) for cell in block.head[-1])
        if block.mixed or touching or has_colon or not block.header or block.size < 2:
            return True
    if touching and not following.title:
        return block.size < 3 or (labelled and min(shape.filled) in following.shape.values)
    return block.size < 2 and (touching or not block.header)
