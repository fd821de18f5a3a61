"""The controls for a method's options, made from their declarations."""

from PySide6.QtWidgets import QFormLayout, QWidget

from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.core.text.numbers import exact
from model.core.translation import _
from model.fitting.options import Option


class DeclaredRows:
    """It keeps a row of `form` for each option that has been seen, and shows those that apply."""

    def __init__(self, workspace: Workspace, form: QFormLayout, place: str, first_row: int) -> None:
        self._workspace, self._form, self._place, self._first = workspace, form, place, first_row
        self.fields: dict[str, controls.Choice | NumberField] = {}
        self._options: dict[str, Option] = {}
        self._throttle = Throttle(workspace, self._refresh)
        workspace.document_changed.connect(self._throttle.request)
        workspace.analysis_changed.connect(self._throttle.request)
        self._refresh()

    def _refresh(self) -> None:
        spec, model = self._workspace.document.spec, self._workspace.analysis.model
        settings = [(each, value) for each, value in spec.settings if each.place == self._place]
        self._options = {each.name: each for each, _value in settings if each.applies(spec, model)}
        row = self._first
        for each, value in settings:
            if each.name not in self.fields:
                self._add(each, row)
            field = self.fields[each.name]
            row = max(row, self._row_of(field) + 1)
            self._form.labelForField(field).setProperty("text", each.label)
            field.setAccessibleName(each.label)
            if isinstance(field, controls.Choice):
                usual = () if each.choices else sorted({*each.usual, value})
                field.offer(dict(each.choices or {n: each.word(n, spec) for n in usual}))
            elif each.automatic:
                automatic = exact(each.automatic(spec, model), controls.decimal_mark())
                field.setPlaceholderText(_("auto: {value}").format(value=automatic))
            field.set_value(value)
        for name, field in self.fields.items():
            self._form.setRowVisible(field, name in self._options)

    def _row_of(self, field: object) -> int:
        items = (
            self._form.itemAt(row, QFormLayout.ItemRole.FieldRole)
            for row in range(self._form.rowCount())
        )
        return next(row for row, item in enumerate(items) if item and item.widget() is field)

    def _add(self, each: Option, row: int) -> None:
        def change(value: object) -> None:
            if now := self._options.get(each.name):
                what = _("set {option}").format(option=now.label)
                self._workspace.change_spec(what, **{each.name: now.read(value)})

        field: controls.Choice | NumberField
        if each.choices or each.usual:
            field = controls.Choice()
            field.chosen.connect(change)
        else:
            field = NumberField(
                _("Type {wanted}.").format(wanted=each.wanted),
                each.allows,
                optional=each.default is None,
            )
            field.entered.connect(change)
        self.fields[each.name] = field
        self._form.insertRow(row, controls.label(each.label, muted=True), field)
        # A late widget would come last under the Tab key, wherever it stands.
        if above := self._form.itemAt(row - 1, QFormLayout.ItemRole.FieldRole):
            before = above.widget()
            if before and field.window() is before.window():
                QWidget.setTabOrder(before, field)
