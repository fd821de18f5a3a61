"""Numbers that stand for no value: those that a file declares, and those that look the part."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from model.core.text.numbers import rounded
from model.data.receipt import ReadOptions
from model.data.remarks import Facts, Remark
from model.data.table import Column, Table

# What instruments, surveys and statistics offices write where they have no value.
NINES = [10**digits - 1 + tail for digits in range(2, 10) for tail in (0, 0.9, 0.99, 0.999)]
REFUSALS = [10**digits - less for digits in (2, 3, 4) for less in (2, 3, 4)]
REPEATS = [digit * (10**digits - 1) // 9 for digit in (6, 7, 8) for digits in (2, 3, 4)]
SUSPECTS = np.array(
    [
        *(sign * round(code, 3) for code in (*NINES, *REFUSALS, *REPEATS) for sign in (1, -1)),
        -9,
        -8,
        -7,
        -6999,
        -7999,
        -32768,
        -32767,
    ]
)

CODE = (
    r"(?<![\w.])(?P<code>-\d+(?:[.,]\d+)?(?:e\+?\d+)?|[789]{2,}(?:[.,]\d+)?|[\d.]+e\+?\d\d)"
    r"(?!\w|\.\d|\s?%)"
)
MISSING = (
    r"(?:missing|no[ _-]?data|not (?:available|measured|recorded)|fill[ _]?value|null[ _]?value"
    r"|invalid|fehl(?:end\w*|wert\w*)|manquant\w*|ausentes?|faltantes?|sem dados|sin datos|欠測\w*)"
)
COUNTED = re.compile(
    r"(?i)(number|count|no\.|total|%|percent\w*) (of )?missing|missing (rows|count)"
)
CLAUSES = re.compile(r", |;| \| (?=-?\d)")
DECLARATIONS = [
    re.compile(rf"(?i){MISSING}[^\d\n]{{0,90}}?{CODE}"),
    re.compile(
        rf"(?i){CODE}\W{{0,5}}(?:(?:is|are|means?|\w+(?:tes?|nts?)|for|used|a|that)\W+){{0,4}}{MISSING}"
    ),
]


def declared_codes(notes: Iterable[str], table: Table) -> dict[str, tuple[float, ...]]:
    """From lines such as "Missing value: -999", by column; under "" those that hold for all."""
    numeric = [column for column in table.columns if column.kind == "number"]
    found: dict[str, tuple[float, ...]] = {}
    for line in (line for line in notes if len(line) < 400 and not COUNTED.search(line)):
        starts = [match.start("code") for form in DECLARATIONS if (match := form.search(line))]
        for clause in CLAUSES.split(line[min(starts) :]) if starts else ():
            codes = filter(None, (_number(match["code"]) for match in re.finditer(CODE, clause)))
            words = set(re.findall(r"\w+", clause.casefold())) - {"missing", "value", "data"}
            named = [column.name for column in numeric if column.name.casefold() in words]
            for code in codes:
                # So small a code is an ordinary value in a column that has other negative ones.
                unsigned = (
                    c.name for c in numeric if set(c.cells.base[c.cells.base < 0]) == {code}
                )
                for name in named or (unsigned if -9 < code < 0 else [""]):
                    found[name] = tuple(dict.fromkeys((*found.get(name, ()), code)))
    return found


def _number(code: str) -> float:
    try:
        return float(code.replace(",", "."))
    except ValueError:
        return 0.0


def suspected_codes(column: Column, options: ReadOptions) -> Iterator[Remark]:
    values = column.cells.base
    ends = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
    if not (ends[:, None] == SUSPECTS).any():
        return
    suspect = np.isin(values, SUSPECTS)
    others = values[np.isfinite(values) & ~suspect]
    if len(others) < 3:
        return
    low, high = others.min(), others.max()
    codes = np.unique(values[suspect])
    # A short scale leaves no doubt; among measurements, only the plainest codes are named.
    on_a_scale = len(others) >= 8 and high - low <= 20 and not (others % 1).any()
    plain = np.isin(np.abs(codes), np.round(NINES, 3)) | (codes < -6_000)
    far = np.maximum(low - codes, codes - high) > (1.5 if on_a_scale else 3) * (high - low)
    far |= plain & (codes < 0) & (low >= 0) & (len(others) >= 8)
    if not len(codes := codes[far & (on_a_scale | (plain & ((codes != 99) | (len(others) >= 8))))]):
        return
    numbers = tuple(rounded(code, 9) for code in codes.tolist())
    facts = Facts(len(codes), names=(column.name,), numbers=numbers)
    changes = {"missing_in": {**options.missing_in, column.name: tuple(codes.tolist())}}
    rows = np.flatnonzero(np.isin(values, codes))
    yield Remark("warning", "missing-code", facts, "", rows, changes, (column.name,))
