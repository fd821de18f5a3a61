"""Starts the application."""

import gc
import importlib
import signal
import sys
import threading
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gui.dialogs.messages import tell_unexpected
from gui.window import Window
from resources import FOLDER

# Imported once the window is up, so that neither the start nor the first click waits for them.
NEEDED_SOON = ("scipy.special", "model.files.opening", "pandas")


def configure(app: QApplication) -> None:
    app.setApplicationName("Leastwise")
    app.setOrganizationName("Leastwise")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))


def run(app: QApplication, path: Path | None) -> int:
    configure(app)
    # Python's collector would destroy Qt objects on whichever thread it happened to run.
    collector = GarbageCollector()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    sys.excepthook = lambda _, error, __: tell_unexpected(window, error)
    window.show()
    if path:
        window.files.open(path)
    QTimer.singleShot(50, threading.Thread(target=_import_ahead).start)
    status = app.exec()
    collector.timer.stop()
    return status


def _import_ahead() -> None:
    for module in NEEDED_SOON:
        importlib.import_module(module)
    gc.freeze()  # modules live for ever, and walking them would make each collection a pause
