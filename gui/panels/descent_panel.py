"""The descent's controls, its loss curve and its loss surface."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QSlider, QStackedLayout, QToolButton, QWidget

from gui import controls, theme
from gui.plots.descent_figures import DescentFigures
from gui.plots.plot import Plot
from gui.workspace import Workspace
from model.descent.run import MOST_STEPS
from model.text.numbers import exact

NOTCHES = 1000
SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class DescentPanel(QWidget):
    def __init__(self, workspace: Workspace, transport: list[QAction]) -> None:
        super().__init__()
        self._workspace = workspace
        self._figures: DescentFigures | None = None
        playback, descent = workspace.playback, workspace.descent

        self.scrubber = controls.having(
            QSlider(Qt.Orientation.Horizontal),
            maximum=NOTCHES,
            pageStep=NOTCHES // 10,
            accessibleName="Step",
        )
        self.scrubber.actionTriggered.connect(
            lambda _: playback.scrub(self.scrubber.sliderPosition() / NOTCHES)
        )
        self.speed = controls.Choice(SPEEDS)
        self.speed.setMinimumContentsLength(2)
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed")
        self.speed.set_value(1.0)
        self.speed.chosen.connect(lambda speed: setattr(playback, "speed", speed))
        self.rate = controls.NumberField("a number above zero", lambda rate: rate > 0)
        self.rate.setToolTip(
            controls.tooltip(
                "Each step is the gradient times this rate. Left empty, a rate is chosen that"
                " is good to watch."
            )
        )
        self.rate.entered.connect(lambda rate: descent.configure(rate=rate))
        self.steps = controls.NumberField(
            f"a whole number from 1 to {MOST_STEPS:,}",
            lambda n: 1 <= n <= MOST_STEPS and n % 1 == 0,
        )
        self.steps.setPlaceholderText("as needed")
        self.steps.setToolTip("The most steps to take")
        self.steps.entered.connect(lambda steps: descent.configure(steps=steps and int(steps)))
        self.scaled = QCheckBox("Scale x")
        self.scaled.setToolTip(
            controls.tooltip(
                "Step with x centred and divided by its standard deviation, which makes the"
                " loss a round bowl."
            )
        )
        self.scaled.clicked.connect(lambda scaled: descent.configure(scaled=scaled))

        buttons = [QToolButton() for _ in transport]
        for button, action in zip(buttons, transport, strict=True):
            button.setDefaultAction(action)
        buttons[
            transport.index(next(a for a in transport if a.objectName() == "play"))
        ].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.bar = controls.holding(
            controls.column(
                controls.row(*buttons, controls.STRETCH, gap=0),
                controls.row(self.scrubber, self.speed),
                gap=4,
            )
        )
        self.bar.addActions(transport)
        settings = controls.form({"Rate": self.rate, "Steps": self.steps, "": self.scaled})
        side = controls.holding(
            controls.column(self.bar, settings, controls.STRETCH, margin=theme.GAP, gap=6)
        )
        side.setFixedWidth(side.fontMetrics().horizontalAdvance("0") * 26)
        self.loss, self.surface = Plot("Loss curve", 0.9), Plot("Loss surface", 0.9)
        self._absent = controls.label(
            "Once there is a line to find, gradient descent can look for it here.",
            muted=True,
            wrap=True,
        )
        self._absent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._absent)
        self._pages.addWidget(controls.holding(controls.row(side, self.loss, self.surface, gap=0)))
        playback.changed.connect(self._follow_run)
        playback.moved.connect(self._follow_frame)

    def _follow_run(self) -> None:
        run, descent = self._workspace.playback.run, self._workspace.descent
        self._pages.setCurrentIndex(int(run is not None))
        if run is not (self._figures and self._figures.run):
            self._figures = DescentFigures(run, descent.steps_before) if run else None
        self.rate.set_value(descent.settings.rate)
        self.rate.setPlaceholderText(
            f"auto: {exact(run.rate, controls.decimal_mark())}" if run else ""
        )
        self.steps.set_value(descent.settings.steps)
        self.scaled.setChecked(descent.settings.scaled)

    def _follow_frame(self) -> None:
        playback = self._workspace.playback
        if not self.scrubber.isSliderDown():
            self.scrubber.setValue(round(playback.share * NOTCHES))
        if self._figures:
            self.loss.show_figure(self._figures.loss(playback.frame, playback.position))
            self.surface.show_figure(self._figures.surface(playback.frame))
