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
