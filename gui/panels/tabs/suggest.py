"""The library's curves, ranked on the data."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetView
from model.core.translation import _
from model.methods.curve.equations import with_curve
from model.methods.curve.result import FittedCurve
from model.methods.curve.suggest import Ranking, suggest
from model.results.analysis import Analysis


class SuggestTab(Tab):
    key, title, shows = "suggest", _("Suggest"), FittedCurve
    changes_model = True
    needs_model = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._ranking: Ranking | None = None
        self._ranked: object = None
        self.table = SheetView()
        self.table.row_clicked.connect(self._choose)
        hint = controls.label(
            _("Click a curve to fit it. A good fit is no proof that the curve is the right one."),
            muted=True,
        )
        self.hold(scrolling(controls.column(hint, self.table, controls.STRETCH, gap=2)))

    def work(self, analysis: Analysis) -> tuple[object, Ranking] | None:
        document, spec = analysis.document, analysis.spec
        asked = (
            document.table,
            document.excluded,
            document.filters,
            spec.response,
            spec.terms,
            spec.weights,
            spec.test,
            spec.seed,
        )
        if self._ranking and (analysis.hurried or asked == self._ranked):
            return self._ranked, self._ranking
        return (asked, suggest(spec, analysis.training)) if analysis.training else None

    def present(self, result: tuple[object, Ranking]) -> None:
        self._ranked, self._ranking = result
        keys, chosen = (
            self._ranking.keys,
            getattr(self.workspace.document.spec.options, "library", None),
        )
        self.table.marked = keys.index(chosen) if chosen in keys else None
        self.table.show_sheet(self._ranking.sheet)

    def _choose(self, row: int) -> None:
        assert self._ranking
        document = self.workspace.document
        self.workspace.change_spec(
            _("choose curve"),
            spec=with_curve(document.spec, self._ranking.keys[row], document.table),
        )
