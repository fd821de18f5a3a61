"""The few questions and failures that need a dialog."""

import sys
import traceback
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

Button = QMessageBox.StandardButton
SAVE_AS, REPLACE = "Save under another name…", "Replace it"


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


def ask_to_save(parent: QWidget, what: str) -> Button:
    text = f"Save {what}? Unsaved work will be lost."
    return _ask(
        parent, QMessageBox.Icon.Question, text, Button.Save | Button.Discard | Button.Cancel
    )


def ask_about_changed(parent: QWidget, name: str) -> str:
    text = f"{name} has been changed elsewhere since it was opened here. Saving would undo that."
    box = QMessageBox(QMessageBox.Icon.Warning, "Leastwise", text, Button.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(REPLACE, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(SAVE_AS, QMessageBox.ButtonRole.AcceptRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton().text() if box.clickedButton() else ""


def confirm(parent: QWidget, text: str) -> bool:
    return _ask(parent, QMessageBox.Icon.Question, text, Button.Yes | Button.Cancel) == Button.Yes


def tell_unexpected(parent: QWidget, error: BaseException) -> None:
    details = "".join(traceback.format_exception(error))
    print(details, file=sys.stderr)
    if parent.findChild(QMessageBox, "unexpected"):
        return  # an error in painting would otherwise open one for every frame
    text = (
        "Something went wrong that Leastwise did not expect. Your work is still here, and you can"
        " save it."
    )
    box = QMessageBox(QMessageBox.Icon.Critical, "Leastwise", text, Button.Ok, parent)
    box.setObjectName("unexpected")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setDetailedText(details)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()
