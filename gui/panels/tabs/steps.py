"""A method's own steps, with what happens at each and why."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.panels.tabs.transport import Transport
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

    def __init__(self, workspace: Workspace, transport: list[QAction]) -> None:
        super().__init__(workspace)
        self._figures: list[Figure] = []
        self.transport = Transport(workspace, transport)
        self.words = controls.label(INVITATION, wrap=True)
        self.transport.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 31)
        self.plots = Plot(_("Elbow"), 0.9), Plot(_("Silhouette"), 0.9)
        side = controls.column(self.transport, self.words, controls.STRETCH)
        side.setContentsMargins(theme.MARGIN, 4, 0, 0)
        layout = controls.row(side, *self.plots, gap=0)
        for place in range(3):
            layout.setStretch(place, 1)
        side.setAlignment(self.transport, Qt.AlignmentFlag.AlignLeft)
        self.words.setMinimumWidth(self.transport.width())
        self.words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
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
