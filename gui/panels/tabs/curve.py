"""A curve's parameters: each can be tried on a slider, fixed or bounded."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSlider, QWidget

from gui import theme
from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.core.text.numbers import round_to_step
from model.core.translation import _
from model.methods.curve.equations import meanings
from model.methods.curve.model import CurveModel
from model.methods.curve.options import Parameter, with_parameter
from model.methods.curve.result import FittedCurve

NOTCHES = 200


class ParameterRow:
    def __init__(self, name: str, meaning: str) -> None:
        self.name = controls.having(controls.label(name), toolTip=controls.tooltip(meaning))
        self.slider = controls.having(
            QSlider(Qt.Orientation.Horizontal),
            minimum=-NOTCHES,
            maximum=NOTCHES,
            pageStep=NOTCHES // 10,
            minimumWidth=90,
        )
        self.value = NumberField(optional=False)
        self.low = NumberField()
        self.high = NumberField()
        self.fixed = QCheckBox()
        self.meaning = controls.Caption(ink="muted")
        self.meaning.setText(meaning)
        # Each with its column's heading, and the name that is read aloud.
        self.cells: list[tuple[QWidget, str, str]] = [
            (self.name, "", "{name}"),
            (self.slider, _("Try"), _("Try {name}")),
            (self.value, _("Value"), _("Value {name}")),
            (self.fixed, _("Fix"), _("Fix {name}")),
            (self.low, _("At least"), _("At least {name}")),
            (self.high, _("At most"), _("At most {name}")),
            (self.meaning, "", "{name}"),
        ]
        for cell, _title, spoken in self.cells:
            cell.setAccessibleName(spoken.format(name=name))
        self.value.setFixedWidth(96)
        self.low.setFixedWidth(64)
        self.high.setFixedWidth(64)


class CurveTab(Tab):
    key, title, shows = "parameters", _("Parameters"), FittedCurve
    spoils = False
    changes_model, tallness = True, 0.27

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.rows: dict[str, ParameterRow] = {}
        self._model: CurveModel | None = None
        self._reaches: list[float] = []
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(3)
        self._grid.setHorizontalSpacing(theme.MARGIN)
        self.refit = controls.button(
            _("Fit from my curve"),
            self._fit_from_here,
            _("Use these values as the start, and find the minimum nearest to them"),
        )
        self.release = controls.button(
            _("Free all, and search again"),
            lambda: workspace.change_spec(_("free parameters"), parameters=()),
        )
        self.hold(
            scrolling(
                controls.column(
                    self._grid,
                    controls.row(self.refit, self.release, controls.STRETCH),
                    controls.STRETCH,
                    gap=4,
                )
            )
        )
        workspace.display_changed.connect(self._show_values)

    def refresh(self) -> None:
        super().refresh()
        analysis = self.workspace.analysis
        if self.applies() and not analysis.model and analysis.spec.options.parameters:
            self.explain(None)  # a start or a bound may be what stands in the way

    def present(self, analysis: FittedCurve) -> None:
        model = self._model = analysis.model
        names = [*(name for name, _value in model.estimates), *model.fixed]
        about = meanings(analysis.spec)
        if names != list(self.rows) or [row.meaning.text() for row in self.rows.values()] != [
            about.get(_bare(n), "") for n in names
        ]:
            self._rebuild({name: about.get(_bare(name), "") for name in names})
        self._reaches = analysis.reaches()
        given = {each.name: each for each in analysis.spec.options.parameters}
        for name, row in self.rows.items():
            setting = given.get(_bare(name), Parameter(name))
            row.fixed.setChecked(setting.fixed)
            row.low.set_value(setting.low)
            row.high.set_value(setting.high)
            row.slider.setEnabled(not setting.fixed)
        self.release.setVisible(bool(analysis.spec.options.parameters))
        self._show_values()

    def _rebuild(self, about: dict[str, str]) -> None:
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self.rows = {name: ParameterRow(name, meaning) for name, meaning in about.items()}
        for line, (name, row) in enumerate(self.rows.items(), 1):
            for place, (cell, title, _spoken) in enumerate(row.cells):
                self._grid.addWidget(cell, line, place)
                if line == 1:
                    self._grid.addWidget(controls.label(title, muted=True), 0, place)
            row.slider.actionTriggered.connect(
                lambda _action, line=line, row=row: self._slide(
                    line - 1, row.slider.sliderPosition()
                )
            )
            row.value.entered.connect(partial(self._type, line - 1, name))
            row.fixed.clicked.connect(
                lambda on, name=name, row=row: self._set(
                    name, fixed=on, start=row.value.value if on else None
                )
            )
            row.low.entered.connect(lambda low, name=name: self._set(name, low=low))
            row.high.entered.connect(lambda high, name=name: self._set(name, high=high))
        self._grid.setColumnStretch(1, 2)
        self._grid.setColumnStretch(6, 3)

    @property
    def _values(self) -> list[float]:
        assert self._model
        tried = self.workspace.display.my_values
        fitted = self._model.coefficients.tolist()
        return list(tried) if tried and len(tried) == len(fitted) else fitted

    def _show_values(self) -> None:
        if not self._model:
            return
        values = [*self._values, *self._model.fixed.values()]
        for place, (row, value) in enumerate(zip(self.rows.values(), values, strict=True)):
            reach = self._reaches[place] if place < len(self._reaches) else None
            row.value.set_value(round_to_step(value, reach / 1e4) if reach else value)
            if reach and not row.slider.isSliderDown():
                row.slider.setValue(
                    round(
                        min(max((value - self._model.coefficients[place]) / reach, -1), 1) * NOTCHES
                    )
                )
        self.refit.setVisible(
            self.workspace.display.my_values is not None and self._model.groups == 1
        )

    def _try(self, place: int, value: float) -> None:
        values = self._values
        values[place] = value
        self.workspace.change_display(my_values=tuple(values), owner="mine")

    def _slide(self, place: int, notch: int) -> None:
        assert self._model
        self._try(
            place, float(self._model.coefficients[place]) + self._reaches[place] * notch / NOTCHES
        )

    def _type(self, place: int, name: str, value: float) -> None:
        if self.rows[name].fixed.isChecked():
            self._set(name, start=value)
        else:
            self._try(place, value)

    def _set(self, name: str, **changes: Any) -> None:
        spec = with_parameter(self.workspace.document.spec, _bare(name), **changes)
        self.workspace.change_spec(_("set {parameter}").format(parameter=_bare(name)), spec=spec)

    def _fit_from_here(self) -> None:
        assert self._model
        spec = self.workspace.document.spec
        for name, value in zip(self._model.parameters, self._values, strict=False):
            spec = with_parameter(spec, name, start=value)
        self.workspace.change_spec(_("set starting values"), spec=spec)


def _bare(name: str) -> str:
    """Without its level: a setting holds for every level's curve."""
    return name.partition("[")[0]
