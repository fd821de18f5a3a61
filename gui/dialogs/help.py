"""The manual, the sheet of shortcuts, and About."""

import html
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QAction, QImage, QKeySequence
from PySide6.QtWidgets import QDialog, QListWidget, QMessageBox, QTextBrowser, QWidget

from gui import theme
from gui.widgets import controls
from resources import DOCS

PAGES = {
    "A first fit": "first-fit",
    "Data": "data",
    "Regression": "regression",
    "Descent": "descent",
    "Curves": "curves",
    "Classes and structure": "classes",
    "Exports": "exports",
    "Command line": "command-line",
    "File formats": "formats",
    "Accuracy and speed": "accuracy-and-speed",
    "Architecture": "architecture",
}
GESTURES = {
    "Add a point, or select one": "Click",
    "Move a point, or pan": "Drag",
    "Select a box of points": "Shift-drag",
    "Delete the selected points": "Delete",
    "Cancel a drag": "Esc",
    "Zoom": "Wheel",
    "Show all": "Home",
    "Name an axis, or set its range": "Double-click it",
    "Edit a cell": "F2",
}


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.document().setDocumentMargin(2 * theme.MARGIN)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are brought to the width of the page."""
        if not QUrl(name).path().endswith(".png"):
            return super().loadResource(kind, name)
        ratio = self.devicePixelRatioF()
        picture = QImage(str(DOCS / QUrl(name).path()))
        smooth = Qt.TransformationMode.SmoothTransformation
        picture = picture.scaledToWidth(round(min(720, picture.width()) * ratio), smooth)
        picture.setDevicePixelRatio(ratio)
        return picture


def show_manual(parent: QWidget) -> None:
    contents = controls.having(QListWidget(), accessibleName="Contents")
    reader = Reader()
    contents.addItems(list(PAGES))
    contents.setFixedWidth(contents.sizeHintForColumn(0) + 4 * theme.MARGIN)
    contents.currentTextChanged.connect(
        lambda title: reader.setSource(QUrl.fromLocalFile(DOCS / f"{PAGES[title]}.md"))
    )
    contents.setCurrentRow(0)
    _show(parent, "Leastwise manual", 1020, contents, reader)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = {a.iconText(): a.shortcut().toString(native) for a in actions if a.shortcuts()}
    rows = (
        f"<tr><td>{html.escape(what)}</td><td><b>{html.escape(how)}</b></td></tr>"
        for what, how in (GESTURES | keys).items()
    )
    reader = Reader()
    reader.setHtml(f"<table width='100%' cellpadding='2'>{''.join(rows)}</table>")
    _show(parent, "Shortcuts", 460, reader)


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About Leastwise",
        f"<h3>Leastwise {version('leastwise')}</h3><p>Fit models to data, and see why they fit.</p>"
        f"<p>Free under the MIT licence. It uses no network.<br>Built on Qt {qVersion()}, with"
        " Phosphor icons.</p>",
    )


def _show(parent: QWidget, title: str, width: int, *widgets: QWidget) -> None:
    dialog = controls.having(QDialog(parent), windowTitle=title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(controls.row(*widgets, margin=theme.GAP))
    dialog.resize(width, 640)
    dialog.show()
