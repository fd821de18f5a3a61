"""Parquet files, whose columns come with their types."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from model.core import limits, progress
from model.core.arrays import Array
from model.core.notices import Refusal
from model.core.text.kinds import Kind
from model.core.text.names import distinct_names, unused_name
from model.core.text.numbers import SECONDS_A_DAY
from model.core.translation import _
from model.data.cells import Cells
from model.data.table import Column, Table
from model.reading.dates import days_of
from model.reading.spelling import MOST_WHOLE

SIGNATURE = b"PAR1"


def read_parquet(source: Path | BinaryIO) -> Table:
    try:
        with (
            source.open("rb") if isinstance(source, Path) else source as stream,
            pa.parquet.ParquetFile(stream) as file,
        ):
            about = file.metadata
            limits.check_file_cells(about.num_rows * about.num_columns)
            groups = (about.row_group(group) for group in range(about.num_row_groups))
            limits.check_unpacked(sum(group.total_byte_size for group in groups))
            given, index = file.schema_arrow.names, _index_of(file.schema_arrow)
            columns: list[Column] = []
            copies: dict[str, int] = {}
            for name, own in zip(distinct_names(given), given, strict=True):
                progress.report(len(columns) / len(given))
                copies[own] = copies.get(own, -1) + 1
                columns.append(column_of(name, file.read([own]).column(copies[own])))
            return Table(_with_index_first(columns, index), about.num_rows)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        message = _("it is a cut-off or damaged Parquet file ({error})")
        raise Refusal(message.format(error=error)) from error


def _index_of(schema: pa.Schema) -> list[str]:
    """The columns in which pandas stored its rows' labels."""
    with suppress(KeyError, TypeError, ValueError):
        listed = json.loads((schema.metadata or {})[b"pandas"])["index_columns"]
        return [name for name in listed if isinstance(name, str)]
    return []


def _with_index_first(columns: list[Column], index: list[str]) -> tuple[Column, ...]:
    """pandas stores it last, where it would be taken for the response. Bare row numbers go."""
    first = []
    for column in (column for column in columns if column.name in index):
        if not column.name.startswith("__index_level_"):
            first.append(column)
        elif column.kind != "number" or (column.cells.base % 1).any():
            name = unused_name("index", (each.name for each in (*columns, *first)))
            first.append(replace(column, name=name))
    return (*first, *(column for column in columns if column.name not in index))


def column_of(name: str, cells: pa.ChunkedArray) -> Column:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    try:
        kind, values = _values(cells)
    except pa.ArrowException:  # a list, a UUID or the like, which Python can at least name
        kind, values = "text", np.array([_named(cell) for cell in cells], object)
    is_exact = pa.types.is_integer(cells.type) or pa.types.is_decimal(cells.type)
    is_long = is_exact and kind == "number" and (np.abs(values) >= MOST_WHOLE).any()
    spellings = cells.cast(pa.large_string()).combine_chunks() if is_long else None
    return Column(name, kind, Cells(values), spellings=spellings)


def _named(cell: pa.Scalar) -> str | None:
    try:
        return str(cell.as_py()) if cell.is_valid else None
    except (ValueError, OverflowError):
        return None


def _values(cells: pa.ChunkedArray) -> tuple[Kind, Array]:
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "number", cells.cast(pa.float64(), safe=False).to_numpy()
    if pa.types.is_timestamp(kind) and kind.tz:
        return "date", days_of(pc.local_timestamp(cells))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "date", days_of(cells)
    if pa.types.is_time(kind) or pa.types.is_duration(kind):
        unit = pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")
        microseconds = cells.cast(unit, safe=False).cast(pa.int64()).to_numpy()
        return "time", microseconds / (SECONDS_A_DAY * 1e6)
    if isinstance(kind, pa.BaseExtensionType):
        raise pa.ArrowNotImplementedError(kind)
    words = cells.cast(pa.large_string()).combine_chunks().dictionary_encode()
    distinct = np.append(words.dictionary.to_numpy(zero_copy_only=False), np.array([None]))
    distinct[distinct == ""] = None
    return "text", distinct[words.indices.fill_null(-1).to_numpy()]
