import subprocess
import sys
import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from model.core import progress
from tests.benchmarks.timing import ROOT
from tests.driver import CONTROL, Driver
from tests.helpers import CUSTOMERS

CRASH = """
import os, sys
from PySide6.QtWidgets import QApplication
from tests.driver import Driver, isolate
application = QApplication([])
isolate(sys.argv[1])
app = Driver()
app.add((1, 1), (5, 4), (8, 9))
app.wait(lambda: not app.window.autosaver.busy)
print(app.equation, flush=True)
os._exit(1)
"""


def test_a_project_reopens_without_its_source(app, write, answer, tmp_path):
    source = write(CUSTOMERS)
    app.open(source)
    app.type_cell(0, 2, "41000")
    app.do("my_line")
    app.drag((25, 47_000), (28, 46_000))
    before = app.equation, app.workspace.display, app.notice
    assert app.window.isWindowModified()
    answer(tmp_path / "work")
    app.key(Qt.Key.Key_S, CONTROL)
    assert not app.window.isWindowModified() and source.read_text() == CUSTOMERS
    source.unlink()
    app.do("new")
    recent = app.window.commands["recent"].menu()
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    app.settle()
    assert (app.equation, app.workspace.display, app.notice) == before
    assert app.canvas.frame.ranges == before[1].ranges


def test_a_failed_save_says_so_and_the_window_stays(app, answer, tmp_path):
    app.add((1, 1))
    answer(tmp_path / "gone.leastwise")
    app.do("save")
    (tmp_path / "gone.leastwise").unlink()
    (tmp_path / "gone.leastwise").mkdir()
    app.add((2, 2))
    answer(QMessageBox.StandardButton.Save)
    assert not app.window.close()
    box = QApplication.activeModalWidget()
    assert "was not saved" in box.text() and app.window.isWindowModified()
    box.close()


def test_work_comes_back_after_a_crash_and_is_offered_only_once(app, tmp_path):
    crashed = subprocess.run(
        [sys.executable, "-c", CRASH, tmp_path], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    second, third = Driver(), Driver()
    try:
        assert second.window.recovery.isVisible() and not third.window.recovery.isVisible()
        second.push(second.window.recovery.recover)
        assert second.equation == crashed.stdout.strip() != "" and second.window.isWindowModified()
    finally:
        second.close()
        third.close()
    assert not list((tmp_path / "recovery").iterdir())


def test_a_running_copy_keeps_its_work_to_itself(app, tmp_path):
    app.add((1, 1))
    app.window.autosaver.keep()
    app.settle()
    other = Driver()
    offered = other.window.recovery.isVisible()
    other.close()
    assert not offered and list(tmp_path.glob("recovery/*/work.leastwise"))


def test_slow_reading_shows_progress_and_can_be_cancelled(app):
    stopped = threading.Event()

    def endless():
        try:
            while not stopped.wait(0.005):
                progress.report(0.5)
        finally:
            stopped.set()

    app.add((1, 1))
    before = app.workspace.document
    app.window.files.load(endless, None)
    app.wait(app.window.status.work.isVisible)
    app.push(app.window.status.cancel)
    assert stopped.wait(5) and app.workspace.document is before
