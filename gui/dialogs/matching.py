"""Asks which of a file's columns stand for the predictors that it has no header for."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from gui import theme
from gui.widgets import controls
from model.core.text.phrases import shortened
from model.core.translation import _


class MatchingDialog(QDialog):
    def __init__(self, parent: QWidget, candidates: dict[str, list[str]]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Match the columns"))
        self.choices = {
            name: controls.Choice({each: each for each in own}) for name, own in candidates.items()
        }
        self._buttons = controls.dialog_buttons(self, _("Predict"))
        for choice in self.choices.values():
            choice.setPlaceholderText(_("Choose a column"))
            choice.set_value(None)
            choice.chosen.connect(self._check)
        about = controls.label(
            _("The file has other headers than the model. Say which is which."), wrap=True
        )
        form = controls.form({shortened(name, 40): choice for name, choice in self.choices.items()})
        self.setLayout(controls.column(about, form, self._buttons, margin=theme.MARGIN))
        self._check()

    @property
    def matched(self) -> dict[str, str]:
        """The model's name for each chosen column."""
        return {choice.value: name for name, choice in self.choices.items() if choice.value}

    def _check(self) -> None:
        for button in self._buttons.buttons():
            if self._buttons.buttonRole(button) == QDialogButtonBox.ButtonRole.AcceptRole:
                button.setEnabled(len(self.matched) == len(self.choices))
