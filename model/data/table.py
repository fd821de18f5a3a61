"""An immutable table whose rows keep their ids through every edit."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import NO_IDS, Array, Ids, Mask
from model.core.expressions.tree import Expression, evaluate, names_in
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.text.names import match_name, no_such_column
from model.data.cells import Cells


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    cells: Cells
    unit: str = ""
    # What stood in the cells that could not be read as this kind; shown while they are missing.
    strays: Cells = field(default_factory=lambda: Cells.empty(object))
    # A computed column has no cells of its own: it follows those that it is computed from.
    expression: Expression | None = None
    # The file's own text for the cells that their values would not give back, such as 01234 or ND.
    # It is an Arrow array, which is null for the other rows and so takes little room.
    spellings: Any = field(default=None, compare=False)
    typed: Cells = field(default_factory=lambda: Cells.empty(object))  # the same, for edited cells
    header: str = ""  # its name in the file, which a rename leaves alone
    aliases: tuple[str, ...] = ()  # what the other rows of its header call it

    @classmethod
    def blank(cls, name: str, kind: Kind = "number") -> "Column":
        return cls(name, kind, Cells.empty(object if kind == "text" else float))

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit not in self.name else self.name

    def put(self, ids: Any, values: Any, spellings: Any = None) -> "Column":
        is_spelt = spellings is not None or self.typed.patches
        typed = self.typed.put(ids, spellings) if is_spelt else self.typed
        return replace(self, cells=self.cells.put(ids, values), typed=typed)

    def written(self, ids: Ids) -> Array:
        """What the file had in these cells, or what was typed. None where the value says it all."""
        texts = self.strays.take(ids)
        if self.spellings is not None:
            inside = np.flatnonzero(ids < len(self.spellings))
            spelt = self.spellings.take(ids[inside]).to_numpy(zero_copy_only=False)
            texts[inside] = np.where(is_missing(spelt), texts[inside], spelt)
        for edited, _ in self.cells.patches:
            own = edited[np.searchsorted(edited, ids).clip(max=len(edited) - 1)] == ids
            texts[own] = self.typed.take(ids[own])
        return texts

    @property
    def is_spelt(self) -> bool:
        return self.spellings is not None or bool(self.strays.patches or self.typed.patches)

    def taking(self, ids: Ids) -> "Column":
        import pyarrow as pa

        spellings = pa.array(self.written(ids), pa.large_string()) if self.is_spelt else None
        cells, strays = Cells(self.cells.take(ids)), Cells.empty(object)
        return replace(self, cells=cells, strays=strays, typed=strays, spellings=spellings)

    def as_read(self) -> "Column":
        return replace(self, cells=Cells(self.cells.base), typed=Cells.empty(object))


@dataclass(frozen=True)
class Table:
    """Row ids run from 0 to `size`. A deleted row keeps its id, and is shown to no one."""

    columns: tuple[Column, ...]
    size: int = 0
    deleted: Cells = field(default_factory=lambda: Cells.empty(bool))

    @classmethod
    def of(cls, columns: Mapping[str, Any]) -> "Table":
        """A table of numbers and text, from equally long sequences."""
        made = []
        for name, values in columns.items():
            array = np.asarray(values)
            is_text = array.dtype.kind in "OUS"
            cells = Cells(array.astype(object if is_text else float, copy=False).view())
            made.append(Column(name, "text" if is_text else "number", cells))
        return cls(tuple(made), len(made[0].cells.base))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def __getitem__(self, name: str) -> Column:
        if name not in self._by_name:
            raise Refusal(no_such_column(name, self.names))
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def find(self, wanted: str) -> Column:
        """The column that a person means by a header, loosely spelt, or by `@N`."""
        return self[self.match(wanted) or wanted]

    def match(self, wanted: str) -> str | None:
        return wanted if wanted in self._by_name else match_name(wanted, self.names, self.aliases)

    @property
    def aliases(self) -> dict[str, tuple[str, ...]]:
        return {column.name: column.aliases for column in self.columns if column.aliases}

    def values(self, name: str, ids: Ids | None = None) -> Array:
        """A column's values for some rows, or for every id."""
        column = self[name]
        if column.expression is not None:
            inputs = {used: self.values(used, ids) for used in names_in(column.expression)}
            result = evaluate(column.expression, inputs, self.size if ids is None else len(ids))
            return np.where(np.isfinite(result), result, np.nan)
        return column.cells.dense(self.size) if ids is None else column.cells.take(ids)

    def sources(self, name: str) -> tuple[object, ...]:
        """What a column's values follow from: equal sources mean equal values."""
        column = self[name]
        if column.expression is None:
            return (column.cells,)
        return column.expression, *map(self.sources, names_in(column.expression))

    @property
    def rows_read(self) -> int:
        """The rows that came with the table. Later ids were added by hand."""
        return max(len(column.cells.base) for column in self.columns)

    def present(self) -> Mask:
        return ~self.deleted.dense(self.size)

    def edited(self) -> Ids:
        """The rows with a cell that was changed or filled in since its column was read."""
        changes = [column.cells.changed() for column in self.columns if len(column.cells.base)]
        ids = np.unique(np.concatenate([NO_IDS, *changes]))
        return ids[~self.deleted.take(ids)]

    def with_column(self, name: str, column: Column) -> "Table":
        """This table with `column` in the place of the one named, or added at the end."""
        if name not in self.names:
            return replace(self, columns=(*self.columns, column))
        return replace(self, columns=tuple(column if c.name == name else c for c in self.columns))

    def put(self, ids: Any, values: Mapping[str, Any]) -> "Table":
        """Set cells. Ids past the end add rows, whose other cells are missing."""
        columns = tuple(
            column.put(ids, values[column.name]) if column.name in values else column
            for column in self.columns
        )
        return replace(self, columns=columns, size=max(self.size, int(np.max(ids)) + 1))

    def taking(self, ids: Ids) -> "Table":
        """A fresh table of these rows, in this order."""
        if np.array_equal(ids, np.arange(self.size)):
            return self
        return Table(tuple(column.taking(ids) for column in self.columns), len(ids))

    def without_rows(self, ids: Ids) -> "Table":
        return replace(self, deleted=self.deleted.put(ids, True))


def is_missing(values: Array) -> Mask:
    missing: Mask = np.equal(values, np.array(None)) if values.dtype == object else np.isnan(values)
    return missing


# Digits that name something, and that would be changed by being taken for a number.
IDENTIFIER = re.compile(r"0\d+|\d{16,}")


def shown_as_written(value: Any, written: str | None) -> bool:
    """Whether a cell's value would lose more than its format: ND, or 01234."""
    return bool(written and (value is None or value != value or IDENTIFIER.fullmatch(written)))
