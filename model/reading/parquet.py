"""Parquet files, whose columns come with their types."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from model import limits, progress
from model.arrays import Array
from model.data.cells import Cells
from model.data.table import Column, Table
from model.notices import Refusal
from model.reading.dates import days_of
from model.text.kinds import Kind
from model.text.names import unused_name
from model.text.numbers import SECONDS_A_DAY

SIGNATURE = b"PAR1"


def read_parquet(source: Path | BinaryIO) -> Table:
    try:
        with pa.parquet.ParquetFile(source) as file:
            about = file.metadata
            limits.check_cells(about.num_rows * about.num_columns, "it")
            groups = (about.row_group(group) for group in range(about.num_row_groups))
            limits.check_bytes(sum(group.total_byte_size for group in groups), "unpacked, it")
            columns: list[Column] = []
            names = file.schema_arrow.names
            for place, name in enumerate(names):
                progress.report(place / len(names))
                kind, values = _values(file.read([name]).column(names[:place].count(name)))
                name = unused_name(name or f"Column {place + 1}", (c.name for c in columns))
                columns.append(Column(name, kind, Cells(values)))
            return Table(tuple(columns), about.num_rows)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise Refusal(f"it is a cut-off or damaged Parquet file ({error})") from error


def _values(cells: pa.ChunkedArray) -> tuple[Kind, Array]:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    kind = cells.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return "number", cells.cast(pa.float64(), safe=False).to_numpy()
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return "date", days_of(cells)
    if pa.types.is_time(kind) or pa.types.is_duration(kind):
        unit = pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")
        microseconds = cells.cast(unit, safe=False).cast(pa.int64()).to_numpy()
        return "time", microseconds / (SECONDS_A_DAY * 1e6)
    if pa.types.is_nested(kind) or pa.types.is_binary(kind):
        return "text", np.array([cell and str(cell) for cell in cells.to_pylist()], object)
    words = cells.cast(pa.large_string()).combine_chunks().dictionary_encode()
    distinct = np.append(words.dictionary.to_numpy(zero_copy_only=False), np.array([None]))
    distinct[distinct == ""] = None
    return "text", distinct[words.indices.fill_null(-1).to_numpy()]
