"""The data behind the four residual plots."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

from tests.shown.asking import heights, notes, points, titles


def check(plots, theirs):
    influence = sm.OLS(theirs.model.wendog, theirs.model.wexog).fit().get_influence()
    standard, fitted = influence.resid_studentized_internal, np.asarray(theirs.fittedvalues)
    quantiles = stats.norm.ppf((stats.rankdata(standard) - 0.5) / len(standard))
    expected = {
        "Residuals against fitted": {"fitted": fitted, "residual": np.asarray(theirs.resid)},
        "Normal Q-Q": {"normal quantile": quantiles, "std. residual": standard},
        "Scale-location": {"fitted": fitted, "√|std. residual|": np.abs(standard) ** 0.5},
        "Leverage": {"leverage": influence.hat_matrix_diag, "std. residual": standard},
    }
    assert list(plots) == list(expected)
    for title, axes in expected.items():
        figure, (x, y) = plots[title], axes.values()
        assert titles(figure) == tuple(axes)
        assert points(figure).x == approx(x, abs=1e-7) and points(figure).y == approx(y, abs=1e-7)
        for (low, high), values in zip(figure.ranges, (x, y), strict=True):
            assert low < values.min() and values.max() < high


@pytest.mark.parametrize("weighted", [False, True])
def test_the_points_of_each_plot_in_the_tab_and_the_report(app, fit, trial, weighted):
    ours = fit(trial, "gain ~ dose + heat", *["--weights", "w"] * weighted).show(app)
    theirs = smf.wls("gain ~ dose + heat", trial, weights=trial.w if weighted else 1.0).fit()
    check(ours.plots, theirs)
    check({plot.figure.title: plot.figure for plot in app.tab("Diagnostics").plots}, theirs)


def test_the_guides_are_zero_the_diagonal_and_cooks_contours(fit, trial):
    plots, at = fit(trial, "gain ~ dose + heat").plots, np.array([0.1, 0.3, 0.6])
    assert heights(plots["Residuals against fitted"], at) == approx(np.zeros((1, 3)))
    assert heights(plots["Normal Q-Q"], at)[0] == approx(at)
    level, *contours = heights(plots["Leverage"], at)
    signed_distances = np.array([r * np.abs(r) * at / (1 - at) / 3 for r in contours])
    assert level == approx(0)
    assert approx(np.tile([-1, -0.5, 0.5, 1], (3, 1))) == np.sort(signed_distances, axis=0).T
    assert notes(plots["Leverage"]) == []
    trial.loc[0, ["dose", "gain"]] = 25, 0
    assert notes(fit(trial, "gain ~ dose + heat").plots["Leverage"]) == ["Cook ½, 1"]
