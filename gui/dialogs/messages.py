"""The few questions and failures that need a dialog."""

import sys
import traceback
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from model.core.translation import _

Button = QMessageBox.StandardButton
SAVE_AS, REPLACE = _("Save under another name…"), _("Replace it")


def _ask(parent: QWidget, icon: QMessageBox.Icon, text: str, buttons: Button) -> Button:
    box = QMessageBox(icon, "Leastwise", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def tell_failure(
    parent: QWidget, text: str, way_out: tuple[str, Callable[[], None]] | None = None
) -> None:
    box = QMessageBox(QMessageBox.Icon.Warning, "Leastwise", text, Button.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if way_out:
        button = box.addButton(way_out[0], QMessageBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda: QTimer.singleShot(0, parent, way_out[1]))
    box.open()


def ask_to_save(parent: QWidget, text: str) -> Button:
    return _ask(
        parent, QMessageBox.Icon.Question, text, Button.Save | Button.Discard | Button.Cancel
    )


def ask_about_changed(parent: QWidget, name: str) -> Literal["replace", "save_as"] | None:
    text = _(
        "{name} has been changed elsewhere since it was opened here. Saving would undo that."
    ).format(name=name)
    box = QMessageBox(QMessageBox.Icon.Warning, "Leastwise", text, Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replace = box.addButton(REPLACE, QMessageBox.ButtonRole.DestructiveRole)
    save_as = box.addButton(SAVE_AS, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(save_as)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return "replace" if clicked is replace else "save_as" if clicked is save_as else None


def confirm(parent: QWidget, text: str) -> bool:
    return _ask(parent, QMessageBox.Icon.Question, text, Button.Yes | Button.Cancel) == Button.Yes


def tell_unexpected(parent: QWidget, error: BaseException) -> None:
    details = "".join(traceback.format_exception(error))
    print(details, file=sys.stderr)
    if parent.findChild(QMessageBox, "unexpected"):
        return  # an error in painting would otherwise open one for every frame
    text = _(
        "Something went wrong that Leastwise did not expect. Your work is still here, and you"
        " can save it."
    )
    box = QMessageBox(QMessageBox.Icon.Critical, "Leastwise", text, Button.Ok, parent)
    box.setObjectName("unexpected")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDetailedText(details)
    copy = box.addButton(_("Copy details"), QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()
