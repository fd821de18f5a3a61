"""Starts the application."""

import gc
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
from model.document.document import Document
from model.views.display import Display
from resources import FOLDER


def configure(app: QApplication) -> None:
    app.setApplicationName("Leastwise")
    app.setOrganizationName("Leastwise")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(FOLDER / "icon.svg")))


def run(app: QApplication, source: Path | Document | None) -> int:
    """It leaves the interpreter as it found it, as it may have been called from a notebook."""
    configure(app)
    # Python's collector would destroy Qt objects on whichever thread it happened to run.
    collector = GarbageCollector()
    interrupt, hook = signal.signal(signal.SIGINT, signal.SIG_DFL), sys.excepthook
    window = Window()
    sys.excepthook = lambda kind, error, trace: tell_unexpected(window, error)
    window.show()
    if isinstance(source, Document):
        window.files.load(lambda: (source, Display(edit_points=False)), None)
    elif source:
        window.files.open(source)
    QTimer.singleShot(50, threading.Thread(target=_import_ahead).start)
    status = app.exec()
    collector.timer.stop()
    signal.signal(signal.SIGINT, interrupt)
    sys.excepthook = hook
    gc.enable()
    return status


def _import_ahead() -> None:
    """Once the window is up, so that neither the start nor the first click waits for them."""
    import pandas  # noqa: F401
    import scipy.special  # noqa: F401

    from model.files import opening  # noqa: F401

    gc.freeze()  # modules live for ever, and walking them would make each collection a pause
