"""What is handed on leaves out what the user did not put in: the file's notes, and deleted rows."""

from dataclasses import replace

import numpy as np

from model.core.arrays import Ids
from model.core.notices import Notice
from model.data import catalogue
from model.data.cells import Cells
from model.data.receipt import Receipt
from model.data.remarks import UNQUOTED, Facts, Remark, unquoted_text
from model.data.table import Column
from model.document.document import Document


def unquoted(notice: Notice) -> Notice:
    if notice.code not in catalogue.UNQUOTED:
        return notice
    return replace(notice, text=unquoted_text(notice.code, notice.columns))


def _without_facts(remark: Remark) -> Remark:
    """Only the count stays, so that no new fact can carry a quotation out."""
    if remark.code not in catalogue.UNQUOTED:
        return remark
    return replace(remark, facts=Facts(remark.facts.n), form=UNQUOTED)


def without_notes(receipt: Receipt) -> Receipt:
    return replace(
        receipt,
        remarks=tuple(map(_without_facts, receipt.remarks)),
        left_out=tuple(replace(row, text="") for row in receipt.left_out),
        tables=("",) * len(receipt.tables),
        sheets=tuple(name for name in receipt.sheets if name == receipt.used.sheet),
    )


def has_more_than_shown(document: Document) -> bool:
    receipt, table = document.receipt, document.table
    noted = receipt and (
        receipt.left_out or any(r.code in catalogue.UNQUOTED for r in receipt.remarks)
    )
    edited = receipt and any(column.cells.patches for column in table.columns)
    return bool(noted or edited or table.deleted.patches or document.filters)


def as_shown(document: Document) -> Document:
    """Rows that are deleted or filtered out stay as empty ones, as others go by their numbers."""
    table, deleted = document.table, np.flatnonzero(~document.in_play())
    columns = tuple(_without(column, deleted) for column in table.columns)
    receipt = document.receipt and without_notes(document.receipt)
    return replace(document, table=replace(table, columns=columns), receipt=receipt)


def _without(column: Column, deleted: Ids) -> Column:
    """Also without what stood in the cells that were typed over."""
    cells, edited = column.cells, column.cells.changed()
    gone = np.union1d(deleted, edited)
    if not len(gone):
        return column
    base, edited = cells.base.copy(), np.setdiff1d(edited, deleted)
    base[gone[gone < len(base)]] = cells.blank
    strays = np.setdiff1d(column.strays.changed(), gone)
    spellings = column.spellings
    if spellings is not None:
        import pyarrow.compute as pc

        spellings = pc.if_else(np.isin(np.arange(len(spellings)), gone), None, spellings)
    return replace(
        column,
        cells=Cells(base).put(edited, cells.take(edited)),
        strays=Cells.empty(object).put(strays, column.strays.take(strays)),
        spellings=spellings,
        typed=Cells.empty(object).put(edited, column.typed.take(edited)),
    )
