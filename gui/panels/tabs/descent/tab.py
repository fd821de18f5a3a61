"""The descent: its controls, one of several readings of the run, and the loss surface."""

from functools import partial

from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QToolButton

from gui import theme
from gui.panels.tabs.descent.settings import DescentSettings
from gui.panels.tabs.descent.surface_plot import SurfacePlot
from gui.panels.tabs.tab import Tab, scrolling
from gui.panels.tabs.transport import Transport
from gui.plots.bowl import Camera
from gui.plots.descent_figures import DescentFigures
from gui.plots.plot import Plot
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.descent.arithmetic import this_step
from model.descent.race import MOST_RUNS, Lesson
from model.fitting.linear import LinearModel
from model.methods.linear.peers import beside_scikit_learn
from model.methods.linear.result import Linear
from model.results.parametric import Parametric

LESSONS: dict[Lesson, str] = {
    "optimisers": _("Race four optimisers"),
    "rates": _("A rate too small, about right and too large"),
    "scaling": _("With and without scaling"),
}


class DescentTab(Tab):
    key, title, shows = "descent", _("Descent"), Parametric
    absent = _("Once there is a line to find, gradient descent can look for it here.")

    def __init__(self, workspace: Workspace, transport: list[QAction]) -> None:
        super().__init__(workspace)
        self._figures: DescentFigures | None = None
        self._pair = 0, 1
        self.transport = Transport(workspace, transport)
        self.settings = DescentSettings(workspace)
        self.lessons = controls.having(
            QToolButton(),
            text=_("Race ▾"),
            objectName="disclosure",
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
        )
        self.lessons.setMenu(controls.menu(self))
        self.lessons.menu().aboutToShow.connect(self._list_lessons)
        self.more = controls.having(
            QToolButton(), text=_("More settings ▾"), objectName="disclosure"
        )
        self.more.clicked.connect(lambda: controls.show_beside(self.settings.more, self.more))
        links = controls.row(self.lessons, controls.STRETCH, self.more)
        side = controls.holding(
            controls.column(self.transport, self.settings, links, controls.STRETCH, gap=3)
        )
        side.setContentsMargins(theme.GAP, 4, 0, 0)
        side.setFixedWidth(side.fontMetrics().horizontalAdvance("0") * 31)

        self.curve, self.surface = Plot(_("Loss curve"), 0.9), SurfacePlot()
        self.surface.start_chosen.connect(self._choose_start)
        self.surface.turned.connect(self._follow_frame)
        self.axes = controls.Choice(), controls.Choice()
        for name, choice in zip((_("Surface across"), _("Surface up")), self.axes, strict=True):
            self.settings.more_form.addRow(
                controls.label(name, muted=True), controls.having(choice, accessibleName=name)
            )
            choice.chosen.connect(self._choose_pair)
        self.sheet, self.rule = SheetView(), controls.label(muted=True, wrap=True)
        self._reading = QStackedWidget()
        self._reading.addWidget(self.curve)
        self._reading.addWidget(
            scrolling(controls.column(self.rule, self.sheet, controls.STRETCH, gap=2))
        )
        self._row = controls.row(side, self._reading, self.surface, gap=0)
        self.hold(self._row)

        self.reading = controls.having(
            controls.Choice(),
            accessibleName=_("What to show of the run"),
            objectName="quiet",
            minimumContentsLength=10,
        )
        self.reading.chosen.connect(self._choose_reading)
        self.tilt = controls.having(
            controls.IconButton("cube", _("Show the surface as a bowl"), "muted"),
            checkable=True,
            toolTip=_("Tilt the surface into a bowl, and drag to turn it"),
        )
        self.tilt.toggled.connect(self._tilt)
        self.corner = controls.holding(controls.row(self.reading, self.tilt, gap=0))
        workspace.playback.changed.connect(self._follow_race)
        workspace.playback.moved.connect(self._follow_frame)
        workspace.display_changed.connect(self._follow_display)
        self._follow_race()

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

    def _list_lessons(self) -> None:
        menu, descent = self.lessons.menu(), self.workspace.descent
        menu.clear()
        for lesson, text in LESSONS.items():
            menu.addAction(text, partial(descent.teach, lesson))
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
        for control in (self.reading, self.tilt):
            control.setVisible(race is not None)
        before = self._figures
        if not race or (before and before.race is race):
            self._figures = before if race else None
            return
        self._figures = figures = DescentFigures(
            race, workspace.analysis.test, self._pair, workspace.display.best
        )
        names = figures.objective.names
        for choice, place in zip(self.axes, figures.pair, strict=True):
            choice.offer(dict(enumerate(names)))
            choice.set_value(place)
            self.settings.more_form.setRowVisible(choice, len(names) > 2)
        readings = {"loss": _("Loss"), "coefficients": _("Coefficients"), "step": _("This step")}
        if len(race.runs) > 1:
            readings["race"] = _("Race table")
        if type(figures.objective.model) is LinearModel:
            readings["peers"] = _("vs scikit-learn")
        was = self.reading.value
        self.reading.offer(readings)
        self.reading.set_value(was if was in readings else "loss")
        self._choose_reading()

    def _choose_reading(self) -> None:
        reading, figures, analysis = self.reading.value, self._figures, self.workspace.analysis
        if not figures:
            return
        is_table = reading in ("step", "race", "peers")
        self._reading.setCurrentIndex(int(is_table))
        self.surface.setVisible(reading != "peers" and len(figures.objective.minimum) > 1)
        self._row.setStretch(1, 5 if is_table else 3)
        self._row.setStretch(2, 3)
        self.rule.setText(figures.lead.optimiser.formula if reading == "step" else "")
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
        if reading in ("loss", "coefficients"):
            self.curve.show_figure(
                (figures.loss if reading == "loss" else figures.coefficients)(
                    frames, playback.position
                )
            )
        elif reading == "step":
            self.sheet.show_sheet(this_step(figures.lead, int(playback.position)))
        if not self.surface.isHidden():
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
