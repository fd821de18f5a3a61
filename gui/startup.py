"""Brings Qt up, or says what the machine lacks. Qt itself would abort."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from model.core.notices import Refusal
from model.core.translation import _

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from model.document.document import Document


# What Qt loads on Linux, and the Debian package that holds each.
DRAWING_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
NO_DISPLAY = _(
    "Leastwise can't open its window, because there is no display. Start it from a desktop session"
    " (or with ssh -X), or work without one: leastwise fit FILE"
)


def open_window(source: "Path | Document | None") -> int:
    places = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, places)):
        raise Refusal(NO_DISPLAY)
    app = _application([], DRAWING_LIBRARIES | WINDOW_LIBRARIES)
    if app.property("windowless"):  # an export from Python has started Qt without the display
        app.shutdown()
        app = _application([], DRAWING_LIBRARIES | WINDOW_LIBRARIES)
    from gui.app import run

    return run(app, source)


def start_without_display() -> None:
    # Elsewhere the native platform needs no display, and is the one that finds the fonts.
    _application(["-platform", "offscreen"] if sys.platform == "linux" else [], DRAWING_LIBRARIES)


def _application(arguments: list[str], libraries: dict[str, str]) -> "QApplication":
    os.environ["QT_API"] = "pyside6"
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise Refusal(
            _missing(libraries) or _("Qt can't be loaded: {error}").format(error=error)
        ) from error

    def explain(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(_missing(libraries) or NO_DISPLAY, file=sys.stderr, flush=True)
            os._exit(2)

    if isinstance(app := QApplication.instance(), QApplication):
        return app
    qInstallMessageHandler(explain)
    app = QApplication(["leastwise", *arguments])
    app.setProperty("windowless", bool(arguments))
    qInstallMessageHandler(None)
    return app


def _missing(libraries: dict[str, str]) -> str | None:
    packages = [package for name, package in libraries.items() if not _loads(name)]
    if sys.platform != "linux" or not packages:
        return None
    text = _("Leastwise needs system libraries that are not installed. On Debian or Ubuntu, run:")
    return f"{text}\n  sudo apt install {' '.join(packages)}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
