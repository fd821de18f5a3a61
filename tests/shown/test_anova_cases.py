"""The ANOVA table and the statistics where there is no intercept, no error or nothing new."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

from tests.shown.results import analysed, sheets
from tests.shown.samples import near


@pytest.mark.parametrize("errors", ["classical", "hc3"])
@pytest.mark.parametrize("formula", ["gain ~ dose + heat", "gain ~ 0 + dose + heat"])
def test_every_cell_of_a_weighted_table(trial, formula, errors):
    found = sheets(analysed(trial, formula, weights="w", errors=errors))
    table = found["ANOVA (type II, HC3)" if errors == "hc3" else "ANOVA (type II)"]
    plain = smf.wls(formula, trial, weights=trial.w).fit()
    theirs = plain.get_robustcov_results("HC3", use_t=True) if errors == "hc3" else plain
    expected = {}
    for place, name in enumerate(("dose", "heat"), plain.k_constant):
        ss = smf.wls(f"{formula} - {name}", trial, weights=trial.w).fit().ssr - plain.ssr
        t, p = np.array([theirs.tvalues, theirs.pvalues])[:, place]
        expected[name] = [1, ss, ss, t**2, p]
    expected["Model (all terms)"] = [2, plain.ess, plain.mse_model, theirs.fvalue, theirs.f_pvalue]
    expected["Residual"] = [plain.df_resid, plain.ssr, plain.scale, None, None]
    expected["Total"] = [plain.df_resid + 2, plain.ess + plain.ssr, None, None, None]
    assert table.rows == near(expected) and list(table.rows) == list(expected)
    assert ("HC3" in table.tips["F"]) == (errors == "hc3")
    assert [found["Fit"].values[name] for name in ("F", "p of F")] == near(
        [theirs.fvalue, theirs.f_pvalue]
    )


@pytest.mark.parametrize(
    ("y", "ss", "residual"),
    [([1, 3], 2, [0, 0, None]), ([1, 3, 5, 7], 20, [2, 0, 0])],
    ids=["no rows to spare", "a perfect fit"],
)
def test_without_error_there_are_sums_but_no_test(y, ss, residual):
    frame = pd.DataFrame({"x": range(len(y)), "y": y})
    assert sheets(analysed(frame, "y ~ x"))["ANOVA (type II)"].rows == {
        "x": approx([1, ss, ss, None, None]),
        "Residual": [*residual, None, None],
        "Total": approx([len(y) - 1, ss, None, None, None]),
    }


def test_a_term_that_the_others_already_hold_has_no_freedom(trial):
    trial["far"] = (trial.site == "west") * 1.0
    table = sheets(analysed(trial, "gain ~ site + far"))["ANOVA (type II)"]
    f, p, df = (
        smf.ols("gain ~ site", trial).fit().compare_f_test(smf.ols("gain ~ far", trial).fit())
    )
    assert table.rows["far"] == [0, 0, None, None, None]
    assert [table.row("site")[name] for name in ("df", "F", "p")] == near([df, f, p])


def test_r_has_the_slopes_sign_only_for_a_line(trial):
    trial["gain"] = 100 - trial.gain
    line, plane = (sheets(analysed(trial, f"gain ~ {x}"))["Fit"] for x in ("dose", "dose + heat"))
    assert line.values["r"] == approx(trial.gain.corr(trial.dose))
    fitted = smf.ols("gain ~ dose + heat", trial).fit().fittedvalues
    assert plane.values["r"] == approx(trial.gain.corr(fitted))


@pytest.mark.filterwarnings("ignore:.*kurtosistest")
@pytest.mark.parametrize("rows", [7, 8])
def test_the_omnibus_test_needs_eight_rows(trial, rows):
    shown = sheets(analysed(trial[:rows], "gain ~ dose"))["Residuals"].values["Omnibus"]
    misses = smf.ols("gain ~ dose", trial[:8]).fit().resid
    assert shown == (approx(stats.normaltest(misses).statistic) if rows == 8 else None)


def test_only_the_statistics_about_zero_are_called_uncentred(trial):
    table = sheets(analysed(trial, "gain ~ 0 + dose"))["Fit"]
    theirs = smf.ols("gain ~ 0 + dose", trial).fit()
    assert {name: value for name, value in table.values.items() if "uncentred" in name} == approx(
        {
            "R² (uncentred)": theirs.rsquared,
            "Adjusted R² (uncentred)": theirs.rsquared_adj,
            "Total SS (uncentred)": theirs.uncentered_tss,
        }
    )
