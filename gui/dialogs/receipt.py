"""What was assumed in reading a file, with a preview in which each choice can be overridden."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from gui import theme
from gui.state.jobs import Lane
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from gui.widgets.sheets import LEFT, RIGHT
from model.core.text.numbers import cell_text
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.data.receipt import DATE_ORDERS, SEPARATORS, ReadOptions
from model.document.document import Document

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 200
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": _("UTF-16, no mark"),
    "cp1252": _("Western (1252)"),
    "mac-roman": _("Western (Mac)"),
    "cp850": _("Western (DOS)"),
    "cp1250": _("Central European (1250)"),
    "cp1251": _("Cyrillic (1251)"),
    "cp1253": _("Greek (1253)"),
    "cp1254": _("Turkish (1254)"),
    "cp1255": _("Hebrew (1255)"),
    "cp1256": _("Arabic (1256)"),
    "cp1257": _("Baltic (1257)"),
    "cp874": _("Thai (874)"),
    "cp932": _("Japanese (Shift JIS)"),
    "euc-jp": _("Japanese (EUC)"),
    "gb18030": _("Chinese (GB)"),
    "big5": _("Chinese (Big5)"),
    "cp949": _("Korean"),
}
CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": (_("Sheet"), {}),
    "table": (_("Table"), {}),
    "encoding": (_("Encoding"), ENCODINGS),
    "separator": (_("Separator"), SEPARATORS),
    "quoting": (_("Quotes"), {True: _("enclose cells"), False: _("are part of the text")}),
    "decimal": (_("Decimal mark"), {".": _("point"), ",": _("comma")}),
    "date_order": (_("Dates"), DATE_ORDERS),
}
KINDS = {"number": _("number"), "date": _("date"), "time": _("time"), "text": _("text")}


class ReceiptDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        document: Document | None,
        read: Callable[[ReadOptions], Document] | None,
    ) -> None:
        """Without `read`, as for a project, the choices can only be looked at."""
        super().__init__(parent)
        self.setWindowTitle(_("How the table was read"))
        self.document, self._read = document, read
        self._options = document.receipt.asked if document and document.receipt else ReadOptions()
        self.lane = Lane(self)
        self.lane.refused.connect(self._show_refusal)
        self.choices = {key: controls.Choice() for key in CHOICES}
        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._change, key))
        self.header = NumberField(
            _("Type a row's number, or 0 for no header."), lambda n: n >= 0 and n % 1 == 0
        )
        self.header.entered.connect(
            lambda n: self._change("header_row", None if n is None else int(n))
        )
        self.totals = QCheckBox(_("Keep totals as rows"))
        self.totals.clicked.connect(lambda keep: self._change("keep_totals", keep))
        self.doubtful = QCheckBox(_("Keep doubtful rows"))
        self.doubtful.setToolTip(_("Those that hold numbers, but look like notes"))
        self.doubtful.clicked.connect(lambda keep: self._change("keep_rows", keep))
        fields: dict[str, Any] = {CHOICES[key][0]: choice for key, choice in self.choices.items()}
        self._form = controls.form({**fields, _("Header row"): self.header, "": self.totals})
        self._form.addRow("", self.doubtful)
        settings = controls.holding(controls.column(self._form, controls.STRETCH))
        settings.setFixedWidth(290)
        settings.setEnabled(read is not None)

        self.preview = controls.having(QTableWidget(), accessibleName=_("Preview"), wordWrap=False)
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.record = controls.having(
            QPlainTextEdit(), readOnly=True, accessibleName=_("Receipt"), maximumHeight=130
        )
        self._size = controls.label(muted=True)
        buttons = controls.dialog_buttons(self, _("Use this reading") if read else _("Close"))
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setVisible(read is not None)
        self._use = next(
            b
            for b in buttons.buttons()
            if buttons.buttonRole(b) == QDialogButtonBox.ButtonRole.AcceptRole
        )
        top = controls.row(settings, self.preview, gap=theme.MARGIN)
        self.setLayout(
            controls.column(
                top, self.record, controls.row(self._size, buttons), margin=theme.MARGIN
            )
        )
        self.resize(940, 560)
        self._show(document)

    def _change(self, key: str, value: object) -> None:
        changes: dict[str, Any] = {key: value}
        if key in ("sheet", "table", "encoding", "separator", "quoting", "header_row"):
            changes |= {"kinds": {}, "missing_in": {}}  # the columns may no longer be the same
        if key in ("sheet", "table"):
            changes = {"table": None, "header_row": None, **changes}
        self._options = replace(self._options, **changes)
        if self._read:
            self._use.setEnabled(False)
            self._size.setText(_("Reading…"))
            self.lane.submit(partial(self._read, self._options), self._show)

    def _show_refusal(self, text: str) -> None:
        self._show(None)
        self.record.setPlainText(text)

    def _show(self, document: Document | None) -> None:
        self.document, receipt = document, document.receipt if document else None
        self._use.setEnabled(document is not None)
        self._size.setText(_size_of(document) if document else "")
        for key, choice in self.choices.items():
            used = getattr(receipt.used, key) if receipt else None
            options = CHOICES[key][1]
            if receipt and key in ("sheet", "table"):
                sheets: dict[Any, str] = {name: name for name in receipt.sheets}
                options = sheets if key == "sheet" else receipt.table_choices
            asked = getattr(self._options, key)
            automatic = _automatic(options.get(used, used) if asked is None else None)
            if receipt or not choice.count():
                choice.offer({None: automatic, **options})
                self._form.setRowVisible(
                    choice, used is not None or (not receipt and key not in ("sheet", "table"))
                )
            choice.set_value(asked)
        self.header.set_value(self._options.header_row)
        self.header.setPlaceholderText(
            _automatic((receipt.used.header_row or _("none")) if receipt else None)
        )
        self.totals.setChecked(self._options.keep_totals)
        self.doubtful.setChecked(self._options.keep_rows)
        self.record.setPlainText("\n".join(receipt.lines) if receipt else "")
        self._fill_preview(document)

    def _fill_preview(self, document: Document | None) -> None:
        self.preview.clear()
        if not document or not document.receipt:
            self.preview.setRowCount(0)
            return
        table = document.table
        columns = [c for c in table.columns if len(c.cells.base)][:PREVIEW_COLUMNS]
        ids = np.arange(min(table.rows_read, PREVIEW_ROWS))
        self.preview.setColumnCount(len(columns))
        self.preview.setRowCount(len(ids) + 1)
        self.preview.setHorizontalHeaderLabels([shortened(column.title, 30) for column in columns])
        self.preview.setVerticalHeaderLabels([_("type"), *(str(row + 1) for row in ids)])
        for place, column in enumerate(columns):
            kind = controls.having(
                controls.Choice(KINDS),
                enabled=self._read is not None,
                accessibleName=_("Type of {name}").format(name=column.name),
            )
            kind.set_value(column.kind)
            kind.chosen.connect(
                lambda chosen, name=column.header or column.name: self._change(
                    "kinds", {**self._options.kinds, name: chosen}
                )
            )
            self.preview.setCellWidget(0, place, kind)
            for row, (value, stray) in enumerate(
                zip(column.cells.base[ids].tolist(), column.strays.take(ids), strict=True), 1
            ):
                item = QTableWidgetItem(shortened(stray or cell_text(value, column.kind), 40))
                item.setTextAlignment(LEFT if column.kind == "text" else RIGHT)
                item.setForeground(theme.current().colour("warning" if stray else "text"))
                self.preview.setItem(row, place, item)
        self.preview.resizeColumnsToContents()

    def done(self, result: int) -> None:
        self.lane.cancel()
        super().done(result)


def _automatic(found: object) -> str:
    return _("automatic") if found is None else _("automatic: {found}").format(found=found)


def _size_of(document: Document) -> str:
    rows, columns = document.table.rows_read, len(document.table.columns)
    return _("{rows}, {columns}").format(
        rows=ngettext("{n:,} row", "{n:,} rows", rows).format(n=rows),
        columns=ngettext("{n:,} column", "{n:,} columns", columns).format(n=columns),
    )
