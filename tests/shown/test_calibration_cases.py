"""Calibration with weights, a transformed response, no intercept and groups."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from scipy.optimize import brentq

from tests.shown.asking import grids

CONC = np.repeat([1, 2, 4, 6, 10.0], 2)
STANDARDS = pd.DataFrame(
    {"conc": CONC, "signal": [2.1, 2.0, 4.3, 3.9, 8.1, 8.6, 12.6, 11.7, 19.3, 21.0]}
)


def calibrated(app, readings, **levels):
    tab = app.tab("Predict")
    app.choose(tab.direction, "conc from signal (calibration)")
    for name, level in levels.items():
        app.choose(tab.fields[name], level)
    app.enter(tab.fields["signal"], " ".join(map(str, readings)))
    return grids(tab.answers)


def inverted(theirs, target, count, power=0, **levels):
    def at(x):
        return theirs.get_prediction(pd.DataFrame({"conc": [x], **levels}))

    def surprise(x):
        variance = at(x).var_pred_mean[0] + theirs.scale * x**power / count
        critical = stats.t.ppf(0.975, theirs.df_resid)
        return abs(at(x).predicted_mean[0] - target) - critical * variance**0.5

    x = brentq(lambda x: at(x).predicted_mean[0] - target, 0.5, 20)
    return {"Value": x, "95% from": brentq(surprise, 0.5, x), "To": brentq(surprise, x, 20)}


@pytest.mark.parametrize(
    ("formula", "options", "power", "sign"),
    [
        ("signal ~ conc", ("--weights", "1/conc"), 1, 1),
        ("signal ~ conc", ("--sd", "conc"), 2, -1),
        ("signal ~ conc - 1", (), 0, -1),
    ],
)
def test_replicates_have_the_scatter_of_their_own_place(app, fit, formula, options, power, sign):
    frame, readings = STANDARDS.assign(signal=sign * STANDARDS.signal), sign * np.array([9, 12])
    fit(frame, formula, *options).show(app)
    table, recovery = calibrated(app, readings)
    theirs = smf.wls(formula, frame, weights=CONC**-power).fit()
    assert table.row("conc") == approx(inverted(theirs, readings.mean(), 2, power))
    back = (frame.signal - theirs.params.get("Intercept", 0)) / theirs.params.conc
    assert recovery.column("Recovery %") == approx(list(100 * back / CONC))


def test_readings_are_averaged_on_the_scale_of_the_fit(app, fit):
    fit(STANDARDS, "log(signal) ~ log(conc)").show(app)
    table, recovery = calibrated(app, [4, 16])
    theirs = smf.ols("np.log(signal) ~ np.log(conc)", STANDARDS).fit()
    assert table.row("conc") == approx(inverted(theirs, np.log(8), 2))
    a, b = theirs.params
    assert recovery.column("Read back") == approx(list(np.exp((np.log(STANDARDS.signal) - a) / b)))


def test_each_group_is_read_from_its_own_line(app, fit):
    frame = STANDARDS.assign(kit=["new", "old"] * 5, signal=STANDARDS.signal * ([1, 2] * 5))
    fit(frame, "signal ~ conc * kit").show(app)
    table, recovery = calibrated(app, [15], kit="old")
    theirs = smf.ols("signal ~ conc * kit", frame).fit()
    assert table.row("conc") == approx(inverted(theirs, 15, 1, kit=["old"]))
    assert recovery.labels[:2] == ["row 1, new", "row 2, old"]
    for place, (_, rows) in enumerate(frame.groupby("kit")):
        b, a = np.polyfit(rows.conc, rows.signal, 1)
        assert recovery.column("Read back")[place::2] == approx(list((rows.signal - a) / b))
