"""A curve's loss surface, and the solver's steps over it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from tests.shown.asking import heights, layers, legend, titles


def decay(x, a, k):
    return a * np.exp(k * x)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_solvers_steps_go_down_the_curves_own_loss(app, ask, weighted):
    rng, x = np.random.default_rng(2), np.linspace(0, 5, 25)
    sd = rng.uniform(0.1, 0.6, 25) if weighted else np.full(25, 0.3)
    y = decay(x, -8, -0.6) + rng.normal(0, sd)
    options = ("--sd", "sd") if weighted else ()
    frame = pd.DataFrame({"x": x, "y": y, "sd": sd})
    ask("fit", frame, "-y", "y", "-x", "x", "--curve", "a*exp(k*x)", *options).show(app)
    best = curve_fit(decay, x, y, [-8, -0.6], sd)[0]

    def loss(a, k):
        misses = decay(x, np.asarray(a)[..., None], np.asarray(k)[..., None]) - y
        return np.average(misses**2, -1, sd**-2) / 2

    tab = app.tab("Descent")
    app.do("step")
    figure = tab.surface.figure
    kinds = "Path", "Arrow", "Relief", "Marks"
    (trail,), (arrow,), (relief,), (least, *_) = (layers(figure, kind) for kind in kinds)
    a, k = trail.x[-1], trail.y[-1]
    assert titles(figure) == ("a", "k") and [*least.x, *least.y] == approx(best, rel=1e-4)
    assert arrow.start == approx((a, k)) and loss(*arrow.end) < loss(a, k)
    drawn = heights(app.canvas.figure, x, legend(app.canvas.figure)["Descent"])
    assert drawn[0] == approx(decay(x, a, k))

    (left, right), (bottom, top) = relief.ranges
    up, across = relief.depths.shape
    ground = loss(*np.meshgrid(np.linspace(left, right, across), np.linspace(top, bottom, up)))
    shaded = relief.depths > 0.05
    assert stats.spearmanr(ground[shaded], relief.depths[shaded]).statistic < -0.999

    app.playback.seek(10**6)
    app.settle()
    (trail,), (curve,) = layers(tab.surface.figure, "Path"), layers(tab.curve.figure, "Path")
    assert curve.y == approx(loss(trail.x, trail.y)) and (np.diff(curve.y) <= 1e-12).all()
    assert [trail.x[-1], trail.y[-1]] == approx(best, rel=2e-3)
    assert heights(tab.curve.figure, [1])[0] == approx([loss(*best)])
