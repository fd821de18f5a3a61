"""The penalty on a slider, beside the coefficient paths."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from gui.panels.tabs.tab import Tab
from gui.plots.plot import Plot
from gui.plots.side_plots import ErrorPlot
from gui.plots.small_figures import penalty_figures
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from gui.widgets.spec_slider import SpecSlider
from model.core.translation import _
from model.fitting.spec import Spec
from model.methods.linear.penalised import Penalised, objective
from model.views.charts import ErrorCurves, PenaltyPath


class PenaltyTab(Tab):
    key, title, shows = "penalty", _("Penalty"), Penalised
    changes_model = True
    share = 0.42

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._path: PenaltyPath | None = None
        self.automatic = QCheckBox(_("By cross-validation"))
        self.automatic.clicked.connect(
            lambda on: workspace.change_spec(
                _("set penalty"), penalty=None if on or not self._path else self._path.chosen
            )
        )
        self.slider = SpecSlider(workspace, _("Penalty"), _("set penalty"), 0, 59, self._at_notch)
        self.value = NumberField(_("Type a number, zero or more."), lambda penalty: penalty >= 0)
        self.value.entered.connect(
            lambda penalty: workspace.change_spec(_("set penalty"), penalty=penalty)
        )
        self.slider.setMinimumWidth(160)
        name = controls.label(_("Penalty λ"), muted=True)
        self.bar = controls.holding(
            controls.row(name, self.slider, self.value, self.automatic, controls.STRETCH)
        )
        self.value.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 12))
        self.paths = Plot(_("Coefficient paths"), 0.9)
        self.errors = ErrorPlot(_("Error on seen and on unseen rows"))
        self.errors.chosen.connect(
            lambda penalty: workspace.change_spec(_("set penalty"), penalty=float(f"{penalty:.3g}"))
        )
        self.hold(controls.column(self.paths, self.errors, gap=0))

    def _at_notch(self, spec: Spec, notch: int) -> Spec:
        if not self._path:  # the slider stands in the bar before there is a fit
            return spec
        return spec.changed(penalty=float(f"{self._path.penalties[-1 - notch]:.3g}"))

    def work(self, analysis: Penalised) -> tuple[Penalised, ErrorCurves]:
        return analysis, analysis.by_penalty()

    def present(self, found: tuple[Penalised, ErrorCurves]) -> None:
        analysis, curves = found
        assert analysis.fit
        path = self._path = analysis.fit.path
        self.automatic.setChecked(analysis.spec.options.penalty is None)
        self.value.set_value(float(f"{path.chosen:.4g}"))
        self.value.setToolTip(controls.tooltip(objective(analysis.spec)))
        self.slider.setMaximum(len(path.penalties) - 1)
        self.slider.show_value(
            int(np.abs(np.log(path.penalties[::-1] / max(path.chosen, 1e-300))).argmin())
        )
        self.paths.show_figure(penalty_figures(path)[0])
        self.errors.show_curves(curves)
