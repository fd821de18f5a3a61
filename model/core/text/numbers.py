"""Numbers and dates as text."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from model.core.notices import Undefined, Value
from model.core.text.kinds import Kind

DASH = "–"
SECONDS_A_DAY = 86_400
SHEET_EPOCH = 25_569  # a spreadsheet's number for 1970-01-01
# The days that a four-digit year can write.
FIRST_DAY, LAST_DAY = -719_162, 2_932_896


def rounded(value: Value, digits: int = 4) -> str:
    """For reading: `digits` significant digits, but every digit before the point."""
    if isinstance(value, Undefined) or math.isnan(value):
        return DASH
    if math.isinf(value):
        text = "∞"
    elif value == 0 or 1e-4 <= abs(value) < 10.0 ** max(digits, 10):
        whole = abs(value) >= 10 ** (digits - 1)
        text = f"{abs(value):.0f}" if whole else f"{Decimal(f'{abs(value):.{digits}g}'):f}"
    else:
        return scientific(value, digits)
    return "−" + text if value < 0 else text


def grouped(value: Value, digits: int = 4) -> str:
    """The same, with the thousands of a long number set apart."""
    text = rounded(value, digits)
    is_long = text.isdigit() and len(text) > 5
    return f"{int(text):,}".replace(",", "\N{NARROW NO-BREAK SPACE}") if is_long else text


def to_place(value: float, place: int) -> str:
    """To a multiple of 10^`place`, trailing zeros and all; but never left of the point."""
    if not math.isfinite(value):
        return rounded(value)
    place = max(place, place_of(value) - 16) if value else place
    size = max(abs(value), 10.0**place)
    if not 1e-4 <= size < 1e10:
        near = round(value, -place)
        return scientific(near, max(place_of(near) - place + 1, 1)) if near else "0"
    decimals = max(-place, 0)
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


def in_brief(value: float, error: float) -> str:
    """For a sentence: three digits, or as few as its uncertainty warrants, but one at least."""
    if not (value and math.isfinite(value) and 0 < error < math.inf):
        return rounded(value, 3)
    place, first = place_for(error), place_of(value)
    return to_place(value, min(place, first)) if place > first - 2 else rounded(value, 3)


def place_of(value: float) -> int:
    """The power of ten of its first digit."""
    return int(f"{value:.15e}".partition("e")[2])


def place_for(error: float) -> int:
    """Where to round an estimate: at the second digit of its uncertainty."""
    return place_of(float(f"{error:.1e}")) - 1


def scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}".replace("-", "−") if value else "0"


def exact(value: Value, decimal_mark: str = ".") -> str:
    """For copying: the shortest text that reads back as the same number."""
    if isinstance(value, Undefined) or math.isnan(value):
        return ""
    return repr(float(value) + 0.0).removesuffix(".0").replace(".", decimal_mark)


def date_text(days: float) -> str:
    if not FIRST_DAY <= days < LAST_DAY + 1:
        return rounded(days)
    text = str(np.datetime64(round(days * SECONDS_A_DAY * 1000), "ms"))
    return text.removesuffix(".000").removesuffix("T00:00:00").replace("T", " ")


def time_text(days: float) -> str:
    seconds, milliseconds = divmod(round(abs(days) * SECONDS_A_DAY * 1000), 1000)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
    return ("-" if days < 0 else "") + text.removesuffix(".000")


def cell_text(value: Any, kind: Kind, decimal_mark: str = ".") -> str:
    """A cell in full, as it would be typed."""
    if kind == "text":
        return value or ""
    if kind == "number" or not math.isfinite(value):
        return exact(value, decimal_mark)
    return date_text(value) if kind == "date" else time_text(value)


def value_text(value: Any, kind: Kind, digits: int = 6) -> str:
    """A cell or a position, for reading."""
    return rounded(value, digits) if kind == "number" else cell_text(value, kind)


def round_to_step(value: float, finest: float) -> float:
    """Round to the coarsest power of ten that is no coarser than `finest`."""
    return round(value, -math.floor(math.log10(finest))) + 0.0
