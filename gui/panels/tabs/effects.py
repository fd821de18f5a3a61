"""A small plot for each predictor. Drag one's value, and the prediction and the others follow."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.plots.effect_plots import HandlePlot, effect_figure
from gui.plots.frame import padded
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.fitting.model import Model
from model.results.effects import Effects, effects_of, has_effect, value_at
from model.results.result import Result
from model.views.view import Range

PAGE = 6


class EffectsTab(Tab):
    key, title = "effects", _("Effects")
    share, needs_rows = 1.0, False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plots: list[HandlePlot] = []
        self.effects: Effects | None = None
        self._cells: list[tuple[QWidget, controls.Caption]] = []
        self._model: Model | None = None
        self._setting: dict[str, float | str] = {}
        self._up: Range = (0.0, 1.0)
        self.prediction = controls.Caption(bold=True)
        self.page = controls.having(controls.Choice(), accessibleName=_("Predictors shown"))
        self.page.setMinimumContentsLength(22)
        self.page.chosen.connect(self._settle)
        self.typical = controls.button(_("Back to typical values"), self._forget)
        hint = controls.label(_("Drag in a plot to set that predictor."), muted=True)
        self.bar = controls.holding(controls.row(hint, controls.STRETCH, self.page, self.typical))
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self.prediction.setContentsMargins(theme.MARGIN, 8, theme.MARGIN, 6)
        layout = controls.column(self.prediction, self._grid, gap=0)
        layout.setStretch(1, 1)
        self.hold(layout)
        workspace.opened.connect(self._setting.clear)

    def applies(self) -> bool:
        spec = self.workspace.analysis.spec
        return "response" in spec.method.takes and len(spec.predictors) > 1

    def work(self, analysis: Result) -> Model:
        return analysis.model

    def present(self, model: Model) -> None:
        self._model = model
        names = [name for name in model.spec.predictors if has_effect(model.inputs[name])]
        pages = [tuple(names[start : start + PAGE]) for start in range(0, len(names), PAGE)]
        place = min(max(self.page.currentIndex(), 0), len(pages) - 1)
        self.page.offer({page: " … ".join(dict.fromkeys((page[0], page[-1]))) for page in pages})
        self.page.setCurrentIndex(place)
        self.page.setVisible(len(pages) > 1)
        self.explain(None if pages else _("No predictor varies in a way that can be drawn."))
        self._settle()

    def explain(self, reason: str | None) -> None:
        super().explain(reason)
        if reason:
            self._model = None

    def _forget(self) -> None:
        self._setting.clear()
        self._settle()

    def _settle(self) -> None:
        self._draw(rescale=True)

    def _draw(self, rescale: bool = False) -> None:
        """In a drag the axes hold still, so that the curves are seen to move."""
        if not (self._model and self.page.value):
            return
        self.effects = found = effects_of(self._model, list(self.page.value), self._setting)
        if rescale:
            self._up = padded(found.extent)
            self._arrange(len(found.effects))
        self.prediction.setText(found.said)
        self.typical.setEnabled(bool(self._setting))
        for place, effect in enumerate(found.effects):
            self._cells[place][1].setText(effect.said)
            self.plots[place].setAccessibleName(effect.said)
            self.plots[place].show_figure(effect_figure(found, effect, self._up, not place))

    def _arrange(self, count: int) -> None:
        while (place := len(self.plots)) < count:
            plot, title = HandlePlot(_("Effect"), 0.9), controls.Caption(ink="muted")
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            plot.pointed.connect(partial(self._point, place))
            plot.nudged.connect(partial(self._nudge, place))
            plot.released.connect(self._settle)
            self.plots.append(plot)
            self._cells.append((controls.holding(controls.column(title, plot, gap=0)), title))
            self.plot_made.emit(plot)
        across = math.ceil(count**0.5)
        for place, (cell, _title) in enumerate(self._cells):
            self._grid.addWidget(cell, *divmod(place % count, across))
            cell.setVisible(place < count)

    def _point(self, place: int, x: float, _y: float = 0.0) -> None:
        assert self._model and self.effects
        effect = self.effects.effects[place]
        pixel = float(effect.x[-1] - effect.x[0]) / self.plots[place].frame.width
        self._setting[effect.name] = value_at(self._model.inputs[effect.name], x, pixel)
        self._draw()

    def _nudge(self, place: int, way: int) -> None:
        assert self.effects
        effect = self.effects.effects[place]
        self._point(place, effect.at + way * float(effect.x[1] - effect.x[0]))
