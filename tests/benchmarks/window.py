"""Frames, gestures and start-up of the real window."""

import itertools
import statistics
import tempfile
import time

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from model.data.table import Table
from model.methods.starting import document_of
from model.results.analysing import analyse
from model.views.display import Display
from tests.benchmarks.timing import median_seconds, report, run_python
from tests.driver import LEFT, PLAIN, Driver, isolate

QUIT_WHEN_PAINTED = """
import os
from PySide6.QtWidgets import QApplication
def painted(*_):
    QApplication.processEvents()
    os._exit(0)
QApplication.exec = painted
"""
BARE_WINDOW = (
    "import pandas, pyqtgraph as pg; app = pg.mkQApp(); w = pg.PlotWidget(); w.resize(1280, 720);"
    " w.show(); app.exec()"
)


def cloud(rows, seed=1):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, rows)
    return {"x": x, "y": 2 + 0.6 * x + rng.normal(size=rows)}


def start():
    application = QApplication.instance() or QApplication([])
    isolate(tempfile.mkdtemp())
    return application, Driver()


def load(app, columns, spec=None):
    document, shown = document_of(Table.of(columns)), Display("squares")
    app.workspace.open(analyse(document.with_spec(spec)).prepared(shown), shown)
    app.settle()


def frame_seconds(app, frames=120):
    """The mean, as numbers and small plots are refreshed on every other frame or so."""
    app.do("step")
    spent = 0.0
    for share in np.linspace(0, 0.8, frames):
        started = time.perf_counter()
        app.workspace.player.playback.scrub(share)
        QApplication.processEvents()
        spent += (took := time.perf_counter() - started)
        time.sleep(max(1 / 60 - took, 0))
    return spent / frames


class PaintWatch(QObject):
    painted = False

    def eventFilter(self, watched, event):
        self.painted |= event.type() == QEvent.Type.Paint
        return False


def to_canvas_seconds(app, act, times):
    """From a gesture until the canvas has been painted with the new fit."""
    watch, taken = PaintWatch(), []
    app.canvas.viewport().installEventFilter(watch)
    for _ in range(times):
        started = time.perf_counter()
        act()
        app.wait(lambda: not app.workspace.out_of_date and watch.painted)
        taken.append(time.perf_counter() - started)
        app.settle()
        watch.painted = False
    return statistics.median(taken)


def drag_seconds(app):
    points = app.canvas.view.points
    at = app.at(points.x[0], points.y[0])
    app.press(points.x[0], points.y[0])
    steps = itertools.count(8)
    seconds = to_canvas_seconds(app, lambda: app.move(at + QPoint(next(steps), 3)), 40)
    app.release(at)
    return seconds


def click_seconds(app):
    corner = app.canvas.frame.rect.topLeft().toPoint()
    places = (corner + QPoint(20 + 22 * (n % 8), 8 + 22 * (n // 8)) for n in itertools.count())
    viewport = app.canvas.viewport()

    def click():
        while app.canvas.row_at(app.canvas.inner(QPointF(at := next(places)))) is not None:
            pass
        QTest.mouseClick(viewport, LEFT, PLAIN, at)

    return to_canvas_seconds(app, click, 12)


def batched_items_seconds(rows):
    """The plain way: one scatter item, and one item that draws every square in a batch."""
    x, y = cloud(rows).values()
    rects = PrimitiveArray(QRectF, 4)
    rects.resize(rows)

    class Squares(pg.GraphicsObject):
        def boundingRect(self):
            return QRectF(-5, -5, 20, 20)

        def paint(self, painter, *_):
            painter.setPen(pg.mkPen(None))
            painter.setBrush(pg.mkBrush(213, 94, 0, 40))
            painter.drawRects(*rects.drawargs())

    plot, squares = pg.PlotWidget(), Squares()
    plot.resize(780, 360)
    plot.addItem(squares)
    plot.addItem(pg.ScatterPlotItem(x, y, size=3, pen=None))
    plot.setRange(xRange=(0, 10), yRange=(-3, 13))
    plot.show()
    slopes = iter(np.linspace(0.3, 0.6, 7))

    def frame():
        residuals = 2 + next(slopes) * x - y
        rects.ndarray()[:] = np.column_stack([x, y, residuals * 0.3, residuals])
        squares.update()
        QApplication.processEvents()

    seconds = median_seconds(frame, 7)
    plot.close()
    return seconds


def run():
    _, app = start()
    peer = batched_items_seconds(100_000)
    for rows in (100, 1_000, 100_000, 1_000_000, 10_000_000):
        load(app, cloud(rows))
        report(
            f"descent frame, {rows:,} rows", frame_seconds(app), "batched items at 100,000", peer
        )
        app.do("reset")
        app.press(0.3, 9.9) if rows < 100_000 else app.press(-0.3, 9)
        steps = itertools.count(10)

        def pan(steps=steps):
            app.move(QPoint(100 + next(steps), 60))
            QApplication.processEvents()

        report(f"pan frame, {rows:,} rows", median_seconds(pan, 40))
        app.release(QPoint(100, 60))
        turns = itertools.cycle((120, -120))

        def zoom(turns=turns):
            app.wheel(QPoint(200, 100), up=next(turns))
            QApplication.processEvents()

        report(f"zoom frame, {rows:,} rows", median_seconds(zoom, 40))
    for rows in (10, 100, 250, 1_000):
        load(app, cloud(rows))
        against = "batched items at 100,000", peer
        report(f"drag step to the canvas, {rows:,} points", drag_seconds(app), *against)
        report(f"click to the canvas, {rows:,} points", click_seconds(app), *against)
    for title in ("Diagnostics", "Summary"):
        load(app, cloud(1_000))
        app.tab(title)
        report(f"drag step, 1,000 points, {title} open", drag_seconds(app))
    for rows in (100, 1_000_000):
        load(app, cloud(rows))
        for title in ("Residuals", "Sampling"):
            app.tab(title)
            report(f"frame of {title}, {rows:,} rows", frame_seconds(app))
    app.tab("Descent")
    load(app, cloud(1_000_000))
    app.workspace.descent.hold("optimisers")
    app.settle()
    report("frame of a race of four, 1,000,000 rows", frame_seconds(app))
    app.close()

    ours = median_seconds(
        lambda: run_python("-c", QUIT_WHEN_PAINTED + "import main; main.main([])"), 9
    )
    bare = median_seconds(lambda: run_python("-c", QUIT_WHEN_PAINTED + BARE_WINDOW), 9)
    report("launch to a painted window", ours, "pandas and a bare PlotWidget", bare)
