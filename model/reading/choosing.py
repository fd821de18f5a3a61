"""Chooses among the tables of one text file or one sheet."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from model.core.notices import Refusal
from model.core.text.names import match_name
from model.core.translation import _, ngettext
from model.data.receipt import Receipt, Use
from model.data.remarks import Facts, Remark
from model.data.table import Table
from model.reading.blocks import Block, find_blocks, may_hold_another
from model.reading.grid import Grid, place_of
from model.reading.layout import Layout, find_layout
from model.reading.tabulating import Interrupted, tabulate

MINOR = 4  # a table with under a quarter of the largest one's values is not the one to start on


@dataclass(frozen=True)
class Found:
    lacking: int  # of the wanted columns
    is_table: bool  # and not a few notes
    read: Callable[[], tuple[Table, Receipt]]

    @classmethod
    def of(cls, table: Table, receipt: Receipt, purpose: Use) -> "Found":
        lacking = sum(not table.match(wanted) for wanted in purpose.columns)
        return cls(lacking, len(table.columns) > 1 < table.size, lambda: (table, receipt))

    @property
    def rank(self) -> tuple[int, bool]:
        return self.lacking, not self.is_table


def choose_table(grid: Grid, receipt: Receipt, purpose: Use) -> Found:
    """A long file is searched throughout only if its head, or reading it, gives cause."""
    asked, tables = receipt.asked, _Tables(grid, find_blocks(grid.head), receipt, purpose)
    if grid.is_short or asked.table == 0:
        return tables.chosen()

    def throughout() -> Found:
        return _Tables(grid, find_blocks(grid.rows()), receipt, purpose).chosen()

    beyond = (asked.table or 1) > 1 or place_of(grid, asked.header_row or 0) >= len(grid.head)
    if len(tables.blocks) > 1 or beyond:
        return throughout()
    try:
        read = tabulate(grid, receipt, purpose, asked.header_row, interrupt=may_hold_another)
    except Interrupted:
        return throughout()
    return Found.of(*read, purpose)


@dataclass
class _Tables:
    grid: Grid
    blocks: list[Block]
    receipt: Receipt
    purpose: Use

    def chosen(self) -> Found:
        asked, count = self.receipt.asked, max(len(self.blocks), 1)
        if (asked.table or 0) > count:
            several = ngettext(
                "it has no table {table}, only {n}", "it has no table {table}, only {n}", count
            )
            text = several if count > 1 else _("it has no table {table}, only one")
            raise Refusal(text.format(table=asked.table, n=count))
        if count == 1 or asked.table == 0:
            header_row = asked.header_row and place_of(self.grid, asked.header_row) + 1
            layout = find_layout(self.grid.head, header_row)
            return Found(self._lacking(layout), _is_table(self.grid.head, layout), self._read_whole)
        place = self._place()
        layout = self._layouts[place]
        is_table = _is_table(self.blocks[place].head, layout)
        return Found(self._lacking(layout), is_table, lambda: self._read(place))

    @cached_property
    def _layouts(self) -> list[Layout]:
        layouts: list[Layout] = []
        for block in self.blocks:
            layout = find_layout(block.head, None)
            layouts.append(layout.under(layouts[-1]) if layouts else layout)
        return layouts

    def _lacking(self, layout: Layout) -> int:
        names, aliases = layout.column_names, layout.known_as
        return sum(not match_name(wanted, names, aliases) for wanted in self.purpose.columns)

    @cached_property
    def _candidates(self) -> list[int]:
        """The tables that could be meant."""
        lacking = list(map(self._lacking, self._layouts))
        places = [place for place, count in enumerate(lacking) if count == min(lacking)]
        if any(not wanted.startswith("@") for wanted in self.purpose.columns):
            return places
        largest = max(self.blocks[place].weight for place in places)
        return [place for place in places if MINOR * self.blocks[place].weight >= largest]

    def _place(self) -> int:
        asked = self.receipt.asked
        if asked.table:
            return asked.table - 1
        if asked.header_row:
            header = place_of(self.grid, asked.header_row)
            return sum(block.first <= header for block in self.blocks) - 1
        return self._candidates[0]

    def _listed(self, table: int) -> Receipt:
        labels = (block.label for block in self.blocks)
        used = replace(self.receipt.used, table=table)
        return replace(self.receipt, used=used, tables=tuple(labels))

    def _read_whole(self) -> tuple[Table, Receipt]:
        receipt = self._listed(0) if len(self.blocks) > 1 else self.receipt
        return tabulate(self.grid, receipt, self.purpose, receipt.asked.header_row)

    def _read(self, place: int) -> tuple[Table, Receipt]:
        first, later = self.blocks[place].first, self.blocks[place + 1 :]
        part = self.grid.part(first, later[0].first if later else None)
        header_row = self.receipt.asked.header_row
        receipt = replace(self._listed(place + 1), remarks=(self._others(place),))
        before = self._layouts[place - 1] if place and header_row is None else None
        return tabulate(part, receipt, self.purpose, header_row, before)

    def _others(self, place: int) -> Remark:
        """A warning, unless this table was asked for, or no other could have been meant."""
        count, asked = len(self.blocks), self.receipt.asked
        facts = Facts(count, place + 1)
        following = (place + 1) % count
        changes: dict[str, Any] = {
            "table": following + 1,
            "header_row": None,
            "kinds": {},
            "missing_in": {},
        }
        if asked.table or asked.header_row:
            return Remark("info", "further-table", facts, changes=changes)
        own, next_one = self.blocks[place], self.blocks[following]
        same_names = self._layouts[following].names == self._layouts[place].names
        goes_on = own.shape == next_one.shape and not next_one.title
        if following and (same_names or goes_on):
            changes = {"table": 0}
        doubtful = len(self._candidates) > 1 or (following and (same_names or goes_on))
        return Remark("warning" if doubtful else "info", "further-table", facts, changes=changes)


def _is_table(rows: list[list[str]], layout: Layout) -> bool:
    filled = [sum(map(bool, row)) for row in rows[layout.start :] if any(row)]
    wide = sum(cells >= 2 for cells in filled)
    return wide >= 2 and 2 * wide > len(filled)
