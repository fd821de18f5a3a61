"""A wide table's overview, the effects view, and logistic and count models."""

import tempfile
from dataclasses import replace

import numpy as np
import statsmodels.api as sm
from PySide6.QtWidgets import QApplication

from model.data.table import Table
from model.methods.registry import METHODS
from model.results.analysing import analyse
from model.results.overview import Overview
from model.views.display import Display
from tests.benchmarks.fitting import problem
from tests.benchmarks.timing import median_seconds, report
from tests.driver import Driver, isolate


def overview(rows, width):
    document = problem(rows, width)[2]
    report(f"overview, {rows:,} × {width}", median_seconds(lambda: Overview.of(document, "y"), 3))


def generalised(key, family):
    x, y, document = problem(1_000_000, 10)
    means, rng = family.link.inverse((y - 3) / 6), np.random.default_rng(0)
    y = (rng.binomial(1, means) if key == "logistic" else rng.poisson(means)).astype(float)
    table = Table.of({f"x{j}": x[:, j].copy() for j in range(10)} | {"y": y})
    document = replace(document, table=table).with_spec(document.spec.under(METHODS[key]))
    theirs = median_seconds(lambda: sm.GLM(y, sm.add_constant(x), family).fit().bse, 1)
    report(
        f"{key}, 1,000,000 × 10",
        median_seconds(lambda: analyse(document).terms, 3),
        "statsmodels",
        theirs,
    )


def effects():
    _application = QApplication.instance() or QApplication([])
    isolate(tempfile.mkdtemp())
    app = Driver()
    app.workspace.open(analyse(problem(100_000, 12)[2]), Display())
    plot, places = app.tab("Effects").plots[0], iter(np.linspace(-2, 2, 60))

    def frame():
        plot.pointed.emit(next(places), 0.0)
        QApplication.processEvents()

    report("a frame of a drag in the effects view, six plots", median_seconds(frame, 60))
    app.close()


def run():
    overview(3_000, 80)
    overview(1_000_000, 50)
    generalised("logistic", sm.families.Binomial())
    generalised("poisson", sm.families.Poisson())
    effects()
