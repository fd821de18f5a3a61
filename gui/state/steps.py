"""Keeps a method's own steps ready to play, for those that are not descents."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from gui.state.jobs import Lane
from gui.state.playback import Playback, Player
from model.core.translation import _
from model.results.analysis import Analysis
from model.results.result import Stepping
from model.views.steps import Steps


class StepPlayer(Player):
    """They are worked out only when first played."""

    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(playback)
        self.lane = Lane(parent, _("Working out the steps"))
        self._analysis: Stepping | None = None

    @property
    def available(self) -> bool:
        return self._analysis is not None

    def follow(self, analysis: Analysis) -> None:
        self._analysis = analysis if isinstance(analysis, Stepping) and analysis.fit else None
        self.lane.cancel()
        if isinstance(self.playback.trace, Steps):
            self.playback.load(None)

    def when_ready(self, then: Callable[[], None]) -> None:
        def done(trace: Steps) -> None:
            self.playback.load(trace)
            then()

        if self.playback.trace:
            then()
        elif self._analysis:
            self.lane.submit(self._analysis.trace, done)
