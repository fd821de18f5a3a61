"""A cursor that moves over a run in time."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from model.descent.pace import Pace
from model.descent.run import Frame, Run

FRAME_MILLISECONDS = 15


class Playback(QObject):
    moved = Signal()  # the frame changed
    changed = Signal()  # the run changed, or it started or stopped playing

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.frame: Frame | None = None  # None until the run is started
        self.position = 0.0
        self.speed = 1.0
        self._pace: Pace | None = None
        self._last_tick = 0.0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def ended(self) -> bool:
        return bool(self.run and self.frame and self.position >= self.run.last_step)

    @property
    def moving(self) -> Frame | None:
        """The frame, unless the run has arrived at the exact fit."""
        return None if self.ended and self.run and self.run.status == "converged" else self.frame

    @property
    def share(self) -> float:
        return 1.0 if self.ended else self._pace.share_of(self.position) if self._pace else 0.0

    def load(self, run: Run | None, started: bool = False) -> None:
        self.run, self._pace, self.position = run, Pace(run) if run else None, 0.0
        self.frame = run.frame(0) if run and started else None
        if not self.frame:
            self._timer.stop()
        self.changed.emit()
        self.moved.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        if self.run:
            self._last_tick = time.perf_counter()
            self._timer.start()
            self.changed.emit()
            self._go(0 if self.ended else self.position)

    def pause(self) -> None:
        self.seek(round(self.position))

    def step(self) -> None:
        self.seek(int(self.position) + 1)

    def step_back(self) -> None:
        self.seek(int(self.position) - 1)

    def scrub(self, share: float) -> None:
        if self._pace:
            self.seek(round(self._pace.position_at(share)))

    def seek(self, step: int) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()
        self._go(step)

    def _tick(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_tick = now - self._last_tick, now
        if self._pace:
            self._go(self._pace.advance(self.position, min(elapsed, 0.25) * self.speed))

    def _go(self, position: float) -> None:
        if not self.run:
            return
        before = self.frame is None, self.ended
        self.position = min(max(position, 0), self.run.last_step)
        self.frame = self.run.frame(self.position)
        if before != (False, self.ended) or (self.ended and self.playing):
            if self.ended:
                self._timer.stop()
            self.changed.emit()
        self.moved.emit()
