"""Work that can wait until the canvas has been drawn."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

INTERVAL = 40  # milliseconds: numbers and small plots can't be read any faster


class Throttle(QTimer):
    """However often it is asked, it does its work once, a moment after the first request."""

    def __init__(self, parent: QObject, work: Callable[[], None]) -> None:
        super().__init__(parent, singleShot=True, interval=INTERVAL)
        self._work = work
        self.timeout.connect(work)

    def request(self) -> None:
        if not self.isActive():
            self.start()

    def flush(self) -> None:
        if self.isActive():
            self.stop()
            self._work()
