"""Least squares and descent, beside scikit-learn, statsmodels and plain numpy."""

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression, SGDRegressor

from model.data.table import Table
from model.descent.race import Course
from model.document.document import Document
from model.results.analysing import analyse
from model.results.bootstrap import bootstrap
from model.results.validation import held_out_residuals
from model.views.descent import DescentOptions
from tests.benchmarks.timing import median_seconds, report
from tests.helpers import spec_of


def problem(rows, width):
    rng = np.random.default_rng(rows + width)
    x = rng.normal(size=(rows, width))
    y = x @ rng.normal(size=width) + 3 + rng.normal(size=rows)
    columns = {f"x{j}": x[:, j].copy() for j in range(width)}
    return x, y, Document(Table.of(columns | {"y": y}), (spec_of("y", *columns),))


def least_squares(rows, width):
    x, y, document = problem(rows, width)
    ours = median_seconds(lambda: analyse(document).terms, 7)
    job = f"estimates and errors, {rows:,} × {width}"
    report(job, ours, "LinearRegression", median_seconds(lambda: LinearRegression().fit(x, y), 3))
    report(
        job, ours, "statsmodels", median_seconds(lambda: sm.OLS(y, sm.add_constant(x)).fit().bse, 3)
    )
    analysis = analyse(document)
    report(
        "   10-fold cross-validation",
        median_seconds(lambda: held_out_residuals(analysis.fit, analysis.training, 10)),
        "one fit",
        ours,
    )


def descent():
    x, y, document = problem(1_000_000, 10)

    def plain_loop():
        design, weights = np.column_stack([np.ones(len(x)), x]), np.zeros(11)
        for _ in range(1000):
            weights -= 0.001 * ((design @ weights - y) @ design) / len(y)

    def ours(**settings):
        return Course(analyse(document)).race((DescentOptions(**settings),)).runs[0]

    report(
        "1,000 batch steps, 1,000,000 × 10",
        median_seconds(lambda: ours(rate=0.001, steps=1000)),
        "numpy loop",
        median_seconds(plain_loop, 1),
    )
    peer = SGDRegressor(penalty=None, random_state=0)
    theirs = median_seconds(lambda: peer.fit(x, y), 3)
    run = ours(optimiser="minibatch")
    steps = run.steps[int(np.argmax(run.losses <= np.mean((peer.predict(x) - y) ** 2) / 2))]
    assert steps
    report(
        "mini-batch, to SGDRegressor's final loss",
        median_seconds(lambda: ours(optimiser="minibatch", steps=steps)),
        "SGDRegressor",
        theirs,
    )


def resampling():
    for rows, width in ((1_000, 1), (20_000, 8)):
        x, y, document = problem(rows, width)
        design, rng = np.c_[np.ones(rows), x], np.random.default_rng(0)

        def plain_loop(design=design, y=y, rows=rows, rng=rng):
            for picks in (rng.integers(0, rows, rows) for _ in range(1000)):
                np.linalg.lstsq(design[picks], y[picks])

        ours = median_seconds(lambda document=document: bootstrap(analyse(document), 1000))
        job = f"1,000 resamples, {rows:,} × {width}"
        report(job, ours, "numpy loop", median_seconds(plain_loop, 1))


def run():
    resampling()
    for rows, width in ((100, 3), (1_000_000, 20), (100_000, 200)):
        least_squares(rows, width)
    descent()
