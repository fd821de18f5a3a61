"""A method's own steps, with what happens at each and why."""

from PySide6.QtCore import Qt

from gui.panels.tabs.tab import USUAL_SHARE, Tab
from gui.plots.figure import Figure
from gui.plots.plot import Plot
from gui.plots.small_figures import figures_of
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.result import Stepping
from model.views.steps import Step

INVITATION = _("Press Play, or step through, to watch the method work.")


class StepsTab(Tab):
    key, title, shows = "steps", _("Steps"), Stepping
    share, plays = USUAL_SHARE, True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._figures: list[Figure] = []
        self.words = controls.paragraph(4)
        self.words.setText(INVITATION)
        self.plots = Plot(_("Elbow"), 0.9), Plot(_("Silhouette"), 0.9)
        layout = controls.column(self.words, *self.plots, gap=0)
        layout.setAlignment(self.words, Qt.AlignmentFlag.AlignTop)
        self.hold(layout)
        workspace.playback.moved.connect(self._follow_frame)

    def work(self, analysis: Stepping) -> list[Figure]:
        """In a drag its plots stay as they are."""
        if analysis.hurried:
            return self._figures
        return [figure for chart in analysis.step_charts() for figure in figures_of(chart)]

    def present(self, figures: list[Figure]) -> None:
        if figures is not self._figures:
            for plot, figure in zip(self.plots, figures, strict=False):
                plot.show_figure(figure)
        self._figures = figures
        for place, plot in enumerate(self.plots):
            plot.setVisible(place < len(figures))

    def _follow_frame(self) -> None:
        frames = self.workspace.playback.frames
        self.words.setText(
            frames[0].words if frames and isinstance(frames[0], Step) else INVITATION
        )
