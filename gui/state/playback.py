"""A cursor that moves over a trace in time."""

import time
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from model.descent.pace import Pace, Trace

FRAME_MILLISECONDS = 15


class Playback(QObject):
    moved = Signal()  # the frames changed
    changed = Signal()  # the trace changed, or it started or stopped playing

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.trace: Trace | None = None
        self.frames: list[Any] = []  # empty until the trace is started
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
        return bool(self.trace and self.frames and self.position >= self.trace.last_step)

    @property
    def on_the_way(self) -> bool:
        """Whether it has started, and has not arrived at the fit itself."""
        return bool(self.frames) and not (self.ended and self.trace and self.trace.arrives)

    @property
    def share(self) -> float:
        return 1.0 if self.ended else self._pace.share_of(self.position) if self._pace else 0.0

    def load(self, trace: Trace | None, started: bool = False) -> None:
        if trace or self.trace:
            self.trace = trace
            self._pace = Pace(trace) if trace else None
            self.position = 0.0
            self.frames = trace.frames(0) if trace and started else []
            if not self.frames:
                self._timer.stop()
            self.changed.emit()
            self.moved.emit()

    def rewind(self) -> None:
        if self.frames:
            self.load(self.trace)

    def toggle(self) -> None:
        if self.playing:
            self.seek(round(self.position))
        else:
            self.play()

    def play(self) -> None:
        if self.trace:
            self._last_tick = time.perf_counter()
            self._timer.start()
            self.changed.emit()
            self._go(0 if self.ended else self.position)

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
        if not self.trace:
            return
        before = not self.frames, self.ended
        self.position = min(max(position, 0), self.trace.last_step)
        self.frames = self.trace.frames(self.position)
        if before != (False, self.ended) or (self.ended and self.playing):
            if self.ended:
                self._timer.stop()
            self.changed.emit()
        self.moved.emit()
