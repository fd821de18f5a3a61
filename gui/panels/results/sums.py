"""Sums of squares as bars: the total split into its two parts, and each line that is showing."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.plots.fit_figure import LINE_NAMES
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import LEFT, RIGHT
from model.core.text.numbers import rounded
from model.core.translation import _
from model.descent.scene import Scene
from model.views.display import Owner

BAR = 7
HELP = _(
    "The squares about the mean make the total. The best line leaves the residual part, and R²"
    " is the share that it explains.\nΣ(y − ȳ)² = Σ(ŷ − ȳ)² + Σ(y − ŷ)²\n\nClick a line's bar"
    " to see its squares."
)


class SumsChart(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(toolTip=controls.tooltip(HELP), accessibleName=_("Sums of squares"))
        self._workspace = workspace
        self.sums: dict[Owner, float] = {}
        self._total = 0.0
        self.split: tuple[float, float] | None = None  # explained and residual
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def refresh(self, scene: Scene) -> None:
        before = self.sizeHint()
        self.sums, self.split = scene.sums, scene.split
        self._total = scene.errors.total_squares if scene.errors else 0.0
        self.setVisible(bool(self.sums or self.split))
        if self.sizeHint() != before:
            self.updateGeometry()
        self.update()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def _bars_top(self) -> int:
        return self._line + 5 + (2 * self._line + BAR + 12 if self.split else 0)

    def sizeHint(self) -> QSize:
        return QSize(200, self._bars_top + len(self.sums) * (self._line + BAR + 6))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line, width = theme.current(), self._line, self.width()
        with QPainter(self) as painter:

            def write(top: float, left: str, right: str, ink: str = "text") -> None:
                painter.setPen(colours.colour(ink if self.isEnabled() else "muted"))
                painter.drawText(QRectF(0, top, width, line), LEFT, left)
                painter.drawText(QRectF(0, top, width, line), RIGHT, right)

            write(
                0,
                _("Best fit's squares") if self.split and self.sums else _("Sum of squares"),
                _("total {total}").format(total=rounded(sum(self.split))) if self.split else "",
                "muted",
            )
            if self.split:
                explained, residual = self.split
                share, top = min(max(explained / (explained + residual), 0), 1), line + 5
                painter.fillRect(QRectF(0, top, width * share, BAR + 3), colours.colour("data"))
                painter.fillRect(
                    QRectF(width * share + 1, top, width, BAR + 3), colours.colour("fit")
                )
                write(
                    top + BAR + 5,
                    _("explained {share:.1%}").format(share=share),
                    _("residual {share:.1%}").format(share=1 - share),
                )
                write(top + BAR + 5 + line, rounded(explained), rounded(residual), "muted")
            longest = max([*filter(np.isfinite, self.sums.values()), self._total]) or 1
            for place, (owner, value) in enumerate(self.sums.items()):
                top = self._bars_top + place * (line + BAR + 6)
                painter.setFont(theme.font(bold=owner == self._workspace.owner))
                write(top, LINE_NAMES[owner], rounded(value))
                painter.fillRect(QRectF(0, top + line, width, BAR), colours.colour("border", 0.6))
                painter.fillRect(
                    QRectF(0, top + line, width * min(value / longest, 1), BAR),
                    colours.colour(owner),
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int(event.position().y() - self._bars_top) // (self._line + BAR + 6)
        owner = list(self.sums)[place] if 0 <= place < len(self.sums) else None
        if event.button() == Qt.MouseButton.LeftButton and owner and owner != "descent":
            self._workspace.change_display(owner=owner)
