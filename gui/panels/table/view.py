"""Shows the table, and keeps its selection in step with the plots'."""

from functools import partial

import numpy as np
from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QItemSelectionRange,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QGraphicsView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui import theme
from gui.panels.table.model import BLOCK, Index, TableModel
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import LEFT, RIGHT
from model.core.arrays import NO_IDS, Ids
from model.core.translation import _

WIDEST = 220


class TableView(QTableView):
    delete_pressed = Signal()
    columns_sized = Signal(int)  # the width that would show them all

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        controls.having(self, objectName="table", accessibleName=_("Table"))
        self.workspace = workspace
        self.cells = TableModel(workspace)
        self._selecting = False
        self._names: list[str] = []
        self._modelled: list[str] = []
        self._needed: list[int] = []  # each column's width
        self._filling = False
        self._measuring = Throttle(self, self._measure)
        self._repaint = Throttle(self, partial(self.setUpdatesEnabled, True))
        self.setVerticalHeader(_RowNumbers(self))
        self.setModel(self.cells)
        self.setItemDelegate(_CellPainter(self))
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)  # Tab leaves the table; in an open cell it goes to the next
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 6)
        rows.setDefaultAlignment(RIGHT)
        rows.setHighlightSections(False)
        columns.setHighlightSections(False)
        columns.sectionResized.connect(self._keep_width)
        self.horizontalScrollBar().valueChanged.connect(self._fill)
        for bar in (self.horizontalScrollBar(), self.verticalScrollBar()):
            bar.valueChanged.connect(self._measuring.request)
        columns.setTextElideMode(Qt.TextElideMode.ElideRight)
        columns.setDefaultAlignment(LEFT)
        workspace.opened.connect(self._forget)
        workspace.document_changed.connect(self._follow_document)
        workspace.document_changed.connect(self._follow_model)
        self.cells.modelReset.connect(self._follow_document)
        workspace.selection_changed.connect(self._follow_selection)
        self.cells.rearranged.connect(self._follow_selection)
        workspace.hover_changed.connect(self.viewport().update)
        self._follow_document()

    def _forget(self) -> None:
        self._names, self._modelled = [], []
        self.reset()
        self.scrollToTop()
        self.horizontalScrollBar().setValue(0)

    def _follow_document(self) -> None:
        measure, cells = self.fontMetrics().horizontalAdvance, self.cells
        if isinstance(QApplication.focusWidget(), QGraphicsView):  # the eye is on that plot
            self.setUpdatesEnabled(False)
            self._repaint.request()
        self.verticalHeader().setFixedWidth(
            measure("0" * max(len(str(cells.document.table.size)), 2)) + 14
        )
        self.verticalHeader().viewport().update()
        names = [column.title + column.kind for column in cells.columns]
        if names != self._names:
            if self._names and len(names) > len(self._names):
                QTimer.singleShot(0, self, self._scroll_to_last_column)
            self._names, self._needed = names, [0] * len(names)
            self.horizontalHeader().viewport().update()
            self._measure(range(min(4 * BLOCK, len(cells.ids))))
            frame = self.verticalHeader().width() + self.verticalScrollBar().sizeHint().width()
            self.columns_sized.emit(sum(self._needed) + frame)
        else:
            self._measuring.request()

    def _measure(self, rows: range | None = None) -> None:
        """Columns grow to hold what is in them: by default, in the rows that are in view."""
        measure, cells, before = (
            self.fontMetrics().horizontalAdvance,
            self.cells,
            list(self._needed),
        )
        first = max(self.rowAt(0), 0)
        seen = range(
            first, min(first + self.height() // self.fontMetrics().height(), len(cells.ids))
        )
        left = max(self.columnAt(0), 0)
        for place in range(len(before)) if rows else range(left, min(left + 30, len(before))):
            column = cells.columns[place]
            texts = (
                cells.shown(row, place)[0] for row in (rows or seen) if place < 200 or not rows
            )
            widest = measure(max(texts, key=len, default="0" * 5)) + 16
            widest = min(widest, WIDEST) if column.kind == "text" else widest
            self._needed[place] = round(
                max(before[place], widest, min(measure(column.title) + 34, WIDEST * 0.6))
            )
        if self._needed != before:
            self._fill()

    def _fill(self) -> None:
        """The columns that fit share the room, so that none is left half in view."""
        room, first = self.viewport().width(), self.horizontalScrollBar().value()
        widths, ends = list(self._needed), np.cumsum(self._needed[first:])
        if whole := int(np.searchsorted(ends, room, "right")):
            for place in range(whole):
                widths[first + place] += (room - int(ends[whole - 1]) + place) // whole
        self._filling = True
        for place, width in enumerate(widths):
            if width != self.columnWidth(place):
                self.setColumnWidth(place, width)
        self._filling = False

    def _keep_width(self, place: int, _before: int, width: int) -> None:
        if not self._filling and QApplication.mouseButtons() and place < len(self._needed):
            self._needed[place] = width

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _follow_model(self) -> None:
        """In a wide table, bring the column that was just chosen into view."""
        document = self.workspace.document
        new = [name for name in document.spec.columns if name not in self._modelled]
        self._modelled = document.spec.columns
        if new and len(document.table.columns) > 4:
            place = document.table.names.index(new[-1])
            QTimer.singleShot(0, self, lambda: self._reveal(place))

    def _reveal(self, place: int) -> None:
        """From its left edge, so that no cell is left without its first characters."""
        if not 0 <= self.columnViewportPosition(place) < self.viewport().width() - 60:
            self.horizontalScrollBar().setValue(place)

    def _scroll_to_last_column(self) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        self.viewport().update()
        if not self._selecting:
            self._selecting = True
            self.workspace.select(np.sort(self.cells.ids[self.selected_rows()]))
            self._selecting = False

    def blocks(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(place) for place in range(selection.count())]

    def selected_columns(self) -> list[int]:
        return sorted({place for b in self.blocks() for place in range(b.left(), b.right() + 1)})

    def selected_rows(self) -> Ids:
        chosen = np.zeros(len(self.cells.ids) + 1, bool)
        for block in self.blocks():
            chosen[block.top() : block.bottom() + 1] = True
        return np.flatnonzero(chosen[:-1])

    def _follow_selection(self) -> None:
        """Rows chosen elsewhere are only painted: Qt's selection can't hold a million ranges."""
        self.viewport().update()
        if self._selecting:
            return
        self._selecting = True
        self.clearSelection()
        chosen = np.zeros(self.cells.document.table.size, bool)
        chosen[self.workspace.selection[self.workspace.selection < len(chosen)]] = True
        if len(self.workspace.selection) and (shown := chosen[self.cells.ids]).any():
            index = self.cells.index(int(shown.argmax()), max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
        self._selecting = False

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            # Enter goes down; or on to a new row, after the last cell of one that was just typed.
            row, place = self.currentIndex().row(), self.currentIndex().column()
            finished = (
                row == len(self.cells.ids) - 1
                and place == len(self.cells.columns) - 1
                and len(self.cells.columns) > 1
            )
            self.setCurrentIndex(
                self.cells.index(min(row + 1, len(self.cells.ids)), 0 if finished else place)
            )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(int(event.position().y()))
        self.workspace.hover(self.cells.id_at(row) if 0 <= row < len(self.cells.ids) else None)
        super().mouseMoveEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.model():
            self._names = []
            self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
            self._follow_document()

    def leaveEvent(self, event: QEvent) -> None:
        self.workspace.hover(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_pressed.emit()
        elif event.matches(QKeySequence.StandardKey.Copy):
            event.ignore()  # the window's own command copies every selected cell
        elif event.key() == Qt.Key.Key_Escape:
            self.workspace.select(NO_IDS)
        else:
            super().keyPressEvent(event)
            jumped = event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End)
            if jumped and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
                flag = QItemSelectionModel.SelectionFlag.ClearAndSelect  # Qt moves only the cursor
                self.selectionModel().select(self.currentIndex(), flag)


class _RowNumbers(QHeaderView):
    def __init__(self, view: QTableView) -> None:
        super().__init__(Qt.Orientation.Vertical, view)
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        """Its width is fixed. Qt would measure two hundred rows after every edit."""
        return self.minimumSize()


class _CellPainter(QStyledItemDelegate):
    """One call a cell, where the default delegate would ask the model seven times."""

    def __init__(self, view: TableView) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cells = self._view.cells
        workspace = self._view.workspace
        colours = theme.current()
        row = index.row()
        place = index.column()
        rect = option.rect
        state = option.state
        text, ignored = cells.shown(row, place)
        row_id, selection = cells.id_at(row), workspace.selection
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, colours.colour("selection", 0.3))
        elif (
            len(selection)
            and selection[min(int(selection.searchsorted(row_id)), len(selection) - 1)] == row_id
        ):
            painter.fillRect(rect, colours.colour("selection", 0.18))
        elif row_id == workspace.hovered:
            painter.fillRect(rect, colours.colour("accent", 0.14))
        if state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(colours.colour("accent"))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))
        if text:
            room = rect.adjusted(6, 0, -6, 0)
            is_text = cells.columns[place].kind == "text"
            room.setRight(
                min(room.right(), self._view.viewport().width() - 3)
            )  # 141 must not read as 14
            if len(text) * 12 > room.width():
                text = option.fontMetrics.elidedText(
                    text, Qt.TextElideMode.ElideRight, room.width()
                )
            painter.setPen(colours.colour("muted", 0.7) if ignored else colours.colour("text"))
            painter.drawText(room, LEFT if is_text else RIGHT, text)
