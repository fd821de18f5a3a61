"""The descent: its controls, one of several readings of the run, and the loss surface."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QToolButton

from gui.panels.tabs.descent.rate import RateControl
from gui.panels.tabs.descent.settings import DescentSettings
from gui.panels.tabs.descent.surface_plot import Square, SurfacePlot
from gui.panels.tabs.tab import USUAL_SHARE, Tab, scrolling
from gui.plots.bowl import Camera
from gui.plots.descent_figures import DescentFigures
from gui.plots.plot import Plot
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.descent.arithmetic import step_in_words, this_step
from model.descent.race import MOST_RUNS, Contest
from model.fitting.linear import LinearModel
from model.methods.linear.peers import beside_scikit_learn
from model.methods.linear.result import Linear
from model.results.parametric import Parametric

CONTESTS: dict[Contest, str] = {
    "optimisers": _("Race four optimisers"),
    "rates": _("A rate too small, about right and too large"),
    "scaling": _("With and without scaling"),
}
TOP_RIGHT = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
SHEETS = "step", "race", "peers"
LEAST_CURVE = 130  # pixels


class DescentTab(Tab):
    key, title, shows = "descent", _("Descent"), Parametric
    absent = _("Once there is a line to find, gradient descent can look for it here.")
    share, plays, spoils = USUAL_SHARE, True, False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._figures: DescentFigures | None = None
        self._pair, self._wanted = (0, 1), "loss"
        self.rate, self.settings = RateControl(workspace), DescentSettings(workspace, self)
        self.races = controls.having(
            QToolButton(),
            text=_("Race ▾"),
            objectName="disclosure",
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
        )
        self.races.setMenu(controls.menu(self))
        self.races.menu().aboutToShow.connect(self._list_races)
        self.more = controls.having(QToolButton(), text=_("Settings ▾"), objectName="disclosure")
        self.more.clicked.connect(lambda: controls.show_beside(self.settings, self.more))
        self.bar = controls.holding(controls.row(self.rate, self.more, self.races))

        self.curve, self.surface = Plot(_("Loss curve"), 0.9), SurfacePlot()
        self.curve.setMinimumHeight(80)
        self.surface.start_chosen.connect(self._choose_start)
        self.surface.turned.connect(self._follow_frame)
        self.axes = controls.Choice(), controls.Choice()
        for name, choice in zip((_("Surface across"), _("Surface up")), self.axes, strict=True):
            self.settings.form.addRow(
                controls.label(name, muted=True), controls.having(choice, accessibleName=name)
            )
            choice.chosen.connect(self._choose_pair)
        self.sheet, self.rule = SheetView(), controls.label(muted=True, wrap=True)
        self._sheets = scrolling(controls.column(self.sheet, self.rule, controls.STRETCH, gap=2))
        self._sheets.setFixedHeight(8 * self.fontMetrics().height() + 16)
        self.beneath = controls.holding(controls.column(self._sheets))
        self._sheets.hide()

        self.reading = controls.having(
            controls.Choice(),
            accessibleName=_("What to show of the run"),
            minimumContentsLength=8,
        )
        self.reading.chosen.connect(self._choose_reading)
        self.tilt = controls.having(
            controls.IconButton("cube", _("Show the surface as a bowl"), "muted"),
            checkable=True,
            toolTip=_("Tilt the surface into a bowl, and drag to turn it"),
        )
        self.tilt.toggled.connect(self._tilt)
        # They float in the plots' corners, so as to take no room from them.
        for plot, control in ((self.curve, self.reading), (self.surface, self.tilt)):
            plot.setLayout(controls.column(margin=1))
            plot.layout().addWidget(control, alignment=TOP_RIGHT)
        self._square = Square(self.surface)
        layout = controls.column(self.curve, self._square, gap=0)
        layout.setStretch(0, 1)
        self.hold(layout)
        self._throttle = Throttle(self, self._follow_frame)
        workspace.playback.changed.connect(self._follow_race)
        workspace.playback.moved.connect(self._throttle.request)
        workspace.opened.connect(lambda: setattr(self, "_wanted", "loss"))
        workspace.display_changed.connect(self._follow_display)
        self._follow_race()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._square.setFixedHeight(max(min(self.width(), self.height() - LEAST_CURVE), 110))

    def choose(self, choice: str) -> None:
        if choice in CONTESTS:
            self.workspace.descent.hold(choice)
        else:
            self.workspace.descent.when_ready(partial(self._choose_reading, choice))

    def applies(self) -> bool:
        kind = self.workspace.analysis.method.result
        return super().applies() and issubclass(kind, Parametric) and bool(kind.losses)

    def refresh(self) -> None:
        """It follows the playback, and not the analysis."""

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.descent.watch(True)
        self._follow_race()
        self._follow_frame()

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.descent.watch(False)

    def _list_races(self) -> None:
        menu, descent = self.races.menu(), self.workspace.descent
        menu.clear()
        for contest, text in CONTESTS.items():
            menu.addAction(text, partial(descent.hold, contest))
        menu.addSeparator()
        menu.addAction(
            _("Keep this run as a rival, then change the settings"), descent.enter_rival
        ).setEnabled(len(descent.entrants) < MOST_RUNS)
        if len(descent.entrants) > 1:
            menu.addAction(_("End the race"), descent.end_race)
        menu.addAction(_("Back to the usual start"), descent.forget_start)

    def _follow_display(self) -> None:
        if self._figures and self._figures.spoilers != self.workspace.display.best:
            self._redraw()

    def _redraw(self) -> None:
        self._figures = None
        self._follow_race()
        self._follow_frame()

    def _follow_race(self) -> None:
        workspace, race = self.workspace, self.workspace.descent.race
        self.explain(None if race else self.absent)
        assert self.bar
        self.bar.setEnabled(race is not None)
        before = self._figures
        if not race or (before and before.race is race):
            self._figures = before if race else None
            self._sheets.setVisible(bool(race) and self.reading.value in SHEETS)
            return
        self._figures = figures = DescentFigures(
            race, workspace.analysis.test, self._pair, workspace.display.best
        )
        names = [each.name for each in figures.objective.coordinates]
        for choice, place in zip(self.axes, figures.pair, strict=True):
            choice.offer(dict(enumerate(names)))
            choice.set_value(place)
            self.settings.form.setRowVisible(choice, len(names) > 2)
        readings = {"loss": _("Loss"), "coefficients": _("Coefficients"), "step": _("This step")}
        if len(race.runs) > 1:
            readings["race"] = _("Race table")
        if type(figures.objective.model) is LinearModel:
            readings["peers"] = _("vs scikit-learn")
        self.reading.offer(readings)
        self.reading.set_value(self._wanted if self._wanted in readings else "loss")
        self._show_reading()

    def _choose_reading(self, reading: str) -> None:
        self._wanted, playback = reading, self.workspace.playback
        self.reading.set_value(reading)
        self._show_reading()
        if reading == "step" and not playback.frames:
            playback.seek(0)  # so that the equation on the canvas is the one in the sheet

    def _show_reading(self) -> None:
        reading, figures, analysis = self.reading.value, self._figures, self.workspace.analysis
        if not figures:
            return
        self._sheets.setVisible(reading in SHEETS)
        for each in (self._square, self.tilt):
            each.setVisible(len(figures.objective.minimum) > 1)
        self.rule.setVisible(reading == "step")
        self.curve.setAccessibleName(
            _("Coefficient traces") if reading == "coefficients" else _("Loss curve")
        )
        self.lane.cancel()
        if reading == "race":
            self.sheet.show_sheet(figures.race.standings)
        elif reading == "peers" and isinstance(analysis, Linear):
            self.sheet.show_sheet(None)
            self.lane.submit(
                partial(beside_scikit_learn, analysis, figures.lead), self.sheet.show_sheet
            )
        self._follow_frame()

    def _follow_frame(self) -> None:
        figures, playback = self._figures, self.workspace.playback
        if not figures or figures.race is not playback.trace or not self.isVisible():
            return
        frames, reading = playback.frames, self.reading.value
        plot = figures.coefficients if reading == "coefficients" else figures.loss
        self.curve.show_figure(plot(frames, playback.position))
        if reading == "step":
            step, result = int(playback.position), self.workspace.scene.regression
            spread = result.spread if result else 1.0
            self.sheet.show_sheet(this_step(figures.lead, step, spread))
            self.rule.setText(step_in_words(figures.lead, step, spread))
        if not self._square.isHidden():
            camera = self.surface.camera
            self.surface.show_figure(
                figures.bowl(frames, camera) if camera else figures.contours(frames)
            )

    def _tilt(self, tilted: bool) -> None:
        self.surface.camera = Camera() if tilted else None
        self._follow_frame()

    def _choose_pair(self) -> None:
        across, up = (choice.value for choice in self.axes)
        if self._figures:
            self._pair = (across, up) if across != up else self._figures.pair[::-1]
            self._redraw()

    def _choose_start(self, x: float, y: float) -> None:
        if figures := self._figures:
            offset, pair = figures.lead.offsets[0].copy(), list(figures.pair)
            offset[pair] = (x, y) - figures.objective.minimum[pair]
            self.workspace.descent.start_at(figures.objective, offset)
