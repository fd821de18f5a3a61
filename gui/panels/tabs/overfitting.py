"""The error on seen and on unseen rows, against the degree of the curve."""

from dataclasses import replace

from gui.panels.tabs.tab import USUAL_SHARE, Tab
from gui.plots.side_plots import ErrorPlot
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.analysis import Analysis
from model.results.complexity import by_degree, in_words
from model.results.regression import Regression, has_residuals
from model.views.charts import ErrorCurves


class OverfittingTab(Tab):
    key, title, shows = "overfitting", _("Over-fitting"), Regression
    changes_model, follows_drags = True, False
    share = USUAL_SHARE

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._known: tuple[object, ErrorCurves] | None = None
        self.plot, self.words = ErrorPlot(_("Error against degree")), controls.paragraph(5)
        self.plot.chosen.connect(self._choose)
        self.hold(controls.column(self.plot, self.words, gap=0))

    def applies(self) -> bool:
        """Once the model bends or is tested; and then for as long as it is open."""
        analysis = self.workspace.analysis
        along, spec = _along(analysis), analysis.spec
        if not (along and super().applies() and has_residuals(analysis)):
            return False
        return bool(spec.degree(along) > 1 or analysis.test or spec.folds or self.isVisible())

    def work(self, analysis: Regression) -> tuple[object, ErrorCurves] | None:
        if not (along := _along(analysis)):
            return None
        document, spec, known = analysis.document, analysis.spec, self._known
        # The curves are the same whichever degree is chosen.
        asked = (
            document.table,
            document.excluded,
            document.filters,
            along,
            spec.is_spline(along),
            spec.with_degree(along, 1),
        )
        if known and known[0] == asked and spec.degree(along) in known[1].values:
            return asked, replace(known[1], chosen=spec.degree(along))
        return asked, by_degree(analysis, along)

    def present(self, found: tuple[object, ErrorCurves]) -> None:
        self._known = found
        self.plot.show_curves(found[1])
        self.words.setText(in_words(found[1]))

    def _choose(self, degree: float) -> None:
        workspace = self.workspace
        if (along := _along(workspace.analysis)) and not workspace.out_of_date:
            spec = workspace.document.spec.with_degree(along, round(degree))
            workspace.change_spec(_("set degree"), spec=spec)


def _along(analysis: Analysis) -> str | None:
    """The number on the canvas, if it can be given powers."""
    slicer, spec = analysis.slicer, analysis.spec
    if not (slicer and slicer.along and "formula" in spec.method.takes) or slicer.x_axis.levels:
        return None
    return slicer.along if spec.degree(slicer.along) else None
