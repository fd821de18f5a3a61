"""Which rows of a table are in play, and in what order they are shown."""

import operator
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from model.core.arrays import Ids, Mask
from model.core.text.numbers import cell_text
from model.data.categories import Categories
from model.data.table import Table, is_missing

Test = Literal["=", "≠", "<", "≤", ">", "≥", "contains"]
TESTS: dict[Test, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "contains": lambda text, part: part.casefold() in text.casefold(),
}
MOST_KEYS = 3


@dataclass(frozen=True)
class Filter:
    """Keeps the rows whose cell passes a test."""

    column: str
    test: Test
    value: float | str
    # Rows from this id on were added under the filter. They stay in sight while being filled in.
    first_new: int

    def passes(self, table: Table) -> Mask:
        values, test = table.values(self.column), TESTS[self.test]
        if isinstance(self.value, str):
            found = Categories.of(values)
            passing = np.array([*(test(level, self.value) for level in found.levels), False])[
                found.codes
            ]
        else:
            passing = test(values, self.value) & (values == values)
        passing[self.first_new :] |= is_missing(values[self.first_new :])
        return passing

    def suits(self, table: Table) -> bool:
        if self.column not in table.names:
            return False
        is_text = table[self.column].kind == "text"
        return is_text == isinstance(self.value, str) and (is_text or self.test != "contains")

    def text(self, table: Table) -> str:
        return f"{self.column} {self.test} {cell_text(self.value, table[self.column].kind)}"


@dataclass(frozen=True)
class SortKey:
    table: Table  # as it was when sorted, so that a later edit does not move a row
    column: str
    descending: bool = False


class Order:
    """Only the keys are kept, so that a sort costs the undo history nothing."""

    def __init__(self, *keys: SortKey) -> None:
        self.keys = keys[-MOST_KEYS:]  # the last one decides first
        self._ids: weakref.ref[Ids] | None = None

    def ids(self) -> Ids:
        """The rows that there were at the last sort, in order. Missing values come last."""
        ids = self._ids() if self._ids else None
        if ids is None:
            ids = np.arange(self.keys[-1].table.size)
            for key in self.keys:
                values = key.table.values(key.column, ids)
                if values.dtype == object:
                    found = Categories.of(values)
                    folded = np.array([level.casefold() for level in found.levels], object)
                    ranks = np.argsort(np.argsort(folded, kind="stable"))
                    values = np.append(ranks, np.nan)[found.codes]
                ids = ids[np.argsort(-values if key.descending else values, kind="stable")]
            self._ids = weakref.ref(ids)
        return ids
