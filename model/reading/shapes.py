"""What a cell looks like, which is all that finding a table goes by."""

import re
from functools import lru_cache

from model.reading import dates, numbers

BLANK, MISSING, NUMBER, DATE, TEXT = "blank", "missing", "number", "date", "text"
NO_READING = re.compile(
    r"[<>~≤≥].*|pending|error|err|fail(ed)?|absent|unknown|invalid|tb[acd]|bdl|lo[dq]|trace|overflow|dn[fs]",
    re.IGNORECASE,
)


ONES = str.maketrans("023456789", "111111111")
MISSING_SHAPES = {spelling.translate(ONES) for spelling in numbers.MISSING}


def shape_of(cell: str) -> str:
    # Which digits a cell has hardly matters, and without them a table has few distinct cells.
    return _shape_of(cell.translate(ONES))


@lru_cache(maxsize=2**15)
def _shape_of(cell: str) -> str:
    cell = cell.strip()
    if not cell:
        return BLANK
    if cell in MISSING_SHAPES:
        return MISSING
    # "100m" and "2nd" are more often headers than values.
    written = numbers.parse(cell)
    if written and not (written.unit and cell[-1].isalpha() and " " not in cell):
        return NUMBER
    return DATE if dates.split(cell) else TEXT


def is_name(cell: str) -> bool:
    """Whether text could head a column, unlike a reading such as "<0.01"."""
    return shape_of(cell) == TEXT and not NO_READING.fullmatch(cell.strip())
