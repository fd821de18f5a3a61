"""The recipe of generated data, and the button that draws it again."""

from dataclasses import replace
from functools import partial
from typing import Any

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField, whole_field
from model.core.translation import _
from model.examples.generator import SHAPES, Simulation
from model.results.analysis import Analysis

LABELS = {
    "rows": _("Rows"),
    "predictors": _("Predictors"),
    "noise": _("Noise"),
    "outliers": _("Outliers"),
    "seed": _("Seed"),
}
WHOLE_NUMBERS = {
    "rows": (3, 10**7),
    "predictors": (1, 20),
    "outliers": (0, 10**6),
    "seed": (0, 10**9),
}


class GeneratorTab(Tab):
    key, title = "generator", _("Generator")
    spoils = False
    needs_model = needs_rows = False
    changes_model, tallness = True, 0.22

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.shape = controls.Choice({name: name for name in SHAPES})
        self.shape.chosen.connect(partial(self._change, "shape"))
        self.fields = {
            name: whole_field(*span, optional=False) for name, span in WHOLE_NUMBERS.items()
        }
        self.fields["noise"] = NumberField(
            _("Type a number from 0 to 1000."), lambda sd: 0 <= sd <= 1000, optional=False
        )
        for name, field in self.fields.items():
            field.entered.connect(partial(self._change, name))
        self.again = controls.button(_("Draw again"), self._draw_again)
        self.words = controls.label(wrap=True)
        forms = (
            controls.form({_("Shape"): self.shape} | self._named("rows", "predictors")),
            controls.form(self._named("noise", "outliers", "seed")),
        )
        side = controls.column(
            controls.row(self.again, controls.STRETCH), self.words, controls.STRETCH
        )
        layout = controls.row(*forms, side, margin=theme.MARGIN, gap=2 * theme.MARGIN)
        for place, share in enumerate((3, 2, 5)):
            layout.setStretch(place, share)
        self.hold(layout)

    def _named(self, *names: str) -> dict[str, Any]:
        return {LABELS[name]: self.fields[name] for name in names}

    def applies(self) -> bool:
        return self.workspace.demo.simulation is not None

    def present(self, analysis: Analysis) -> None:
        if simulation := self.workspace.demo.simulation:
            self.shape.set_value(simulation.recipe.shape)
            for name, field in self.fields.items():
                field.set_value(getattr(simulation.recipe, name))
            self.words.setText(simulation.sentence(analysis))

    def _change(self, name: str, value: Any) -> None:
        if simulation := self.workspace.demo.simulation:
            change: dict[str, Any] = {name: int(value) if name in WHOLE_NUMBERS else value}
            same_model = name not in ("shape", "predictors")
            self.workspace.simulate(Simulation(replace(simulation.recipe, **change)), same_model)

    def _draw_again(self) -> None:
        workspace = self.workspace
        if workspace.demo.simulation and not workspace.out_of_date:
            workspace.simulate(workspace.demo.simulation.again(workspace.analysis), same_model=True)
