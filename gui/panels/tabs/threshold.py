"""Logistic regression's confusion matrix, and the ROC curve along which its threshold moves."""

from dataclasses import replace

import numpy as np

from gui import theme
from gui.panels.tabs.tab import USUAL_SHARE, Tab
from gui.plots.effect_plots import HandlePlot
from gui.plots.figure import NOTHING
from gui.plots.layers import Marks
from gui.plots.small_figures import side_figures
from gui.plots.words import Label
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.text.numbers import rounded
from model.core.translation import _
from model.methods.generalised.logistic import Logistic
from model.results.thresholds import Judged


class ThresholdTab(Tab):
    key, title, shows = "threshold", _("Threshold"), Logistic
    changes_model, follows_drags, share = True, False, USUAL_SHARE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._judged: Judged | None = None
        self._figure, self._threshold = NOTHING, 0.5
        self.plot, self.table = HandlePlot(_("ROC curve"), 0.9), SheetView()
        self.words = controls.paragraph(5)
        self.plot.pointed.connect(self._point)
        self.plot.nudged.connect(
            lambda way: self._move(min(max(round(self._threshold - way / 100, 2), 0), 1))
        )
        self.plot.released.connect(
            lambda: workspace.change_spec(_("set threshold"), threshold=float(self._threshold))
        )
        self.table.cell_clicked.connect(self._select)
        table = controls.column(self.table)
        table.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        self.hold(controls.column(self.plot, table, self.words, gap=0))

    def applies(self) -> bool:
        return super().applies() and not self.workspace.analysis.spec.trials

    def work(self, analysis: Logistic) -> Logistic | None:
        return analysis if analysis.judged else None

    def present(self, analysis: Logistic) -> None:
        self._judged, self._figure = analysis.judged, side_figures(analysis)[0]
        self._move(analysis.spec.options.threshold)

    def _point(self, x: float, y: float) -> None:
        assert self._judged
        false, recall, _precision = self._judged.roc.curves
        self._move(self._judged.roc.threshold_at(int(np.hypot(false - x, recall - y).argmin())))

    def _move(self, threshold: float) -> None:
        assert self._judged
        self._threshold, roc = threshold, self._judged.roc
        x, y = (float(each[roc.place_of(threshold)]) for each in roc.curves[:2])
        said = _("threshold {value}").format(value=rounded(threshold, 4))
        handle = Marks(np.array([x]), np.array([y]), "fit", 6), Label(x, y, said, "right", gap=12)
        self.plot.show_figure(
            replace(self._figure, layers=(*self._figure.layers, *handle), square=True)
        )
        self.table.show_sheet(self._judged.confusion(threshold))
        hint = _("Drag along the curve, or click a count to select its rows.")
        self.words.setText(f"{self._judged.in_words(threshold)} {hint}")

    def _select(self, true: int, predicted: int) -> None:
        if self._judged:
            self.workspace.select(self._judged.ids_in(self._threshold, true, predicted))
