"""The table with its name, its size, its filters and its menus."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from gui import theme
from gui.dialogs import columns
from gui.panels.table import clipboard
from gui.panels.table.view import TableView
from gui.state import row_commands
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.data.arrangement import Filter
from model.data.receipt import ReadOptions
from model.document import edits
from model.document.document import Document


class TablePanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.view = view = TableView(workspace)
        self._name, self.size_line = controls.Caption(bold=True), controls.Caption(ink="muted")
        self.more = controls.IconButton(
            "dots-three-outline-vertical-fill", _("Table commands"), "muted"
        )
        self.more.setToolTip(_("Columns, filters and sorting"))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.sheet = controls.having(
            controls.Choice(), accessibleName=_("Sheet"), toolTip=_("Sheet")
        )
        self.sheet.chosen.connect(self._choose_sheet)
        self.part = controls.having(
            controls.Choice(), accessibleName=_("Table"), toolTip=_("Table")
        )
        self.part.chosen.connect(self._choose_table)
        self._filters: tuple[Filter, ...] = ()
        self.chips = controls.column(gap=2)
        title = controls.row(controls.column(self._name, self.size_line, gap=0), self.more)
        title.setStretch(0, 1)
        heading = controls.column(title, self.sheet, self.part, self.chips, gap=4)
        heading.setContentsMargins(theme.MARGIN, 6, 4, 2)
        self.setLayout(controls.column(heading, view, gap=0))

        header = view.horizontalHeader()
        for widget, fill in ((header, self._column_menu), (view, self._cell_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(fill)
        header.sectionDoubleClicked.connect(self._rename)
        view.delete_pressed.connect(self._delete)
        workspace.document_changed.connect(self._refresh)
        workspace.selection_changed.connect(self._refresh)
        self._refresh()

    @property
    def title_width(self) -> int:
        """That would show the table's whole name."""
        bold = QFontMetrics(theme.font(0.9, bold=True))
        return bold.horizontalAdvance(self._title) + self.more.sizeHint().width() + 3 * theme.MARGIN

    @property
    def _title(self) -> str:
        document = self._workspace.document
        unnamed = _("Saved model") if document.saved else self._workspace.demo.title or _("Points")
        return document.receipt.name if document.receipt else unnamed

    @property
    def current_column(self) -> str:
        names = self._workspace.document.table.names
        return names[min(max(self.view.currentIndex().column(), 0), len(names) - 1)]

    def _refresh(self) -> None:
        document = self._workspace.document
        selected = len(self._workspace.selection)
        receipt, shown = document.receipt, len(self.view.cells.ids)
        self._name.setText(self._title)
        if document.filters:
            total = int(document.table.present().sum())
            size = ngettext("{shown:,} of {n:,} row", "{shown:,} of {n:,} rows", total).format(
                n=total, shown=shown
            )
        else:
            size = ngettext("{n:,} row", "{n:,} rows", shown).format(n=shown)
        if selected:
            size = ngettext("{size}, {n:,} selected", "{size}, {n:,} selected", selected).format(
                n=selected, size=size
            )
        self.size_line.setText(size)
        self.sheet.setVisible(bool(receipt and len(receipt.sheets) > 1))
        self.part.setVisible(bool(receipt and receipt.tables))
        if receipt:
            self.sheet.offer({name: name for name in receipt.sheets})
            self.sheet.set_value(receipt.used.sheet)
            self.part.offer(receipt.table_choices)
            self.part.set_value(receipt.used.table)
        if document.filters != self._filters:
            self._filters = document.filters
            while item := self.chips.takeAt(0):
                if chip := item.widget():
                    chip.deleteLater()
            for each in document.filters:
                text = controls.mnemonic_free(shortened(each.text(document.table), 24))
                self.chips.addWidget(
                    controls.button(
                        f"{text}  ✕",
                        partial(self._remove, each),
                        _("Remove the filter {filter}").format(filter=each.text(document.table)),
                    )
                )

    def _remove(self, gone: Filter) -> None:
        document = self._workspace.document
        self._workspace.edit(
            _("remove filter"),
            replace(document, filters=tuple(f for f in document.filters if f != gone)),
        )

    def _choose_sheet(self, name: str) -> None:
        receipt = self._workspace.document.receipt
        if receipt and name != receipt.used.sheet:
            self._read_other(receipt.asked.for_other(sheet=name))

    def _choose_table(self, number: int) -> None:
        receipt = self._workspace.document.receipt
        if receipt and number != receipt.used.table:
            self._read_other(receipt.asked.for_other(sheet=receipt.used.sheet, table=number))

    def _read_other(self, options: ReadOptions) -> None:
        self._refresh()  # the list moves on once the other has been read
        self._workspace.reread_asked.emit(options)

    def sort(self, name: str, descending: bool) -> None:
        def ordered(document: Document) -> Document:
            result = edits.sort(document, name, descending)
            self._sorted = result.shown_rows()  # held, so that the table finds the order ready
            return result

        self._workspace.attempt_in_background(_("sort"), ordered)

    def _rename(self, place: int) -> None:
        names = self._workspace.document.table.names
        if place < len(names):
            columns.ask_rename(self, self._workspace, names[place])

    def _delete(self) -> None:
        """Whole rows go; within a row, cells are emptied as in a spreadsheet."""
        if len(self.view.selected_columns()) in (0, len(self.view.cells.columns)):
            row_commands.delete(self._workspace)
        else:
            clipboard.empty(self.view)

    def _column_menu(self, position: QPoint) -> None:
        header, workspace = self.view.horizontalHeader(), self._workspace
        place, table = header.logicalIndexAt(position), workspace.document.table
        menu = controls.menu(self)
        if 0 <= place < len(table.columns):
            name = table.names[place]
            menu.addAction(_("Sort ascending"), partial(self.sort, name, False))
            menu.addAction(_("Sort descending"), partial(self.sort, name, True))
            menu.addAction(_("Filter…"), partial(columns.ask_filter, self, workspace, name))
            menu.addSeparator()
            menu.addAction(_("Rename…"), partial(self._rename, place))
            if table[name].expression:
                menu.addAction(
                    _("Change expression…"), partial(columns.ask_computed, self, workspace, name)
                )
            menu.addAction(_("Delete column"), partial(workspace.delete_column, name))
            menu.addSeparator()
        menu.addAction(_("Add column…"), partial(columns.ask_new_column, self, workspace))
        menu.addAction(_("Compute column…"), partial(columns.ask_computed, self, workspace))
        controls.pop_up(menu, header.mapToGlobal(position))

    def _cell_menu(self, position: QPoint) -> None:
        menu: QMenu = controls.menu(self)
        menu.addAction(_("Copy"), partial(clipboard.copy, self.view))
        menu.addAction(_("Paste"), partial(clipboard.paste, self.view))
        if len(self._workspace.selection):
            menu.addSeparator()
            row_commands.fill_menu(menu, self._workspace)
        controls.pop_up(menu, self.view.viewport().mapToGlobal(position))
