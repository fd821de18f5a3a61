"""A classifier's tabs: the five compared, its confusions, and each class's terms."""

import numpy as np

from gui.panels.tabs.tab import Tab, scrolling
from gui.plots.plot import Plot
from gui.plots.small_figures import threshold_figures
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.document.switching import with_method
from model.methods.classifiers.estimators import ESTIMATORS
from model.methods.classifiers.result import Classification
from model.views.sheet import Sheet


class FiveTab(Tab):
    title, needs = "Compare five", "classes"
    follows_drags = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = SheetView()
        self.table.row_clicked.connect(self._choose)
        self.hold(scrolling(controls.column(self.table, controls.STRETCH)))

    def work(self, analysis: Classification) -> Sheet:
        return analysis.comparison

    def present(self, sheet: Sheet) -> None:
        self.table.marked = list(ESTIMATORS).index(self.workspace.analysis.spec.method)
        self.table.show_sheet(sheet)

    def _choose(self, row: int) -> None:
        if row < len(ESTIMATORS) and row != self.table.marked:
            self.workspace.edit(
                "choose model",
                with_method(self.workspace.document, list(ESTIMATORS)[row]),
            )


class ConfusionTab(Tab):
    title, needs = "Confusion", "classes"
    follows_drags = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._analysis: Classification | None = None
        self.table = SheetView()
        self.table.cell_clicked.connect(self._select)
        self.plots = Plot("ROC curve", 0.9), Plot("Precision and recall", 0.9)
        hint = controls.label(
            "Cross-validated. Click a cell to select its rows.", muted=True, wrap=True
        )
        layout = controls.row(
            scrolling(controls.column(self.table, hint, controls.STRETCH)), *self.plots, gap=0
        )
        for place, share in enumerate((5, 4, 4)):
            layout.setStretch(place, share)
        self.hold(layout)

    def work(self, analysis: Classification) -> Classification:
        _ = analysis.confusion, analysis.validated.areas
        return analysis

    def present(self, analysis: Classification) -> None:
        self._analysis = analysis
        self.table.show_sheet(analysis.confusion)
        figures = (
            threshold_figures(analysis.validated, analysis.classes[1])
            if len(analysis.classes) == 2
            else ()
        )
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
    title, needs = "Terms", "text"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table = SheetView()
        self.hold(scrolling(controls.column(self.table, controls.STRETCH)))

    def work(self, analysis: Classification) -> Sheet | None:
        return analysis.top_terms

    def present(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet)
