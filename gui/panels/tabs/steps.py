"""A method's own steps, with what happens at each and why."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

from gui import theme
from gui.panels.tabs.tab import Tab
from gui.panels.tabs.transport import Transport
from gui.plots.plot import Plot
from gui.plots.small_figures import choosing_k_figures
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import Floats
from model.methods.k_means.result import Clustering
from model.results.analysis import Analysis
from model.views.steps import Step

INVITATION = "Press Play, or step through, to watch the method work."


class StepsTab(Tab):
    title, needs = "Steps", "steps"

    def __init__(self, workspace: Workspace, transport: list[QAction]) -> None:
        super().__init__(workspace)
        self.transport = Transport(workspace, transport)
        self.words = controls.label(INVITATION, wrap=True)
        self.transport.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 31)
        self.plots = Plot("Elbow", 0.9), Plot("Silhouette", 0.9)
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

    def work(self, analysis: Analysis) -> tuple[Analysis, Floats | None]:
        if isinstance(analysis, Clustering) and not analysis.hurried:
            return analysis, analysis.choices
        return analysis, None

    def present(self, result: tuple[Analysis, Floats | None]) -> None:
        analysis, choices = result
        for plot in self.plots:
            plot.setVisible(isinstance(analysis, Clustering))
        if choices is not None:
            figures = choosing_k_figures(choices, analysis.spec.k)
            for plot, figure in zip(self.plots, figures, strict=True):
                plot.show_figure(figure)

    def _follow_frame(self) -> None:
        frames = self.workspace.playback.frames
        self.words.setText(
            frames[0].words if frames and isinstance(frames[0], Step) else INVITATION
        )
