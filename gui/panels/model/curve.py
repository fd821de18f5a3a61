"""Chooses a curve from the library, or takes a typed one."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap, QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from gui import theme
from gui.panels.model.spec_field import SpecField
from gui.plots import shapes
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import evaluate
from model.core.translation import _
from model.document.document import Document
from model.methods.curve.equations import curve_text, with_curve
from model.methods.curve.library import LIBRARY, LibraryCurve
from model.methods.curve.options import CurveOptions

THUMBNAIL = QSize(30, 18)


class CurvePicker(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.library = controls.Choice(
            {**{key: entry.label for key, entry in LIBRARY.items()}, None: _("Typed equation")}
        )
        controls.having(self.library, accessibleName=_("Curve"), iconSize=THUMBNAIL)
        self.equation = SpecField(
            workspace,
            _("Equation"),
            _("type equation"),
            with_curve,
            _text,
        )
        self.equation.setToolTip(
            controls.tooltip(
                _(
                    "Type any equation, such as a*exp(-x/tau) + c. Names that are not columns are"
                    " parameters."
                )
            )
        )
        self.library.chosen.connect(self._choose)
        self.suggest = controls.having(
            QToolButton(), text=_("Suggest a curve ›"), objectName="disclosure"
        )
        self.suggest.clicked.connect(lambda: workspace.tab_asked.emit("suggest"))
        self.setLayout(controls.column(self.library, self.equation, self.suggest, gap=4))
        workspace.document_changed.connect(self._follow)

    def _follow(self) -> None:
        if isinstance(options := self._workspace.document.spec.options, CurveOptions):
            self.library.set_value(options.library)

    def showEvent(self, event: QShowEvent) -> None:
        for place, entry in enumerate(LIBRARY.values()):
            about = "\n".join(
                f"{name}: {meaning}" for name, (meaning, _usual) in entry.parameters.items()
            )
            self.library.setItemIcon(place, _thumbnail(entry))
            self.library.setItemData(
                place, controls.tooltip(f"y = {entry.in_x}\n{about}"), Qt.ItemDataRole.ToolTipRole
            )

    def _choose(self, key: str | None) -> None:
        document = self._workspace.document
        if key:
            self._workspace.change_spec(
                _("choose curve"), spec=with_curve(document.spec, key, document.table)
            )
        else:
            self.equation.setFocus()
            self.equation.selectAll()


def _thumbnail(entry: LibraryCurve) -> QIcon:
    x = np.linspace(0.1, 10, 60)
    values = {name: usual for name, (_meaning, usual) in entry.parameters.items()}
    y = evaluate(parse_expression(entry.in_x), {**values, "x": x}, len(x))
    picture = QPixmap(THUMBNAIL * 2)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(theme.current().pen("fit", 3))
        painter.drawPolyline(
            shapes.polygon(
                3 + x * (picture.width() - 8) / 10,
                4 + (y.max() - y) / np.ptp(y) * (picture.height() - 8),
            )
        )
    return QIcon(picture)


def _text(document: Document) -> str:
    is_curve = isinstance(document.spec.options, CurveOptions)
    return curve_text(document.spec, document.table) if is_curve else ""
