"""The one value that the window, the command line and a project file share."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from model.arrays import NO_IDS, Ids
from model.cells import Cells
from model.choosing import first_spec
from model.files.reading.receipt import Receipt
from model.spec import Spec
from model.table import Column, Table


@dataclass(frozen=True)
class Document:
    table: Table
    specs: tuple[Spec, ...]
    active: int = 0
    excluded: Cells = field(default_factory=lambda: Cells.empty(bool))
    # How the table was read, if it came from a file and so holds measured data.
    receipt: Receipt | None = None

    @classmethod
    def blank(cls) -> "Document":
        return cls(Table((Column.blank("x"), Column.blank("y"))), (Spec.of("y", "x"),))

    @classmethod
    def of(cls, table: Table, receipt: Receipt | None = None) -> "Document":
        return cls(table, (first_spec(table),), receipt=receipt)

    @property
    def spec(self) -> Spec:
        return self.specs[self.active]

    def with_spec(self, spec: Spec | None = None, **changes: Any) -> "Document":
        specs = list(self.specs)
        specs[self.active] = replace(spec or self.spec, **changes)
        return replace(self, specs=tuple(specs))

    def with_table(self, table: Table) -> "Document":
        return replace(self, table=table)

    def excluding(self, ids: Ids, excluded: bool = True) -> "Document":
        return replace(self, excluded=self.excluded.put(ids, excluded))

    def shown_rows(self) -> Ids:
        return np.flatnonzero(self.table.present())

    def shows_rows_of(self, other: "Document") -> bool:
        return (self.table.size, self.table.deleted) == (other.table.size, other.table.deleted)

    def has_cells_of(self, other: "Document") -> bool:
        """Whether the model reads the very same cells, though perhaps under other names."""
        own, others = ([(d.table[n].cells) for n in d.spec.columns] for d in (self, other))
        return own == others and self.spec.columns != other.spec.columns

    def altered(self) -> Ids:
        """The rows of measured data that were added or changed by hand."""
        return self.table.edited() if self.receipt else NO_IDS

    def reverted(self) -> "Document":
        """With every cell that came from the file as it was read, and without added rows."""
        read = max(len(column.cells.base) for column in self.table.columns)
        columns = tuple(c.as_read() if len(c.cells.base) else c for c in self.table.columns)
        table = replace(self.table, columns=columns).without_rows(np.arange(read, self.table.size))
        return self.with_table(table)
