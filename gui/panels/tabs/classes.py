"""A classifier's tabs: the five compared, its confusions, and each class's terms."""

import numpy as np

from gui.panels.tabs.tab import Tab, scrolling
from gui.plots.plot import Plot
from gui.plots.small_figures import side_figures
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.document.switching import with_method
from model.fitting.method import Method
from model.methods.classifiers.result import Classification
from model.views.sheet import Sheet


class FiveTab(Tab):
    key, title, shows = "five", _("Compare five"), Classification
    follows_drags = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = SheetView()
        self._rivals: list[Method] = []
        self.table.row_clicked.connect(self._choose)
        self.hold(scrolling(controls.column(self.table, controls.STRETCH)))

    def work(self, analysis: Classification) -> Classification:
        _ready = analysis.comparison
        return analysis

    def present(self, analysis: Classification) -> None:
        self._rivals = list(analysis.rivals)
        self.table.marked = self._rivals.index(analysis.method)
        self.table.show_sheet(analysis.comparison)

    def _choose(self, row: int) -> None:
        if row < len(self._rivals) and row != self.table.marked:
            changed = with_method(self.workspace.document, self._rivals[row])
            self.workspace.edit(_("choose model"), changed)


class ConfusionTab(Tab):
    key, title, shows = "confusion", _("Confusion"), Classification
    follows_drags = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._analysis: Classification | None = None
        self.table = SheetView()
        self.table.cell_clicked.connect(self._select)
        self.plots = Plot(_("ROC curve"), 0.9), Plot(_("Precision and recall"), 0.9)
        hint = controls.label(
            _("Cross-validated. Click a cell to select its rows."), muted=True, wrap=True
        )
        layout = controls.row(
            scrolling(controls.column(self.table, hint, controls.STRETCH)), *self.plots, gap=0
        )
        for place, share in enumerate((5, 4, 4)):
            layout.setStretch(place, share)
        self.hold(layout)

    def work(self, analysis: Classification) -> Classification:
        _ready = analysis.confusion, analysis.validated.areas
        return analysis

    def present(self, analysis: Classification) -> None:
        self._analysis = analysis
        self.table.show_sheet(analysis.confusion)
        figures = side_figures(analysis)
        for plot in self.plots:
            plot.setVisible(bool(figures))
        for plot, figure in zip(self.plots, figures, strict=False):
            plot.show_figure(figure)

    def _select(self, true: int, predicted: int) -> None:
        if self._analysis and self._analysis.training:
            verdicts = self._analysis.validated
            self.workspace.select(
                self._analysis.training.ids[
                    np.flatnonzero((verdicts.labels == true) & (verdicts.predicted == predicted))
                ]
            )


class TermsTab(Tab):
    key, title, shows = "terms", _("Terms"), Classification

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = SheetView()
        self.hold(scrolling(controls.column(self.table, controls.STRETCH)))

    def applies(self) -> bool:
        model = self.workspace.analysis.model
        return super().applies() and bool(model and model.reads_text)

    def work(self, analysis: Classification) -> Sheet | None:
        return analysis.top_terms

    def present(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet)
