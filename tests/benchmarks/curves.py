"""Library curves on simulated data, beside SciPy's curve_fit."""

import warnings

import numpy as np
from scipy.optimize import curve_fit

from model.data.table import Table
from model.document.document import Document
from model.methods.curve.library import LIBRARY
from model.results.analysing import analyse
from tests.benchmarks import window
from tests.benchmarks.timing import median_seconds, report
from tests.helpers import spec_of
from tests.simulation import simulated

PEERS = {
    "exponential-decay": (lambda x, a, tau, c: a * np.exp(-x / tau) + c, [3, 2.5, 1]),
    "michaelis-menten": (lambda x, top, half: top * x / (half + x), [3, 1.5]),
    "gaussian": (
        lambda x, height, centre, sigma, c: height * np.exp(-(((x - centre) / sigma) ** 2) / 2) + c,
        [3, 3, 1.5, 1],
    ),
    "dose-response": (
        lambda x, low, high, half, hill: low + (high - low) / (1 + (half / x) ** hill),
        [1, 4, 3, 2],
    ),
}


def document_of(key, x, y):
    return Document(Table.of({"x": x, "y": y}), (spec_of("y", "x", method="curve", library=key),))


def run():
    reached, each = 0, 40
    for key in LIBRARY:
        for seed in range(1000, 1000 + each):
            x, y, squares = simulated(key, seed)
            errors = analyse(document_of(key, x, y)).errors
            reached += bool(errors and errors.residual_squares <= squares * (1 + 1e-9))
    print(
        f"{reached} of {each * len(LIBRARY)} simulated fits reach the loss of the true parameters"
    )
    rng = np.random.default_rng(0)
    for key, (function, truth) in PEERS.items():
        x = rng.uniform(0.01, 10, 1_000_000)
        y = function(x, *truth) + rng.normal(0, 0.3, len(x))
        document = document_of(key, x, y)
        with warnings.catch_warnings(action="ignore"):
            theirs = median_seconds(
                lambda f=function, x=x, y=y, t=truth: curve_fit(f, x, y, 2 * np.array(t)), 3
            )
        report(
            f"{key}, 1,000,000 rows, search included",
            median_seconds(lambda d=document: analyse(d).terms, 3),
            "curve_fit",
            theirs,
        )
    _, app = window.start()
    document = document_of(
        "exponential-decay", x[:200], 3 * np.exp(-x[:200] / 2.5) + rng.normal(0, 0.1, 200)
    )
    window.load(app, {"x": x[:200], "y": document.table.values("y")}, document.spec)
    report("drag step of a curve, 200 points", window.drag_seconds(app))
    app.close()
