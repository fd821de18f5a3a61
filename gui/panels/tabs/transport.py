"""The playback's buttons, and its place in the run."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QSlider, QToolButton, QWidget

from gui.state.playback import Playback
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

NOTCHES = 1000
SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}
SKIPPING = _("{n:,} steps a frame")


class Transport(QWidget):
    def __init__(self, workspace: Workspace, actions: list[QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self.scrubber = controls.having(
            QSlider(Qt.Orientation.Horizontal),
            maximum=NOTCHES,
            pageStep=NOTCHES // 10,
            accessibleName=_("Step"),
            minimumWidth=40,
        )
        self.scrubber.actionTriggered.connect(self._scrub)
        self.place = controls.Caption(ink="muted")
        self.place.setMinimumWidth(self.fontMetrics().horizontalAdvance("0" * 8))
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.speed = controls.having(
            controls.Choice(SPEEDS),
            minimumContentsLength=1,
            accessibleName=_("Speed"),
            toolTip=_("Speed"),
            objectName="quiet",
        )
        self.speed.setFixedWidth(self.fontMetrics().horizontalAdvance("½×") + 32)
        self.speed.set_value(1.0)
        self.speed.chosen.connect(self._set_speed)
        buttons = []
        for action in actions:
            buttons.append(QToolButton())
            buttons[-1].setDefaultAction(action)
            if action.objectName() == "play":
                buttons[-1].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
                buttons[-1].setFixedWidth(self.fontMetrics().horizontalAdvance(_("Pause")) + 36)
        layout = controls.row(controls.row(*buttons, self.speed, gap=0), self.scrubber, self.place)
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._throttle = Throttle(self, self._follow)
        workspace.played.connect(self._throttle.request)
        workspace.player_changed.connect(self._throttle.request)

    def _set_speed(self, speed: float) -> None:
        for playback in self._workspace.findChildren(Playback):
            playback.speed = speed

    def _scrub(self) -> None:
        player, share = self._workspace.player, self.scrubber.sliderPosition() / NOTCHES
        player.when_ready(lambda: player.playback.scrub(share))

    def _follow(self) -> None:
        playback = self._workspace.player.playback
        if not self.scrubber.isSliderDown():
            self.scrubber.setValue(round(playback.share * NOTCHES))
        skipping = playback.steps_a_frame > 1
        self.place.ink = "warning" if skipping else "muted"
        if skipping:
            self.place.setText(SKIPPING.format(n=playback.steps_a_frame))
        elif playback.trace and playback.frames:
            text = _("{place:,} of {total:,}")
            self.place.setText(
                text.format(place=int(playback.position), total=playback.trace.last_step)
            )
        else:
            self.place.setText("")
