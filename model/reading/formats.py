"""Decides what each column holds, and how the file writes its numbers and dates."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.core.text.guarding import GUARDED
from model.core.text.kinds import Kind
from model.data.receipt import Conventions, DateOrder, ReadOptions
from model.reading import dates, numbers
from model.reading.dates import DateFormat
from model.reading.grid import Expected
from model.reading.numbers import Conversion, NumberFormat
from model.reading.spelling import as_shown

DATE_HEADER = re.compile(r"(?i)date|^day$|datum|^data$|fecha|ymd|yyyy|日付|日期")

SERIAL_HEADER = re.compile(r"(?i)(^|[\W_])(date|datum|fecha)($|[\W_])|^day$|日付|日期")
RECENT_SERIAL = re.compile(r"(3[3-9]|4\d|5[0-4])\d{3}([.,]\d+)?")  # 1990 to 2050
UNKNOWN = Conventions()
Sample = dict[str, list[str]]


@dataclass(frozen=True)
class TextFormat:
    missing: frozenset[str] = numbers.MISSING

    def direct_type(self, sample: list[str]) -> pa.DataType:
        return pa.string()

    def convert(self, cells: pa.Array) -> Conversion:
        distinct = pc.fill_null(cells, "").dictionary_encode()
        words = as_shown(distinct.dictionary)
        words = pc.if_else(pc.is_in(words, pa.array(list(self.missing))), None, words)
        if pc.any(pc.starts_with(words, "'")).as_py():
            words = pc.replace_substring_regex(words, GUARDED, r"\1")
        values = words.to_numpy(zero_copy_only=False)[distinct.indices.to_numpy()]
        return Conversion(values, np.zeros(len(cells), bool))


Format = NumberFormat | DateFormat | TextFormat


def kind_of(format: Format) -> Kind:
    if isinstance(format, DateFormat):
        return "date" if format.order else "time"
    return "number" if isinstance(format, NumberFormat) else "text"


def holds_values(values: int, strays: int, distinct_strays: int) -> bool:
    """A few stray cells, or a few stray spellings such as "<0.01", don't make a column text."""
    if strays <= 1:
        return values >= strays
    return values >= 4 * strays or (values >= strays and distinct_strays <= 3)


class Formats:
    """The format of each column. Where a column's own cells don't settle it, the file votes."""

    def __init__(
        self,
        sample: Sample,
        options: ReadOptions,
        separator: str | None,
        usual: Conventions = UNKNOWN,
    ) -> None:
        """`usual` settles what the file leaves open."""
        self.options, self.separator, self.usual = options, separator, usual
        # Between commas, a point is a decimal point whatever another file did.
        self.usual_decimal = None if separator == "," and usual.decimal == "," else usual.decimal
        self.sample = {
            name: [cell for cell in map(str.strip, cells) if cell not in numbers.MISSING_NUMBER]
            for name, cells in sample.items()
        }
        kinds = {
            name: options.kinds.get(name) or _kind(name, cells, sample[name])
            for name, cells in self.sample.items()
        }
        self.votes = {name: numbers.votes(cells) for name, cells in self.sample.items()}
        # Text such as "3,31B" shows the decimal mark too, but prose and codes do not.
        self.file_votes: Counter[str] = Counter()
        for name, cells in self.sample.items():
            if kinds[name] == "number" or all(map(numbers.parse, cells)):
                self.file_votes.update(self.votes[name])
        self.orders = {
            name: dates.possible_orders(cells)
            for name, cells in self.sample.items()
            if kinds[name] == "date"
        }
        self.columns = {name: self._format(name, kinds[name], sample[name]) for name in sample}

    @property
    def decimal(self) -> str | None:
        marks = Counter(f.decimal for f in self.columns.values() if isinstance(f, NumberFormat))
        return marks.most_common(1)[0][0] if marks else None

    @property
    def shown_decimal(self) -> str | None:
        """The decimal mark, unless whole numbers alone leave it open."""
        marked = self.options.decimal or self.file_votes or self._two_way_cells
        return self.decimal if marked else None

    @cached_property
    def _two_way_cells(self) -> list[str]:
        return [cell for column in self.sample.values() for cell in column if reads_two_ways(cell)]

    def expected(self, spellings: bool) -> Expected:
        decimal = self.decimal or "."
        types = (
            pa.string()
            if spellings or (isinstance(f, NumberFormat) and f.decimal != decimal)
            else f.direct_type(self.sample[name])
            for name, f in self.columns.items()
        )
        return Expected(tuple(types), decimal)

    @property
    def date_order(self) -> DateOrder | None:
        ordered = (
            name for name, orders in self.orders.items() if self.two_way_date(name, *dates.ORDERS)
        )
        return next((self.order(name) for name in ordered), None)

    def _format(self, name: str, kind: Kind, cells: list[str]) -> Format:
        if kind == "number":
            unit, decimal = _unit(self.sample[name]), self._decimal(name)
            grouped = any(numbers.is_grouped(cell, decimal) for cell in self.sample[name])
            return NumberFormat(decimal, unit, not unit or numbers.is_currency(unit), grouped)
        if kind != "text":
            return DateFormat(self.order(name) if kind == "date" else None)
        words = {cell.strip() for cell in cells} - {""}
        # Beside "+" a dash is a result, and among two-letter codes NA is a place.
        meant = {"-"} if "+" in words else set()
        if len(words) > 2 and all(len(word) == 2 and word.isupper() for word in words):
            meant.add("NA")
        return TextFormat(numbers.MISSING - meant)

    def _decimal(self, name: str) -> str:
        if self.options.decimal:
            return self.options.decimal
        if votes := self.votes[name] or self.file_votes:
            return votes.most_common(1)[0][0]
        if self.usual_decimal:
            return self.usual_decimal
        if not self._has_two_way_comma:
            # Decimals come in equal lengths, so "1.000" beside "900" is a thousand.
            wholes = [len(cell) for cell in self.sample[name] if cell.isdecimal()]
            least = {";": 2, ",": math.inf}.get(self.separator or "", 3)
            grouped = max(wholes, default=0) >= least and any(
                map(reads_two_ways, self.sample[name])
            )
            return "," if grouped else "."
        if self.separator == ",":
            return "."
        if self.separator == ";":
            return ","
        return "." if self._two_ways_are_round else ","

    @cached_property
    def _has_two_way_comma(self) -> bool:
        return any("," in cell for cell in self._two_way_cells)

    @cached_property
    def _two_ways_are_round(self) -> bool:
        return all(cell.rstrip(" %").endswith("00") for cell in self._two_way_cells)

    def order(self, name: str) -> DateOrder:
        if self.options.date_order:
            return self.options.date_order
        possible = self.agreed_orders(name)
        if len(possible) == 1:
            return possible[0]
        if self.usual.date_order in possible:
            return self.usual.date_order
        # Real dates tend to run in order and close together.
        cells = pa.array(self.sample[name], pa.string())
        steps = {o: np.nansum(np.abs(np.diff(DateFormat(o).convert(cells)[0]))) for o in possible}
        return min(possible, key=lambda order: steps[order] * (3 if order == "ymd" else 1))

    def agreed_orders(self, name: str) -> list[DateOrder]:
        return [order for order in self.orders[name] if order in self._agreed] or self.orders[name]

    @cached_property
    def _agreed(self) -> set[DateOrder]:
        return set(dates.ORDERS).intersection(*self.orders.values())

    def two_way_date(self, name: str, *orders: DateOrder) -> str | None:
        for cell in self.sample[name]:
            readings = dates.cell_readings(cell)
            if readings and len({readings.get(order) for order in orders}) > 1:
                return cell
        return None


def _kind(name: str, cells: list[str], all_cells: list[str]) -> Kind:
    if not cells:
        return "text" if any(cell.strip().lower() == "none" for cell in all_cells) else "number"
    if DATE_HEADER.search(name) and all(map(dates.day_readings, cells)):
        return "date"  # though 20200130 is a number too
    if SERIAL_HEADER.search(name) and all(map(RECENT_SERIAL.fullmatch, cells)):
        return "date"
    kind, fits = likeliest_values(cells)
    strays = [cell for cell, fit in zip(cells, fits, strict=True) if not fit]
    return kind if holds_values(len(cells) - len(strays), len(strays), len(set(strays))) else "text"


def likeliest_values(cells: list[str]) -> tuple[Kind, list[bool]]:
    """The kind of value that most of these cells hold, and which of them hold one."""
    if all(map(numbers.PLAIN["."].fullmatch, cells)):  # the commonest column needs none of the rest
        return "number", [True] * len(cells)
    number = NumberFormat(".", _unit(cells))
    is_number = [number.value(cell) is not None for cell in cells]
    if all(is_number):
        return "number", is_number
    split = [None if fits else dates.split(c) for c, fits in zip(cells, is_number, strict=True)]
    is_date = [bool(parts and parts[0]) for parts in split]
    if any(is_date):
        is_date = [fits or _is_serial(cell) for cell, fits in zip(cells, is_date, strict=True)]
    fits: dict[Kind, list[bool]] = {
        "number": is_number,
        "date": is_date,
        "time": [bool(parts and not parts[0]) for parts in split],
    }
    kind = max(fits, key=lambda kind: sum(fits[kind]))
    return kind, fits[kind]


def _is_serial(cell: str) -> bool:
    return bool(re.match(dates.SERIAL, cell))


def _unit(cells: list[str]) -> str:
    units = Counter(written.unit for written in map(numbers.parse, cells) if written)
    unit, times = max(units.items(), key=lambda item: (item[1], item[0]), default=("", 0))
    if not unit:
        # A spreadsheet may show a currency sign on only a few of a column's cells.
        signs = [u for u in units if u and numbers.is_currency(u)]
        return signs[0] if len(signs) == 1 else ""
    # Letters are a unit only if they stand on nearly every number: "1st" and "2nd" are words.
    return unit if not unit.isalpha() or times >= 0.8 * units.total() else ""


def reads_two_ways(cell: str) -> bool:
    written = numbers.parse(cell)
    return bool(written and written.reads_two_ways)
