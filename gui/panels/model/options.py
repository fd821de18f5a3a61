"""The settings behind "More options"."""

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.panels.model.declared import DeclaredRows
from gui.panels.model.spec_field import SpecField
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.spec_slider import SpecSlider
from model.core import limits
from model.core.translation import _
from model.document import modelling
from model.fitting.formula import formula_text, with_formula
from model.fitting.spec import Spec


class MoreOptions(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, change = workspace, workspace.change_spec
        self.formula = SpecField(
            workspace, _("Formula"), _("type formula"), with_formula, lambda d: formula_text(d.spec)
        )
        self.formula.setToolTip(
            controls.tooltip(
                _(
                    "y ~ a + b adds terms, a*b also their interaction, x^2 a power, C(x) makes a"
                    " category, and - 1 drops the intercept."
                )
            )
        )
        self.degree = SpecSlider(
            workspace, _("Degree"), _("set degree"), 1, limits.POWER, self._at_degree
        )
        self._degree_shown = controls.label()
        self._degree_shown.setFixedWidth(self.fontMetrics().horizontalAdvance("15") + 2)
        self.intercept = QCheckBox(_("Intercept"))
        self.intercept.clicked.connect(lambda on: change(intercept=on))
        self.weights = controls.Choice()
        self.weights.chosen.connect(
            lambda chosen: change(
                _("weight rows"), weights=chosen[0], weights_are_deviations=chosen[1]
            )
        )
        self._degree_row = controls.holding(controls.row(self.degree, self._degree_shown))
        rows = {_("Degree"): self._degree_row, "": self.intercept, _("Weights"): self.weights}
        self._form = controls.form(rows, 10)
        self.declared = DeclaredRows(workspace, self._form, "more", len(rows))
        self.setLayout(controls.column(self.formula, self._form, gap=6))
        self._throttle = Throttle(self, self._refresh)
        workspace.document_changed.connect(self._throttle.request)
        workspace.analysis_changed.connect(self._throttle.request)
        self._refresh()

    @property
    def _along(self) -> str | None:
        """The numeric predictor on the canvas."""
        slicer = self._workspace.analysis.slicer
        return slicer.along if slicer and slicer.x_axis.kind != "text" else None

    def _at_degree(self, spec: Spec, degree: int) -> Spec:
        return spec.with_degree(self._along, degree) if self._along else spec

    def _refresh(self) -> None:
        document = self._workspace.document
        spec, along = document.spec, self._along
        takes, degree = spec.method.takes, spec.degree(along) if along else 0
        if degree:
            self.degree.show_value(degree)
            self._degree_shown.setText(str(degree))
        self._form.setRowVisible(self._degree_row, "formula" in takes and degree > 0)
        self._form.setRowVisible(self.intercept, "formula" in takes)
        self._form.setRowVisible(self.weights, "weights" in takes)
        self.formula.setVisible("formula" in takes)
        self.intercept.setChecked(spec.intercept)
        self.weights.offer(modelling.weightings(document, along))
        self.weights.set_value((spec.weights, bool(spec.weights and spec.weights_are_deviations)))
