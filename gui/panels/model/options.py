"""The settings behind "More options"."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.panels.model.declared import DeclaredRows
from gui.panels.model.spec_field import SpecField
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.spec_slider import SpecSlider
from model.core import limits
from model.core.expressions.tree import Expression
from model.core.translation import _
from model.document import modelling
from model.fitting.formula import formula_text, with_formula
from model.fitting.spec import Spec

ROLES = {
    "exposure": (
        _("Exposure"),
        _("What each count is in proportion to, such as the time at risk."),
    ),
    "trials": (_("Out of"), _("The total, where the response counts successes.")),
    "cluster": (_("Cluster by"), _("Rows that share it, such as one subject's, may miss alike.")),
}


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
        self.bend = controls.Choice({False: _("powers"), True: _("a spline")})
        self.bend.chosen.connect(self._bend)
        self.roles = {role: controls.Choice() for role in ROLES}
        for role, choice in self.roles.items():
            choice.setToolTip(controls.tooltip(ROLES[role][1]))
            choice.chosen.connect(partial(self._give_role, role))
        rows = {
            _("Degree"): self._degree_row,
            _("Bend by"): self.bend,
            "": self.intercept,
            _("Weights"): self.weights,
        }
        rows |= {ROLES[role][0]: choice for role, choice in self.roles.items()}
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

    def _give_role(self, role: str, column: Expression | None) -> None:
        what = _("set {option}").format(option=ROLES[role][0])
        self._workspace.change_spec(
            what, spec=modelling.with_role(self._workspace.document.spec, role, column)
        )

    def _bend(self, spline: bool) -> None:
        spec = self._workspace.document.spec
        if along := self._along:
            degree = spec.degree(along) if spec.degree(along) > 1 else 4 if spline else 1
            self._workspace.change_spec(
                _("set degree"), spec=spec.with_degree(along, min(degree, limits.POWER), spline)
            )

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
        self._form.setRowVisible(self.bend, "formula" in takes and degree > 0)
        self.bend.set_value(is_spline := bool(along and spec.is_spline(along)))
        caption = self._form.labelForField(self._degree_row)
        caption.setProperty("text", _("Terms") if is_spline else _("Degree"))
        for role, choice in self.roles.items():
            self._form.setRowVisible(choice, role in takes and len(document.table.columns) > 2)
            choice.offer(modelling.role_choices(document, role) if role in takes else {})
            choice.set_value(spec.roles[role])
        self._form.setRowVisible(self.intercept, "formula" in takes)
        self._form.setRowVisible(self.weights, "weights" in takes)
        self.formula.setVisible("formula" in takes)
        self.intercept.setChecked(spec.intercept)
        self.weights.offer(modelling.weightings(document, along))
        self.weights.set_value((spec.weights, bool(spec.weights and spec.weights_are_deviations)))
