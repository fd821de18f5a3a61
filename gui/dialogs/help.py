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
from model.core.translation import _
from resources import DOCS

PAGES = {
    "first-fit": _("A first fit"),
    "data": _("Data"),
    "regression": _("Regression"),
    "wide-tables": _("Wide tables"),
    "teaching": _("Teaching"),
    "descent": _("Descent"),
    "curves": _("Curves"),
    "classes": _("Classes and structure"),
    "exports": _("Exports"),
    "command-line": _("Command line"),
    "python": _("From Python"),
    "formats": _("File formats"),
    "accuracy-and-speed": _("Accuracy and speed"),
    "architecture": _("Architecture"),
}
GESTURES = (
    (_("Add a point, or select one"), _("Click")),
    (_("Move a point, or pan"), _("Drag")),
    (_("Select a box of points"), _("Shift-drag")),
    (_("Delete the selected points"), _("Delete")),
    (_("Cancel a drag"), _("Esc")),
    (_("Zoom"), _("Wheel")),
    (_("Show all"), _("Home")),
    (_("Name an axis, or set its range"), _("Double-click it")),
    (_("Edit a cell"), "F2"),
    (_("Next step of a lesson, or the one before"), _("Page Down, Page Up")),
    (_("Leave Present, or put an enlarged plot back"), _("Esc")),
)


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(_("Page"))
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
    contents = controls.having(QListWidget(), accessibleName=_("Contents"))
    reader = Reader()
    contents.addItems(list(PAGES.values()))
    contents.setFixedWidth(contents.sizeHintForColumn(0) + 4 * theme.MARGIN)
    contents.currentRowChanged.connect(
        lambda row: reader.setSource(QUrl.fromLocalFile(DOCS / f"{list(PAGES)[row]}.md"))
    )
    contents.setCurrentRow(0)
    _show(parent, _("Leastwise manual"), 1020, contents, reader)


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    keys = [(a.iconText(), a.shortcut().toString(native)) for a in actions if a.shortcuts()]
    rows = (
        f"<tr><td>{html.escape(what)}</td><td><b>{html.escape(how)}</b></td></tr>"
        for what, how in (*GESTURES, *keys)
    )
    reader = Reader()
    reader.setHtml(f"<table width='100%' cellpadding='2'>{''.join(rows)}</table>")
    _show(parent, _("Shortcuts"), 460, reader)


def show_about(parent: QWidget) -> None:
    purpose = _("Fit models to data, and see why they fit.")
    terms = _("Free under the MIT licence. It uses no network.")
    credit = _("Built on Qt {version}, with Phosphor icons.").format(version=qVersion())
    QMessageBox.about(
        parent,
        _("About Leastwise"),
        f"<h3>Leastwise {version('leastwise')}</h3><p>{purpose}</p><p>{terms}<br>{credit}</p>",
    )


def _show(parent: QWidget, title: str, width: int, *widgets: QWidget) -> None:
    dialog = controls.having(QDialog(parent), windowTitle=title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(controls.row(*widgets, margin=theme.GAP))
    dialog.resize(width, 640)
    dialog.show()
