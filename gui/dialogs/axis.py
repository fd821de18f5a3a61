"""Sets an axis's name and range."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from gui import theme
from gui.plots.canvas import Canvas
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.numbers import cell_text
from model.core.translation import _
from model.data.table import Column
from model.document import edits
from model.views.view import Axis, Range

TYPE_TWO = {
    "number": _("Type two numbers, the lower one first."),
    "date": _("Type two dates, the lower one first."),
    "time": _("Type two times, the lower one first."),
}


class AxisDialog(QDialog):
    def __init__(self, parent: QWidget, axis: Axis, span: Range) -> None:
        super().__init__(parent)
        controls.having(self, windowTitle=_("Axis"))
        self._axis, self.span = axis, span
        self.name = controls.having(
            QLineEdit(axis.column or axis.title), enabled=axis.column is not None
        )
        pixel, mark = (span[1] - span[0]) / 500, controls.decimal_mark()
        self.low, self.high = (
            QLineEdit(cell_text(axis.rounded(end, pixel), axis.kind, mark)) for end in span
        )
        self._problem = controls.label(wrap=True)
        self._problem.setProperty("warning", True)
        fields = controls.form({_("Name"): self.name, _("From"): self.low, _("To"): self.high})
        self.setLayout(
            controls.column(
                fields, self._problem, controls.dialog_buttons(self, _("Set")), margin=theme.MARGIN
            )
        )
        self.setMinimumWidth(300)

    def accept(self) -> None:
        from model.reading.typed import read_typed

        texts = [self.low.text(), self.high.text()]
        low, high = read_typed(
            texts, Column.blank("", self._axis.kind), controls.decimal_mark(), None
        )
        if low is None or high is None or not -1e290 < low < high < 1e290:
            self._problem.setText(TYPE_TWO[self._axis.kind])
            return
        if self._axis.log and low <= 0:
            self._problem.setText(_("A logarithmic axis starts above zero."))
            return
        ends = self._axis.position(np.array([low, high]))
        self.span = float(ends[0]), float(ends[1])
        super().accept()


def edit_axis(parent: QWidget, workspace: Workspace, canvas: Canvas, which: int) -> None:
    """`which` is 0 for x and 1 for y. The name is the column's own."""
    axis = (canvas.view.x_axis, canvas.view.y_axis)[which]
    ranges = list(canvas.frame.ranges)
    if axis.kind == "text":
        return
    dialog = AxisDialog(parent, axis, ranges[which])
    if dialog.exec():
        if axis.column and dialog.name.text().strip() != axis.column:
            workspace.attempt(
                _("rename column"),
                partial(edits.rename_column, name=axis.column, new=dialog.name.text()),
            )
        ranges[which] = dialog.span
        canvas.move_to((ranges[0], ranges[1]))
    dialog.deleteLater()
