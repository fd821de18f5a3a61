"""Where an axis is marked, and with what."""

import math
from dataclasses import replace

import numpy as np

from model.core.text.numbers import (
    FIRST_DAY,
    LAST_DAY,
    SECONDS_A_DAY,
    date_text,
    rounded,
    scientific,
    time_text,
)
from model.views.view import Axis, Range

Ticks = list[tuple[float, str]]
CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200)


def ticks(axis: Axis, span: Range, most: int) -> Ticks:
    """About `most` marks; but two at least, as one gives no scale."""
    values = span[0] * axis.unit, span[1] * axis.unit
    for wanted in range(most, most + 4):
        if len(marks := _marks(axis, values, wanted)) > 1:
            break
    return [(value / axis.unit, text) for value, text in marks]


def _marks(axis: Axis, span: Range, most: int) -> Ticks:
    low, high = span
    rough = (high - low) / max(most, 1)
    if axis.levels:
        seen = [
            (float(place), level) for place, level in enumerate(axis.levels) if low <= place <= high
        ]
        return seen[:: len(seen) // (2 * max(most, 1)) + 1]
    if axis.log:
        return _logarithmic(axis, (max(low, -300), min(high, 300)), most)
    if axis.kind == "date" and low > FIRST_DAY and high < LAST_DAY:
        return _dates(span, rough)
    if axis.kind == "time":
        return [(day, time_text(day)) for day in _multiples(_clock_step(rough), span)]
    step = _round_step(max(rough, 1.0) if axis.whole else rough)
    digits = (
        math.floor(math.log10(max(abs(low), abs(high), step))) - math.floor(math.log10(step)) + 1
    )
    if step >= 1e6 and digits <= 3:
        return [(value, scientific(value, digits + 1)) for value in _multiples(step, span)]
    return [(value, rounded(value, min(max(digits, 2), 17))) for value in _multiples(step, span)]


def _logarithmic(axis: Axis, span: Range, most: int) -> Ticks:
    low, high = span
    if high - low < 1:
        plain = (
            _marks(replace(axis, log=False), (10 ** min(low, 299), 10 ** max(high, -299)), most)
            if low < high
            else []
        )
        return [(math.log10(value), text) for value, text in plain if value > 0]
    decades = math.ceil((high - low) / max(most, 1))
    multiples = (
        (1, 2, 5) if 3 * (high - low) <= most else (1, 3) if 2 * (high - low) <= most else (1,)
    )
    powers = range(math.floor(low / decades) * decades, math.ceil(high) + 1, decades)
    values = [float(f"{multiple}e{power}") for power in powers for multiple in multiples]
    marks = [
        (math.log10(v), rounded(v) if v < 1e6 else scientific(v, 2))
        for v in values
        if 0 < v < math.inf and (v >= 1 or not axis.whole)
    ]
    return [(position, text) for position, text in marks if low <= position <= high]


def _round_step(rough: float) -> float:
    unit = 10.0 ** math.floor(math.log10(rough))
    return next(unit * multiple for multiple in (1, 2, 5, 10, 20) if unit * multiple >= rough)


def _clock_step(days: float) -> float:
    seconds = days * SECONDS_A_DAY
    if seconds < 0.5:
        return _round_step(max(seconds, 0.001)) / SECONDS_A_DAY
    step = next((step for step in CLOCK_STEPS if step >= seconds), None)
    return step / SECONDS_A_DAY if step else _round_step(max(days, 1))


def _multiples(step: float, span: Range) -> list[float]:
    return [
        step * count for count in range(math.ceil(span[0] / step), math.floor(span[1] / step) + 1)
    ]


def _dates(span: Range, rough: float) -> Ticks:
    if rough <= 14:
        days = _multiples(_clock_step(rough) if rough <= 2 else 7 if rough <= 7 else 14, span)
        labels = [date_text(day) for day in days]
        # Within a day, the date is written only where it changes.
        before = ["", *labels]
        return [
            (d, t[11:] if t[:10] == b[:10] else t)
            for d, t, b in zip(days, labels, before, strict=False)
        ]
    months = next(
        (m for m in (1, 2, 3, 6) if m * 30.5 >= rough), 12 * round(_round_step(max(rough / 365, 1)))
    )
    first, last = (
        int(np.datetime64(math.floor(day), "D").astype("datetime64[M]").astype(int)) for day in span
    )
    marks = np.arange(first - (first + 1970 * 12) % months, last + 1, months).astype(
        "datetime64[M]"
    )
    starts = marks.astype("datetime64[D]").astype(float).tolist()
    return [
        (d, str(m)[: 4 if months >= 12 else 7])
        for d, m in zip(starts, marks, strict=True)
        if d >= span[0]
    ]
