"""Pinned models, side by side."""

from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit

from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.document import edits
from model.results.comparison import coefficients, compare, other_kinds
from model.results.regression import Regression
from model.results.result import Result
from model.views.sheet import Sheet

HOW = _(
    "Pin this model, then change it: the pinned one stays on the canvas, dashed, and in this table."
)


class Compared(NamedTuple):
    analysis: Result
    places: list[int]
    scores: Sheet | None
    word: str
    terms: Sheet | None
    others: Sheet | None
    other_places: list[int]


class CompareTab(Tab):
    key, title = "compare", _("Compare")
    changes_model = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._places: list[int] = []
        self.pin = controls.button(
            _("Pin this model"),
            lambda: workspace.edit(_("pin model"), edits.pin(workspace.document)),
        )
        self.active = controls.having(
            controls.Choice(), accessibleName=_("Model being edited"), minimumWidth=130
        )
        self.active.chosen.connect(self._activate)
        self.name = controls.having(
            QLineEdit(), accessibleName=_("Name of the model"), maximumWidth=160
        )
        self.name.editingFinished.connect(
            lambda: workspace.change_spec(
                _("rename model"), name=self.name.text().strip() or workspace.document.spec.name
            )
        )
        self.remove = controls.button(
            _("Remove"),
            lambda: workspace.edit(
                _("remove model"), edits.unpin(workspace.document, workspace.document.active)
            ),
        )
        self._several = controls.holding(
            controls.row(
                controls.label(_("Editing"), muted=True),
                self.active,
                controls.label(_("Name"), muted=True),
                self.name,
                self.remove,
            )
        )
        self.table = SheetView()
        self.terms, self.others = SheetView(), SheetView()
        self._other_places: list[int] = []
        self.others.row_clicked.connect(lambda row: self._activate(self._other_places[row]))
        self.word = controls.label(muted=True, wrap=True)
        self.table.row_clicked.connect(self._click)
        self.trees = QCheckBox(_("Boosted trees"))
        self.trees.setToolTip(
            _("Add a flexible model, as a yardstick of how much there is to gain")
        )
        self.trees.clicked.connect(self.work_again)
        workspace.opened.connect(lambda: self.trees.setChecked(False))
        bar = controls.row(self.pin, self._several, controls.STRETCH, self.trees, gap=16)
        self.hold(
            scrolling(
                controls.column(
                    bar, self.table, self.terms, self.others, self.word, controls.STRETCH, gap=4
                )
            )
        )

    def refresh(self) -> None:
        self._with_trees = self.trees.isChecked()  # for the worker, which may touch no widget
        super().refresh()

    def _click(self, row: int) -> None:
        if row < len(self._places):
            self._activate(self._places[row])

    def _activate(self, place: int) -> None:
        document = self.workspace.document
        if place != document.active and place < len(document.specs):
            self.workspace.edit(_("switch model"), edits.activate(document, place))

    def work(self, analysis: Result) -> Compared:
        if not isinstance(analysis, Regression):
            return Compared(analysis, [], None, "", None, *other_kinds(analysis, ()))
        places = sorted(each.document.active for each in (analysis, *analysis.pinned))
        scores = compare(analysis, self._with_trees)
        return Compared(
            analysis, places, *scores, coefficients(analysis), *other_kinds(analysis, places)
        )

    def present(self, found: Compared) -> None:
        analysis, self._places, sheet, word, terms, others, self._other_places = found
        document = analysis.document
        self.terms.show_sheet(terms)
        self.others.marked = None if sheet else document.active
        self.others.show_sheet(others)
        self.trees.setVisible(bool(sheet))
        self._several.setVisible(len(document.specs) > 1)
        self.active.offer(dict(enumerate(spec.name for spec in document.specs)))
        self.active.set_value(document.active)
        self.name.setText(document.spec.name)
        self.table.marked = self._places.index(document.active) if len(self._places) > 1 else None
        self.table.show_sheet(sheet)
        self.word.setText(word if len(self._places) > 1 else HOW)
