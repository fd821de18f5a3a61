"""Finds the table among a file's first rows: the longest run of rows of like shape."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from model.core.notices import Refusal
from model.core.text.names import distinct_names
from model.core.translation import _, ngettext
from model.reading.headers import join, tidy_names
from model.reading.page import Page


@dataclass(frozen=True)
class Layout:
    header: int | None  # rows are counted from 0
    start: int
    names: tuple[str, ...]  # empty where the file gives none
    units: tuple[str, ...]
    aliases: tuple[tuple[str, ...], ...]
    heading: frozenset[int]  # the rows that gave the names and the units
    doubtful: tuple[int, ...]  # rows before the start that hold numbers where the data do
    short_header: bool  # it has fewer cells than the rows do

    @property
    def width(self) -> int:
        return len(self.names)

    @cached_property
    def column_names(self) -> list[str]:
        return distinct_names(self.names)

    @property
    def known_as(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.column_names, self.aliases, strict=True))

    def under(self, other: "Layout") -> "Layout":
        """A table with no header of its own goes on under that of the one before."""
        if self.header is not None or self.width != other.width:
            return self
        return replace(self, names=other.names, units=other.units, aliases=other.aliases)


def find_layout(rows: list[list[str]], header_row: int | None, keep_rows: bool = False) -> Layout:
    """`header_row` counts from 1, is 0 for no header, and None to have it found."""
    page = Page(rows)
    if not page.filled:
        raise Refusal(_("it is empty"))
    if header_row and header_row > len(rows):
        text = ngettext(
            "row {row} can't be its header, as only {n} row is searched",
            "row {row} can't be its header, as only {n} rows are searched",
            len(rows),
        )
        raise Refusal(text.format(row=header_row, n=len(rows)))
    if header_row is None:
        header, start = page.header_and_start()
    elif header_row:
        header, start = header_row - 1, header_row
    else:
        header, start = None, page.first_of_longest_run()
    block, units_row = [], None
    if header is not None:
        block = [header] if header_row else page.rows_of_header(header)
        units_row, start = page.below_header(block[-1])
        if header_row is None and (within := next(filter(page.is_units, block[1:]), None)):
            units_row, block = within, block[: block.index(within)]
    lengths = Counter(len(rows[i]) for i in page.filled if i >= start and page.is_data(i))
    usual = lengths.most_common(1)[0][0] if lengths else 0
    given = [tidy_names(rows[i]) for i in block] or [[]]
    named = max(map(len, given))
    if named and page.has_row_names(named, usual, start):
        given, named = [["", *names] for names in given], named + 1
    while named > usual and not any("".join(names[named - 1 : named]) for names in given):
        named -= 1
    width = max(usual, named, 0 if named else max(lengths, default=1))
    found = join([_padded(names, width) for names in given], page.columns(start, width))
    units = [] if units_row is None else [cell.strip(" []()-") for cell in rows[units_row]]
    heading = {block[place] for place in found.used if block} | ({units_row or 0} - {0})
    doubtful = page.doubtful_before(start, min(block, default=start), heading)
    if keep_rows and doubtful and block and doubtful[-1] > block[0]:
        start, doubtful = min(row for row in doubtful if row > block[0]), ()
    return Layout(
        min((block[place] for place in found.used if block), default=None),
        start,
        tuple(found.names),
        tuple(map(max, zip(_padded(units, width), found.units, strict=True))),
        tuple(found.aliases),
        frozenset(heading),
        doubtful,
        0 < named < usual,
    )


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]
