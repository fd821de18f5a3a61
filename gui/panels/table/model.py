"""The document's table, as Qt's views want it. Only the cells in sight are ever read."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import NO_IDS, Ids
from model.core.text.names import unused_name
from model.core.text.numbers import cell_text, value_text
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.describing import describe
from model.data.table import Column, Table, shown_as_written
from model.document import edits
from model.document.document import Document

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
BLOCK = 16
KIND_ICONS = {"number": "hash", "date": "calendar-blank", "time": "clock", "text": "text-aa"}
EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class TableModel(QAbstractTableModel):
    """Its last row is empty: typing there adds one."""

    rearranged = Signal()  # rows that were showing are no longer where they were

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.document = workspace.document
        self.table = self.document.table  # with the fitted columns, if they are shown
        self.ids: Ids = NO_IDS  # in the order shown
        self.only: Ids | None = None  # the rows that are shown alone
        self._texts: dict[tuple[int, int], list[tuple[str, bool]]] = {}
        for signal in (
            workspace.document_changed,
            workspace.analysis_changed,
            workspace.display_changed,
        ):
            signal.connect(self._follow)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.table.columns

    def show_only(self, ids: Ids | None) -> None:
        if ids is not self.only:
            self.beginResetModel()
            self.only, self._texts = ids, {}
            self.ids = self._shown(self.document)
            self.endResetModel()
            self.rearranged.emit()

    def _shown(self, document: Document) -> Ids:
        ids = document.shown_rows()
        if self.only is None:
            return ids
        # A row that is added meanwhile stays in sight while it is filled in.
        self.only = np.union1d(self.only, np.arange(self.document.table.size, document.table.size))
        return ids[np.isin(ids, self.only)]

    def _follow(self) -> None:
        before, after = self.document, self._workspace.document
        table = self._table_to_show()
        if after is before and table is self.table:
            return
        ids = self.ids if after.shows_rows_of(before) else self._shown(after)
        old, new = len(self.ids), len(ids)
        moved = ids is not self.ids and not np.array_equal(ids[:old], self.ids)
        self._texts = {}
        if len(table.columns) != len(self.columns):
            self.beginResetModel()
            self.document, self.table, self.ids = after, table, ids
            self.endResetModel()
            return
        # Rows come and go at the end, which keeps the current cell and the scroll position.
        if new > old:
            self.beginInsertRows(TOP, old + 1, new)
        elif new < old:
            self.beginRemoveRows(TOP, new + 1, old)
        self.document, self.table, self.ids = after, table, ids
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()
        self.dataChanged.emit(self.index(0, 0), self.index(new, len(self.columns) - 1))
        if moved:
            self.rearranged.emit()

    def _table_to_show(self) -> Table:
        workspace, table = self._workspace, self._workspace.document.table
        if not workspace.display.fitted_columns:
            return table
        fitted = workspace.analysis.table_with_fit
        if not workspace.out_of_date:
            return fitted
        blank = (
            Column.blank(unused_name(column.name, table.names))
            for column in fitted.columns[len(workspace.analysis.document.table.columns) :]
        )
        return replace(table, columns=(*table.columns, *blank))

    def is_fitted(self, place: int) -> bool:
        return place >= len(self.document.table.columns)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.ids) + 1

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE ^ Qt.ItemFlag.ItemIsEditable if self.is_fitted(index.column()) else EDITABLE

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
        values = self.table.values(column.name, ids).tolist()
        cells = zip(
            values, column.written(ids), self.document.excluded.take(ids).tolist(), strict=True
        )
        return [
            (shortened(written or "", 200), True)
            if value is None or value != value
            else (written if shown_as_written(value, written) else _text(value, column), excluded)
            for value, written, excluded in cells
        ]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.shown(index.row(), index.column())[0]
        if role in (Role.EditRole, Role.ToolTipRole):
            column = self.columns[index.column()]
            ids = self.ids[index.row() : index.row() + 1]
            values = self.table.values(column.name, ids).tolist()
            text = cell_text(values[0], column.kind, controls.decimal_mark()) if values else ""
            if values and shown_as_written(values[0], written := column.written(ids)[0]):
                text = written
            return text if role == Role.EditRole else controls.tooltip(text[:1000])
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or str(value) == self.data(index, Role.EditRole):
            return False
        name = self.columns[index.column()].name
        ids = np.array([self.id_at(index.row())])
        typing = partial(
            edits.type_cells,
            name=name,
            ids=ids,
            texts=[str(value)],
            decimal_mark=controls.decimal_mark(),
        )
        return self._workspace.attempt(_("edit cell"), typing)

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
            own = "equals" if column.expression else KIND_ICONS[column.kind], "muted"
            # A pixmap, as Qt would ask the icon for an empty one in a column that is out of sight.
            return theme.icon(*(("trend-up", "fit") if self.is_fitted(section) else own)).pixmap(16)
        return (
            controls.tooltip(describe(self.table, column.name))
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
