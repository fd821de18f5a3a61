"""The penalty's path, its cross-validated error, and the objective as it is stated."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.shown.asking import layers, legend, titles
from tests.shown.notation import worked_out
from tests.shown.samples import sig, standardised

NAMES = ["dose", "heat", "noise"]
FORMULA = "gain ~ dose + heat + noise"


def penalised(penalty, mix, rows):
    if not mix:
        return Ridge(penalty * rows)
    return ElasticNet(alpha=penalty, l1_ratio=mix, tol=1e-12, max_iter=100_000)


@pytest.mark.parametrize(("method", "mix"), [("ridge", 0), ("lasso", 1), ("elastic-net", 0.5)])
def test_each_path_is_its_own_columns_coefficient_per_sd(fit, trial, method, mix):
    figure = fit(trial, FORMULA, "--method", method, "--penalty", 0.2).plots["Coefficient paths"]
    *paths, mark = layers(figure, "Path")
    by_ink, z = {path.ink: path for path in paths}, standardised(trial[NAMES])
    assert titles(figure) == ("penalty", "coefficient, scaled") and figure.x_axis.log
    assert 10**mark.x == approx(0.2)
    for place in (5, 20, 45):
        theirs = penalised(10 ** paths[0].x[place], mix, len(z)).fit(z, trial.gain)
        drawn = [by_ink[legend(figure)[name]].y[place] for name in NAMES]
        assert drawn == approx(theirs.coef_, abs=1e-2)


def test_the_chosen_penalty_has_the_least_cross_validated_error(app, fit, trial):
    five = trial[:5]  # so that each of the five folds is one row
    ours = fit(five, "gain ~ dose + heat", "--method", "ridge").show(app)
    tab = app.tab("Penalty")
    figure = tab.errors.figure
    mark, _training, curve = layers(figure, "Path")
    for place in (0, 15, 25, 35, 59):
        model = make_pipeline(StandardScaler(), penalised(10 ** curve.x[place], 0, 4))
        held = cross_val_predict(model, five[NAMES[:2]].to_numpy(), five.gain, cv=LeaveOneOut())
        assert figure.y_axis.value(curve.y[place]) == approx(
            np.sqrt(np.mean((five.gain - held) ** 2))
        )
    best, (dot,) = curve.y.argmin(), layers(figure, "Marks")
    penalty = 10 ** curve.x[best]
    assert (
        titles(figure) == ("penalty λ", "RMSE (log scale)")
        and legend(figure)["cross-validated"] == curve.ink
    )
    assert (*dot.x, *dot.y, mark.x[0]) == approx((curve.x[best], curve.y[best], curve.x[best]))
    assert ours.json["penalty"] == approx(penalty)
    assert float(tab.value.text()) == approx(penalty, rel=1e-3)
    assert list(legend(tab.paths.figure)) == NAMES[:2]
    assert ours.notices["penalty"].startswith(
        f"The penalty λ is {sig(penalty, 3)}, chosen by cross-validation."
    )


@pytest.mark.parametrize(
    "options", [["ridge"], ["lasso"], ["elastic-net", "--mix", 0.3], ["ridge", "--weights", "w"]]
)
def test_the_fit_minimises_what_it_says_it_does(fit, trial, options):
    ours = fit(trial, "gain ~ dose + heat", "--penalty", 0.4, "--method", *options)
    said = re.fullmatch(
        r"The penalty λ is 0.4, as set. The fit minimises (.*), with each b per SD of its column.",
        ours.notices["penalty"],
    )
    x, y = trial[NAMES[:2]].to_numpy(), trial.gain.to_numpy()
    w = trial.w.to_numpy() if "w" in options else np.ones(len(y))
    x = x - np.average(x, 0, w)
    spreads = np.average(x**2, 0, w) ** 0.5

    def objective(b):
        fitted = np.average(y, 0, w) + x / spreads @ b
        return worked_out(said[1], {"y": y, "ŷ": fitted, "b": b, "w": w, "n": len(y), "λ": 0.4})

    least = minimize(objective, [1.0, -1.0]).x / spreads
    assert [term["estimate"] for term in ours.json["terms"][1:]] == approx(least, rel=1e-4)
