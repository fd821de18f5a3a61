"""Work off the GUI thread."""

import math
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, Signal

from model.core import progress
from model.core.notices import Refusal

T = TypeVar("T")
PATIENCE = 0.03  # seconds that the GUI thread will wait for a result, to show it in the same frame
TURN = 0.01  # seconds that a worker goes on before it gives way


class Job:
    def __init__(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self.work, self.done = work, done
        self.result: Any = None
        self.error: BaseException | None = None
        self.cancelled = False
        self.fraction: float | None = None
        self.seconds = 0.0
        self._gave_way = time.perf_counter()

    def run(self) -> None:
        started = time.perf_counter()
        progress.listener.set(self._hear)
        try:
            self.result = self.work()
        except Exception as error:
            self.error = error
        self.seconds = time.perf_counter() - started

    def _hear(self, fraction: float | None) -> None:
        if self.cancelled:
            raise progress.Cancelled
        if fraction is not None:
            self.fraction = fraction
        # Short library calls in a row can keep the interpreter's lock from the GUI thread.
        if (now := time.perf_counter()) > self._gave_way + TURN:
            time.sleep(1e-5)
            self._gave_way = now


class Lane(QObject):
    """One job runs and the newest waits. Work that was quick last time is waited for."""

    busy_changed = Signal()
    refused = Signal(str)
    cancelled = Signal()  # by the user
    _finished = Signal(object)
    _waited_in_vain = -math.inf  # when any lane last did; several waits in a row would be a freeze

    def __init__(self, parent: QObject, label: str = "", waits: bool = True) -> None:
        super().__init__(parent)
        self.label, self._waits = label, waits
        self.running: Job | None = None
        self._waiting: Job | None = None
        self._last_took = 0.0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.running is not None

    def submit(self, work: Callable[[], T], done: Callable[[T], None], queue: bool = False) -> None:
        """Cancels the running job; or with `queue`, as in a drag, lets it finish and be shown.

        `done` is called on the GUI thread: before this returns if the work is quick, else later.
        """
        if self.running and queue:
            self._waiting = Job(work, done)
            return
        self._drop()
        self._start(Job(work, done))

    def wait(self) -> None:
        """Until the work is done or cancelled. The window stays alive meanwhile."""
        loop = QEventLoop()
        self.busy_changed.connect(loop.quit)
        while self.busy:
            loop.exec()

    def cancel(self) -> None:
        self._drop()
        self.busy_changed.emit()

    def interrupt(self) -> None:
        """Cancel at the user's wish, so that whoever waited for the result must do without."""
        if self.busy:
            self.cancel()
            self.cancelled.emit()

    def _drop(self) -> None:
        if self.running:
            self.running.cancelled = True
        self.running = self._waiting = None

    def _start(self, job: Job) -> None:
        self.running = job
        # A daemon, because a library call that can't be cancelled must not hold up the exit.
        thread = threading.Thread(target=self._work, args=(job,), daemon=True)
        thread.start()
        rested = time.perf_counter() > Lane._waited_in_vain + 3 * PATIENCE
        if self._waits and rested and self._last_took < PATIENCE / 2:
            thread.join(PATIENCE)
            if thread.is_alive():
                Lane._waited_in_vain = time.perf_counter()
        if thread.is_alive():
            self.busy_changed.emit()
        else:
            self._deliver(job)

    def _work(self, job: Job) -> None:
        job.run()
        if not job.cancelled:
            self._finished.emit(job)

    def _deliver(self, job: Job) -> None:
        if job is not self.running:
            return
        self._last_took = job.seconds
        waiting, self.running, self._waiting = self._waiting, None, None
        try:
            if isinstance(job.error, Refusal):
                self.refused.emit(str(job.error))
            elif job.error:
                raise job.error
            else:
                job.done(job.result)
        finally:
            job.result = job.error = None
            if waiting and not self.running:
                self._start(waiting)
            self.busy_changed.emit()
