"""A category's adjusted means and their differences, and the order of its levels."""

from gui.panels.tabs.tab import Tab, scrolling
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.sheets import SheetStack
from model.core.translation import _
from model.methods.linear.means import MOST_COMPARED, Means, adjusted_means
from model.results.parametric import Parametric, has_intervals


class GroupsTab(Tab):
    key, title, shows = "groups", _("Groups"), Parametric
    changes_model, follows_drags, tallness = True, False, 0.45

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._asked: str | None = None
        self._levels: tuple[str, ...] = ()
        self._means: Means | None = None
        choices: list[controls.Choice] = [
            controls.having(controls.Choice(), accessibleName=name, minimumWidth=150)
            for name in (_("Category"), _("Reference"), _("Order"))
        ]
        self.category, self.reference, self.order = choices
        self.category.chosen.connect(self._choose)
        self.reference.chosen.connect(self._lead_with)
        self.order.chosen.connect(self._sort)
        self.order.setPlaceholderText(_("Change…"))
        self.sheets, self.word = SheetStack(), controls.label(muted=True, wrap=True)
        named = [(controls.label(one.accessibleName(), muted=True), one) for one in choices]
        self.bar = controls.holding(
            controls.row(*(w for pair in named for w in pair), controls.STRETCH)
        )
        self.hold(scrolling(controls.column(self.sheets, self.word, controls.STRETCH)))

    def applies(self) -> bool:
        analysis = self.workspace.analysis
        has_terms = has_intervals(analysis) and "formula" in analysis.method.takes
        return (
            super().applies()
            and has_terms
            and bool(analysis.spec.categories(analysis.document.table))
        )

    def explain(self, reason: str | None) -> None:
        super().explain(reason)
        for choice in (self.category, self.reference, self.order) if reason else ():
            choice.offer({})  # they were the last model's

    def _choose(self, category: str) -> None:
        self._asked = category
        self.work_again()

    def work(self, analysis: Parametric) -> tuple[Parametric, str, Means]:
        names = analysis.spec.categories(analysis.document.table)
        name = self._asked if self._asked and self._asked in names else names[0]
        return analysis, name, adjusted_means(analysis.model, name)

    def present(self, found: tuple[Parametric, str, Means]) -> None:
        analysis, name, self._means = found
        self._levels = levels = analysis.model.inputs[name].levels
        self.category.offer(
            {each: each for each in analysis.spec.categories(analysis.document.table)}
        )
        self.category.set_value(name)
        self.reference.offer({level: level for level in levels})
        self.reference.set_value(levels[0])
        moves = {
            (level,): _("Move {level} last").format(level=level)
            for level in levels[:-1][:MOST_COMPARED]
        }
        self.order.offer({"name": _("By name"), "mean": _("By mean"), **moves})
        self.order.set_value(None)
        self.sheets.show_sheets(self._means.sheets)
        too_many = _("Differences are listed for up to {n} levels.").format(n=MOST_COMPARED)
        self.word.setText(too_many if len(levels) > MOST_COMPARED else "")

    def _lead_with(self, first: str) -> None:
        self._reorder((first, *(each for each in self._levels if each != first)))

    def _sort(self, how: str | tuple[str]) -> None:
        assert self._means
        self.order.set_value(None)
        means = self._means.means.values()
        if isinstance(how, tuple):
            self._reorder((*(each for each in self._levels if each not in how), *how))
        else:
            self._reorder(
                tuple(sorted(means, key=lambda level: means[level] or 0.0)) if how == "mean" else ()
            )

    def _reorder(self, levels: tuple[str, ...]) -> None:
        if name := self.category.value:
            spec = self.workspace.document.spec.with_order(name, levels)
            self.workspace.change_spec(_("order levels"), spec=spec)
