"""The document's table, as Qt's views want it. Only the cells in sight are ever read."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from gui import controls, theme
from gui.workspace import Workspace
from model import edits
from model.arrays import NO_IDS, Ids
from model.table import Column
from model.text.columns import describe
from model.text.numbers import cell_text, value_text
from model.text.phrases import shortened

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
BLOCK = 64
KIND_ICONS = {"number": "hash", "date": "calendar-blank", "time": "clock", "text": "text-aa"}
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class TableModel(QAbstractTableModel):
    """Its last row is empty: typing there adds one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.document = workspace.document
        self.ids: Ids = NO_IDS  # in the order shown
        self._texts: dict[tuple[int, int], list[tuple[str, bool]]] = {}
        workspace.document_changed.connect(self._follow)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.document.table.columns

    def _follow(self) -> None:
        before, after = self.document, self._workspace.document
        ids = self.ids if after.shows_rows_of(before) else after.shown_rows()
        old, new = len(self.ids), len(ids)
        self._texts = {}
        if len(after.table.columns) != len(self.columns):
            self.beginResetModel()
            self.document, self.ids = after, ids
            self.endResetModel()
            return
        # Rows come and go at the end, which keeps the current cell and the scroll position.
        if new > old:
            self.beginInsertRows(TOP, old + 1, new)
        elif new < old:
            self.beginRemoveRows(TOP, new + 1, old)
        self.document, self.ids = after, ids
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0, 0), self.index(new, len(self.columns) - 1))

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.ids) + 1

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE

    def id_at(self, row: int) -> int:
        """For the last row, the id that it would be given."""
        return (
            int(self.ids[row])
            if row < len(self.ids)
            else self.document.table.size + row - len(self.ids)
        )

    def shown(self, row: int, place: int) -> tuple[str, bool]:
        """A cell's text, and whether the fit ignores it."""
        if row >= len(self.ids):
            return "", False
        block, within = divmod(row, BLOCK)
        if (block, place) not in self._texts:
            if len(self._texts) > 500:
                self._texts = {}
            self._texts[block, place] = self._read(
                self.ids[block * BLOCK : (block + 1) * BLOCK], self.columns[place]
            )
        return self._texts[block, place][within]

    def _read(self, ids: Ids, column: Column) -> list[tuple[str, bool]]:
        values = self.document.table.values(column.name, ids).tolist()
        cells = zip(
            values, column.strays.take(ids), self.document.excluded.take(ids).tolist(), strict=True
        )
        return [
            (shortened(stray or "", 200), True)
            if value is None or value != value
            else (_text(value, column), excluded)
            for value, stray, excluded in cells
        ]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.shown(index.row(), index.column())[0]
        if role in (Role.EditRole, Role.ToolTipRole):
            column, ids = self.columns[index.column()], self.ids[index.row() : index.row() + 1]
            values = self.document.table.values(column.name, ids).tolist()
            text = (
                (
                    cell_text(values[0], column.kind, controls.decimal_mark())
                    or column.strays.take(ids)[0]
                    or ""
                )
                if values
                else ""
            )
            return text if role == Role.EditRole else controls.tooltip(text[:1000])
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or str(value) == self.data(index, Role.EditRole):
            return False
        name, ids = self.columns[index.column()].name, np.array([self.id_at(index.row())])
        typing = partial(
            edits.type_cells,
            name=name,
            ids=ids,
            texts=[str(value)],
            decimal_mark=controls.decimal_mark(),
        )
        return self._workspace.attempt("edit cell", typing)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == Role.DisplayRole:
                return str(self.ids[section] + 1) if section < len(self.ids) else "+"
            return None
        if section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.DisplayRole:
            return column.title
        if role == Role.DecorationRole:
            return theme.icon("function" if column.expression else KIND_ICONS[column.kind], "muted")
        return (
            controls.tooltip(describe(self.document.table, column.name))
            if role == Role.ToolTipRole
            else None
        )


def _text(value: Any, column: Column) -> str:
    if column.kind == "text":
        return shortened(value, 200)
    # Short numbers stand as they were written; only long ones are rounded.
    in_full = cell_text(value, column.kind)
    return (
        in_full.replace("-", "−")
        if column.kind == "number" and len(in_full) <= 10 and "e" not in in_full
        else value_text(value, column.kind, 7)
    )
