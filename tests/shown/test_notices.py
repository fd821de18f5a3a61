"""A notice names the right row, column, number and direction, and its button does what it says."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from statsmodels.stats.outliers_influence import variance_inflation_factor

from tests.shown.asking import grid
from tests.shown.samples import sig


def scattered(y, rows=40, start=1):
    x = np.linspace(start, start + 19.5, rows)
    return pd.DataFrame({"x": x, "y": y(x, np.random.default_rng(2).normal(size=rows))})


def remedied(app, label):
    button = app.window.notices.remedy
    assert button.text() == label
    app.push(button)
    return grid(app.sheets[0]).column("Estimate")


def test_a_deciding_row_is_named_with_its_cooks_distance(app, fit):
    frame = scattered(lambda x, e: 2 * x + e, 15)
    frame.loc[6] = 40, 20
    cooks = smf.ols("y ~ x", frame).fit().get_influence().cooks_distance[0]
    fit(frame, "y ~ x").show(app)
    assert app.notice == (
        f"Row 7 pulls the fit far more than any other (Cook's distance {sig(cooks[6], 2)})."
    )
    app.push(app.window.notices.rows)
    assert list(app.workspace.selection) == [6]
    remedied(app, "Compare without it")
    assert grid(app.tab("Compare").terms).column("Without row 7") == approx(
        list(smf.ols("y ~ x", frame.drop(6)).fit().params)
    )


def test_each_remedy_fits_the_model_that_its_label_names(app, fit):
    bent = scattered(lambda x, e: 0.2 * x**2 + e)
    fit(bent, "y ~ x").show(app)
    assert app.notice == "The residuals curve along x: the model misses a bend in the data."
    assert remedied(app, "Try degree 2") == approx(np.polyfit(bent.x, bent.y, 2)[::-1])

    fan = scattered(lambda x, e: 3 * x + 0.3 * x * e)
    fit(fan, "y ~ x").show(app)
    assert "grows with x, so the intervals mislead" in app.notice
    assert remedied(app, "Weight by 1/x²") == approx(np.polyfit(fan.x, fan.y, 1, w=1 / fan.x)[::-1])

    for slope, word in ((3, "grows"), (-3, "shrinks")):
        fan = scattered(lambda x, e, slope=slope: slope * x + 0.2 * (x + 11) * e, 120, -10)
        fit(fan, "y ~ x").show(app)
        assert f"The spread of the residuals {word} with the fitted value" in app.notice
    remedied(app, "Use HC3 errors")
    assert np.array(grid(app.sheets[0]).column("95% interval")) == approx(
        smf.ols("y ~ x", fan).fit(cov_type="HC3", use_t=True).conf_int().to_numpy()
    )


def test_overlapping_columns_are_named_with_the_largest_inflation(app, fit, trial):
    trial["twin"] = trial.dose + 0.3 * trial.noise
    design = smf.ols("gain ~ dose + heat + twin", trial).exog
    worst = max(variance_inflation_factor(design, place) for place in (1, 2, 3))
    fit(trial, "gain ~ dose + heat + twin").show(app)
    assert app.notice.startswith(f"dose and twin overlap (VIF up to {sig(worst, 3)})")
    assert remedied(app, "Drop twin") == approx(
        list(smf.ols("gain ~ dose + heat", trial).fit().params)
    )


def test_a_lone_row_of_its_level_has_leverage_one(fit, trial):
    trial.loc[11, "site"] = "south"
    assert (
        fit(trial, "gain ~ dose + site")
        .notices["full-leverage"]
        .startswith("Row 12 has leverage 1:")
    )


def test_a_dropped_column_is_named_with_its_reason(fit, trial):
    frame = trial.assign(twice=2 * trial.dose, still=3)
    assert fit(frame, "gain ~ dose + twice").notices["redundant"] == (
        "“twice” can be worked out from earlier terms, so it is dropped."
    )
    assert "“still” is the same in every row" in fit(frame, "gain ~ still").notices["redundant"]
    few = fit(frame[:3], "gain ~ dose + heat + w + noise").notices["redundant"]
    assert "5 terms but only 3 rows, so “w” and “noise” are dropped" in few


def test_huber_counts_the_rows_with_less_than_half_weight(fit):
    frame = scattered(lambda x, e: 2 * x + e)
    frame.loc[[3, 9, 17, 25, 30], "y"] += [30, -4, 5, -25, 2.5]
    weights = smf.rlm("y ~ x", frame, M=sm.robust.norms.HuberT()).fit().weights
    assert fit(frame, "y ~ x", "--method", "huber").notices["down-weighted"] == (
        f"{(weights < 0.5).sum()} rows far from the fit got less than half weight."
    )


def test_the_terminal_tells_warnings_from_notes(command, saved):
    out = command("fit", saved(scattered(lambda x, e: 0.2 * x**2 + e)))[1]
    assert "\nWarning: The residuals curve" in out and "\nNote: Read table1.csv." in out
