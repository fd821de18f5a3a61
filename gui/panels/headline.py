"""The equation above the canvas."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetrics
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.parametric import Parametric

STEP = _("step {step:,}")


class Headline(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._equation = controls.Caption(1.45, bold=True)
        self._equation.setObjectName("equation")
        self._equation.setAccessibleName(_("Equation"))
        self._remark = controls.Caption(1.2, ink="muted")
        self._remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._equation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        layout = controls.row(self._equation, self._remark)
        layout.setStretch(0, 1)
        layout.setContentsMargins(theme.MARGIN + 4, 3, theme.MARGIN + 4, 1)
        self.setLayout(layout)
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        for signal in (
            workspace.analysis_changed,
            workspace.display_changed,
            workspace.playback.moved,
        ):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        scene = self._workspace.scene
        self._equation.shorter = scene.regression.summary if scene.regression else ""
        self._equation.setText(scene.equation)
        own = "muted" if scene.display.best and not scene.my_model else "mine"
        self._remark.ink = "descent" if scene.frames else own
        # In a race the remark also names the leader, for which there is no room here.
        # A width that seldom changes keeps new text from laying the whole window out again.
        needed = QFontMetrics(theme.font(1.1)).horizontalAdvance(
            scene.result.remark if scene.result else ""
        )
        least = self.fontMetrics().horizontalAdvance(STEP.format(step=10**6))
        if (width := max(least, -(-needed // 24) * 24)) != self._remark.width():
            self._remark.setFixedWidth(width)
        self._remark.setText(STEP.format(step=scene.step) if scene.frames else scene.remark)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        analysis = self._workspace.analysis
        if isinstance(analysis, Parametric):
            in_full = analysis.model.equation(analysis.spread, in_full=True)
            menu = controls.menu(self)
            menu.addAction(_("Copy equation"), lambda: QApplication.clipboard().setText(in_full))
            controls.pop_up(menu, event.globalPos())
