"""Pinned models, side by side."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.linear_model import Lasso

from tests.shown.asking import grid, heights, legend
from tests.shown.samples import standardised


def one_out(theirs):
    return theirs.model.endog - theirs.get_influence().resid_press


def validated(misses):
    return {"CV RMSE": np.sqrt(np.mean(misses**2)), "CV MAE": np.abs(misses).mean()}


def pinned_then(app, fit, rows, formula):
    """Ten rows make each of the ten folds one row."""
    fit(rows, "gain ~ dose").show(app)
    tab = app.tab("Compare")
    app.push(tab.pin)
    app.push(app.window.model.disclosure)
    app.enter(app.window.model.options.formula, formula)
    return tab


def test_each_model_has_its_own_row_column_and_line(app, fit, trial):
    rows = trial[:10]
    tab = pinned_then(app, fit, rows, "gain ~ dose + heat")
    table, terms, figure = grid(tab.table), grid(tab.terms), app.canvas.figure
    assert table.title == "2 models" and terms.labels[1:] == ["dose", "heat"]
    for name, formula in {"Model 1": "gain ~ dose", "Model 2": "gain ~ dose + heat"}.items():
        theirs = smf.ols(formula, rows).fit()
        assert table.row(f"{name}: {formula}") == approx(
            {
                "Rows": 10,
                "Terms": len(theirs.params),
                "R²": theirs.rsquared,
                "Adjusted R²": theirs.rsquared_adj,
                "AIC": theirs.aic,
                "BIC": theirs.bic,
                "p, nested": theirs.pvalues.get("heat"),
                **validated(rows.gain - one_out(theirs)),
            }
        )
        assert terms.column(name) == approx([*theirs.params, None][:3])
        line = theirs.predict(pd.DataFrame({"dose": [2, 8], "heat": rows.heat.mean()}))
        assert heights(figure, [2, 8], legend(figure)[name])[0] == approx(list(line))


def test_another_scale_is_judged_in_the_responses_own_units(app, fit, trial):
    rows = trial[:10]
    tab = pinned_then(app, fit, rows, "log(gain) ~ dose")
    theirs = smf.ols("np.log(gain) ~ dose", rows).fit()
    assert grid(tab.table).row("Model 2: log(gain) ~ dose") == approx(
        {"Rows": 10, "Terms": 2}
        | dict.fromkeys(["R²", "Adjusted R²", "AIC", "BIC"])
        | validated(rows.gain - np.exp(one_out(theirs)))
    )
    assert "withheld, as the models differ in their response's scale" in tab.word.text()
    figure, line = app.canvas.figure, np.polyfit(rows.dose, rows.gain, 1)
    assert heights(figure, [2, 8], legend(figure)["Model 1"])[0] == approx(
        np.log(np.polyval(line, [2, 8]))
    )


def test_a_lasso_counts_only_the_terms_that_it_keeps(app, fit, trial):
    fit(trial, "gain ~ dose + heat + noise + w", "--method", "lasso", "--penalty", 1).show(app)
    theirs = Lasso(1).fit(standardised(trial[["dose", "heat", "noise", "w"]]), trial.gain)
    kept, tab = np.count_nonzero(theirs.coef_), app.tab("Compare")
    app.push(tab.pin)
    assert 0 < kept < 4 and grid(tab.table).column("Terms") == [kept + 1] * 2


def test_a_pinned_model_of_the_logarithm_is_drawn_in_the_responses_own_units(app, fit, trial):
    fit(trial, "log(gain) ~ dose").show(app)
    app.push(app.tab("Compare").pin)
    formula = app.window.model.options.formula
    if not formula.isVisible():
        app.push(app.window.model.disclosure)
    app.enter(formula, "gain ~ dose")
    figure, line = app.canvas.figure, np.polyfit(trial.dose, np.log(trial.gain), 1)
    assert heights(figure, [2, 8], legend(figure)["Model 1"])[0] == approx(
        np.exp(np.polyval(line, [2, 8]))
    )
