"""How long each action takes in the window, and the longest that it holds up the GUI thread."""

import gc
import itertools
import tempfile
import time
from pathlib import Path
from unittest import mock

import pyarrow as pa
import pyarrow.csv
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from gui.dialogs import paths
from gui.files.report import MAIN, SIDE, save_report
from gui.plots.export import encoded
from gui.plots.fit_figure import plain_figure
from gui.plots.small_figures import side_figures
from model.data.table import Table
from model.export.report import Report
from model.methods.registry import METHODS
from model.methods.starting import document_of
from model.results.analysing import analyse
from model.views.display import Display
from tests.benchmarks import window
from tests.benchmarks.commands import awkward
from tests.benchmarks.timing import MEGABYTES, SIZES, median_seconds, report, run_python

IDLE = (
    MEGABYTES
    + """
import os
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
def tell():
    print(megabytes("VmRSS"), flush=True)
    os._exit(0)
app = QApplication([])
QTimer.singleShot(3000, tell)
import main; main.main([])
"""
)


def actions(app, path):
    def wheel():
        at, none = QPointF(300, 150), Qt.KeyboardModifier.NoModifier
        turn = QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, none, Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(app.canvas.viewport(), QWheelEvent(at, at, *turn, False))

    def model(text):
        return lambda: app.choose(app.window.model.method, text)

    def click_point():
        points = app.canvas.view.points
        app.click(points.x[len(points) // 2], points.y[len(points) // 2])

    yield "open", lambda: app.open(path)
    yield "select a point", click_point
    yield "zoom", wheel
    for name in [
        "exclude",
        "undo",
        "step",
        "reset",
        "bands",
        "sticks",
        "select_all",
        "sort_down",
        "delete",
        "undo",
        "undo",
    ]:
        yield name, lambda name=name: app.do(name)
    yield "type in a cell", lambda: app.type_cell(0, 0, "3")
    for title in ("Summary", "Diagnostics", "Compare", "Predict", "Working", "Descent"):
        yield title, lambda title=title: app.tab(title)
    for name in ("fitted_columns", "save_as", "export_report"):
        yield name, lambda name=name: app.do(name)
    yield "Predict", lambda: app.tab("Predict")
    for method in list(METHODS.values())[1:]:
        yield method.label, model(method.label)
        if method.key == "logistic-classifier":
            yield "Compare five", lambda: app.tab("Compare five")


def run():
    print(f"idle window: {float(run_python('-c', IDLE)):.0f} MB")
    _, app = window.start()
    app.window.files.may_discard, app.patience = lambda: True, 600
    collector, beats, heart = GarbageCollector(), [], QTimer(interval=2)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    gc.freeze()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with mock.patch.object(paths, "ask_to_write", lambda *asked: folder / f"out.{asked[3]}"):
            for rows in SIZES:
                pa.csv.write_csv(pa.table(awkward(rows)), folder / "t.csv")
                for name, action in actions(app, folder / "t.csv"):
                    beats[:] = [time.perf_counter()]
                    action()
                    app.settle()
                    beats.append(time.perf_counter())
                    pause = max(b - a for a, b in itertools.pairwise(beats)) * 1000
                    job = f"{name}, {rows:,} rows (longest pause {pause:.0f} ms)"
                    report(job, beats[-1] - beats[0])
        collector.timer.stop()
        app.close()
        analysis = analyse(document_of(Table.of(window.cloud(1_000_000))))

        def draw():
            encoded(plain_figure(analysis, Display()), MAIN, "png")
            for figure in side_figures(analysis):
                encoded(figure, SIDE, "png")

        for path in (folder / "r.html", folder / "r.pdf"):
            seconds = median_seconds(
                lambda path=path: save_report(
                    path, Report(analysis), plain_figure(analysis, Display())
                ),
                3,
            )
            job = f"{path.suffix} report of {path.stat().st_size / 1e6:.1f} MB, 1,000,000 rows"
            report(job, seconds, "its plots", median_seconds(draw, 3))
