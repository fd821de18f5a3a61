"""Sums of squares as bars: the total split into its two parts, and each line that is showing."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui import theme
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import LEFT, RIGHT
from model.core.text.numbers import grouped
from model.core.translation import _
from model.descent.scene import LINE_NAMES, Scene
from model.views.display import Owner

HELP = _(
    "The squares about the mean make the total. The best fit leaves the residual part, and R²"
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
        self._take(scene)
        self._total = scene.errors.total_squares if scene.errors else 0.0
        if self.sizeHint() != before:
            self.updateGeometry()
        self.update()

    def _take(self, scene: Scene) -> None:
        """The bars of several lines take the place of the best one's two parts."""
        self.sums, self.split = scene.sums, None if scene.sums else scene.split
        self.setVisible(bool(self.sums or self.split))

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def _bar(self) -> int:
        return round(self._line * 0.45)

    def room_of(self, place: int) -> QRectF:
        """Of one line's name, sum and bar."""
        height = self._line + self._bar + 5
        return QRectF(0, self._line + 2 + place * height, self.width(), height)

    def sizeHint(self) -> QSize:
        return QSize(
            200, round(self.room_of(len(self.sums)).top()) + 3 * self._line * bool(self.split)
        )

    def _write(
        self, painter: QPainter, room: QRectF, left: str, right: str, ink: str = "text"
    ) -> None:
        room = QRectF(room.left(), room.top(), room.width(), self._line)
        painter.setPen(theme.current().colour(ink if self.isEnabled() else "muted"))
        painter.drawText(room, LEFT, left)
        painter.drawText(room, RIGHT, right)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        with QPainter(self) as painter:
            self._paint_heading(painter)
            longest = max([*filter(np.isfinite, self.sums.values()), self._total]) or 1
            for place, (owner, value) in enumerate(self.sums.items()):
                room = self.room_of(place)
                painter.setFont(theme.font(bold=owner == self._workspace.owner))
                self._write(painter, room, LINE_NAMES[owner], grouped(value))
                bar = QRectF(room.left(), room.top() + self._line, room.width(), self._bar)
                painter.fillRect(bar, colours.colour("border", 0.6))
                bar.setWidth(room.width() * min(value / longest, 1))
                painter.fillRect(bar, colours.colour(owner))

    def _paint_heading(self, painter: QPainter) -> None:
        colours, room, line = theme.current(), QRectF(self.rect()), self._line
        total = _("total {total}").format(total=grouped(sum(self.split))) if self.split else ""
        self._write(painter, room, _("Sum of squares"), total, "muted")
        if not self.split:
            return
        explained, residual = self.split
        share = min(max(explained / (explained + residual), 0), 1)
        bar = QRectF(0, line + 3, room.width() * share, self._bar + 3)
        painter.fillRect(bar, colours.colour("mean", 0.45))
        painter.fillRect(
            QRectF(bar.right() + 1, bar.top(), room.width(), bar.height()), colours.colour("fit")
        )
        room.moveTop(bar.bottom() + 2)
        parts = (
            _("explained {share:.1%}").format(share=share),
            _("residual {share:.1%}").format(share=1 - share),
        )
        self._write(painter, room, *parts)
        self._write(
            painter, room.translated(0, line), grouped(explained), grouped(residual), "muted"
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, owner in enumerate(self.sums):
            is_hit = self.room_of(place).contains(event.position())
            if is_hit and event.button() == Qt.MouseButton.LeftButton and owner != "descent":
                self._workspace.change_display(owner=owner)


class SumsStrip(SumsChart):
    """The same bars side by side, for under the canvas. It keeps its height, even when empty."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._throttle = Throttle(self, lambda: self.refresh(workspace.scene))
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.playback.moved,
        ):
            signal.connect(self._follow)

    def _follow(self) -> None:
        if self.isVisible():
            self._throttle.request()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh(self._workspace.scene)

    def _take(self, scene: Scene) -> None:
        self.sums = scene.sums or ({"fit": scene.split[1]} if scene.split else {})

    @property
    def _heading(self) -> str:
        return _("Sum of squares") * (0 < len(self.sums) < 3)

    def sizeHint(self) -> QSize:
        return QSize(200, self._line + self._bar + 4)

    def room_of(self, place: int) -> QRectF:
        left = self.fontMetrics().horizontalAdvance(f"{self._heading}  ") + theme.MARGIN
        width = (self.width() - left) / max(len(self.sums), 2)
        return QRectF(left + place * width, 0, width - 2 * theme.MARGIN, self.height())

    def _paint_heading(self, painter: QPainter) -> None:
        room = QRectF(self.rect()).translated(theme.MARGIN + 4, 0)
        self._write(painter, room, self._heading, "", "muted")
