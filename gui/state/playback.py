"""A cursor that moves over a trace in time."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from model.views.pace import Trace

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
        if self.ended or not self.trace or not self.position:
            return float(self.ended)
        return self.trace.pace.time_of(self.position) / self._seconds

    @property
    def steps_a_frame(self) -> int:
        """More than one means that steps are being skipped."""
        if not (self.trace and self.playing):
            return 0
        speed = self.trace.pace.speed_at(self.position) * self.speed
        return round(speed * FRAME_MILLISECONDS / 1000)

    @property
    def _seconds(self) -> float:
        return self.trace.pace.time_of(self.trace.last_step) if self.trace else 0.0

    def load(self, trace: Trace | None, started: bool = False) -> None:
        if trace or self.trace:
            self.trace = trace
            self.position = 0.0
            self.frames = trace.frames(0) if trace and started else []
            if not self.frames:
                self._timer.stop()
            self.changed.emit()
            self.moved.emit()

    def swap(self, trace: Trace) -> None:
        """Carry on from the same place in another trace."""
        was_ended, self.trace = self.ended, trace
        self.changed.emit()
        if self.frames:
            self._go(trace.last_step if was_ended else self.position)
        else:
            self.moved.emit()

    def rewind(self) -> None:
        if self.frames:
            self.load(self.trace)

    def toggle(self) -> None:
        if self.playing and self.trace:
            self.seek(self.trace.pace.resting(self.position))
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
        if self.trace:
            pace = self.trace.pace
            self.seek(
                self.trace.last_step
                if share >= 1
                else pace.resting(pace.position_at(share * self._seconds))
            )

    def seek(self, step: float) -> None:
        if self.playing:
            self._timer.stop()
            self.changed.emit()
        self._go(step)

    def _tick(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_tick = now - self._last_tick, now
        if self.trace:
            pace, passed = self.trace.pace, min(elapsed, 0.25) * self.speed
            self._go(pace.position_at(pace.time_of(self.position) + passed))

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


class Player:
    """What the playback bar works. This kind is handed its trace; others work theirs out."""

    def __init__(self, playback: Playback) -> None:
        self.playback = playback

    @property
    def available(self) -> bool:
        return self.playback.trace is not None

    def when_ready(self, then: Callable[[], None]) -> None:
        then()

    def reset(self) -> None:
        self.playback.rewind()
