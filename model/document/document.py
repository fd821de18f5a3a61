"""The one value that the window, the command line and a project file share."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from model.core.arrays import NO_IDS, Ids, Mask, all_ids
from model.data.arrangement import Filter, Order
from model.data.cells import Cells
from model.data.receipt import Conventions, Receipt
from model.data.table import Column, Table
from model.fitting.model import Model
from model.fitting.spec import Spec


@dataclass(frozen=True)
class HeldFile:
    """A second file, whose rows joined the table as test rows."""

    name: str
    start: int  # their ids
    stop: int


@dataclass(frozen=True)
class Document:
    table: Table
    specs: tuple[Spec, ...]
    active: int = 0
    excluded: Cells = field(default_factory=lambda: Cells.empty(bool))
    filters: tuple[Filter, ...] = ()
    order: Order | None = None  # for showing and exporting; a fit takes the rows as they came
    # How the table was read, if it came from a file and so holds measured data.
    receipt: Receipt | None = None
    saved: Model | None = None  # opened without its data; it stands until it can be refitted
    shelved: tuple[Spec, ...] = ()  # the active model as it last was under other kinds of method
    test_files: tuple[HeldFile, ...] = ()

    @classmethod
    def of_model(cls, model: Model) -> "Document":
        columns = tuple(Column.blank(name, known.kind) for name, known in model.inputs.items())
        return cls(Table(columns), (model.spec,), saved=model)

    @classmethod
    def as_read(cls, table: Table, spec: Spec, receipt: Receipt | None) -> "Document":
        receipt = receipt and replace(receipt, columns=tuple(table.names))
        table = replace(table, columns=tuple(replace(c, header=c.name) for c in table.columns))
        return cls(table, (spec,), receipt=receipt)

    @property
    def conventions(self) -> Conventions:
        """Of the file that the active model was fitted to, as far as they concern the model."""
        if not self.receipt:
            return self.saved.conventions if self.saved else Conventions()
        found, columns = self.receipt.conventions, map(self.table.__getitem__, self.spec.columns)
        codes = {
            c.name: found.missing_in[c.header] for c in columns if c.header in found.missing_in
        }
        return replace(found, missing_in=codes)

    @property
    def decimal_mark(self) -> str:
        """A table is written out with the mark that it came with."""
        return (self.receipt and self.receipt.conventions.decimal) or "."

    @property
    def spec(self) -> Spec:
        return self.specs[self.active]

    def with_spec(self, spec: Spec | None = None, **changes: Any) -> "Document":
        specs = list(self.specs)
        specs[self.active] = (spec or self.spec).changed(**changes)
        return replace(self, specs=tuple(specs))

    def with_table(self, table: Table) -> "Document":
        return replace(self, table=table)

    def excluding(self, ids: Ids, excluded: bool = True) -> "Document":
        return replace(self, excluded=self.excluded.put(ids, excluded))

    @property
    def is_undecided(self) -> bool:
        """Whether there are columns to choose from, and the model has none of them yet."""
        is_open = "response" in self.spec.method.takes and not self.spec.columns
        return is_open and self.table.size > 0 and len(self.table.columns) > 3

    def in_play(self) -> Mask:
        """The rows that are neither deleted nor filtered out."""
        mask = self.table.present()
        for each in self.filters:
            mask &= each.passes(self.table)
        return mask

    def of_test_files(self, ids: Ids) -> Mask:
        found = np.zeros(len(ids), bool)
        for each in self.test_files:
            found |= (ids >= each.start) & (ids < each.stop)
        return found

    def shown_rows(self) -> Ids:
        mask = self.in_play()
        if not self.order:
            return all_ids(len(mask)) if mask.all() else np.flatnonzero(mask)
        ids = self.order.ids()
        if len(ids) < self.table.size:
            ids = np.concatenate([ids, np.arange(len(ids), self.table.size)])
        return ids if mask.all() else ids[mask[ids]]

    def shows_rows_of(self, other: "Document") -> bool:
        """A quick test; when it fails the rows may still be the same."""

        def deciding(d: Document) -> object:
            columns = [d.table.sources(each.column) for each in d.filters]
            return d.table.size, d.table.deleted, d.order, d.filters, columns

        return deciding(self) == deciding(other)

    def is_renamed(self, other: "Document") -> bool:
        """Whether the model reads the very same cells under other names."""
        own, others = ([d.table.sources(name) for name in d.spec.columns] for d in (self, other))
        return own == others and self.spec.columns != other.spec.columns

    def altered(self) -> Ids:
        """The rows of measured data that were added or changed by hand."""
        return self.table.edited() if self.receipt else NO_IDS

    def removed(self) -> Ids:
        """The rows of measured data that were deleted."""
        ids = self.table.deleted.changed() if self.receipt else NO_IDS
        return ids[(ids < self.table.rows_read) & ~self.of_test_files(ids)]

    def reverted(self) -> "Document":
        """With every row and cell that came from the file as it was read, and no added rows."""
        table = self.table
        columns = tuple(c.as_read() if len(c.cells.base) else c for c in table.columns)
        deleted = table.deleted.changed()
        gone = np.union1d(
            deleted[self.of_test_files(deleted)], np.arange(table.rows_read, table.size)
        )
        return self.with_table(Table(columns, table.size).without_rows(gone))
