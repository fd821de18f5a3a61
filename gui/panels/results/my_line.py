"""The two numbers of "My line", which can be typed."""

from PySide6.QtWidgets import QWidget

from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.core.text.numbers import date_text
from model.core.translation import _
from model.descent.scene import Scene
from model.results.my_line import as_shown, origin_of, retyped, summands_of


class MyLineFields(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.intercept, self.slope = (
            NumberField(accepts=lambda value: abs(value) < 1e140, optional=False)
            for _each in range(2)
        )
        self._form = controls.form(
            {_("My intercept"): self.intercept, _("My slope"): self.slope}, 10
        )
        self.setLayout(self._form)
        for field in (self.intercept, self.slope):
            field.entered.connect(self._retype)

    def refresh(self, scene: Scene) -> None:
        line, result = scene.display.my_line, scene.regression
        self.setVisible(bool(line and result and result.view.plain))
        if not (line and result and result.view.plain):
            return
        origin = origin_of(result)
        name = _("At {origin}").format(origin=date_text(origin)) if origin else _("My intercept")
        self._form.labelForField(self.intercept).setProperty("text", name)
        parts = summands_of(line, result)
        for field, part in zip((self.intercept, self.slope), parts, strict=True):
            field.set_value(as_shown(part, result))

    def _retype(self) -> None:
        scene = self._workspace.scene
        if (line := scene.display.my_line) and scene.regression:
            typed = self.intercept.value or 0.0, self.slope.value or 0.0
            self._workspace.change_display(
                my_line=retyped(line, scene.regression, *typed), owner="mine"
            )
