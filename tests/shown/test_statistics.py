"""Each number of a regression stands under its own label and key, and is what its tooltip says."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from sklearn import metrics
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from tests.shown.asking import grids, points
from tests.shown.notation import last_line, worked_out
from tests.shown.samples import near, page, sig, to_error

CASES = {
    "falling line": ("gain ~ heat", False),
    "weighted line": ("gain ~ dose", True),
    "plane": ("gain ~ dose + heat", False),
    "weighted plane": ("gain ~ dose + heat", True),
    "no intercept": ("gain ~ dose + noise - 1", False),
}
TERM_KEYS = {
    "Estimate": "estimate",
    "Std. error": "std_error",
    "t": "statistic",
    "p": "p_value",
    "95% low": "ci_low",
    "95% high": "ci_high",
}
# The words that tell each explanation from the others, and its directions and landmarks.
MEANINGS = {
    "r": ["correlation", "from −1 to 1"],
    "R²": ["share", "that the model explains"],
    "Adjusted R²": ["charge for each term", "lower it"],
    "MAE": ["Mean absolute error"],
    "Median AE": ["Median absolute error", "half of the misses are smaller"],
    "MSE": ["Mean squared error", "average area"],
    "RMSE": ["Root mean squared error", "in the response's units"],
    "S": ["standard error of the regression"],
    "Total SS": ["about the mean"],
    "Explained SS": ["removes"],
    "Residual SS": ["are left"],
    "F": ["explained per predictor, against the variation left"],
    "p of F": ["this large if no predictor"],
    "Log-likelihood": ["normal errors"],
    "AIC": ["Akaike", "the lower should predict better"],
    "BIC": ["Bayesian", "heavier charge"],
    "Durbin-Watson": ["Near 2 if", "independently; near 0 if alike"],
    "Skew": ["lopsided", "0 for a normal"],
    "Kurtosis": ["tails", "3 for a normal"],
    "Jarque-Bera": ["skew and kurtosis"],
    "p of Jarque-Bera": ["so large", "were normal"],
    "Omnibus": ["D'Agostino"],
    "p of omnibus": ["so large", "were normal"],
    "Breusch-Pagan": ["spread changes", "Koenker"],
    "p of Breusch-Pagan": ["so large", "spread were even"],
    "Condition number": ["Large when predictors overlap"],
    "Estimate": ["own units"],
    "Std. error": ["fresh sample"],
    "t": ["standard errors the estimate is from zero"],
    "p": ["true coefficient were zero", "P(|T| ≥ |t|)"],
    "95% low": ["low end of the 95%"],
    "95% high": ["high end of the 95%"],
    "VIF": ["less certain"],
}


def both(fit, trial, case, *options):
    formula, weighted = CASES[case]
    theirs = smf.wls(formula, trial, weights=trial.w if weighted else np.ones(len(trial)))
    ours = fit(trial, formula, *["--weights", "w"] * weighted, *options)
    return ours, theirs.fit(cov_type="HC3", use_t=True) if "hc3" in options else theirs.fit()


def errors(y, fitted, weights=None):
    return {
        ("R²", "r2"): metrics.r2_score(y, fitted, sample_weight=weights),
        ("MAE", "mae"): metrics.mean_absolute_error(y, fitted),
        ("Median AE", "median_ae"): metrics.median_absolute_error(y, fitted),
        ("MSE", "mse"): metrics.mean_squared_error(y, fitted),
        ("RMSE", "rmse"): metrics.root_mean_squared_error(y, fitted),
    }


def statistics(theirs):
    e, centred = np.asarray(theirs.wresid), bool(theirs.k_constant)
    mark = "" if centred else " (uncentred)"
    sign = np.sign(theirs.params.iloc[1]) if len(theirs.params) == 2 else 1
    spread = het_breuschpagan(e, theirs.model.exog) if centred else (None, None)
    return {
        ("r", "r"): sign * theirs.rsquared**0.5 if centred else None,
        (f"R²{mark}", "r2"): theirs.rsquared,
        (f"Adjusted R²{mark}", "adj_r2"): theirs.rsquared_adj,
        **dict(list(errors(theirs.model.endog, theirs.fittedvalues).items())[1:]),
        ("S", "s"): theirs.scale**0.5,
        (f"Total SS{mark}", "ss_total"): theirs.ess + theirs.ssr,
        ("Explained SS", "ss_model"): theirs.ess,
        ("Residual SS", "ss_residual"): theirs.ssr,
        ("F", "f"): theirs.fvalue,
        ("p of F", "f_p_value"): theirs.f_pvalue,
        ("Log-likelihood", "log_likelihood"): theirs.llf,
        ("AIC", "aic"): theirs.aic,
        ("BIC", "bic"): theirs.bic,
        ("Durbin-Watson", "durbin_watson"): durbin_watson(e),
        ("Skew", "skew"): stats.skew(e),
        ("Kurtosis", "kurtosis"): stats.kurtosis(e, fisher=False),
        ("Jarque-Bera", "jarque_bera"): stats.jarque_bera(e).statistic,
        ("p of Jarque-Bera", "jarque_bera_p_value"): stats.jarque_bera(e).pvalue,
        ("Omnibus", "omnibus"): stats.normaltest(e).statistic,
        ("p of omnibus", "omnibus_p_value"): stats.normaltest(e).pvalue,
        ("Breusch-Pagan", "breusch_pagan"): spread[0],
        ("p of Breusch-Pagan", "breusch_pagan_p_value"): spread[1],
        ("Condition number", "condition_number"): theirs.condition_number,
    }


def by_label(expected):
    return near({label: value for (label, _), value in expected.items()})


def by_key(expected, **more):
    return near({key: value for (_, key), value in expected.items()} | more)


def term_columns(theirs):
    low, high = theirs.conf_int().T.to_numpy()
    columns = theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, low, high
    return dict(zip(TERM_KEYS, map(np.asarray, columns), strict=True))


@pytest.mark.parametrize("errors", ["classical", "hc3"])
@pytest.mark.parametrize("case", CASES)
def test_every_statistic_and_term_is_under_its_label_and_key(fit, trial, case, errors):
    ours, theirs = both(fit, trial, case, "--errors", errors)
    expected, terms = statistics(theirs), ours.sheet("Coefficients")
    assert ours.sheet("Fit").values | ours.sheet("Residuals").values == by_label(expected)
    assert ours.json["metrics"] == by_key(expected)
    assert [label.lower() for label in terms.labels] == list(theirs.params.index.str.lower())
    for label, values in term_columns(theirs).items():
        assert terms.column(label) == near(values), label
        assert [term[TERM_KEYS[label]] for term in ours.json["terms"]] == terms.column(label)


def symbols(theirs):
    y, design, w = theirs.model.endog, theirs.model.exog, theirs.model.weights
    x, e = design[:, -1], np.asarray(theirs.wresid)
    known = {key: value for (_, key), value in statistics(theirs).items()}
    first = theirs.model.k_constant
    slopes, robust = np.asarray(theirs.params)[first:], np.asarray(theirs.cov_HC3)
    return {
        "diag V": robust.diagonal(),
        "bᵀV⁻¹b": slopes @ np.linalg.solve(robust[first:, first:], slopes),
        "x": x,
        "y": y,
        "ŷ": np.asarray(theirs.fittedvalues),
        "w": w,
        "x̄": np.average(x, weights=w),
        "ȳ": np.average(y, weights=w),
        "n": len(y),
        "p": design.shape[1],
        "R²": known["r2"],
        "F": known["f"],
        "explained SS": theirs.ess,
        "residual SS": theirs.ssr,
        "log-likelihood": theirs.llf,
        "eᵢ": e,
        "eᵢ₋₁": np.append(e[0], e[:-1]),
        **{f"m{mark}": stats.moment(e, order) for order, mark in enumerate("₂₃₄", 2)},
        **{key: known[key] for key in ("skew", "kurtosis", "omnibus")},
        "JB": known["jarque_bera"],
        "BP": known["breusch_pagan"],
        "S": known["s"],
        "z(skew)": stats.skewtest(e).statistic,
        "z(kurtosis)": stats.kurtosistest(e).statistic,
        "R² of e² on the predictors": (known["breusch_pagan"] or 0) / len(y),
        "largest": np.linalg.svd(theirs.model.wexog)[1].max(),
        "smallest singular value of X": np.linalg.svd(theirs.model.wexog)[1].min(),
        "estimate": np.asarray(theirs.params),
        "std. error": np.asarray(theirs.bse),
        "t*": stats.t.ppf(0.975, theirs.df_resid),
        "diag (XᵀX)⁻¹": np.linalg.inv(design.T @ design).diagonal(),
        "diag (XᵀWX)⁻¹": np.linalg.inv(design.T * w @ design).diagonal(),
    }


def untrue_formulas(ours, theirs):
    names, terms = symbols(theirs), ours.sheet("Coefficients")
    shown = [
        (label, sheet.tips[label], value)
        for sheet in (ours.sheet("Fit"), ours.sheet("Residuals"))
        for label, value in sheet.values.items()
        if value is not None and (label != "r" or len(theirs.params) == 2)
    ]
    for label in ("Std. error", "t", "95% low", "95% high"):
        shown.append((label, terms.tips[label], terms.column(label)))
    return {
        label
        for label, tip, value in shown
        if np.asarray(worked_out(last_line(tip), names)).tolist() != near(value)
    }


@pytest.mark.parametrize("errors", ["classical", "hc3"])
@pytest.mark.parametrize("case", CASES)
def test_each_tooltips_formula_gives_the_number_beside_it(fit, trial, case, errors):
    assert untrue_formulas(*both(fit, trial, case, "--errors", errors)) == set()


def test_each_tooltip_explains_its_own_statistic(fit, trial):
    ours = fit(trial, "gain ~ dose + heat")
    tips = ours.sheet("Fit").tips | ours.sheet("Residuals").tips | ours.sheet("Coefficients").tips
    for label, phrases in MEANINGS.items():
        assert all(phrase in tips[label] for phrase in phrases), tips[label]
    assert "S / √w" in fit(trial, "gain ~ dose", "--weights", "w").sheet("Fit").tips["S"]


def test_variance_inflation_is_what_its_formula_says(fit, trial):
    ours, theirs = fit(trial, "gain ~ dose + heat + w"), smf.ols("gain ~ dose + heat + w", trial)
    terms = ours.sheet("Coefficients")
    expected = [None, *(variance_inflation_factor(theirs.exog, place) for place in (1, 2, 3))]
    assert terms.column("VIF") == [term["vif"] for term in ours.json["terms"]] == approx(expected)
    names = {"R² of this term on the others": smf.ols("dose ~ heat + w", trial).fit().rsquared}
    assert worked_out(last_line(terms.tips["VIF"]), names) == approx(expected[1])


def test_the_anova_table_by_its_labels_keys_and_formulas(fit, trial):
    ours = fit(trial, "gain ~ dose + site")
    theirs = smf.ols("gain ~ dose + site", trial).fit()
    expected = {
        name: [df, ss, ss / df, f, p] for name, (ss, df, f, p) in anova_lm(theirs, typ=2).iterrows()
    }
    expected["Residual"][3:] = None, None
    expected["Model (all terms)"] = [3, theirs.ess, theirs.ess / 3, theirs.fvalue, theirs.f_pvalue]
    expected["Total"] = [len(trial) - 1, theirs.centered_tss, None, None, None]
    table = ours.sheet("ANOVA (type II)")
    keyed = {row["name"]: row for row in ours.json["anova"]}
    assert table.columns == ["df", "SS", "MS", "F", "p"] and set(table.labels) == set(expected)
    for name, values in expected.items():
        assert table.rows[name] == near(values)
        assert [keyed[name][key] for key in ("df", "ss", "ms", "f", "p_value")] == table.rows[name]
    names = table.row("site") | {"residual MS": theirs.scale}
    for label in ("MS", "F"):
        assert worked_out(last_line(table.tips[label]), names) == approx(names[label])
    assert ours.json["anova_type"] == "II" and "(type II)" in table.tips["SS"]

    robust = fit(trial, "gain ~ dose + site", "--errors", "hc3").sheet("ANOVA (type II, HC3)")
    wald = anova_lm(theirs, typ=2, robust="hc3").loc["site"]
    assert robust.rows["site"][3:] == near([wald["F"], wald["PR(>F)"]])
    assert "Wald" in robust.tips["F"] and "Wald" not in table.tips["F"]


@pytest.mark.parametrize("weighted", [False, True])
def test_train_test_and_cross_validated_errors(fit, trial, tmp_path, weighted):
    book, options = tmp_path / "r.xlsx", ["--test", 0.3, *["--weights", "w"] * weighted]
    fit(trial, "gain ~ dose", *options, "--report", book)
    held = page(book, "Data").role == "test"
    train, test = trial[~held], trial[held]
    ours = fit(trial, "gain ~ dose", *options, "--folds", len(train))

    def line(rows):
        return np.poly1d(np.polyfit(rows.dose, rows.gain, 1, w=rows.w**0.5 if weighted else None))

    def scored(rows, fitted):
        return errors(rows.gain, fitted, rows.w if weighted else None)

    one_out = [line(train.drop(row))(train.dose[row]) for row in train.index]
    expected = {
        "Train": scored(train, line(train)(train.dose)),
        "Test": scored(test, line(train)(test.dose)),
        "CV": scored(train, one_out),
    }
    table = ours.summary[1]
    for name, values in expected.items():
        assert dict(zip(table.labels, table.column(name), strict=True)) == by_label(values)
    assert "fitted to" in table.tips["Train"] and "held-out" in table.tips["Test"]
    assert "without its fold" in table.tips["CV"]
    assert ours.json["test"] == by_key(expected["Test"], n=len(test))
    assert ours.json["cross_validation"] == by_key(expected["CV"], n=len(train))
    assert ours.json["n"] == len(train) and len(test) == approx(0.3 * len(trial), abs=2)
    assert ours.notices["split"] == (
        f"Fitted to {len(train)} rows, with {len(test)} held out for testing."
    )
    seen, unseen = (expected[part]["R²", "r2"] for part in ("Train", "Test"))
    assert ours.figure.title.endswith(f"train R² {seen:.3f}, test {unseen:.2f}")
    assert list(points(ours.figure).fitted) == list(~held)


def test_the_side_panel_and_the_summary_tab_show_the_same_numbers(app, fit, trial):
    for case, labels in {
        "falling line": ["r", "R²", "MAE", "Median AE", "MSE", "RMSE", "S"],
        "plane": ["R²", "Adjusted R²", "MAE", "Median AE", "MSE", "RMSE", "S"],
    }.items():
        ours, theirs = both(fit, trial, case)
        ours.show(app)
        known = {label: value for (label, _), value in statistics(theirs).items()}
        assert app.metrics == {label: sig(known[label]) for label in labels}
        heading, *rows = app.sheets[0].texts()
        assert heading[1:] == ["Estimate", "95% interval"]
        known = zip(theirs.params, theirs.bse, np.asarray(theirs.conf_int()), strict=True)
        assert [row[1:] for row in rows] == [
            [to_error(b, se), f"{to_error(low, se)} to {to_error(high, se)}"]
            for b, se, (low, high) in known
        ]
        assert app.window.results.sentence.text() == ours.json["sentence"]
        view = app.sheets[1]
        assert "Root mean squared" in view.tip_at(5, int(view.sizeHint().height() * 2.5 / 8))
    tab = app.tab("Summary")
    assert [table.title for table in grids(tab.tables)] == ["Coefficients", "ANOVA (type II)"]
    first, second = grids(tab.lists)
    assert first.values | second.values == by_label(statistics(theirs))


def test_the_printed_summary_has_each_number_beside_its_label(command, saved, trial):
    theirs = smf.ols("gain ~ heat", trial).fit()
    out = command("fit", saved(trial), "-y", "gain", "-x", "heat")[1]
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[2].startswith("Least squares, on 36 rows. Each extra unit of heat")
    assert "Coefficients Estimate Std. error t p 95% low 95% high VIF" in lines
    slope = [sig(v[1], 3 if label == "p" else 6) for label, v in term_columns(theirs).items()]
    assert " ".join(["heat", *slope, "1"]) in lines
    for (label, _), value in statistics(theirs).items():
        assert f"{label} {sig(value, 3 if label.startswith('p of') else 4)}" in lines
