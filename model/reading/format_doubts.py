"""Warnings about numbers, dates and times that read two ways."""

import re

import numpy as np

from model.core.arrays import Array
from model.core.text.numbers import date_text, rounded
from model.core.text.phrases import shortened
from model.data.receipt import ReadOptions
from model.data.remarks import Facts, Remark
from model.reading.dates import SERIAL, DateFormat
from model.reading.formats import Formats, TextFormat, likeliest_values, reads_two_ways
from model.reading.numbers import NumberFormat

MARKED_NUMBER = r"[<>~≈≤≥]? ?[-−+]?\d[\d.,]*( ?[^\d\s]{1,4})?"


def format_doubts(formats: Formats, asked: ReadOptions, values: dict[str, Array]) -> list[Remark]:
    """A warning for what reads two ways, even with every row in view."""
    remarks = [_number_doubt(formats, values)] if not formats.options.decimal else []
    if not formats.options.date_order:
        remarks += [
            _date_doubt(formats, name, values[name]) for name in formats.orders if name in values
        ]
    for name, format in formats.columns.items():
        if isinstance(format, DateFormat) and name in values:
            remarks += (
                [_century_doubt(formats, name, values[name]), _serials(formats, name)]
                if format.order
                else [_clock_doubt(formats, name, values[name])]
            )
        elif isinstance(format, TextFormat) and name in values and name not in asked.kinds:
            remarks.append(_mostly_values(formats.sample[name], name, asked))
    return [remark for remark in remarks if remark]


def _mostly_values(cells: list[str], name: str, asked: ReadOptions) -> Remark | None:
    """Numbers among a fair share of words are read as text, which makes a category of them."""
    if not cells:
        return None
    kind, fits = likeliest_values(cells)
    if 2 * sum(fits) < len(cells):
        # Each may be a number, with too many different units or marks for one column.
        kind, fits = "number", [bool(re.fullmatch(MARKED_NUMBER, cell)) for cell in cells]
        if 2 * sum(fits) <= len(cells) or len(set(cells)) < 8:
            return None
    words = dict.fromkeys(c for c, fit in zip(cells, fits, strict=True) if not fit) or cells
    facts = Facts(names=(name,), quotes=tuple(shortened(word, 24) for word in words))
    changes = {"kinds": {**asked.kinds, name: kind}}
    return Remark("warning", "mostly-values", facts, kind, changes=changes, columns=(name,))


def _serials(formats: Formats, name: str) -> Remark | None:
    if not (serial := next((c for c in formats.sample[name] if re.match(SERIAL, c)), None)):
        return None
    day = date_text(DateFormat("ymd").value(serial) or 0)
    facts = Facts(names=(name,), quotes=(serial,), read=day)
    return Remark("info", "serial-dates", facts, columns=(name,))


def _century_doubt(formats: Formats, name: str, days: Array) -> Remark | None:
    if any(re.search(r"\d{4}", cell) for cell in formats.sample[name][:20]):
        return None
    known = np.unique(days[np.isfinite(days)])
    if np.diff(known).max(initial=0) < 50 * 365:
        return None
    return Remark("warning", "century", Facts(names=(name,)), columns=(name,))


def _clock_doubt(formats: Formats, name: str, days: Array) -> Remark | None:
    cells = formats.sample[name]
    if (
        formats.options.clock
        or not cells
        or not all(re.fullmatch(r"\d+:\d\d", cell) for cell in cells)
    ):
        return None
    latest = np.nanmax(days, initial=0) * 24
    if 6 <= latest <= 24 and not re.search(r"(?i)min|mm:ss|lap|pace|split", name):
        return None
    facts = Facts(names=(name,), quotes=(cells[0],))
    return Remark("warning", "two-way-time", facts, changes={"clock": "minutes"}, columns=(name,))


def _number_doubt(formats: Formats, values: dict[str, Array]) -> Remark | None:
    examples = {}
    for name, format in formats.columns.items():
        example = next(filter(reads_two_ways, formats.sample[name]), None)
        if not (isinstance(format, NumberFormat) and example and name in values):
            continue
        votes = formats.votes[name] or formats.file_votes
        if len(votes) == 1 or (not votes and formats.usual_decimal):
            continue
        # A point is a decimal point, and between commas a quoted comma marks thousands.
        as_point = "." in example and format.decimal == "." and formats.separator != ";"
        usual = formats.separator == "," or as_point
        if votes or not (usual or _settles(values[name], format, example)):
            examples[name] = example, format
    if not examples:
        return None
    example, format = next(iter(examples.values()))
    other = NumberFormat("," if format.decimal == "." else ".", format.unit)
    read, otherwise = (rounded(f.value(example) or 0.0, 9) for f in (format, other))
    names, changes = tuple(examples), {"decimal": other.decimal}
    facts = Facts(names=names, quotes=(example,), read=read, otherwise=otherwise)
    return Remark("warning", "two-way-number", facts, changes=changes, columns=names)


def _date_doubt(formats: Formats, name: str, days: Array) -> Remark | None:
    order = formats.order(name)
    others = [o for o in formats.agreed_orders(name) if o not in (order, "ymd")]
    example = others and formats.two_way_date(name, order, others[0])
    if not example or order == formats.usual.date_order:
        return None
    known = np.unique(np.floor(days[np.isfinite(days)])).astype("datetime64[D]")
    if order != "ymd" and ((known - known.astype("datetime64[M]")).astype(int) >= 12).any():
        return None  # a day past the twelfth, beyond the sample
    read, otherwise = (date_text(DateFormat(o).value(example) or 0) for o in (order, others[0]))
    facts = Facts(names=(name,), quotes=(example,), read=read, otherwise=otherwise)
    changes = {"date_order": others[0]}
    return Remark("warning", "two-way-date", facts, changes=changes, columns=(name,))


def _settles(values: Array, format: NumberFormat, example: str) -> bool:
    """Whether some value, perhaps beyond the sample, could only have been written this way."""
    finite = np.abs(values[np.isfinite(values)])
    if format.decimal not in example:
        return bool((finite >= 1e6).any() or (finite % 1).any())
    fractional = finite[finite % 1 > 0]
    return bool(
        ((fractional < 1) | (fractional >= 1000) | (fractional != fractional.round(3))).any()
    )
