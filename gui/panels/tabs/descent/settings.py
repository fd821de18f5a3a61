"""The descent's settings: the two that matter first, and the rest one click away."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.numbers import exact
from model.core.translation import _
from model.descent.optimisers import OPTIMISERS, SOLVER
from model.descent.race import descent_of
from model.views.descent import MOST_STEPS, SCALINGS


def _share() -> controls.NumberField:
    return controls.NumberField(
        _("Type a number from 0 to just under 1."), lambda share: 0 <= share < 1, optional=False
    )


LABELS = {
    "optimiser": _("Rule"),
    "scaling": _("Scaling"),
    "loss": _("Loss"),
    "rate": _("Rate"),
    "steps": _("Steps"),
    "decay": _("Decay"),
    "momentum": _("Momentum"),
    "smoothing": _("Smoothing"),
    "batch": _("Batch"),
    "seed": _("Seed"),
}
TIPS = {
    "rate": (
        _(
            "Each step is the gradient times this rate. Left empty, one is chosen that is good to"
            " watch."
        )
    ),
    "steps": _("The most steps to take."),
    "decay": _("The rate at step t is rate / (1 + decay × t)."),
    "momentum": _("β: how much of the last move is kept."),
    "smoothing": _("β₂: how slowly the running mean of squared gradients forgets."),
    "batch": _("The rows that each step learns from."),
    "seed": _("Decides how the rows are shuffled for each pass."),
    "scaling": (
        _(
            "Standardising gives each column mean 0 and SD 1; decorrelating also removes their"
            " overlap. Stretching makes the bowl long, as a race needs."
        )
    ),
}


class DescentSettings(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.choices = {
            "optimiser": controls.Choice(
                {key: optimiser.label for key, optimiser in OPTIMISERS.items()}
            ),
            "scaling": controls.Choice(),
            "loss": controls.Choice({"squared": _("squared"), "absolute": _("absolute")}),
        }
        self.numbers = {
            "rate": controls.NumberField(_("Type a number above zero."), lambda rate: rate > 0),
            "steps": controls.whole_field(1, MOST_STEPS),
            "decay": controls.NumberField(
                _("Type a number, zero or more."), lambda decay: decay >= 0
            ),
            "momentum": _share(),
            "smoothing": _share(),
            "batch": controls.whole_field(1, MOST_STEPS),
            "seed": controls.whole_field(0, 10**9),
        }
        self._fields: dict[str, QWidget] = {**self.choices, **self.numbers}
        for key, choice in self.choices.items():
            choice.chosen.connect(partial(self._set, key))
        for key, field in self.numbers.items():
            field.entered.connect(partial(self._set, key))
        for key, tip in TIPS.items():
            self._fields[key].setToolTip(controls.tooltip(tip))
        first = ("optimiser", "rate", "scaling")
        self._form = form = controls.form({LABELS[key]: self._fields[key] for key in first})
        form.setVerticalSpacing(3)
        self.setLayout(form)
        self.more = QFrame(self, Qt.WindowType.Popup)
        self.more.setObjectName("popup")
        self.more_form = controls.form(
            {LABELS[key]: field for key, field in self._fields.items() if key not in first}
        )
        self.more.setLayout(controls.column(self.more_form, margin=theme.MARGIN))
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
        self._form.setRowVisible(self.numbers["rate"], run.optimiser is not SOLVER)
        for key, choice in self.choices.items():
            choice.set_value(getattr(asked, key))
        for key, field in self.numbers.items():
            field.set_value(getattr(asked, key))
            value = exact(float(getattr(used, key) or 0), controls.decimal_mark())
            field.setPlaceholderText(_("auto: {value}").format(value=value))
        for key in ("momentum", "smoothing", "batch", "seed"):
            self.more_form.setRowVisible(self._fields[key], key in run.optimiser.settings)
        descending = descent_of(self._workspace.analysis)
        has_choice = bool(descending and len(descending.losses) > 1)
        self.more_form.setRowVisible(self.choices["loss"], has_choice)
