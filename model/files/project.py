"""A project: a zip of JSON and Parquet that brings a document and its view back exactly.

Columns as they were read stand apart from the edits to them, so that work can be kept aside again
and again without writing a large table each time.
"""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from model.core import limits, progress
from model.core.arrays import Array, spans
from model.core.expressions.tree import Expression, names_in
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.translation import _
from model.data.arrangement import Filter, Order, SortKey
from model.data.cells import Cells
from model.data.receipt import ReadOptions, Receipt
from model.data.table import Column, Table
from model.document.document import Document, HeldFile
from model.files import plain
from model.files.migration import keeping_level_order
from model.files.saved_model import restored
from model.files.writing import replacing
from model.fitting.spec import Spec
from model.reading.containers.parquet import read_parquet
from model.reading.errors import reading
from model.views.display import Display

FORMAT = "leastwise-project"
CONTENTS = "project.json"

# Something large that never changes: a column as it was read or spelt, or an order of the rows.
Lasting: TypeAlias = Array | pa.Array | Order


@dataclass(frozen=True)
class StoredColumn:
    """`read`, `edits`, `strays`, `spellings` and `typed` name members of the zip."""

    name: str
    kind: Kind
    unit: str = ""
    expression: Expression | None = None
    read: str | None = None
    edits: str | None = None
    strays: str | None = None
    spellings: str | None = None
    header: str = ""
    aliases: tuple[str, ...] = ()
    typed: str | None = None


@dataclass(frozen=True)
class Contents:
    rows: int
    columns: tuple[StoredColumn, ...]
    models: tuple[Spec, ...]
    active: int
    display: Display
    deleted: str | None = None
    excluded: str | None = None
    order: str | None = None
    filters: tuple[Filter, ...] = ()
    receipt: Receipt | None = None
    saved: Mapping[str, Any] | None = None
    shelved: tuple[Spec, ...] = ()
    test_files: tuple[HeldFile, ...] = ()
    levels_by_character: bool = False  # as version 1 sorted them: 15 before 5, and B before a


def is_project(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return path.suffix == ".leastwise"
    try:
        with zipfile.ZipFile(path) as archive:
            return CONTENTS in archive.namelist() or path.suffix == ".leastwise"
    except (OSError, zipfile.BadZipFile):
        return path.suffix == ".leastwise"


def save_project(
    path: Path, document: Document, display: Display, beside: Callable[[Lasting], str] | None = None
) -> None:
    """`beside` stores each lasting part next to the file instead of in it, and gives its name."""
    table = document.table
    # What could not be opened again is not saved.
    limits.check_cells(table.size * len(table.columns), _("The table"))
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as archive:

        def member(name: str, data: bytes) -> str:
            archive.writestr(f"{name}.parquet", data)
            return f"{name}.parquet"

        def lasting(name: str, part: Lasting) -> str:
            return beside(part) if beside else member(name, lasting_bytes(part))

        def changes(name: str, cells: Cells) -> str | None:
            ids = cells.patched()
            return member(name, _parquet(row=ids, value=cells.take(ids))) if len(ids) else None

        def rows(name: str, flags: Cells) -> str | None:
            return member(name, _parquet(row=flags.changed())) if len(flags.changed()) else None

        columns = []
        for place, c in enumerate(table.columns):
            progress.report(place / len(table.columns))
            read = lasting(f"columns/{place}", c.cells.base) if len(c.cells.base) else None
            edits, strays = changes(f"edits/{place}", c.cells), changes(f"strays/{place}", c.strays)
            spelt = None if c.spellings is None else lasting(f"spellings/{place}", c.spellings)
            typed = changes(f"typed/{place}", c.typed)
            described = c.name, c.kind, c.unit, c.expression
            columns.append(
                StoredColumn(*described, read, edits, strays, spelt, c.header, c.aliases, typed)
            )
        contents = Contents(
            table.size,
            tuple(columns),
            document.specs,
            document.active,
            display,
            rows("deleted", table.deleted),
            rows("excluded", document.excluded),
            lasting("order", document.order) if document.order else None,
            document.filters,
            document.receipt,
            plain.to_plain(document.saved),
            document.shelved,
            document.test_files,
        )
        archive.writestr(CONTENTS, _readable(contents), zipfile.ZIP_DEFLATED)
        limits.check_project(archive)


def _readable(contents: Contents) -> str:
    """The text is read back before it replaces anything, so that whatever saves also opens."""
    try:
        text = plain.dumps(FORMAT, vars(contents))
        _contents(text.encode())
    except (ValueError, Refusal) as error:
        message = _("The project was not saved, as it would not open again: {error}.")
        raise Refusal(message.format(error=error)) from error
    return text


def _contents(data: bytes) -> Contents:
    return plain.from_plain(Contents, plain.loads(data, FORMAT), "contents")


def read_contents(path: Path) -> Contents:
    with reading(path), _whole(), zipfile.ZipFile(path) as archive:
        limits.check_archive(archive)
        return _contents(archive.read(CONTENTS))


@contextmanager
def _whole() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError) as error:
        raise plain.Damaged(_("cut off, or a part is missing")) from error


def lasting_bytes(part: Lasting) -> bytes:
    return _parquet(row=part.ids()) if isinstance(part, Order) else _parquet(value=part)


def _parquet(**columns: Array) -> bytes:
    def chunks(values: Array) -> Iterator[pa.Array]:
        # Text holds the interpreter while it is converted, so it goes in small pieces.
        return (pa.array(values[span], pa.string()) for span in spans(len(values)))

    texts = [name for name, v in columns.items() if isinstance(v, np.ndarray) and v.dtype == object]
    arrays = columns | {
        name: pa.chunked_array(chunks(columns[name]), pa.string()) for name in texts
    }
    sink = io.BytesIO()
    pa.parquet.write_table(pa.table(arrays), sink, use_dictionary=texts, write_statistics=False)
    return sink.getvalue()


def load_project(
    path: Path, beside: Callable[[str], bytes] | None = None
) -> tuple[Document, Display]:
    contents = read_contents(path)
    with reading(path), _whole(), zipfile.ZipFile(path) as archive:
        limits.check_file_cells(contents.rows * len(contents.columns))
        inside = set(archive.namelist())

        def member(name: str) -> Table:
            progress.report()
            data = beside(name) if beside and name not in inside else archive.read(name)
            return read_parquet(io.BytesIO(data))

        return _document(contents, member), contents.display


def _document(contents: Contents, member: Callable[[str], Table]) -> Document:
    def require(condition: object, where: str) -> None:
        if not condition:
            raise plain.Damaged(where)

    def ids_in(part: Table) -> Array:
        ids = part.values("row")
        require(ids.dtype == float and ((ids >= 0) & (ids < contents.rows)).all(), _("row numbers"))
        return ids.astype(np.int64)

    def values_in(part: Table, like: Cells) -> Array:
        require(
            part.values("value").dtype == like.base.dtype and part.size <= contents.rows, "cells"
        )
        return part.values("value")

    def spellings_in(part: Table) -> pa.Array:
        return pa.array(values_in(part, Cells.empty(object)), pa.large_string())

    def patched(cells: Cells, name: str | None) -> Cells:
        if name is None:
            return cells
        part = member(name)
        return cells.put(ids_in(part), True if cells.base.dtype == bool else values_in(part, cells))

    columns: dict[str, Column] = {}
    for each in contents.columns:
        column = Column.blank(each.name, each.kind)
        used = names_in(each.expression) if each.expression else []
        require(
            each.name not in columns
            and all(n in columns and columns[n].kind != "text" for n in used),
            "columns",
        )
        cells = Cells(values_in(member(each.read), column.cells)) if each.read else column.cells
        columns[each.name] = replace(
            column,
            unit=each.unit,
            expression=each.expression,
            cells=patched(cells, each.edits),
            strays=patched(column.strays, each.strays),
            spellings=spellings_in(member(each.spellings)) if each.spellings else None,
            typed=patched(column.typed, each.typed),
            header=each.header,
            aliases=each.aliases,
        )
    table = Table(
        tuple(columns.values()), contents.rows, patched(Cells.empty(bool), contents.deleted)
    )
    require(
        columns and contents.rows >= 0 and 0 <= contents.active < len(contents.models), "contents"
    )
    require(all(set(spec.columns) <= set(columns) for spec in contents.models), "models")
    require(all(each.suits(table) for each in contents.filters), "filters")
    require(all(0 <= f.start <= f.stop <= contents.rows for f in contents.test_files), "test_files")
    for remark in contents.receipt.remarks if contents.receipt else ():
        plain.from_plain(ReadOptions, remark.changes, "changes")
    order = None
    if contents.order:
        order = Order(SortKey(Table.of({"": np.argsort(ids_in(member(contents.order)))}), ""))
    excluded = patched(Cells.empty(bool), contents.excluded)
    saved = restored(contents.saved) if contents.saved else None
    models, shelved = (
        tuple(keeping_level_order(each, table, saved) for each in specs)
        if contents.levels_by_character
        else specs
        for specs in (contents.models, contents.shelved)
    )
    return Document(
        table,
        models,
        contents.active,
        excluded,
        contents.filters,
        order,
        contents.receipt,
        saved,
        shelved,
        contents.test_files,
    )
