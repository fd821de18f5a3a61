"""Keeps a method's own steps ready to play, for those that are not descents."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from gui.state.jobs import Lane
from gui.state.playback import Playback
from model.core.translation import _
from model.results.analysis import Analysis
from model.results.result import Stepping
from model.views.steps import Steps


class StepPlayer(QObject):
    """They are worked out only when first played."""

    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent)
        self.lane = Lane(self, _("Working out the steps"))
        self._playback = playback
        self._analysis: Stepping | None = None

    @property
    def available(self) -> bool:
        return self._analysis is not None

    def follow(self, analysis: Analysis) -> None:
        self._analysis = analysis if isinstance(analysis, Stepping) and analysis.fit else None
        self.lane.cancel()
        if isinstance(self._playback.trace, Steps):
            self._playback.load(None)

    def when_ready(self, then: Callable[[], None]) -> None:
        def done(trace: Steps) -> None:
            self._playback.load(trace)
            then()

        if self._playback.trace:
            then()
        elif self._analysis:
            self.lane.submit(self._analysis.trace, done)

    def reset(self) -> None:
        self._playback.rewind()
