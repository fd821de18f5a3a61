"""Other samples that could have been drawn, and how much their fits vary."""

from gui.panels.tabs.tab import PlayingTab
from gui.plots.plot import Plot
from gui.plots.sampling_figures import SamplingFigures
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.parametric import Parametric
from model.results.resampling import Request
from model.results.sampling import Sampling, scheme_names, usual_term

COUNTS = 100, 1_000, 10_000


class SamplingTab(PlayingTab):
    key, title, shows = "sampling", _("Sampling"), Parametric

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._figures: SamplingFigures | None = None
        self._seed = 0
        self._term: str | None = None  # that was chosen
        self.scheme = controls.having(
            controls.Choice(), accessibleName=_("How to sample"), minimumContentsLength=17
        )
        self.count = controls.having(
            controls.Choice({n: _("{n:,} times").format(n=n) for n in COUNTS}),
            accessibleName=_("Samples"),
            minimumContentsLength=8,
        )
        self.term = controls.having(controls.Choice(), accessibleName=_("Term"), objectName="quiet")
        self.term.chosen.connect(lambda name: setattr(self, "_term", name))
        for choice in (self.scheme, self.count, self.term):
            choice.chosen.connect(self.start_again)
        self.again = controls.button(_("Again"), self._draw_again, _("With other random numbers"))
        self.bar = controls.holding(controls.row(self.scheme, self.count, self.again))
        self.histogram = Plot(_("Histogram of the estimates"), 0.9)
        self.intervals = Plot(_("Each sample's interval"), 0.9)
        self.words = controls.paragraph(5)
        self.hold(controls.column(self.term, self.histogram, self.intervals, self.words, gap=0))
        self._throttle = Throttle(self, self._show_plots)

    def choose(self, choice: str) -> None:
        scheme, _space, count = choice.partition(" ")
        self._offer_schemes()
        self.scheme.set_value(scheme)
        self.count.set_value(int(count or COUNTS[0]))
        self.start_again()

    def _draw_again(self) -> None:
        self._seed += 1
        self.start_again()

    def _offer_schemes(self) -> None:
        kind, was = self.workspace.analysis.method.result, self.scheme.value
        if issubclass(kind, Parametric):
            names = scheme_names(self.workspace.analysis)
            self.scheme.offer({key: names[key] for key in kind.schemes})
            self.scheme.set_value(was if was in kind.schemes else kind.schemes[0])
            self.follows_drags = len(kind.schemes) > 1  # those that need no search

    def refresh(self) -> None:
        if self.isVisible():
            self._offer_schemes()
            self._asked = self.scheme.value, self.count.value, self.workspace.demo.simulation
        super().refresh()

    def work(self, analysis: Parametric) -> Sampling:
        scheme, count, simulation = self._asked
        names = analysis.model.estimated
        term = names.index(self._term) if self._term in names else usual_term(analysis)
        truth = simulation.behind(analysis) if simulation and scheme == "truth" else None
        request = Request(scheme, count, analysis.spec.seed + self._seed, term, truth)
        sampling = Sampling(analysis, analysis.draws(request))
        _ready = sampling.traced
        return sampling

    def present(self, sampling: Sampling) -> None:
        self._figures = SamplingFigures(sampling)
        names = sampling.result.model.estimated
        self.term.offer({name: name for name in names})
        self.term.set_value(names[sampling.draws.request.term])
        self.term.setVisible(len(names) > 2)
        self.intervals.setVisible(sampling.scheme == "truth")
        super().present(sampling)
        self._throttle.flush()

    @property
    def _drawn(self) -> int:
        return self.playback.frames[0] if self.playback.frames else 0

    def follow_frame(self) -> None:
        sampling = self.playback.trace
        current = isinstance(sampling, Sampling) and sampling.result is self.workspace.analysis
        self.annotate(
            sampling.ghosts(self._drawn) if isinstance(sampling, Sampling) and current else None
        )
        self._throttle.request()

    def _show_plots(self) -> None:
        if (figures := self._figures) and figures.sampling is self.playback.trace:
            self.histogram.show_figure(figures.histogram(self._drawn))
            if not self.intervals.isHidden():
                self.intervals.show_figure(figures.intervals(self._drawn))
            self.words.setText(figures.sampling.words(self._drawn))
