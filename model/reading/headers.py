"""From the rows of a header to each column's name, unit and other names."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from model.core.text.guarding import unguarded
from model.reading import numbers, shapes
from model.reading.spelling import STORED

BRACKETED = re.compile(r"[\[(].*[\])]")
TYPE = re.compile(
    r"(?i)<?(u?int(eger)?|float|double|dbl|real|num(ber|eric)?|str(ing)?|te?xt|cha?r|bool(ean)?"
    r"|date(time)?|factor|continuous|discrete|nominal)\d*>?|\d+[sdn]"
)
LONGEST_NAME = 40


@dataclass(frozen=True)
class Header:
    names: list[str]
    units: list[str]
    aliases: list[tuple[str, ...]]
    used: frozenset[int]  # the rows that the names were made from


def tidy_names(cells: list[str]) -> list[str]:
    names = [unguarded(" ".join(cell.split())) for cell in cells]
    names = [re.sub(STORED, r"\1\2", name) if "e0" in name else name for name in names]
    # A header may be written as a comment, but "#" and "# of items" are names.
    if names and (found := re.fullmatch(r"#+ ?(?!of )([^#]+)", names[0])):
        names[0] = found[1]
    return names


def join(rows: list[list[str]], columns: set[int]) -> Header:
    """`rows` are equally long, and `columns` are those that hold data."""
    if len(rows) == 1:
        return Header(rows[0], [""] * len(rows[0]), [()] * len(rows[0]), frozenset({0}))
    whole = [place for place, row in enumerate(rows) if _names_all(row, columns)]
    labels = {row[min(columns, default=0)] for row in rows} - {""}
    if len(rows) > 2 and len(labels) == len(rows) and any(map(_has_values, rows[1:])):
        whole = [0, *whole]  # each row is a labelled fact, and the first gives the names
        rows = [
            rows[0],
            *([cell if place else "" for place, cell in enumerate(row)] for row in rows[1:]),
        ]
    facts = {place for place, row in enumerate(rows) if place and 0 in whole and _has_values(row)}
    whole = [place for place in whole if place not in facts]
    wordy = [place for place, row in enumerate(rows) if not _describes(row) and place not in facts]
    wordy = sorted({*wordy, *whole[:1]}) or [0]
    spread = _with_spans([rows[place] for place in wordy])
    parts = [list(dict.fromkeys(filter(None, cells))) for cells in zip(*spread, strict=True)]
    units = [own.pop()[1:-1] if own[1:] and BRACKETED.fullmatch(own[-1]) else "" for own in parts]
    joined = names = [" ".join(own) for own in parts]
    used = frozenset(wordy)
    if (alone := _row_that_suffices(rows, whole, wordy, columns)) is not None:
        names, units, used = rows[alone], [""] * len(units), frozenset({alone})
    aliases = [
        tuple(dict.fromkeys(filter(name.__ne__, filter(None, (*cells, both, " ".join(cells))))))
        for name, both, cells in zip(names, joined, zip(*rows, strict=True), strict=True)
    ]
    return Header(names, units, aliases, used)


def _row_that_suffices(
    rows: list[list[str]], whole: list[int], wordy: list[int], columns: set[int]
) -> int | None:
    """One row may name every column, while the others only say more about them."""
    top, bottom = wordy[0], wordy[-1]
    if top in whole and (len(wordy) == 1 or len(rows) > 3 or len(wordy) < len(rows)):
        return top
    if len(wordy) > 3 and whole:
        return whole[-1]
    if top not in whole or bottom not in whole:
        return None
    upper, lower = (
        [rows[place][j] for j in sorted(columns) if rows[place][j]] for place in (top, bottom)
    )
    if all(a[0].isupper() for a in upper) and all(b[0].islower() or b[0] in "([" for b in lower):
        return None  # names that run over two lines
    spaces = [sum(name.count(" ") for name in names) for names in (upper, lower)]
    return top if not spaces[0] and spaces[1] >= len(lower) / 2 else bottom


def _names_all(row: list[str], columns: set[int]) -> bool:
    """But for an empty corner."""
    names = [row[j] for j in sorted(columns)]
    names = names[1:] if names and not names[0] else names
    return all(names) and len(set(names)) == len(names) and not _describes(row)


def _describes(row: list[str]) -> bool:
    """Whether a row gives types or whole sentences, neither of which belongs in a name."""
    cells = [cell for cell in row if cell]
    is_prose = (len(c) > LONGEST_NAME or c.startswith("{") or c.endswith("?") for c in cells)
    return all(map(TYPE.fullmatch, cells)) or any(is_prose)


def _has_values(row: list[str]) -> bool:
    return any(shapes.shape_of(cell) in (shapes.NUMBER, shapes.DATE) for cell in row)


def _with_spans(rows: list[list[str]]) -> list[list[str]]:
    """A label above several columns is written over the first alone, where their names repeat."""
    rows = [list(row) for row in rows]
    for place in range(len(rows) - 2, -1, -1):
        below = list(zip(*rows[place + 1 :], strict=True))
        copies, row = Counter(below), rows[place]
        for j in range(1, len(row)):
            if not row[j] and any(below[j]) and copies[below[j]] > 1:
                row[j] = row[j - 1]
    return rows


def is_scale(cells: list[str], even: bool = True) -> bool:
    """Whether numbers run as the labels of a grid do: in order, and if `even` in like steps."""
    written = [numbers.parse(cell) for cell in cells]
    values = np.array([each.value(".") if each else np.nan for each in written])
    steps = np.diff(values)
    if len(values) < 2 + even or not ((steps > 0).all() or (steps < 0).all()):
        return False
    positive = values[values > 0]
    ratios = positive[1:] / positive[:-1]
    in_ratio = len(ratios) > 1 and np.allclose(ratios, ratios[0], rtol=0.01)
    return not even or bool(in_ratio or np.allclose(steps, steps[0], rtol=1e-6, atol=0))
