"""The descent's settings besides its rate, one click away."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField, whole_field
from model.core.text.numbers import exact
from model.core.translation import _
from model.descent.optimisers import OPTIMISERS, SOLVER
from model.descent.race import descent_of
from model.views.descent import MOST_STEPS, SCALINGS


def _share() -> NumberField:
    return NumberField(
        _("Type a number from 0 to just under 1."), lambda share: 0 <= share < 1, optional=False
    )


LABELS = {
    "optimiser": _("Rule"),
    "scaling": _("Scaling"),
    "loss": _("Loss"),
    "steps": _("Steps"),
    "decay": _("Decay"),
    "momentum": _("Momentum"),
    "smoothing": _("Smoothing"),
    "batch": _("Batch"),
    "seed": _("Seed"),
}
TIPS = {
    "steps": _("The most steps to take."),
    "decay": _("The rate at step t is rate / (1 + decay × t)."),
    "momentum": _("β: how much of the last move is kept."),
    "smoothing": _("β₂: how slowly the running mean of squared gradients forgets."),
    "batch": _("The rows that each step learns from."),
    "seed": _("Decides how the rows are shuffled for each pass."),
    "scaling": (
        _(
            "Scaling gives each column a mean of 0 and an SD of 1, which makes the bowl rounder."
            " Scaling unevenly makes it long on purpose, as a race needs."
        )
    ),
}


class DescentSettings(QFrame):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._workspace = workspace
        self.choices = {
            "optimiser": controls.Choice(
                {key: optimiser.label for key, optimiser in OPTIMISERS.items()}
            ),
            "scaling": controls.Choice(),
            "loss": controls.Choice({"squared": _("squared"), "absolute": _("absolute")}),
        }
        self.numbers = {
            "steps": whole_field(1, MOST_STEPS),
            "decay": NumberField(_("Type a number, zero or more."), lambda decay: decay >= 0),
            "momentum": _share(),
            "smoothing": _share(),
            "batch": whole_field(1, MOST_STEPS),
            "seed": whole_field(0, 10**9),
        }
        self._fields: dict[str, QWidget] = {**self.choices, **self.numbers}
        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._set, key))
        for key, field in self.numbers.items():
            field.entered.connect(partial(self._set, key))
        for key, tip in TIPS.items():
            self._fields[key].setToolTip(controls.tooltip(tip))
        self.form = controls.form({LABELS[key]: field for key, field in self._fields.items()})
        self.choices["scaling"].setMinimumContentsLength(20)
        self.setLayout(controls.column(self.form, margin=theme.MARGIN))
        workspace.playback.changed.connect(self._refresh)

    def _set(self, key: str, value: Any) -> None:
        if key in ("steps", "batch", "seed") and isinstance(value, float):
            value = int(value)
        self._workspace.descent.configure(
            False, **{key: 0 if key == "seed" and value is None else value}
        )

    def _refresh(self) -> None:
        descent = self._workspace.descent
        if not descent.race:
            return
        asked, used = descent.settings, descent.race.runs[0].settings
        chosen = SCALINGS[descent.race.runs[0].objective.scaling]
        automatic = _("automatic") if asked.scaling else _("auto: {value}").format(value=chosen)
        self.choices["scaling"].offer({None: automatic, **SCALINGS})
        rules = {key: optimiser.label for key, optimiser in OPTIMISERS.items()}
        run = descent.race.runs[0]
        self.choices["optimiser"].offer(
            rules if run.objective.convex else {"solver": SOLVER.label, **rules}
        )
        for key, choice in self.choices.items():
            choice.set_value(getattr(asked, key))
        for key, field in self.numbers.items():
            field.set_value(getattr(asked, key))
            value = exact(float(getattr(used, key) or 0), controls.decimal_mark())
            field.setPlaceholderText(_("auto: {value}").format(value=value))
        for key in ("momentum", "smoothing", "batch", "seed"):
            self.form.setRowVisible(self._fields[key], key in run.optimiser.settings)
        descending = descent_of(self._workspace.analysis)
        has_choice = bool(descending and len(descending.losses) > 1)
        self.form.setRowVisible(self.choices["loss"], has_choice)
