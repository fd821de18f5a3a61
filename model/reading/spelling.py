"""Which cells must be kept as they were written, as their values would not give them back."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.core.arrays import Array, Mask
from model.core.text.kinds import Kind
from model.data.table import is_missing

# A number that a file stores as a number never reads two ways, as "1.234" would. So it enters the
# grid as "1.234e0", and loses that ending wherever it is shown.
THREE_DECIMALS = re.compile(r"-?\d{1,3}\.\d{3}")
STORED = r"^(-?\d{1,3}\.\d{3})e0(%?)$"
ISO_DATE = r"^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?$"
MOST_WHOLE, LEAST, LONGEST = 1e10, 1e-4, 20  # past these, a number is written out another way


def stored_number(text: str) -> str:
    return text + "e0" if THREE_DECIMALS.fullmatch(text) else text


def as_shown(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim_whitespace(cells)
    if b"e0" in (cells.buffers()[2] or pa.py_buffer(b"")).to_pybytes():
        cells = pc.replace_substring_regex(cells, STORED, r"\1\2")
    return cells


def own_spellings(cells: pa.Array, values: Array, kind: Kind, decimal: str) -> pa.Array | None:
    """The text of such cells, and null for the others. None if there are none."""
    ends = np.frombuffer(cells.buffers()[1], np.int32, len(cells) + 1, 4 * cells.offset)
    own = np.diff(ends) > 0
    if not own.any():
        return None
    if kind == "number":
        own &= _unusual_numbers(cells, ends, values, decimal)
    elif kind == "text":
        own &= is_missing(values)
    elif kind == "date":
        usual = pc.and_not(pc.match_substring_regex(cells, ISO_DATE), pc.ends_with(cells, "0:00"))
        own &= ~pc.fill_null(usual, False).to_numpy(zero_copy_only=False)
    if not own.any():
        return None
    return as_shown(pc.if_else(own, cells, None)).cast(pa.large_string())


def _unusual_numbers(cells: pa.Array, ends: Array, values: Array, decimal: str) -> Mask:
    """Judged on the bytes, as writing every value out again would double the time of a read."""
    text = np.append(np.frombuffer(cells.buffers()[2], np.uint8)[: ends[-1]], np.zeros(3, np.uint8))
    zero, mark, minus = (np.uint8(ord(character)) for character in f"0{decimal}-")
    starts, size = ends[:-1], np.abs(values)
    signed = text[starts] == minus
    first, last = text[starts + signed], text[ends[1:] - 1]
    is_single = ends[1:] - starts - signed == 1
    unusual: Mask = ~(size < MOST_WHOLE) | (np.diff(ends) > LONGEST)
    unusual |= (size < LEAST) & (signed | ~is_single)
    unusual |= (first == mark) | ((first == zero) & (size >= 1))
    unusual |= (first == zero) & (text[starts + signed + 1] == zero) & ~is_single
    unusual |= (last == mark) | (last == minus)
    if len(ending := np.flatnonzero(last == zero)):
        marked = pc.fill_null(pc.match_substring(cells.take(ending), decimal), False)
        unusual[ending] |= marked.to_numpy(zero_copy_only=False)
    body = text[ends[0] : ends[-1]]
    others = np.flatnonzero((body - zero > 9) & (body != mark) & (body != minus))
    unusual[np.searchsorted(ends, others + ends[0], "right") - 1] = True
    return unusual
