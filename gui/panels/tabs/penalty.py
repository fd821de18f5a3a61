"""The penalty on a slider, beside the coefficient paths."""

import numpy as np
from PySide6.QtWidgets import QCheckBox

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.plots.plot import Plot
from gui.plots.small_figures import penalty_figures
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.spec_slider import SpecSlider
from model.core.translation import _
from model.fitting.spec import Spec
from model.methods.linear.penalised import Penalised, objective
from model.views.charts import PenaltyPath


class PenaltyTab(Tab):
    key, title, shows = "penalty", _("Penalty"), Penalised
    changes_model = True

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
        self.value = controls.NumberField(
            _("Type a number, zero or more."), lambda penalty: penalty >= 0
        )
        self.value.entered.connect(
            lambda penalty: workspace.change_spec(_("set penalty"), penalty=penalty)
        )
        side = controls.holding(
            controls.column(
                self.automatic,
                self.slider,
                controls.form({_("Penalty λ"): self.value}),
                controls.STRETCH,
                margin=theme.MARGIN,
            )
        )
        side.setFixedWidth(side.fontMetrics().horizontalAdvance("0") * 26)
        self.paths, self.errors = (
            Plot(_("Coefficient paths"), 0.9),
            Plot(_("Cross-validated error"), 0.9),
        )
        layout = controls.row(side, self.paths, self.errors, gap=0)
        layout.setStretch(1, 2)
        layout.setStretch(2, 1)
        self.hold(layout)

    def _at_notch(self, spec: Spec, notch: int) -> Spec:
        assert self._path
        return spec.changed(penalty=float(f"{self._path.penalties[-1 - notch]:.3g}"))

    def present(self, analysis: Penalised) -> None:
        assert analysis.fit
        path = self._path = analysis.fit.path
        self.automatic.setChecked(analysis.spec.options.penalty is None)
        self.value.set_value(float(f"{path.chosen:.4g}"))
        self.value.setToolTip(controls.tooltip(objective(analysis.spec)))
        self.slider.setMaximum(len(path.penalties) - 1)
        self.slider.show_value(
            int(np.abs(np.log(path.penalties[::-1] / max(path.chosen, 1e-300))).argmin())
        )
        figures = penalty_figures(path)
        for plot, figure in zip((self.paths, self.errors), figures, strict=True):
            plot.show_figure(figure)
