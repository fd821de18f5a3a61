"""Cells that are typed or pasted into a table, read by the same rules as a file's."""

import csv
import io
from typing import Any

import numpy as np
import pyarrow as pa

from model.core.text.guarding import unguarded
from model.core.text.kinds import Kind
from model.data.receipt import ReadOptions, Receipt
from model.data.table import Column
from model.reading import dates, numbers
from model.reading.formats import Formats, kind_of


def split_pasted(text: str, from_a_sheet: bool) -> list[list[str]]:
    """Rows of cells. A quotation mark joins lines only where a spreadsheet must have put it."""
    lines = io.StringIO(text, newline=None).read().removesuffix("\n").split("\n")
    apart = [_strictly([line]) or [line.split("\t")] for line in lines] if text else []
    rows = [cells for (cells,) in apart]
    is_ragged = len(set(map(len, rows))) > 1
    if '"' in text and (from_a_sheet or is_ragged):
        return _strictly([line + "\n" for line in lines]) or rows
    return rows


def _strictly(lines: list[str]) -> list[list[str]] | None:
    try:
        return [row or [""] for row in csv.reader(lines, delimiter="\t", strict=True)]
    except csv.Error:
        return None


def kind_of_typed(texts: list[str]) -> Kind:
    return kind_of(Formats({"": texts[:300]}, ReadOptions(), None).columns[""])


def read_typed(
    texts: list[str], column: Column, decimal_mark: str, receipt: Receipt | None
) -> list[Any]:
    """A value for each text. Outside a text column, None marks one that can't be read."""
    if column.kind == "text":
        return [unguarded(text.strip()) or None for text in texts]
    if column.kind == "number":
        votes = numbers.votes(texts[:300])
        # 1,005 is about one to whoever has decimal commas, in the system's settings or in the file.
        own = receipt.used.decimal if receipt else None
        if own and not any(decimal_mark in text for text in texts[:300]):
            decimal_mark = own
        decimal = votes.most_common(1)[0][0] if votes else decimal_mark
        written = next(filter(None, map(numbers.parse, texts[:300])), None)
        unit = written.unit if written and not written.unit.isalpha() else ""
        format = numbers.NumberFormat(decimal, column.unit or unit)
        return [format.value(unguarded(text)) for text in texts]
    possible = dates.possible_orders(texts[:300])
    usual = receipt.used.date_order if receipt else None
    order = usual if usual in possible else possible[0]
    days, stray, _ = dates.DateFormat(order if column.kind == "date" else None).convert(
        pa.array(texts)
    )
    return list(np.where(stray, np.array(None), days))
