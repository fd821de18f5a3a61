"""The playback bar."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QToolButton, QWidget

from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

NOTCHES = 1000
SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class Transport(QWidget):
    def __init__(self, workspace: Workspace, actions: list[QAction]) -> None:
        super().__init__()
        self._playback = playback = workspace.playback
        self.scrubber = controls.having(
            QSlider(Qt.Orientation.Horizontal),
            maximum=NOTCHES,
            pageStep=NOTCHES // 10,
            accessibleName=_("Step"),
        )
        self.scrubber.actionTriggered.connect(
            lambda _action: playback.scrub(self.scrubber.sliderPosition() / NOTCHES)
        )
        self.speed = controls.having(
            controls.Choice(SPEEDS),
            minimumContentsLength=1,
            accessibleName=_("Speed"),
            toolTip=_("Speed"),
            objectName="quiet",
        )
        self.speed.set_value(1.0)
        self.speed.chosen.connect(lambda speed: setattr(playback, "speed", speed))
        buttons = []
        for action in actions:
            buttons.append(QToolButton())
            buttons[-1].setDefaultAction(action)
            if action.objectName() == "play":
                buttons[-1].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                buttons[-1].setFixedWidth(self.fontMetrics().horizontalAdvance(_("Pause")) + 40)
        self.setLayout(
            controls.column(controls.row(*buttons, self.speed, gap=0), self.scrubber, gap=0)
        )
        self.addActions(actions)
        playback.moved.connect(self._follow)

    def _follow(self) -> None:
        if not self.scrubber.isSliderDown():
            self.scrubber.setValue(round(self._playback.share * NOTCHES))
