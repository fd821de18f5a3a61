"""The table with its name, its size, its filters and its menus."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QMenu, QTabBar, QToolButton, QWidget

from gui import theme
from gui.dialogs import columns
from gui.panels.table import clipboard
from gui.panels.table.strengths import Strengths
from gui.panels.table.view import TableView
from gui.state import row_commands
from gui.state.workspace import NO_DEMO, Workspace
from gui.widgets import controls
from model.core.expressions.tree import Name
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.data.arrangement import Filter
from model.data.receipt import ReadOptions
from model.document import edits, modelling
from model.document.choosing import is_wide
from model.document.document import Document
from model.methods.starting import explaining

DATE_PARTS = {
    "year": _("Take the year"),
    "month": _("Take the month"),
    "weekday": _("Take the weekday"),
    "hour": _("Take the hour"),
}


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
        self.strengths = Strengths(workspace)
        self.sides = controls.having(
            QTabBar(), drawBase=False, expanding=False, accessibleName=_("Show")
        )
        for name in (_("Columns"), _("Rows")):
            self.sides.addTab(name)
        self.sides.currentChanged.connect(self._show_side)
        self.whole = controls.having(
            controls.IconButton("arrows-out-simple", _("The whole table"), "muted"),
            checkable=True,
            toolTip=_("Open the whole table, at full width"),
        )
        self.whole.toggled.connect(self._show_side)
        self.alone = controls.having(
            controls.IconButton("funnel", _("Selected rows alone"), "muted"),
            checkable=True,
            toolTip=_("Show the selected rows alone. The fit stays as it is."),
        )
        self.alone.clicked.connect(self.show_alone)
        self._switch = controls.holding(
            controls.row(self.sides, controls.STRETCH, self.alone, self.whole, gap=0)
        )
        self._is_wide = False
        self._columns: list[str] = []
        heading = controls.column(title, self.sheet, self.part, self.chips, self._switch, gap=4)
        heading.setContentsMargins(theme.MARGIN, 6, 4, 2)
        self.setLayout(controls.column(heading, self.strengths, view, gap=0))

        header = view.horizontalHeader()
        for widget, fill in ((header, self._column_menu), (view, self._cell_menu)):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(fill)
        header.sectionDoubleClicked.connect(self._rename)
        view.delete_pressed.connect(self._delete)
        self.strengths.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.strengths.customContextMenuRequested.connect(self._list_menu)
        workspace.opened.connect(self._forget)
        workspace.message_changed.connect(self._give_way)
        workspace.document_changed.connect(self._refresh)
        workspace.document_changed.connect(self._follow_columns)
        self._show_side()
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

    def _forget(self) -> None:
        self._columns = []
        self.show_alone(False)
        self.whole.setChecked(False)
        # An example's rows are its story.
        self.sides.setCurrentIndex(int(self._workspace.demo is not NO_DEMO))

    def _give_way(self) -> None:
        """To the stage, where a message is shown."""
        if self._workspace.message:
            self.whole.setChecked(False)

    def _follow_columns(self) -> None:
        table = self._workspace.document.table
        if table.names != self._columns:
            has_many = is_wide(table)
            if has_many and self._columns and not self._is_wide:  # rows in use stay in sight
                self.sides.setCurrentIndex(1)
            self._columns, self._is_wide = table.names, has_many
        self._show_side()

    def _show_side(self) -> None:
        can_list = self._is_wide and not (
            self._workspace.document.is_undecided or self.whole.isChecked()
        )
        lists = can_list and self.sides.currentIndex() == 0
        self._switch.setVisible(self._is_wide or self.whole.isChecked() or self.alone.isChecked())
        self.sides.setVisible(can_list)
        self.strengths.setVisible(lists)
        self.view.setVisible(not lists)

    def show_alone(self, alone: bool) -> None:
        """The selected rows, with the fit as it is."""
        self.view.cells.show_only(self._workspace.selection if alone else None)
        self.alone.setChecked(alone)
        if alone:
            self.sides.setCurrentIndex(1)
        self._show_side()
        self._refresh()

    def _refresh(self) -> None:
        document = self._workspace.document
        selected = len(self._workspace.selection)
        receipt, shown = document.receipt, len(self.view.cells.ids)
        self._name.setText(self._title)
        self.alone.setEnabled(bool(selected) or self.alone.isChecked())
        if document.filters or self.view.cells.only is not None:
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
        header = self.view.horizontalHeader()
        self._offer(header.logicalIndexAt(position), header.mapToGlobal(position))

    def _list_menu(self, position: QPoint) -> None:
        item, names = self.strengths.itemAt(position), self._workspace.document.table.names
        place = names.index(item.text()) if item and item.text() in names else -1
        self._offer(place, self.strengths.viewport().mapToGlobal(position))

    def _offer_uses(self, menu: QMenu, name: str) -> None:
        workspace, document = self._workspace, self._workspace.document
        spec, kind = document.spec, document.table[name].kind
        if "response" in spec.method.takes and kind != "date" and Name(name) != spec.response:
            change = partial(explaining, response=name)
            menu.addAction(
                _("Explain this column"),
                partial(workspace.attempt_in_background, _("choose response"), change),
            )
        if kind == "number" and "formula" in spec.method.takes and Name(name) != spec.response:
            is_coded = Name(name) in spec.coded
            coded = modelling.with_category(document, name, not is_coded)
            action = menu.addAction(
                _("Treat as a category"),
                lambda: workspace.change_spec(_("choose predictors"), spec=coded),
            )
            controls.having(action, checkable=True, checked=is_coded)
        for part, text in DATE_PARTS.items() if kind == "date" else ():
            change = partial(modelling.with_date_part, name=name, part=part)
            menu.addAction(text, partial(workspace.attempt, _("compute column"), change))
        menu.addSeparator()

    def _offer(self, place: int, position: QPoint) -> None:
        workspace, table = self._workspace, self._workspace.document.table
        menu = controls.menu(self)
        if 0 <= place < len(table.columns):
            name = table.names[place]
            self._offer_uses(menu, name)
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
        controls.pop_up(menu, position)

    def _cell_menu(self, position: QPoint) -> None:
        menu: QMenu = controls.menu(self)
        menu.addAction(_("Copy"), partial(clipboard.copy, self.view))
        menu.addAction(_("Paste"), partial(clipboard.paste, self.view))
        if len(self._workspace.selection):
            menu.addSeparator()
            menu.addAction(_("Show these rows alone"), lambda: self.show_alone(True))
            row_commands.fill_menu(menu, self._workspace)
        controls.pop_up(menu, self.view.viewport().mapToGlobal(position))
