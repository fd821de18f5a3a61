"""Tables written as CSV, or as tab-separated text for the clipboard."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from model import progress
from model.arrays import Ids
from model.files.writing import replacing
from model.table import Column, Table
from model.text.numbers import cell_text

PIECE_CELLS = 50_000


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    return "'" + text if text[:1] in ("=", "+", "-", "@", "\t", "\r") and len(text) > 1 else text


def texts(table: Table, column: Column, ids: Ids, decimal_mark: str = ".") -> list[str]:
    """Each cell in full. One that could not be read is given back as it was written."""
    values = table.values(column.name, ids).tolist()
    if column.kind == "text":
        return [inert(value or "") for value in values]
    cells = [cell_text(value, column.kind, decimal_mark) for value in values]
    if column.strays.patches:
        cells = [
            cell or inert(stray or "")
            for cell, stray in zip(cells, column.strays.take(ids), strict=True)
        ]
    return cells


def delimited(rows: Iterable[Sequence[str]], separator: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def pieces(table: Table, ids: Ids) -> Iterator[Ids]:
    step = PIECE_CELLS // len(table.columns) + 1
    for start in range(0, len(ids), step):
        progress.report(start / len(ids))
        yield ids[start : start + step]


def write_csv(file: BinaryIO, table: Table, ids: Ids | None = None) -> None:
    file.write(delimited([[inert(name) for name in table.names]], ",").encode())
    for piece in pieces(table, np.flatnonzero(table.present()) if ids is None else ids):
        columns = [texts(table, column, piece) for column in table.columns]
        file.write(delimited(zip(*columns, strict=True), ",").encode())


def save_table(path: Path, table: Table, ids: Ids | None = None) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        # Excel reads UTF-8 only after a byte-order mark.
        words = (c.cells.dense(table.size) for c in table.columns if c.kind == "text")
        if not "".join(table.names).isascii() or any(
            not all(w.isascii() for w in c if w) for c in words
        ):
            file.write("\ufeff".encode())
        write_csv(file, table, ids)
