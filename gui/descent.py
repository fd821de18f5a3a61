"""Keeps a run of gradient descent ready for the present fit, and hands it to the playback."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject

from gui.jobs import Lane
from gui.playback import Playback
from model.analysis import Analysis
from model.arrays import Floats
from model.descent.objective import Bowl
from model.descent.run import Run, Settings
from model.design.rows import Rows
from model.view import Line

Predict = Callable[[Rows], Floats]


class Descent(QObject):
    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent)
        self.settings = Settings(steps=1000)
        self.steps_before = 0  # taken on data that has since been edited
        self.lane = Lane(self, "Running the descent")
        self._playback = playback
        self._analysis: Analysis | None = None
        self._my_line: Line | None = None
        self._bowl: Bowl | None = None

    def follow(self, analysis: Analysis, my_line: Line | None) -> None:
        """An edit during a run carries on from the present line."""
        before, self._analysis, self._my_line = self._analysis, analysis, my_line
        if before is not analysis:
            self._bowl = None
        frame = self._playback.frame
        if frame and not self._playback.ended and before and before.spec == analysis.spec:
            if before is not analysis:
                self._prepare(lambda rows: frame.model.predict(rows.columns, len(rows)), frame.step)
        else:
            self.reset()

    def configure(self, play: bool = False, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self._bowl = None
        self.reset(play or self._playback.playing)

    def reset(self, play: bool = False) -> None:
        line, analysis = self._my_line, self._analysis
        if line and analysis:
            self._prepare(lambda rows: line(analysis.positions(rows)), None, play)
        else:
            self._prepare(None, None, play)

    def _prepare(self, start: Predict | None, carried: int | None, play: bool = False) -> None:
        analysis, settings, known = self._analysis, self.settings, self._bowl
        if not analysis or not analysis.can_descend:
            self.lane.cancel()
            self._playback.load(None)
            return

        def work() -> Run:
            assert analysis.fit and analysis.training
            bowl = known or Bowl(analysis.fit, analysis.training, settings.scaled)
            return Run(
                bowl,
                settings,
                bowl.offset_of(start) if start else bowl.flat_start(),
                analysis.spread,
            )

        def done(run: Run) -> None:
            self._bowl = run.bowl
            self.steps_before = 0 if carried is None else self.steps_before + carried
            self._playback.load(run, started=carried is not None)
            if play:
                self._playback.play()

        if carried is None and self._playback.frame:
            self._playback.load(self._playback.run)
        self.lane.submit(work, done)
