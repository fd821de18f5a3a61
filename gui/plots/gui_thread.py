"""Lets an export, which runs on a worker, use a scene, which only the GUI thread may touch."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from model.core import progress

T = TypeVar("T")


class Errands(QObject):
    asked = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        if app := QApplication.instance():
            self.moveToThread(app.thread())
        self.asked.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def _run(self, work: Callable[[], Any], outcome: "Future[Any]") -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)


_errands = Errands()


def on_gui_thread(work: Callable[[], T]) -> T:
    """Waits for the result, unless the caller's job is cancelled meanwhile."""
    if threading.current_thread() is threading.main_thread():
        return work()
    outcome: Future[T] = Future()
    _errands.asked.emit(work, outcome)
    try:
        while not wait([outcome], timeout=0.05).done:
            progress.report()
    finally:
        outcome.cancel()
    return outcome.result()
