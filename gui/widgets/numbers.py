"""Fields for numbers."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QToolTip

from gui.widgets.controls import decimal_mark, restyle
from model.core.text.numbers import exact
from model.core.translation import _


class NumberField(QLineEdit):
    """Takes a number with either decimal mark, and refuses a wrong one where it is typed."""

    entered = Signal(object)

    def __init__(
        self,
        prompt: str = "",
        accepts: Callable[[float], bool] = math.isfinite,
        optional: bool = True,
    ) -> None:
        """`prompt` is the sentence that answers a value that will not do."""
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        self.value: float | None = None
        self._prompt = prompt or _("Type a number.")
        self._accepts, self._optional = accepts, optional
        self.setMinimumWidth(40)
        self.editingFinished.connect(self.take)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0" * 9), super().sizeHint().height())

    def set_value(self, value: float | None) -> None:
        if value != self.value or not self.isModified():
            self.value = value
            text = "" if value is None else exact(value, decimal_mark())
            if text != self.text() or self.isModified():  # or a selection in it would be lost
                self.setText(text)
            restyle(self, "refused", False)

    def take(self) -> bool:
        """Read what was typed, and say whether it will do."""
        from model.reading.numbers import parse

        if not self.isModified():
            return True
        written = parse(self.text())
        value = written.value(decimal_mark()) if written and not written.unit else None
        blank = self._optional and not self.text().strip()
        good = blank or (value is not None and math.isfinite(value) and self._accepts(value))
        restyle(self, "refused", not good)
        if not good:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), self._prompt, self)
            return False
        self.setModified(False)
        if value != self.value:
            self.value = value
            self.entered.emit(value)
        return True


def whole_field(low: int, high: int, optional: bool = True) -> NumberField:
    prompt = _("Type a whole number from {low} to {high:,}.").format(low=low, high=high)
    return NumberField(prompt, lambda n: low <= n <= high and n % 1 == 0, optional)
