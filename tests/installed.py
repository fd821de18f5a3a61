"""Run by .ci/run where only the wheel is installed: it works beside a user's own files."""

import os
import sys
import tempfile
from importlib.metadata import entry_points, files
from pathlib import Path

for name in ("model", "gui", "main", "resources"):
    Path(sys.path[0], f"{name}.py").write_text(
        "raise ImportError('this is the user’s own')", "utf-8"
    )

import leastwise  # noqa: E402

names = {file.parts[0] for file in files("leastwise")}
assert {name for name in names if name != ".." and "dist-info" not in name} == {"leastwise"}, names
line = leastwise.fit({"x": [1, 2, 3], "y": [3, 5, 7]}, "y ~ x")
assert line.terms["estimate"].tolist() == [1, 2] and "<table>" in line._repr_html_()
assert "PySide6" not in sys.modules

from PySide6.QtCore import QSettings, QStandardPaths, QTimer  # noqa: E402
from PySide6.QtWidgets import QApplication, QWidget  # noqa: E402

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
