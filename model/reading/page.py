"""The shapes of a file's first rows: which hold data, which name it, and which are notes."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice, pairwise

from model.reading import numbers
from model.reading.headers import is_scale
from model.reading.shapes import BLANK, DATE, NUMBER, TEXT, is_name, shape_of

UNIT = re.compile(
    r"[\[(].*[\])]|[-%‰°$€£#1]|[°º][CFK]|a\.?u\.?"
    r"|[Dd]eg(rees?)? ?[CFT]?|[Vv]olts?|\w{1,9}/\w{1,9}|pp[mbt]|rpm|counts?|units?|AU|psi|atm"
    r"|(?:[kMGcdmµμunp]?(?:m|g|s|[lL]|mol|M|A|V|W|J|N|Pa|Hz|K|Ω|[Oo]hm|bar|eV|Wh|rad|S|T|F|C)"
    r"|min|sec|h|hr|d|yr|in|ft|lbs?|mph|years?|days?|hours?|months?|seconds?|USD|EUR)"
    r"(?:\^?-?[123²³])?(?:[/·*]\S{1,8})?"
)
RULE = re.compile(r"[-=_+:~\s]{3,}")
YEARS = range(1800, 2201)
MOST_HEADER_ROWS = 15


class Page:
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
        self._is_data = [
            2 * len(values & self.typed) > len(self.typed) or not self.typed
            for values in self.values
        ]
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
        # Nor do rows that hold only their first cell count, as the unread times of a kinetic run.
        wide = [v for v in headed if len(v) > 1 and patterns[v] > 1]
        voters = [v for v in patterns if len(v) > 1 or not any(v < whole for whole in wide)]
        commonest = max(
            voters,
            key=lambda v: patterns[v] * len(v) * (5 if v in headed and patterns[v] > 1 else 1),
        )
        first = self.values.index(commonest)
        alike = [
            i
            for i in self.filled
            if i >= first and 2 * len(self.values[i] & commonest) >= len(commonest)
            if len(self.used[i]) > 1 or commonest not in wide
        ]
        held = Counter(value for i in alike for value in self.values[i])
        typed = frozenset(value for value, rows in held.items() if 2 * rows >= len(alike))
        # A few numbers among many more rows of words do not make a column of numbers.
        words = sum(
            all(self._shape(i, j) == TEXT for j, _shape in typed)
            and len(self.rows[i]) == len(self.rows[alike[0]])
            for i in self.filled
            if i > alike[0]
        )
        return frozenset() if words > max(3, 2 * len(alike)) else typed

    def _shape(self, row: int, column: int) -> str:
        return self.shapes[row][column] if column < len(self.shapes[row]) else BLANK

    def is_data(self, row: int) -> bool:
        return self._is_data[row]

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
        over_values = {j for j, _shape in self.typed}.intersection(names)
        if len(over_values) < max(
            1, len(self.values[row] & self.typed) + (len(self.typed) > 1) * bool(self.values[row])
        ):
            return False
        return len(used) > 1 or self.span == 1 or min(used) > self.first_column  # else a title

    @cached_property
    def first_column(self) -> int:
        return min(min(self.used[i]) for i in self.filled[-5:])

    def columns(self, start: int, width: int) -> set[int]:
        """Those that hold data."""
        return {j for used in self.used[start : start + 30] for j in used if j < width}

    def is_units(self, row: int) -> bool:
        cells = [self.rows[row][j].strip() for j in self.used[row]]
        if not self.typed or self.is_data(row) or all(cell in numbers.MISSING for cell in cells):
            return False
        over_values = [self.rows[row][j].strip() for j, _shape in self.typed if j in self.used[row]]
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
        if first and self._heads_despite_numbers(first - 1, above):
            return first - 1, first
        if not above:
            # Rows with many missing values may come before the first full one.
            while first and self.values[first - 1] & self.typed and self._is_sparse_data(first - 1):
                first -= 1
            return None, first
        if self._lists_settings(above[0], first):
            return None, first
        if (header := above[0] - 1) >= 0 and self._has_units_below(header):
            return header, header + 1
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

    def _lists_settings(self, header: int, first: int) -> bool:
        """Whether what looked like a header is one setting among others, above bare data."""
        between = [i for i in self.filled if header < i < first]
        settings = sum(len(self.used[i]) == 2 and is_name(self.rows[i][0]) for i in between)
        return settings > 1 and (0, NUMBER) in self.typed and not self._is_dated

    def _has_units_below(self, row: int) -> bool:
        """Then it is the header, even if it is a comment or made of numbers."""
        units = [self.rows[row + 1][j] for j in self.used[row + 1]]
        repeats = len(set(units)) < len(units)
        return self.used[row] == self.used[row + 1] and repeats and self.is_units(row + 1)

    def _heads_despite_numbers(self, row: int, above: list[int]) -> bool:
        """A year among the names. With a header close above it, it is data with a stray word."""
        names = {j for j in self.used[row] if is_name(self.rows[row][j])}
        as_full = len(self.used[row]) >= len(self.used[row + 1]) - 1
        over_values = any(j in names for j, _shape in self.typed)
        alone = not above or len(self.used[above[0]]) < len(self.used[row]) - 1
        return bool(self.values[row]) and as_full and over_values and len(names) > 1 and alone

    def rows_of_header(self, header: int) -> list[int]:
        """The header with the rows that touch it, and say more about its columns."""
        if not self.typed:
            return [header]
        top = bottom = header
        while bottom + 2 < len(self.rows) and self._continues_header(bottom + 1, header):
            bottom += 1
        if bottom > header and self.values[header] and self._is_fact(header):
            while top and self._is_fact(top - 1):  # the names are the first of the facts
                top -= 1
            top -= bool(top and self.used[top - 1] == self.used[top] - {self.first_column})
            return list(range(top, bottom + 1))
        while top and header - top < MOST_HEADER_ROWS and self._may_head(top - 1, header):
            top -= 1
        while top < header and not self._opens_header(top, header):
            top += 1
        return list(range(top, bottom + 1))

    @cached_property
    def _is_dated(self) -> bool:
        """Whether the first column holds dates or years."""
        last = (i for i in reversed(self.filled) if self.is_data(i))
        cells = [self.rows[i][self.first_column].strip() for i in islice(last, 3)]
        are_years = all(cell.isdecimal() and int(cell) in YEARS for cell in cells)
        return (self.first_column, DATE) in self.typed or (are_years and len(cells) == 3)

    def _is_fact(self, row: int) -> bool:
        """A label where the dates are, and beside it something about each column."""
        cells = self.rows[row]
        as_wide = len(cells) == self._usual_length > self.first_column
        return self._is_dated and as_wide and is_name(cells[self.first_column])

    @cached_property
    def _usual_length(self) -> int:
        return next(len(self.rows[i]) for i in reversed(self.filled) if self.is_data(i))

    def _may_head(self, row: int, header: int) -> bool:
        cells, used = self.rows[row], self.used[row]
        if not used or self._is_comment(row) or self.is_rule(row):
            return False
        is_setting = any(cell.rstrip().endswith((":", "=")) for cell in cells)
        spans = min(used) > self.first_column
        # A title takes the first column alone, and a setting the first two.
        is_short = not spans and max(used) - self.first_column < 1 + (len(self.used[header]) > 2)
        missing = len(self.rows[header]) - len(cells)
        as_wide = not missing or max(used) == max(self.used[header]) or (spans and missing > 0)
        return as_wide and not is_setting and not is_short

    def _opens_header(self, row: int, header: int) -> bool:
        """Whether a row is surely more than a title or a setting that happens to stand there."""
        used, names = self.used[row], [self.rows[header][j] for j in self.used[header]]
        has_corner = min(used) > self.first_column
        needed = len(set(names)) < len(names) or bool(used - self.used[header])
        are_years = all(
            self.rows[row][j].strip() in map(str, YEARS) for j, _shape in self.values[row]
        )
        if self.values[row] and not (needed and (has_corner or are_years)):
            return False
        is_full = len(used) >= max(len(self.used[header]), 3)
        return needed or is_full or (has_corner and (len(used) > 1 or header - row > 1))

    def _continues_header(self, row: int, header: int) -> bool:
        """Below the header: more of its names, or facts about each column, such as its latitude."""
        if not self.used[row] or self.is_units(row) or self._is_comment(row) or self.is_rule(row):
            return False
        named = sum(is_name(self.rows[row][j]) for j, _shape in self.typed if j in self.used[row])
        more_names = not self.values[row] and 2 * named > len(self.typed) > 1
        return row - header <= MOST_HEADER_ROWS and (more_names or self._is_fact(row))

    def below_header(self, last: int) -> tuple[int | None, int]:
        """The row of units, if there is one, and the row at which the data start."""
        below = next((i for i in self.filled if i > last and not self.is_rule(i)), None)
        if below is None or not self.is_units(below):
            return None, last + 1
        start = below + 1
        while start + 1 < len(self.rows) and self._continues_header(start, below):
            start += 1
        return below, start

    def doubtful_before(self, start: int, header: int, heading: set[int]) -> tuple[int, ...]:
        """Above the header, a setting is no surprise; a row that looks just like the data is."""
        numeric = {value for value in self.typed if value[1] == NUMBER}
        return tuple(
            row
            for row in self.filled
            if row < start and row not in heading and self.values[row] & numeric
            if row > header or (self.values[row] == self.typed and len(self.typed) > 1)
        )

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
            self._shape(row, j) == TEXT and is_name(self.rows[row][j]) for j, _shape in self.typed
        )

    def _heads_with_numbers(self, row: int, has_other: bool) -> bool:
        """Headers may be years or doses, which look like data."""
        below = [i for i in self.filled if i > row and self.is_data(i)][:20]
        cells = [
            self.rows[row][j].strip() for j, _shape in sorted(self.typed) if j in self.used[row]
        ]
        if not below:
            return False
        if any(map(is_name, cells)) and not has_other:
            return True

        def texts(i: int) -> list[str]:
            return [self.rows[i][j].strip() for j, _shape in sorted(self.values[i])]

        def few_scales() -> bool:
            return 2 * sum(is_scale(texts(i)) for i in below) < len(below)

        if not has_other and self.first_column not in {j for j, _shape in self.values[row]}:
            # The columns of a grid, after a corner that is empty or names the rows.
            has_corner = min(self.used[row]) > max(min(self.used[i]) for i in below)
            if is_scale(cells, even=not has_corner) and (has_corner or few_scales()):
                return True
        counted = [str(number) for number in range(1, max(len(texts(row)), 6) + 1)]
        if texts(row) == counted and TEXT in self.shapes[row] and few_scales():
            return True  # the columns of a plate

        def years(i: int) -> list[int]:
            are_years = all(text.isdecimal() and int(text) in YEARS for text in texts(i))
            return list(map(int, texts(i))) if are_years else []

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
