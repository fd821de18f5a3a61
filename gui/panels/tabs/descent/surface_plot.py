"""The loss surface: a click or a drag on it chooses the start, or turns the bowl."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from gui.plots.area import Gesture
from gui.plots.bowl import Camera
from gui.plots.plot import Plot
from gui.widgets import controls
from model.core.translation import _


class SurfacePlot(Plot):
    start_chosen = Signal(float, float)
    turned = Signal()

    def __init__(self) -> None:
        self.camera: Camera | None = None  # None is the flat map
        super().__init__(_("Loss surface"), 0.9)
        self.setObjectName("surface")

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            return super().gesture_at(position, modifiers)
        if camera := self.camera:

            def turn(to: QPointF) -> None:
                self.camera = camera.dragged(to.x() - position.x(), to.y() - position.y())
                self.turned.emit()

            return Gesture(drag=turn)
        frame = self.frame

        def choose(at: QPointF) -> None:
            self.move_to(frame.ranges)  # the map holds still under the pointer
            self.start_chosen.emit(*frame.data(at))

        return Gesture(click=choose, drag=choose)

    def hover(self, position: QPointF | None) -> None:
        self.viewport().setCursor(
            Qt.CursorShape.OpenHandCursor if self.camera else Qt.CursorShape.CrossCursor
        )


class Square(QWidget):
    """Holds a plot as the largest square that fits."""

    def __init__(self, plot: QWidget) -> None:
        super().__init__()
        self.setLayout(controls.row(plot, gap=0))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - self.height(), 0)
        self.setContentsMargins(spare // 2, 0, spare - spare // 2, 0)
