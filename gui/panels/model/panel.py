"""The model, its response and its predictors. Each row shows only where it applies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.panels.model.columns import ColumnPicker
from gui.panels.model.curve import CurvePicker
from gui.panels.model.declared import DeclaredRows
from gui.panels.model.options import MoreOptions
from gui.panels.model.pen import PenPicker
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.expressions.tree import Name, label
from model.core.translation import _
from model.document import modelling
from model.fitting.spec import Spec
from model.methods.curve.options import CurveOptions
from model.methods.linear.least_squares import OLS
from model.methods.registry import METHODS
from model.methods.starting import explaining, with_listed


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.method, self.response = controls.Choice(), controls.Choice()
        self.method.offer_groups(
            {
                key: (method.purpose.value, method.label)
                for key, method in METHODS.items()
                if not method.listed_as
            }
        )
        self.predictors = ColumnPicker(_("Predictors"), _("Tick several predictors"))
        self.along, self.colour = controls.Choice(), controls.Choice()
        self.pen = PenPicker(workspace)
        self.separate = QCheckBox(_("A line for each"))
        self._form = controls.form(
            {
                _("Response"): self.response,
                _("Predictors"): self.predictors,
                _("Model"): self.method,
                _("Click adds"): self.pen,
                _("Plot along"): self.along,
                _("Colour by"): self.colour,
                "": self.separate,
            },
            10,
        )
        self.curve = CurvePicker(workspace)
        self._form.insertRow(3, self.curve)
        self.declared = DeclaredRows(workspace, self._form, "first", 5)
        self.options = MoreOptions(workspace)
        self.disclosure = controls.Disclosure(_("More options"), self.options)
        self.setLayout(controls.column(self._form, self.disclosure, self.options, gap=4))

        def change(what: str, rule: Callable[..., Spec], *arguments: object) -> None:
            workspace.change_spec(what, spec=rule(workspace.document, *arguments))

        self.method.chosen.connect(
            lambda key: workspace.edit(_("choose model"), with_listed(workspace.document, key))
        )
        self.response.chosen.connect(self._choose_response)
        self.predictors.replaced.connect(
            lambda name: change(_("choose predictor"), modelling.with_only, name)
        )
        self.predictors.ticked.connect(
            lambda name, on: change(_("choose predictors"), modelling.with_ticked, name, on)
        )
        self.separate.clicked.connect(
            lambda on: change(_("a line for each"), modelling.with_lines_for, self.colour.value, on)
        )
        self.along.chosen.connect(lambda name: workspace.change_look(along=name))
        self.colour.chosen.connect(lambda name: workspace.change_look(colour=name))
        workspace.document_changed.connect(self._follow_document)
        workspace.analysis_changed.connect(self._follow_analysis)
        workspace.display_changed.connect(self._follow_analysis)
        self._follow_document()
        self._follow_analysis()

    def _choose_response(self, name: str | None) -> None:
        workspace, what = self._workspace, _("choose response")
        if name and workspace.document.is_undecided and workspace.document.spec.method is OLS:
            workspace.attempt_in_background(what, partial(explaining, response=name))
        elif name:
            workspace.change_spec(what, spec=modelling.with_response(workspace.document, name))

    def _follow_document(self) -> None:
        document = self._workspace.document
        spec = document.spec
        self.method.set_value(spec.method.listed_as or spec.method.key)
        self._form.setRowVisible(self.curve, isinstance(spec.options, CurveOptions))
        responses: dict[str | None, str] = {
            name: name for name in modelling.possible_responses(document)
        }
        if spec.response and not isinstance(spec.response, Name):
            responses[None] = label(spec.response)
        self.response.offer(responses)
        self.response.set_value(spec.response.name if isinstance(spec.response, Name) else None)
        self._form.setRowVisible(self.response, "response" in spec.method.takes)
        caption = self._form.labelForField(self.predictors)
        caption.setProperty(
            "text", _("Predictors") if "response" in spec.method.takes else _("Columns")
        )
        self.predictors.show_columns(document.table.names, spec.explanatory)

    def _follow_analysis(self) -> None:
        analysis = self._workspace.analysis
        slicer = analysis.slicer
        can_part = analysis.method.takes & {"formula", "groups"}
        predictors, columns = analysis.spec.explanatory, analysis.document.table.columns
        words = [
            c.name for c in columns if c.kind == "text" or (slicer and c.name == slicer.colour)
        ]
        colours = [name for name in words if slicer and name != slicer.along]
        self.along.offer({name: name for name in predictors})
        self.colour.offer({"": _("none"), **{name: name for name in colours}})
        self._form.setRowVisible(self.along, bool(slicer) and len(predictors) > 1)
        self._form.setRowVisible(
            self.pen, bool(analysis.view.pen and self._workspace.display.edit_points)
        )
        self._form.setRowVisible(self.colour, bool(colours))
        self._form.setRowVisible(
            self.separate, bool(slicer and slicer.colour and analysis.rows and can_part)
        )
        if slicer:
            self.along.set_value(slicer.along)
            self.colour.set_value(slicer.colour or "")
            spec = analysis.spec
            chosen = slicer.colour in predictors and any(
                term not in spec.added for term in spec.terms_of(slicer.colour or "")
            )
            if "groups" in spec.method.takes:
                self.separate.setText(_("A curve for each"))
            else:
                self.separate.setText(_("A slope for each") if chosen else _("A line for each"))
            self.separate.setChecked(modelling.has_lines_for(spec, slicer.colour))
