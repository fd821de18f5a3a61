"""Thumbnails of the examples, beside the canvas for as long as it is empty."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy

from gui import theme
from gui.panels.tabs.tab import USUAL_SHARE, Tab
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.examples.catalogue import EXAMPLES
from model.examples.example import Example
from model.results.analysis import Analysis

ACROSS = 2


class ExamplesTab(Tab):
    key, title = "examples", _("Examples")
    spoils = False
    needs_model = needs_rows = False
    changes_model = True
    share = USUAL_SHARE  # as the next tab's, so that the first click moves nothing

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        grid = QGridLayout()
        grid.setSpacing(5)
        grid.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, theme.GAP)
        self.thumbnails = [Thumbnail(example) for example in EXAMPLES]
        for place, thumbnail in enumerate(self.thumbnails):
            grid.addWidget(thumbnail, *divmod(place, ACROSS))
            thumbnail.clicked.connect(
                lambda _checked, t=thumbnail: workspace.example_asked.emit(t.example)
            )
        self.hold(grid)
        self.explain(None)

    def applies(self) -> bool:
        document = self.workspace.analysis.document
        return not document.table.size and not document.saved

    def present(self, analysis: Analysis) -> None:
        """They never change."""


class Thumbnail(QAbstractButton):
    def __init__(self, example: Example) -> None:
        super().__init__()
        self.example, self._table = example, example.table
        self.setText(example.title)
        self.setToolTip(controls.tooltip(example.steps[0].text))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(40, 40)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                colours.pen("accent" if self.underMouse() or self.hasFocus() else "border")
            )
            painter.setBrush(colours.colour("paper"))
            painter.drawRoundedRect(box, 6, 6)
            painter.setPen(colours.colour("text"))
            painter.setFont(theme.font(0.9))
            metrics, foot = painter.fontMetrics(), Qt.AlignmentFlag.AlignBottom
            title = metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() - 4)
            painter.drawText(box.adjusted(0, 0, 0, -3), foot | Qt.AlignmentFlag.AlignHCenter, title)
            self._sketch(painter, box.adjusted(24, 8, -24, -metrics.height() - 8))

    def _sketch(self, painter: QPainter, box: QRectF) -> None:
        """The bare points: fitting every example would slow the start."""
        table, spec, colours = self._table, self.example.documents[0].spec, theme.current()
        numeric = [
            table.values(n) for n in (*spec.predictors, *spec.columns) if table[n].kind != "text"
        ]
        words = [table.values(name) for name in spec.columns if table[name].kind == "text"]
        groups = np.unique(words[0], return_inverse=True)[1] if words else np.zeros(table.size, int)
        painter.setPen(Qt.PenStyle.NoPen)
        if not numeric:
            for line, (text, group) in enumerate(zip(words[1][:5], groups, strict=False)):
                top = box.top() + line * box.height() / 5
                length = box.width() * len(text) / 36
                painter.fillRect(QRectF(box.left(), top, length, 3), colours.colour(int(group)))
            return
        numbered = spec.response and table[spec.columns[0]].kind != "text"
        second = numeric[1] if len(set(spec.predictors)) > 1 and not numbered else groups
        x, y = numeric[0], table.values(spec.columns[0]) if numbered else second
        x, y = ((v - v.min()) / np.ptp(v) for v in (np.log(x) if spec.options.log_x else x, y))
        radius = 2.2 if len(x) < 20 else 1.4
        for across, up, group in zip(x.tolist(), y.tolist(), groups.tolist(), strict=True):
            painter.setBrush(colours.colour(group))
            at = QPointF(box.left() + across * box.width(), box.bottom() - up * box.height())
            painter.drawEllipse(at, radius, radius)
