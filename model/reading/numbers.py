"""Numbers as people write them: with either decimal mark, thousands marks, signs and units."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from model.core.arrays import Array, Floats, Mask

MISSING = frozenset(
    r"""NA na N/A n/a N.A. n.a. N.A n.a NaN nan NAN -nan NULL null Null <NA> NaT \N
    missing Missing MISSING . .. ... … - -- --- – — ? ?? * ** *** **** :
    #N/A #NA #N/D #NV #DIV/0! #VALUE! #NUM! #REF! #NULL! #NAME?""".split()  # noqa: SIM905
) | {""}
# These mean "missing" among numbers, but may be a category among words.
MISSING_NUMBER = MISSING | frozenset(
    ["None", "none", "nil", "ND", "nd", "N.D.", "n.d.", "N/D", "n/d", "k.A.", "s/d"]
)

CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[€£¥￥₹₩₽₺₪₫฿₦₱]|(?:USD|EUR|GBP|CHF|JPY|BRL|INR|kr\.?|Rs\.?)(?=[\s\d]))"
)
WRITTEN = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+])?\s*(?P<prefix>{CURRENCY})?\s*(?P<inner_sign>[-+(])?
    (?P<body>[.,]?\d(?:[\d.,]|['’\s]\d{{3}})*)
    (?:(?:[eEdD](?:[ ](?=\d\d))?|\s?[x×*]\s?10\^)(?P<exponent>[-+]?\d{{1,3}}))?(?P<late_sign>-)?
    \s*(?P<suffix>[%‰°]\w?|{CURRENCY}|[^\W\d_]{{1,6}}(?:/[^\W\d_]{{1,4}})?)?(?P<close>\))?
    [*\#†‡]{{0,3}}  # a footnote's mark
    """,
    re.VERBOSE,
)
LOOK_ALIKES = str.maketrans("−–－＋．，％٫٬", "---+.,%.,")
OTHER_MARK = {".": ",", ",": "."}
INFINITIES = {"inf": np.inf, "infinity": np.inf, "∞": np.inf}


def _body_pattern(decimal: str) -> str:
    mark = re.escape(decimal)
    group = "[,'’ ]" if decimal == "." else "[.'’ ]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    return rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)"


ONLY_WITH_A_POINT = re.compile(r"-?\d{1,99}\.(\d\d?|\d{4,})", re.ASCII)
PLAIN = {
    mark: re.compile(rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?", re.ASCII)
    for mark in ".,"
}
BODIES = {decimal: re.compile(_body_pattern(decimal)) for decimal in ".,"}


@dataclass(frozen=True)
class Written:
    """A number's value under each decimal mark that it can be read with."""

    readings: dict[str, float]
    unit: str = ""

    def value(self, decimal: str) -> float:
        return self.readings.get(decimal, next(iter(self.readings.values())))

    @property
    def reads_two_ways(self) -> bool:
        return len(set(self.readings.values())) > 1


@lru_cache(maxsize=2**15)
def parse(text: str) -> Written | None:
    if ONLY_WITH_A_POINT.fullmatch(text):  # the commonest form needs none of the rest
        return Written({".": float(text)})
    text = text.strip().removeprefix("'").translate(LOOK_ALIKES)
    text = text[2:-1] if text.startswith('="') and text.endswith('"') else text
    if text.endswith("-") and is_currency(sign := text[:-1].strip()) and len(sign) < 4:
        return Written(dict.fromkeys(".,", 0.0), sign)  # an accountant's zero
    if infinite := INFINITIES.get(text.lower().lstrip("+-")):
        return Written(dict.fromkeys(".,", -infinite if text[0] == "-" else infinite))
    found = WRITTEN.fullmatch(text)
    if not found or bool(found["close"]) != bool(found["open"] or found["inner_sign"] == "("):
        return None
    signs = [found["open"], found["sign"], found["inner_sign"], found["late_sign"]]
    sign = "-" if set(signs) & {"-", "("} else ""
    body = re.sub(r"\s", " ", found["body"])
    readings = {}
    for decimal, pattern in BODIES.items():
        if pattern.fullmatch(body) and not (decimal == "," and body.count(",") > 1):
            digits = re.sub(rf"[^\d{decimal}]", "", body).replace(",", ".")
            readings[decimal] = float(f"{sign}{digits}e{found['exponent'] or 0}")
    if found["exponent"] and len(set(readings.values())) > 1:
        mark = "," if "," in body else "."  # nobody groups thousands before an exponent
        readings = {mark: readings[mark]}
    if any(map(math.isinf, readings.values())):
        return None
    return Written(readings, found["prefix"] or found["suffix"] or "") if readings else None


def is_currency(unit: str) -> bool:
    return bool(re.match(CURRENCY, unit + " "))


def votes(cells: Iterable[str]) -> Counter[str]:
    """How many cells can be read only with a decimal point, and only with a decimal comma."""
    written = (parse(cell) for cell in cells)
    return Counter(next(iter(w.readings)) for w in written if w and len(w.readings) == 1)


def is_grouped(cell: str, decimal: str) -> bool:
    written = parse(cell)
    return bool(written and decimal in written.readings and OTHER_MARK[decimal] in cell)


class Conversion(NamedTuple):
    values: Array
    stray: Mask  # the cells that are neither values nor missing
    unusual: tuple[str, ...] = ()  # some of those that were not written as the format expects


@dataclass(frozen=True)
class NumberFormat:
    decimal: str = "."
    unit: str = ""
    bare: bool = True  # whether a number without the unit will do: 0.5 among percentages won't
    grouped: bool = False  # where the other mark groups thousands, it can't be a decimal mark too

    def value(self, text: str) -> float | None:
        """NaN for a missing value, and None for text that is not a number of this format."""
        if text.strip() in MISSING_NUMBER:
            return np.nan
        written = parse(text)
        if not written or (self.grouped and self.decimal not in written.readings):
            return None
        bare = not written.unit and (self.bare or not written.value("."))
        return written.value(self.decimal) if bare or written.unit == self.unit else None

    def convert(self, cells: pa.Array) -> Conversion:
        plain = self._plain(cells)
        if plain is not None:
            return Conversion(plain, np.zeros(len(cells), bool))
        # Arrow takes the usual spellings in bulk; each distinct other one is parsed singly.
        usual = pc.fill_null(pc.match_substring_regex(cells, self._usual_pattern()), False)
        digits = pc.utf8_trim(cells.filter(usual), " " + self.unit)
        digits = pc.replace_substring(digits, "," if self.decimal == "." else ".", "")
        values = np.full(len(cells), np.nan)
        is_usual = usual.to_numpy(zero_copy_only=False)
        values[is_usual] = self._cast(digits)
        others = pc.fill_null(cells.filter(pc.invert(usual)), "").dictionary_encode()
        texts = others.dictionary.to_pylist()
        read = [self.value(text) for text in texts]
        places = others.indices.to_numpy()
        values[~is_usual] = np.array(read, float)[places]
        stray = np.zeros(len(cells), bool)
        stray[~is_usual] = np.array([value is None for value in read], bool)[places]
        return Conversion(values, stray, tuple(filter(parse, texts[:100])))

    def direct_type(self, sample: list[str]) -> pa.DataType:
        plain = not self.unit and all(map(PLAIN[self.decimal].fullmatch, sample))
        return pa.float64() if plain else pa.string()

    def _plain(self, cells: pa.Array) -> Floats | None:
        if cells.type == pa.float64():
            # `to_numpy` imports pandas, which takes as long as reading 40 MB.
            values: Array = cells.to_numpy(False) if cells.null_count else np.from_dlpack(cells)
            return values
        if self.unit or (self.decimal == "," and _holds(cells, ".")):
            return None
        try:
            self._cast(cells[:50])  # failing is slow, so fail early
            return self._cast(cells)
        except pa.ArrowInvalid:
            return None

    def _cast(self, cells: pa.Array) -> Floats:
        if self.decimal == ",":
            cells = _with_points(cells)
        values: Floats = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        return values

    def _usual_pattern(self) -> str:
        mark, group = re.escape(self.decimal), "," if self.decimal == "." else r"\."
        grouped = rf"[1-9]\d{{0,2}}({group}\d{{3}})+({mark}\d+)?"
        number = rf"-?({grouped}|(\d+({mark}\d+)?|{mark}\d+)([eE][-+]?\d{{1,2}})?)"
        unit = "".join(f"\\x{{{ord(letter):x}}}" for letter in self.unit if letter not in ".eE")
        if not self.bare:
            return rf"^ *{number} ?{unit} *$"
        return rf"^ *({unit} ?)?{number}( ?{unit})? *$"


def _bytes_of(cells: pa.Array) -> Array:
    return np.frombuffer(cells.buffers()[2] or b"", np.uint8)


def _holds(cells: pa.Array, character: str) -> bool:
    return bool((_bytes_of(cells) == ord(character)).any())


def _with_points(cells: pa.Array) -> pa.Array:
    """Commas turned into points over the whole buffer: many times faster than cell by cell."""
    text = _bytes_of(cells)
    swapped = text + (text == ord(",")) * np.uint8(ord(".") - ord(","))
    buffers = [*cells.buffers()[:2], pa.py_buffer(swapped)]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)
