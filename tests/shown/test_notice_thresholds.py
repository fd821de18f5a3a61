"""Each notice appears just past its threshold and not just short of it, with the right count."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.optimize import brentq

import leastwise
from tests.shown.samples import sig
from tests.shown.wording import apart, noticed, said, with_p


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("vif", [9.9, 10.1])
def test_overlap_is_named_from_an_inflation_of_ten(trial, vif, sign):
    trial["twin"] = sign * (vif - 1) ** 0.5 * apart(trial.dose) + apart(trial.noise, trial.dose)
    assert 1 / (1 - trial.twin.corr(trial.dose) ** 2) == approx(vif)
    text = noticed(trial, "gain ~ dose + twin").get("collinearity", "")
    assert text.startswith("dose and twin overlap (VIF up to 10.1)") if vif > 10 else not text


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("distance", [0.78, 0.82])
def test_a_row_decides_from_a_cooks_distance_of_four_fifths(distance, sign):
    x = np.arange(30.0)

    def moved(by):
        return pd.DataFrame({"x": x, "y": sign * (np.resize([1, -1], 30) + by * (x == 0))})

    def cooks(by):
        return smf.ols("y ~ x", moved(by)).fit().get_influence().cooks_distance[0][0] - distance

    text = noticed(moved(brentq(cooks, 0, 50, xtol=1e-3)), "y ~ x").get("deciding-point")
    named = "Row 1 pulls the fit far more than any other (Cook's distance 0.82)."
    assert text == (named if distance > 0.8 else None)


@pytest.mark.parametrize("p", [0.0045, 0.0055])
def test_a_bend_shares_one_false_alarm_in_a_hundred_between_two_powers(p):
    x = np.linspace(-5, 5, 60)
    found = noticed(pd.DataFrame({"x": x, "y": x + with_p(p, x**2, x)}), "y ~ x")
    assert ("curvature" in found) == (p < 0.005)


@pytest.mark.parametrize("share", [0.019, 0.021])
def test_among_many_rows_a_bend_must_be_a_fiftieth_of_the_misses(share):
    x = np.linspace(-5, 5, 1000)
    noise = apart(np.resize([1.0, -1], 1000), x, x**2)
    y = x + share**0.5 * apart(x**2, x) + (1 - share) ** 0.5 * noise
    assert ("curvature" in noticed(pd.DataFrame({"x": x, "y": y}), "y ~ x")) == (share > 0.02)


def test_rows_of_leverage_one_are_named_or_counted_with_what_follows(trial):
    def text(**options):
        return noticed(trial, "gain ~ dose + site", **options)["full-leverage"]

    trial.loc[4, "site"] = "south"
    assert text(errors="hc3").startswith("Row 5 has leverage 1, which leaves HC3 errors undefined.")
    trial.loc[9, "site"] = "up"
    assert text().startswith("2 rows have leverage 1: the fit passes through them")
    assert text(errors="hc3").startswith("2 rows have leverage 1, which leaves HC3 errors")


@pytest.mark.parametrize(("third", "words"), [(3, "completely"), (4, "in part")])
def test_separation_is_complete_only_without_a_tie(third, words):
    frame = pd.DataFrame({"x": [1, 2, third, 4, 5, 6], "ok": ["no"] * 3 + ["yes"] * 3})
    found = noticed(frame, "ok ~ x", method="logistic")
    assert found["separated"].startswith(f"The classes are {words} separated by x:")
    assert found["modelled"] == "The model gives the chance that ok = yes, as against no."
    assert "the chance of ok = yes is all or nothing" in said(frame, "ok ~ x", method="logistic")


def test_extrapolation_begins_just_past_either_end_and_gaps_are_counted_apart():
    frame = pd.DataFrame({"x": [-7.5, -5, -4, -2.25], "y": [1, 3, 2, 6]})
    new = pd.DataFrame({"x": [-7.51, -7.5, -2.25, -2.24, -2.2, np.nan, np.nan], "row": range(7)})
    with pytest.warns(UserWarning) as caught:
        leastwise.fit(frame, "y ~ x").predict(new)
    assert [str(each.message) for each in caught] == [
        "3 rows have x outside the fitted range, −7.5 to −2.25: that is extrapolation.",
        "2 rows have no prediction, for lack of a usable value.",
    ]


@pytest.mark.parametrize("formula", ["gain ~ dose", "gain ~ 0 + dose"])
def test_the_stable_rate_follows_the_weights_and_the_intercept(result, saved, trial, formula):
    design = smf.ols(formula, trial).exog
    limit = 2 / np.linalg.eigvalsh(design.T * trial.w.to_numpy() @ design / trial.w.sum()).max()
    options = "--formula", formula, "--weights", "w", "--no-scale", "--rate", 0.5
    found = {
        each["code"]: each["text"] for each in result("fit", saved(trial), *options)["notices"]
    }
    assert f"Rates below {sig(limit, 3)} are stable here" in found["diverged"]


def test_one_step_is_counted_in_the_singular(trial):
    assert noticed(trial, "gain ~ dose", rate=0.001, steps=1)["out-of-steps"] == (
        "The descent has not converged after 1 step: the rate 0.001 is too small to get there."
    )
