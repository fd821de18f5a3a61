"""A table with its predictions, to look over and save."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePath

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTableWidget, QTableWidgetItem, QWidget

from gui import theme
from gui.dialogs import messages, paths
from gui.state.jobs import Lane
from gui.widgets import controls
from gui.widgets.sheets import LEFT, RIGHT
from model.core.text.names import file_name
from model.core.text.numbers import value_text
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.data.table import Table
from model.files.tables import save_table
from model.files.targets import check_target
from model.results.prediction import Predictions

SHOWN_ROWS, SHOWN_COLUMNS = 200, 40


class PredictionsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        source: Path,
        decimal_mark: str,
        table: Table,
        predictions: Predictions,
        others: Sequence[Path],
    ) -> None:
        """Neither `source` nor the `others` that the model came from may be saved over."""
        super().__init__(parent)
        self.setWindowTitle(_("Predictions"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._source, self._decimal_mark, self._others = source, decimal_mark, others
        self._table = predictions.for_reading().beside(table)
        self._saving = Lane(self)
        self._saving.refused.connect(partial(messages.tell_failure, self))
        columns = (*self._table.columns[len(table.columns) :], *table.columns)[:SHOWN_COLUMNS]
        ids = np.arange(min(table.size, SHOWN_ROWS))
        self.preview = QTableWidget(len(ids), len(columns))
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.preview.setHorizontalHeaderLabels([shortened(column.name, 30) for column in columns])
        for place, column in enumerate(columns):
            cells = zip(
                self._table.values(column.name, ids).tolist(), column.written(ids), strict=True
            )
            for row, (value, written) in enumerate(cells):
                item = QTableWidgetItem(shortened(written or value_text(value, column.kind)))
                item.setTextAlignment(LEFT if column.kind == "text" else RIGHT)
                self.preview.setItem(row, place, item)
        self.preview.resizeColumnsToContents()
        size = table.size
        about = (
            ngettext(
                "{n:,} row; the first {shown} are shown.",
                "{n:,} rows; the first {shown} are shown.",
                size,
            )
            if size > SHOWN_ROWS
            else ngettext("{n:,} row.", "{n:,} rows.", size)
        ).format(n=size, shown=SHOWN_ROWS)
        if sheet := predictions.scores:
            scores = ", ".join(f"{h.label} {sheet.text(e[0])}" for h, e in sheet.rows)
            about += " " + _("Against the table's own values: {scores}.").format(scores=scores)
        said = controls.label(" ".join(notice.text for notice in predictions.notices), wrap=True)
        said.setProperty("warning", True)
        parts = (
            controls.label(about, wrap=True),
            self.preview,
            said,
            controls.dialog_buttons(self, _("Save…")),
        )
        self.setLayout(controls.column(*parts, margin=theme.MARGIN))
        self.resize(860, 480)

    def accept(self) -> None:
        stem = f"{PurePath(file_name(self._source)).stem}-predictions"
        if path := paths.ask_to_write(self, _("Save predictions"), stem, "csv", "xlsx"):
            self._saving.submit(partial(self._save, path), lambda _result: QDialog.accept(self))

    def _save(self, path: Path) -> None:
        check_target(path, "table", [self._source, *self._others])
        save_table(path, self._table, np.arange(self._table.size), self._decimal_mark)
