"""Tells data from what else stands below the header: gaps, notes and totals."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Any

import numpy as np

from model.core.arrays import Floats, Mask
from model.core.text.phrases import shortened
from model.data.receipt import ReadOptions
from model.data.remarks import Facts, Remark
from model.data.table import is_missing
from model.reading import shapes
from model.reading.body import Body
from model.reading.formats import TextFormat
from model.reading.numbers import NumberFormat
from model.reading.page import RULE, YEARS

TOTAL = re.compile(
    r"\b((grand|sub)[- ]?)?(tota(l|ls|le|les|is|ux|al|lt)|sum|soma|suma|summe|somme|somma"
    r"|gesamt\w*"
    r"|insgesamt|razem|toplam|итого|всего|合計|合计|総計|总计|小計|計|합계|الإجمالي|الاجمالي|المجموع)\b",
    re.IGNORECASE,
)
SUMMARIES: dict[str, Callable[[Floats], Any]] = {
    "mean|average|avg|m[eé]dia|promedio|moyenne|mittel(wert)?|durchschnitt|平均|среднее": np.mean,
    "median": np.median,
    "min(imum)?": np.min,
    "max(imum)?": np.max,
    r"s\.?d|st(d|andard)?\.? ?dev\w*|std": lambda values: np.std(values, ddof=1),
    r"s\.?e\.?m?|st(d|andard)?\.? ?err\w*": lambda v: np.std(v, ddof=1) / len(v) ** 0.5,
    "count|n": len,
}
LAST_ROWS = 8  # a block of summaries is no longer than this
SEARCHED_FOR_SUBTOTALS = 50_000
MOST_NOTES = 1_000


@dataclass
class Sifted:
    keep: Mask
    reasons: dict[int, str] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)


def sift(body: Body, header: tuple[str, ...], lines: Sequence[int], options: ReadOptions) -> Sifted:
    """`lines` are the file's numbers for the body's rows."""
    return _Sieve(body, header, lines, options).run()


class _Sieve:
    def __init__(
        self, body: Body, header: tuple[str, ...], lines: Sequence[int], options: ReadOptions
    ) -> None:
        self.body, self.header, self.lines = body, header, lines
        self.options = options
        self.columns, self.typed = list(body.columns.values()), body.typed
        # For each row, how many of its cells are of each sort.
        self.values, self.strays, self.words = np.zeros(
            (3, body.size), np.min_scalar_type(len(self.columns))
        )
        for column in self.typed:
            self.values += column.values == column.values
            self.strays[column.stray_rows] += 1
        valueless = np.flatnonzero(self.values == 0)  # text is counted only in these
        for column in self.columns:
            if isinstance(column.format, TextFormat):
                self.words[valueless] += ~is_missing(column.values[valueless])
            else:
                self.words[column.stray_rows] += 1
        self.blank = (self.values == 0) & (self.words == 0)
        # Where every other line is blank, a gap says nothing.
        self.spaced_out = np.count_nonzero(self.blank) > max(2, 0.45 * body.size)
        self.result = Sifted(~self.blank)

    def run(self) -> Sifted:
        if not self.options.keep_rows:
            self._overflowing_rows()
        if self.typed:
            self._rows_without_values()
            notes = self._notes_below()
            if self.options.keep_totals:
                notes = [row for row in notes if not _sums_up(self._label(row))]
            else:
                self._totals()
            self._notes_with_numbers(notes)
        return self.result

    def _drop(self, rows: int | list[int], reason: str) -> None:
        for row in np.atleast_1d(rows).tolist():
            if self.result.keep[row]:
                self.result.keep[row] = False
                self.result.reasons[row] = reason

    def _warn(self, code: str, rows: list[int], form: str = "", keeping: str = "") -> None:
        """It quotes the first of the rows. `keeping` is the option that would keep them."""
        cells = shortened(" ".join(self.body.cells(rows[0])), 40)
        facts = Facts(len(rows), self.lines[rows[0]], quotes=(cells,))
        changes = {keeping: True} if keeping else {}
        self.result.remarks.append(Remark("warning", code, facts, form, changes=changes))

    def _overflowing_rows(self) -> None:
        """A remark beside a row is harmless, but a value too many leaves its cells in doubt."""
        doubtful = [
            row
            for row, extra in self.body.overflow.items()
            if self.values[row]
            and (self.strays[row] or not all(not c.strip() or shapes.is_name(c) for c in extra))
        ]
        if doubtful:
            self._warn("too-many-cells", doubtful, keeping="keep_rows")
            self._drop(doubtful, "too-many-cells")
        if rows := [r for r in self.body.overflow if self.values[r] and self.result.keep[r]]:
            self.result.remarks.append(Remark("info", "remark", Facts(place=self.lines[rows[0]])))

    def _rows_without_values(self) -> None:
        first, joined = self.columns[0], self.options.table == 0
        few = (self.values == 0) & ((self.strays > 0) | (self.words == 1))
        for row in np.flatnonzero(few & self.result.keep).tolist():
            opening = first.words_at(row) or ""
            if self.words[row] == 1 and not self.strays[row]:
                if opening.startswith("#"):
                    self._drop(row, "comment")
                continue
            cells = self.body.cells(row)
            names = sum(shapes.is_name(column.stray_at(row) or "") for column in self.typed)
            after_gap = row > 0 and not self.result.keep[row - 1] and not self.spaced_out
            if all(cell == name for cell, name in zip(cells, self.header, strict=False) if cell):
                self._drop(row, "header-again")
                if after_gap and not joined:
                    joined = True
                    self._warn("joined", [row])
            elif opening.startswith(("#", "//")) or RULE.fullmatch("".join(cells)):
                self._drop(row, "comment")
            elif self.words[row] == 1 and len(self.typed) > 1 and names:
                self._drop(row, "note")
            elif self.options.table == 0 and 2 * names >= len(self.typed):
                self._drop(row, "title")

    def _notes_below(self) -> list[int]:
        """Below the last full row, notes start at a gap, or at a row that holds only words.

        Those that hold numbers are only given back, as they may prove to be totals.
        """
        is_full = (self.values > len(self.typed) // 2) & self.result.keep
        is_full[self.columns[0].stray_rows] = False
        if not (full := _last_rows(is_full, 1)):
            return []
        end, with_numbers = full[-1] + 1, []
        rows = end + np.flatnonzero(self.result.keep[end:])[:MOST_NOTES]
        gaps = end + np.flatnonzero(self.blank[end:])
        gap = gaps[0] if len(gaps) and not self.spaced_out else self.body.size
        # A column with no value in the table's own rows is something beside it.
        own = [c for c in self.typed if not np.isnan(c.values[:end]).all()] if len(rows) else []
        for row in rows.tolist():
            opening = self.columns[0].words_at(row) or ""
            is_prose = self.words[row] == 1 and (len(opening.split()) > 2 or ":" in opening)
            opens_oddly = self._opens_with_name(row)
            valued = any(column.values[row] == column.values[row] for column in own)
            only_words = not valued and (is_prose or (opens_oddly and len(self.columns) > 1))
            if only_words or (row > gap and (opens_oddly or self.strays[row] or not valued)):
                # A source and its year are no data.
                values = [c.values[row] for c in self.typed if c.values[row] == c.values[row]]
                if values and not (":" in opening and set(values) <= set(YEARS)):
                    with_numbers.append(row)
                else:
                    self._drop(row, "note-below")
        return with_numbers

    def _notes_with_numbers(self, notes: list[int]) -> None:
        rows = [row for row in notes if self.result.keep[row]]
        if rows and not self.options.keep_rows:
            self._warn("numbers-left-out", rows, "note", "keep_rows")
            self._drop(rows, "note-below")

    def _opens_with_name(self, row: int) -> bool:
        """Whether a word stands where the first column has values."""
        return shapes.is_name(self.columns[0].stray_at(row) or "")

    def _label(self, row: int) -> str:
        return next(filter(None, (column.words_at(row) for column in self.columns)), "")

    def _totals(self) -> None:
        numeric = [c.values for c in self.typed if isinstance(c.format, NumberFormat)]
        rows = np.count_nonzero(self.result.keep)
        last = _last_rows(self.result.keep, LAST_ROWS)
        labelled = dict.fromkeys(self._labelled_totals())
        plain = self.result.keep.copy()
        plain[list(labelled)] = False
        edges = [-1, *labelled, self.body.size]
        # Where many rows say "Total", it is a category, which someone may want to keep.
        common = len(labelled) > max(3, rows / 4)
        unsure = []
        for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
            spans = [slice(before + 1, row), slice(row + 1, after)]
            spans += [slice(None)] * (len(labelled) < 20 or row == edges[-2])
            filled = [values for values in numeric if values[row] == values[row]]
            adding_up = max(
                sum(_matches(v[row], v[span][plain[span]], np.sum) for v in filled)
                for span in spans
            )
            says_total = TOTAL.fullmatch(self._label(row).strip(" :*()"))
            if adding_up and (says_total or 2 * adding_up > len(filled)):
                self._drop(row, "total")
            elif adding_up or (row == last[-1] and says_total and not common):
                unsure.append(row)
        self._doubtful_totals(unsure, warn=not common)
        if common and (dropped := int((~self.result.keep[list(labelled)]).sum())):
            many = Remark("warning", "total", Facts(dropped), "many", changes={"keep_totals": True})
            self.result.remarks.append(many)

        for row in last:
            if self.result.keep[row] and self._is_summary(row, numeric, row == last[-1]):
                self._drop(row, "summary-of-above")

    def _labelled_totals(self) -> Iterator[int]:
        keep = self.result.keep
        if np.count_nonzero(keep) > SEARCHED_FOR_SUBTOTALS:
            ends = [int(keep.argmax()), *_last_rows(keep, LAST_ROWS)]
            rows = np.union1d(ends, np.flatnonzero(self.strays * keep)[:1000])
        else:
            rows = np.flatnonzero(keep)
        found = np.zeros(len(rows), bool)
        for column in self.columns[:3]:
            if isinstance(column.format, TextFormat):
                words = column.values[rows]
                for word in set(words.tolist()):
                    if word and len(word) < 60 and TOTAL.search(word):
                        found |= words == word
            else:
                strays = zip(column.stray_rows[:1000], column.stray_texts, strict=False)
                found |= np.isin(rows, [row for row, text in strays if TOTAL.search(text)])
        return iter(rows[found].tolist())

    def _is_summary(self, row: int, numeric: list[Floats], is_last: bool) -> bool:
        label = self._label(row)
        rows_above = np.count_nonzero(self.result.keep[:row])
        above = slice(row) if rows_above == row else np.flatnonzero(self.result.keep[:row])
        if rows_above < 2:
            return False
        if summary := _summary_named(label):
            agree = sum(_matches(v[row], v[above], summary) for v in numeric)
            if agree == sum(v[row] == v[row] for v in numeric):
                return True
            after_gap = not self.result.keep[row - 1] and not self.spaced_out
            if after_gap or self._opens_with_name(row):  # but a pupil may be called Max
                self._doubtful_totals([row], "summary")
            return False
        if not is_last:
            return False
        sums = sum(_matches(v[row], v[above], np.sum, exactly=True) for v in numeric)
        has_words = len(self.typed) < len(self.columns) and any(
            isinstance(c.format, TextFormat) for c in self.columns
        )
        set_apart = (
            self._opens_with_name(row)
            or (not self.result.keep[row - 1] and self.result.keep[row - 2] and not self.spaced_out)
            or (has_words and not label)
        )
        # A few small numbers can add up by chance.
        by_chance = rows_above < 4 and 2 * sums <= len(numeric) and not self._opens_with_name(row)
        if (
            sums
            and not by_chance
            and (set_apart or (label and rows_above >= (3 if sums > 1 else 10)))
        ):
            self._doubtful_totals([row])
        elif sums > 1 and rows_above >= 5:
            self._warn("total", [row], "kept")
        return False

    def _doubtful_totals(self, rows: list[int], what: str = "total", warn: bool = True) -> None:
        if rows and warn:
            self._warn("total", rows, what, "keep_totals")
        self._drop(rows, what)


def _last_rows(mask: Mask, most: int) -> list[int]:
    backwards = compress(range(len(mask) - 1, -1, -1), mask[::-1])
    return sorted(islice(backwards, most))


def _sums_up(label: str) -> bool:
    return bool(TOTAL.search(label) or _summary_named(label))


def _summary_named(label: str) -> Callable[[Floats], Any] | None:
    named = (f for words, f in SUMMARIES.items() if re.fullmatch(rf"\W*({words})\W*", label, re.I))
    return next(named, None)


def _matches(
    value: float, others: Floats, summary: Callable[[Floats], Any], exactly: bool = False
) -> bool:
    """Whether `value` sums up the others, but for rounding."""
    known = np.isfinite(others)
    others = others if known.all() else others[known]
    if len(others) < 2 or not np.isfinite(value) or not value:
        return False
    close = abs(summary(others) - value) <= (1e-9 if exactly else 0.01) * abs(value)
    return bool(close and np.count_nonzero(others) > 1)
