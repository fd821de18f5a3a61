"""Predictions for typed values or a whole table, and x from readings of y."""

from functools import partial
from typing import cast

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from gui.dialogs import paths
from gui.panels.tabs.tab import Tab, scrolling
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack
from model.core.expressions.tree import names_in
from model.core.notices import Notice
from model.core.text.numbers import cell_text, round_to_step
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.receipt import Use
from model.document.document import Document
from model.fitting.model import Model, ParametricModel
from model.fitting.rows import Input
from model.results.analysis import Analysis
from model.results.answers import Answer, backwards, forwards
from model.results.calibration import invertible_along
from model.results.prediction import (
    predict_document,
    unmatched,
    with_computed,
)


class PredictTab(Tab):
    key, title = "predict", _("Predict")
    needs_rows, tallness = False, 0.25

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._analysis: Analysis | None = None
        self._asked: object = None
        self.fields: dict[str, QLineEdit | controls.Choice] = {}
        self.direction = controls.having(controls.Choice(), accessibleName=_("Direction"))
        self.direction.chosen.connect(self._turn)
        workspace.opened.connect(lambda: setattr(self, "_asked", None))
        self._form = controls.form({})
        self.open = controls.button(_("Predict a table…"), self._predict_table)
        self.test = controls.button(
            _("Test on a table…"),
            workspace.test_file_asked.emit,
            _("Its rows join the canvas as test rows, with squares and an R² of their own"),
        )
        self.copy = controls.button(_("Copy as spreadsheet formula"), self._copy_inverse)
        self.answers, self.word = SheetStack(), controls.label(wrap=True)
        self.word.setProperty("warning", True)
        self._answering = Lane(self)
        self._answering.refused.connect(lambda reason: self._show_answer(Answer([], reason)))
        self._reading = Lane(self, _("Predicting"))
        self._reading.refused.connect(workspace.say)
        asking = scrolling(
            controls.column(
                self.direction,
                self._form,
                controls.row(self.open, self.test, self.copy, controls.STRETCH, gap=6),
                controls.STRETCH,
                gap=6,
            )
        )
        self._row = controls.row(
            asking,
            scrolling(controls.column(self.word, self.answers, controls.STRETCH, gap=4)),
            gap=0,
        )
        self._row.setStretch(1, 3)
        self.hold(self._row)

    @property
    def _model(self) -> Model:
        assert self._analysis and self._analysis.model
        return self._analysis.model

    def present(self, analysis: Analysis) -> None:
        self._analysis, model = analysis, analysis.model
        along = invertible_along(model) if isinstance(model, ParametricModel) else None
        inverse = self.workspace.display.calibrating
        response = shortened(analysis.spec.columns[0], 20)
        self.direction.offer(
            {
                False: _("{response} from {predictor}").format(
                    response=response, predictor=shortened(along, 20)
                ),
                True: _("{predictor} from {response} (calibration)").format(
                    predictor=shortened(along, 20), response=response
                ),
            }
            if along
            else {}
        )
        self.direction.set_value(bool(inverse) if along else None)
        self.direction.setVisible(bool(along))
        self._row.setStretch(0, 6 if model and model.reads_text else 2)
        self._rebuild()

    def _rebuild(self) -> None:
        model, spec = self._model, self._model.spec
        names = [
            name
            for name in spec.columns
            if name in spec.predictors or (spec.weights and name in names_in(spec.weights))
        ]
        if self.direction.value and isinstance(model, ParametricModel):
            names = [
                spec.columns[0],
                *(name for name in spec.predictors if name != invertible_along(model)),
            ]
        asked = [(name, model.inputs[name].kind, model.inputs[name].levels) for name in names]
        if asked != self._asked:
            typed = self.workspace.display.typed
            self._asked = asked
            self.fields = {
                name: self._field(name, model.inputs[name], typed.get(name)) for name in names
            }
            while self._form.rowCount():
                self._form.removeRow(0)
            for name, field in self.fields.items():
                self._form.addRow(
                    controls.having(
                        controls.label(shortened(name, 18), muted=True),
                        toolTip=controls.tooltip(name),
                    ),
                    field,
                )
        self.open.setVisible(not self.direction.value)
        can_test = "test" in spec.method.takes and self._analysis and self._analysis.training
        self.test.setVisible(bool(can_test and not self.direction.value))
        self.copy.setVisible(bool(self.direction.value and cast(ParametricModel, model).line))
        self._answer()

    def _field(self, name: str, known: Input, typed: str | None) -> QLineEdit | controls.Choice:
        field: QWidget
        if known.levels:
            field = controls.Choice({level: level for level in known.levels})
            field.set_value(
                typed if typed in known.levels else cell_text(known.typical, known.kind)
            )
            field.chosen.connect(partial(self._note, name))
        else:
            typical = (
                known.typical
                if isinstance(known.typical, str)
                else round_to_step(known.typical, (known.high - known.low) / 20 or 1e-9)
            )
            field = QLineEdit(typed or cell_text(typical, known.kind, controls.decimal_mark()))
            if known.kind == "text":
                field.setPlaceholderText(_("Type a sentence"))
            elif self.direction.value:
                field.setToolTip(_("One reading, or replicates with spaces between them"))
            field.textEdited.connect(partial(self._note, name))
        field.setAccessibleName(name)
        return field

    def _turn(self, calibrating: bool) -> None:
        self.workspace.note_typed(calibrating, self.workspace.display.typed)
        self._rebuild()

    def _note(self, name: str, text: str) -> None:
        display = self.workspace.display
        self.workspace.note_typed(display.calibrating, {**display.typed, name: text})
        self._answer()

    def _typed(self) -> dict[str, str]:
        return {
            name: field.text() if isinstance(field, QLineEdit) else field.value
            for name, field in self.fields.items()
        }

    def _answer(self) -> None:
        assert self._analysis
        work = backwards if self.direction.value else forwards
        self._answering.submit(
            partial(work, self._analysis, self._typed(), controls.decimal_mark()), self._show_answer
        )

    def _show_answer(self, answer: Answer) -> None:
        self.answers.show_sheets(answer.sheets)
        self.word.setText(answer.word)
        self.word.setVisible(bool(answer.word))
        if self.isVisible() and self._analysis is self.workspace.analysis:
            self.workspace.annotate(answer.guide)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = None
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.workspace.annotate(None)

    def _copy_inverse(self) -> None:
        from model.export.spreadsheet import inverse_formula

        QApplication.clipboard().setText(
            inverse_formula(cast(ParametricModel, self._model), controls.decimal_mark())
        )
        said = _("Copied a formula that reads {response} from A2.").format(
            response=self._model.spec.response_label
        )
        self.workspace.say(Notice("info", "copied", said))

    def _predict_table(self) -> None:
        from gui.dialogs.matching import MatchingDialog
        from gui.dialogs.predictions import PredictionsDialog
        from model.files.opening import open_document

        assert self._analysis
        model, conventions = self._model, self._analysis.document.conventions
        if not (path := paths.ask_to_open(self, _("Predict a table"))):
            return
        trained_on = self._analysis.document.table
        others = [source] if (source := self.workspace.source_file) else []

        def score(document: Document) -> None:
            document = document.with_table(
                with_computed(document.table, trained_on, model.spec.predictors)
            )
            matched: dict[str, str] = {}
            if candidates := unmatched(model, document.table):
                dialog = MatchingDialog(self, candidates)
                accepted, matched = dialog.exec(), dialog.matched
                dialog.deleteLater()
                if not accepted:
                    return
            self._reading.submit(
                lambda: predict_document(model, document, matched),
                lambda found: PredictionsDialog(
                    self, path, document.decimal_mark, *found, others
                ).open(),
            )

        purpose = Use(tuple(model.spec.predictors), conventions)
        self._reading.submit(lambda: open_document(path, purpose=purpose)[0], score)
