"""A slider that changes the model live, as one step of undo."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from gui.state.workspace import Workspace
from model.fitting.spec import Spec


class SpecSlider(QSlider):
    def __init__(
        self,
        workspace: Workspace,
        name: str,
        undo: str,
        low: int,
        high: int,
        change: Callable[[Spec, int], Spec],
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._workspace, self._undo, self._change = workspace, undo, change
        self.setRange(low, high)
        self.setPageStep(max((high - low) // 10, 1))
        self.setAccessibleName(name)
        self.actionTriggered.connect(self._move)
        self.sliderReleased.connect(self._release)

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def _move(self) -> None:
        document = self._workspace.document
        changed = document.with_spec(self._change(document.spec, self.sliderPosition()))
        if changed.spec == document.spec:
            return
        if self.isSliderDown():
            self._workspace.preview(changed)
        else:
            self._workspace.edit(self._undo, changed)

    def _release(self) -> None:
        if self._workspace.dragging:
            self._workspace.edit(self._undo, self._workspace.document)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the model
