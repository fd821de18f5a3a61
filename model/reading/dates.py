"""Dates and times as people write them, read as days."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.core.arrays import Array, Floats
from model.core.text.numbers import SECONDS_A_DAY, SHEET_EPOCH
from model.data.receipt import DateOrder
from model.reading.numbers import MISSING_NUMBER, Conversion

# English, Portuguese, Spanish, French, German and Italian; three letters or more will do.
MONTH_NAMES = (
    "january janeiro enero janvier januar gennaio",
    "february fevereiro febrero février februar febbraio",
    "march março marzo mars märz mrz",
    "april abril avril aprile",
    "may maio mayo mai maggio",
    "june junho junio juin juni giugno",
    "july julho julio juillet juli luglio",
    "august agosto août",
    "september setembro septiembre septembre settembre",
    "october outubro octubre octobre oktober ottobre",
    "november novembro noviembre novembre",
    "december dezembro diciembre décembre dezember dicembre",
)
MONTHS = {
    name[:length]: month
    for month, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
# One pattern for Python and for Arrow: a day, a clock time, or both in either order.
CLOCK = (
    r"(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[AaPp])\.? ?[Mm]\.?)? ?(?:Z|UTC"
    r"|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
)
DATE_AND_CLOCK = rf"^\s*(?P<before>[^:]*?)(?:(?:^|[T_ ]|, ){CLOCK}(?:,? (?P<after>[^:]*?))?)?\s*$"
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
IN_FIGURES = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})|(\d{4})年(\d\d?)月(\d\d?)日")
YEAR_MONTH = re.compile(r"([12]\d{3})[-/m年](\d\d)月?|(\d\d)[-/]([12]\d{3})")
QUARTER = re.compile(r"([12]\d{3})[- ]?q([1-4])|q([1-4])[- ]([12]\d{3})")
IN_WORDS = re.compile(
    r"(?:(\d{1,4})(?:st|nd|rd|th|\.)?[-/ ]?(?:de )?)?([^\W\d]{3,10})\.?[-/ ]?(?:de )?"
    r"(?:(\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ]))?(\d\d|\d{4})"
)
CENTURY_TURN = 50  # as in spreadsheets, 49 is 2049 and 50 is 1950
COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
# A spreadsheet's number for a day from 1927 to 2099, as a cell that lost its format shows it.
SERIAL = r"^(?:[1-6]\d{4}|7[0-2]\d{3})(?:[.,]\d+)?$"
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")


@lru_cache(maxsize=2**15)
def day_readings(text: str) -> dict[DateOrder, float]:
    """A calendar day's number under each order that it can be read in."""
    text = WEEKDAY.sub("", text.strip().lower())
    if found := IN_FIGURES.fullmatch(text):
        a, b, c = (part for part in found.groups() if part and part.isdigit())
        if len(a) == 4:
            return _in_any_order(a, b, c) if len(c) <= 2 else {}
        if found[2] == "." and len(c) == 2 and len(a + b) < 4:
            return {}  # more likely a version number
        days = {"dmy": _day(c, b, a), "mdy": _day(c, a, b), "ymd": _day(a, b, c)}
        return {order: day for order in ORDERS if (day := days[order]) is not None}
    if found := COMPACT.fullmatch(text):
        return _in_any_order(*found.groups())
    if found := YEAR_MONTH.fullmatch(text):
        return _in_any_order(found[1] or found[4], found[2] or found[3], 1)
    if found := QUARTER.fullmatch(text):
        return _in_any_order(found[1] or found[4], 3 * int(found[2] or found[3]) - 2, 1)
    if (found := IN_WORDS.fullmatch(text)) and found[2] in MONTHS:
        first, month, middle, last = found[1], MONTHS[found[2]], found[3], found[4]
        if first and len(first) == 4:
            return _in_any_order(first, month, last)
        if first or middle or len(last) == 4 or "-" in text:  # Jan-20 is a month
            return _in_any_order(last, month, first or middle or 1)
    return {}


def _in_any_order(year: str, month: str | int, day: str | int) -> dict[DateOrder, float]:
    number = _day(year, month, day)
    return {} if number is None else dict.fromkeys(ORDERS, number)


def _day(year: str, month: str | int, day: str | int) -> float | None:
    if len(year) not in (2, 4):
        return None
    full = (
        int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= CENTURY_TURN else 2000)
    )
    try:
        return float(np.datetime64(f"{full:04}-{int(month):02}-{int(day):02}").astype(int))
    except ValueError:
        return None


@lru_cache(maxsize=2**15)
def split(text: str) -> tuple[str, bool] | None:
    """A cell's calendar day as written, and whether it has a clock time; None if it is neither."""
    found = len(text) < 60 and re.match(DATE_AND_CLOCK, text)
    if not found:
        return None
    day = found["before"] + (found["after"] or "")
    valid = bool(day_readings(day)) if day else bool(found["hour"])
    return (day, bool(found["hour"])) if valid else None


def cell_readings(cell: str) -> dict[DateOrder, float]:
    """`day_readings` of a cell that may hold a clock time too."""
    return day_readings((split(cell) or [""])[0])


def reads_two_ways(cell: str) -> bool:
    return len(set(cell_readings(cell).values())) > 1


def possible_orders(cells: Iterable[str]) -> list[DateOrder]:
    """The orders that can read the most of these cells."""
    readings = [cell_readings(cell) for cell in cells]
    counts = {order: sum(order in reading for reading in readings) for order in ORDERS}
    return [order for order in ORDERS if counts[order] == max(counts.values())]


@dataclass(frozen=True)
class DateFormat:
    """Dates in one order; or, with no order, clock times alone."""

    order: DateOrder | None

    def convert(self, cells: pa.Array) -> Conversion:
        if self.order:
            try:
                cells[:50].cast(pa.timestamp("us"))  # failing is slow, so fail early
                return Conversion(
                    days_of(cells.cast(pa.timestamp("us"))), np.zeros(len(cells), bool)
                )
            except pa.ArrowInvalid:
                pass
        distinct = pc.utf8_trim_whitespace(pc.fill_null(cells, "")).dictionary_encode()
        days = self._read(distinct.dictionary)
        serial = pc.match_substring_regex(distinct.dictionary, SERIAL)
        if self.order and serial.true_count:
            numbers = pc.replace_substring(distinct.dictionary.filter(serial), ",", ".")
            days[serial.to_numpy(zero_copy_only=False)] = (
                numbers.cast(pa.float64()).to_numpy() - SHEET_EPOCH
            )
        missing = pc.is_in(distinct.dictionary, pa.array(list(MISSING_NUMBER)))
        stray = np.isnan(days) & ~missing.to_numpy(zero_copy_only=False)
        places = distinct.indices.to_numpy()
        return Conversion(days[places], stray[places])

    def direct_type(self, sample: list[str]) -> pa.DataType:
        try:
            pa.array(sample, pa.string()).cast(pa.timestamp("us"))
        except pa.ArrowInvalid:
            return pa.string()
        return pa.timestamp("us") if self.order else pa.string()

    def value(self, text: str) -> float | None:
        days, stray, _ = self.convert(pa.array([text]))
        return None if stray[0] else float(days[0])

    def _read(self, cells: pa.Array) -> Floats:
        found = pc.extract_regex(cells, DATE_AND_CLOCK)

        def part(name: str, read: Callable[[str], float]) -> Array:
            """Each part repeats a lot, so only its distinct spellings pass through Python."""
            texts = pc.fill_null(pc.struct_field(found, name), "").dictionary_encode()
            values = np.array([read(text) for text in texts.dictionary.to_pylist()], float)
            parts: Array = values[texts.indices.to_numpy()]
            return parts

        def number(text: str) -> float:
            return float(text.replace(",", ".") or 0)

        hour = part("hour", lambda text: float(text or "nan"))
        half = part("half", lambda text: {"a": 0, "p": 12}.get(text.lower(), np.nan))
        hour = np.where(np.isnan(half), hour, hour % 12 + half)
        zone = part("zone", number)
        zone = zone * 3600 + np.copysign(part("zone_minute", number) * 60, zone)
        seconds = hour * 3600 + part("minute", number) * 60 + part("second", number) - zone
        if self.order is None:
            dated = part("before", len) + part("after", len) > 0
            return np.where(dated, np.nan, seconds / SECONDS_A_DAY)
        order = self.order

        def day(text: str) -> float:
            return day_readings(text).get(order, np.nan)

        days = np.fmax(part("before", day), part("after", day))
        return (days * SECONDS_A_DAY + np.nan_to_num(seconds)) / SECONDS_A_DAY


def days_of(timestamps: pa.Array) -> Floats:
    microseconds = timestamps.cast(pa.timestamp("us"), safe=False).cast(pa.int64())
    days: Floats = microseconds.to_numpy(zero_copy_only=False) / (SECONDS_A_DAY * 1e6)
    return days
