"""Run by .ci/run in an environment that holds only the wheel: the console script opens a window."""

import os
import tempfile
from importlib.metadata import entry_points

from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QWidget

os.environ["QT_QPA_PLATFORM"] = "offscreen"
QStandardPaths.setTestModeEnabled(True)
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
app = QApplication([])
seen = []


def look():
    window = next(widget for widget in app.topLevelWidgets() if widget.isVisible())
    seen.extend([window.findChild(QWidget, "canvas"), window.windowIcon().pixmap(32).width()])
    app.quit()


with tempfile.TemporaryDirectory() as folder:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    QTimer.singleShot(0, look)
    (script,) = entry_points(group="console_scripts", name="leastwise")
    assert script.load()([]) == 0
assert len(seen) == 2 and all(seen), seen
print("The installed window opens with its resources.")
