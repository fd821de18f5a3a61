"""Finds the table among a file's first rows: the longest run of rows of like shape."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from model.notices import Refusal
from model.reading import numbers
from model.reading.shapes import BLANK, DATE, GUARDED, NUMBER, TEXT, is_name, shape_of
from model.text.names import unused_name

UNIT = re.compile(
    r"[\[(].*[\])]|[-%‰°$€£#1]|[°º][CFK]|a\.?u\.?|deg ?[CF]?|pp[mbt]|rpm|counts?|units?|AU|psi|atm"
    r"|(?:[kMGcdmµμunp]?(?:m|g|s|[lL]|mol|M|A|V|W|J|N|Pa|Hz|K|Ω|[Oo]hm|bar|eV|Wh|rad|S|T|F|C)"
    r"|min|sec|h|hr|d|yr|in|ft|lbs?|mph|years?|days?|hours?|months?|seconds?|USD|EUR)"
    r"(?:\^?-?[123²³])?(?:[/·*]\S{1,8})?"
)
RULE = re.compile(r"[-=_+:~\s]{3,}")
YEARS = range(1800, 2201)


@dataclass(frozen=True)
class Layout:
    header: int | None  # rows are counted from 0
    start: int
    names: tuple[str, ...]  # empty where the file gives none
    units: tuple[str, ...]
    units_row: int | None
    short_header: bool  # it has fewer cells than the rows do

    @property
    def width(self) -> int:
        return len(self.names)

    def column_names(self) -> list[str]:
        """A name for every column, and no two alike."""
        names: list[str] = []
        for place, name in enumerate(self.names, 1):
            names.append(unused_name(name or f"Column {place}", names))
        return names


def find_layout(rows: list[list[str]], header_row: int | None) -> Layout:
    """`header_row` counts from 1, is 0 for no header, and None to have it found."""
    page = _Page(rows)
    if not page.filled:
        raise Refusal("it is empty")
    if header_row and header_row > len(rows):
        raise Refusal(
            f"row {header_row} can't be its header, as only {len(rows)} rows are searched"
        )
    if header_row is None:
        header, start = page.header_and_start()
    elif header_row:
        header, start = header_row - 1, header_row
    else:
        header, start = None, page.first_of_longest_run()

    units_row = None
    if header is not None:
        below = next((i for i in page.filled if i > header and not page.is_rule(i)), None)
        if below is not None and page.is_units(below):
            units_row = below
        start = (header if units_row is None else units_row) + 1
    names = [] if header is None else _tidy_names(rows[header])
    lengths = Counter(len(rows[i]) for i in page.filled if i >= start and page.is_data(i))
    usual = lengths.most_common(1)[0][0] if lengths else 0
    if names and page.has_row_names(len(names), usual, start):
        names.insert(0, "")
    while len(names) > usual and not names[-1]:
        names.pop()
    width = max(usual, len(names), 0 if names else max(lengths, default=1))
    units = [] if units_row is None else [cell.strip(" []()-") for cell in rows[units_row]]
    return Layout(
        header,
        start,
        _padded(names, width),
        _padded(units, width),
        units_row,
        0 < len(names) < usual,
    )


def _padded(cells: list[str], width: int) -> tuple[str, ...]:
    return tuple((cells + [""] * width)[:width])


def _tidy_names(cells: list[str]) -> list[str]:
    names = [re.sub(GUARDED, r"\1", " ".join(cell.split())) for cell in cells]
    # A header may be written as a comment, but "#" and "# of items" are names.
    if names and (found := re.fullmatch(r"#+ ?(?!of )([^#]+)", names[0])):
        names[0] = found[1]
    return names


class _Page:
    """The shapes of the first rows, and which columns usually hold values."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.shapes = [[shape_of(cell) for cell in row] for row in rows]
        self.used = [{j for j, shape in enumerate(row) if shape != BLANK} for row in self.shapes]
        self.filled = [i for i, used in enumerate(self.used) if used]
        self.values = [
            frozenset((j, shape) for j, shape in enumerate(row) if shape in (NUMBER, DATE))
            for row in self.shapes
        ]
        self.typed = self._typed_columns()
        spans = Counter(len(self.used[i]) for i in self.filled if self.is_data(i))
        self.span = max(spans, key=lambda span: spans[span] * span, default=1)

    def _typed_columns(self) -> frozenset[tuple[int, str]]:
        patterns = Counter(values for values in self.values if values)
        if not patterns:
            return frozenset()
        # Settings listed above a table can outnumber its rows, but have one value and no header.
        headed = {
            self.values[row]
            for above, row in pairwise(self.filled)
            if not self.values[above] and len(self.used[above]) >= max(len(self.used[row]), 2)
        }
        commonest = max(
            patterns,
            key=lambda v: patterns[v] * len(v) * (5 if v in headed and patterns[v] > 1 else 1),
        )
        first = self.values.index(commonest)
        alike = [
            i
            for i in self.filled
            if i >= first and 2 * len(self.values[i] & commonest) >= len(commonest)
        ]
        held = Counter(value for i in alike for value in self.values[i])
        typed = frozenset(value for value, rows in held.items() if 2 * rows >= len(alike))
        # A few numbers among many more rows of words do not make a column of numbers.
        words = sum(
            all(self._shape(i, j) == TEXT for j, _ in typed)
            and len(self.rows[i]) == len(self.rows[alike[0]])
            for i in self.filled
            if i > alike[0]
        )
        return frozenset() if words > max(3, 2 * len(alike)) else typed

    def _shape(self, row: int, column: int) -> str:
        return self.shapes[row][column] if column < len(self.shapes[row]) else BLANK

    def is_data(self, row: int) -> bool:
        return 2 * len(self.values[row] & self.typed) > len(self.typed) or not self.typed

    def is_rule(self, row: int) -> bool:
        return bool(RULE.fullmatch("".join(self.rows[row]))) and "---" in "".join(
            self.rows[row]
        ).replace("=", "-")

    def is_header(self, row: int) -> bool:
        used = self.used[row]
        dates = self.values[row] - self.typed
        names = [j for j in used if is_name(self.rows[row][j]) or (j, DATE) in dates]
        if (
            not names
            or self.is_data(row)
            or 2 * len(used) < min(self.span, 2 * len(self.typed) + 2)
        ):
            return False
        over_values = {j for j, _ in self.typed}.intersection(names)
        if len(over_values) < max(
            1, len(self.values[row] & self.typed) + (len(self.typed) > 1) * bool(self.values[row])
        ):
            return False
        first_column = min(min(self.used[i]) for i in self.filled[-5:])
        return len(used) > 1 or self.span == 1 or min(used) > first_column  # else a title

    def is_units(self, row: int) -> bool:
        cells = [self.rows[row][j].strip() for j in self.used[row]]
        if not self.typed or self.is_data(row) or all(cell in numbers.MISSING for cell in cells):
            return False
        over_values = [self.rows[row][j].strip() for j, _ in self.typed if j in self.used[row]]
        known = sum(bool(UNIT.fullmatch(cell)) for cell in over_values)
        return not self.values[row] and 2 * known > len(over_values)

    def first_of_longest_run(self) -> int:
        """Runs of data are parted by a new header that follows a gap or a title."""
        if not self.typed:
            return next(
                i for i in self.filled if len(self.used[i]) >= min(self.span, max(2, self.span / 2))
            )
        runs: list[list[int]] = [[]]
        seen: list[list[str]] = []
        for i in self.filled:
            if self.is_data(i):
                runs[-1].append(i)
            elif self.is_header(i) and self.rows[i] not in seen:
                seen.append(self.rows[i])
                if runs[-1] and (len(runs[-1]) < 3 > len(seen) + 1 or runs[-1][-1] < i - 1):
                    runs.append([])
        return max(runs, key=len)[0]

    def header_and_start(self) -> tuple[int | None, int]:
        first = self.first_of_longest_run()
        if not self.typed:
            return (first, first + 1) if self._heads_words(first) else (None, first)
        above = [i for i in reversed(self.filled) if i < first and self.is_header(i)]
        if self._heads_with_numbers(first, bool(above)):
            return first, first + 1
        if not above:
            # Rows with many missing values may come before the first full one.
            while first and self.values[first - 1] & self.typed and self._is_sparse_data(first - 1):
                first -= 1
            return None, first
        for nearer, further in pairwise(above):
            as_wide = len(self.rows[further]) == len(self.rows[first]) and not self._is_comment(
                further
            )
            if not (
                (self.is_units(nearer) and further >= nearer - 2)
                or (self._is_comment(nearer) and as_wide)
            ):
                return nearer, nearer + 1
        return above[-1], above[-1] + 1

    def has_row_names(self, names: int, cells: int, start: int) -> bool:
        """R writes one name fewer than there are columns when the first holds row names."""
        data = [self.rows[i] for i in self.filled if i >= start and len(self.rows[i]) == cells]
        if cells != names + 1 or not all(row[-1].strip() for row in data):
            return False
        firsts = [row[0] for row in data]
        counted = firsts == [str(number) for number in range(1, len(firsts) + 1)]
        return len(set(firsts)) == len(firsts) and (counted or all(map(is_name, firsts)))

    def _is_comment(self, row: int) -> bool:
        return self.rows[row][0].startswith("#")

    def _is_sparse_data(self, row: int) -> bool:
        as_wide = len(self.rows[row]) == len(self.rows[row + 1])
        return as_wide and not any(
            self._shape(row, j) == TEXT and is_name(self.rows[row][j]) for j, _ in self.typed
        )

    def _heads_with_numbers(self, row: int, has_other: bool) -> bool:
        """Headers may be years or doses, which look like data."""
        below = [i for i in self.filled if i > row and self.is_data(i)][:20]
        cells = [self.rows[row][j].strip() for j, _ in sorted(self.typed) if j in self.used[row]]
        if not below:
            return False
        if any(map(is_name, cells)) and not has_other:
            return True

        def years(i: int) -> list[int]:
            texts = [self.rows[i][j].strip() for j, shape in sorted(self.values[i])]
            return (
                [int(t) for t in texts]
                if all(t.isdecimal() and int(t) in YEARS for t in texts)
                else []
            )

        found = years(row)
        labelled = TEXT in self.shapes[row]
        in_order = found in (sorted(set(found)), sorted(set(found), reverse=True))
        enough = len(found) >= (3 if has_other or not labelled else 1)
        return enough and in_order and not any(years(i) for i in below)

    def _heads_words(self, row: int) -> bool:
        """Among words alone, a header is short, and never comes again in its own column."""
        below = [self.rows[i] for i in self.filled if i > row and self.rows[i] != self.rows[row]]
        for j, cell in enumerate(self.rows[row]):
            if len(cell) > 60 or (cell and any(other[j : j + 1] == [cell] for other in below)):
                return False
        return True
