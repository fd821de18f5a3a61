"""The plain sentence gives the right number, in the right direction, with the right doubt."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from tests.shown.samples import in_sentence, p_text, sig
from tests.shown.wording import has_interval


@pytest.fixture
def said(result, saved):
    return lambda frame, formula, *options: result(
        "fit", saved(frame), "--formula", formula, *options
    )["sentence"]


def ols(formula, frame):
    return smf.ols(formula.replace("log", "np.log"), frame).fit()


def added(frame, smaller, larger):
    return anova_lm(ols(smaller, frame), ols(larger, frame))["Pr(>F)"][1]


@pytest.mark.parametrize("response", ["gain", "log(gain)", "log10(gain)", "log2(gain)"])
@pytest.mark.parametrize("predictor", ["dose", "log(dose)", "log10(dose)", "log2(dose)"])
def test_a_slope_is_the_change_that_the_model_predicts(said, trial, response, predictor):
    formula = f"{response} ~ {predictor}"
    step, to = ("extra unit of", 6) if predictor == "dose" else ("1% more", 5.05)
    before, after = ols(formula, trial).predict(pd.DataFrame({"dose": [5, to]}))
    base = {"log(gain)": np.e, "log10(gain)": 10, "log2(gain)": 2}.get(response)
    change = (
        f"{sig(100 * (base**after / base**before - 1), 3)}%" if base else sig(after - before, 3)
    )
    assert said(trial, formula) == f"Each {step} dose goes with {change} more gain, on average."


def test_a_falling_slope_says_less_and_what_is_held(said, trial):
    theirs = ols("gain ~ heat + dose + site", trial)
    slope, error = theirs.params["heat"], theirs.bse["heat"]
    assert slope < 0
    assert said(trial, "gain ~ heat + dose + site") == (
        f"Each extra unit of heat goes with {in_sentence(-slope, error)} less gain, on average,"
        " within each"
        f" site, with dose held at {sig(trial.dose.mean(), 3)}."
    )
    theirs = ols("log(gain) ~ heat + dose", trial)
    left = 100 * np.exp(theirs.params["heat"])
    loss = in_sentence(100 - left, left * theirs.bse["heat"])
    assert f"goes with {loss}% less gain" in said(trial, "log(gain) ~ heat + dose")
    many = said(trial.assign(u=trial.w**2), "gain ~ dose + heat + noise + w + u")
    assert "with the 4 other predictors held at their means" in many


def test_an_unclear_slope_comes_with_its_interval(said, trial):
    low, high = ols("gain ~ noise", trial).conf_int().loc["noise"]
    assert said(trial, "gain ~ noise").endswith(
        f"can't tell that from zero (95% interval: {low:.1f} to {high:.1f}).".replace("-", "−")
    )
    low, high = 100 * np.expm1(ols("log(gain) ~ noise", trial).conf_int().loc["noise"])
    assert has_interval(said(trial, "log(gain) ~ noise"), low, high, "%")


def test_dates_go_by_the_day_and_short_spans_by_the_hour(said):
    steps = np.array([0, 1, 3, 4, 7, 9])
    for unit, word in (("D", "day"), ("h", "hour")):
        when = pd.Timestamp("2024-03-01") + pd.to_timedelta(steps, unit)
        level = 50 - 2.5 * steps + [0.3, -0.2, 0.1, 0.4, -0.3, 0]
        slope = np.polyfit(steps, level, 1)[0]
        assert said(pd.DataFrame({"when": when, "level": level}), "level ~ when") == (
            f"Each extra {word} goes with {sig(-slope, 3)} less level, on average."
        )


def test_exact_flat_and_saturated_lines(said):
    def line(x, y):
        return said(pd.DataFrame({"x": x, "y": y}), "y ~ x")

    assert line([1, 2, 4], [9, 7, 3]) == "Each extra unit of x goes with 2 less y, exactly."
    assert "1.5 more y, but so few points can't show" in line([1, 3], [2, 5])
    assert "y neither rises nor falls with x" in line([1, 3, 5], [2, 5, 2])
    assert "the best guess of y is 4" in line([2, 2, 2], [1, 2, 9])


def test_levels_are_compared_with_the_reference(said):
    means = {"a": 10, "b": 14, "c": 7, "d": 10.5, "e": 20, "f": 30}
    frame = pd.DataFrame(
        [(level, mean + miss) for level, mean in means.items() for miss in (-1, 0, 1)],
        columns=["kind", "y"],
    )
    assert said(frame, "y ~ kind") == (
        "Compared with a, the reference level of kind, b goes with 4 more y, c with 3 less y and d"
        " with 0.50 more y (which these data can't tell from zero); 2 more levels are in the table."
    )


def test_an_interaction_is_claimed_with_its_own_p(said, trial):
    trial["gain"] = trial.gain + 1.1 * trial.heat
    p = added(trial, "gain ~ dose + site", "gain ~ dose * site")
    assert p > 0.05
    assert said(trial, "gain ~ dose * site") == (
        "The model lets the slope of gain along dose change with site, but these data can't tell"
        f" that from one common slope ({p_text(p)})."
    )
    tilt = trial.dose * (trial.site == "north")
    tilted = (trial.assign(gain=trial.gain + size * tilt) for size in np.arange(0, 2, 0.02))
    frame = next(f for f in tilted if added(f, "gain ~ dose + site", "gain ~ dose * site") < 0.04)
    p = added(frame, "gain ~ dose + site", "gain ~ dose * site")
    assert said(frame, "gain ~ dose * site") == (
        f"How gain goes with dose depends on site ({p_text(p)}), so there is no single slope."
    )


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (lambda x: -((x - 4) ** 2), "rises to a peak near x = 4, then falls"),
        (lambda x: (x - 7) ** 2, "falls to a low near x = 7, then rises"),
        (lambda x: (x + 1) ** 2, "rises as x grows"),
        (lambda x: (x - 12) ** 2, "falls as x grows"),
    ],
)
def test_a_curve_is_described_by_its_shape(said, shape, words):
    x = np.repeat(np.arange(11.0), 2)
    frame = pd.DataFrame({"x": x, "y": shape(x) + np.resize([0.5, -0.5], len(x))})
    assert said(frame, "y ~ x", "--degree", 2) == (
        f"Within the data, y {words}. The curve bends (p < 0.001), so it has no single slope."
    )


def test_a_bend_that_the_data_do_not_show_is_not_claimed(said, trial):
    p = added(trial, "gain ~ dose", "gain ~ dose + I(dose**2) + I(dose**3)")
    assert said(trial, "gain ~ dose", "--degree", 3) == (
        "The curve is free to bend, but these data can't tell it from a straight line"
        f" ({p_text(p)})."
    )


def test_a_term_that_the_lasso_removes_is_said_to_be_gone(said, trial):
    assert said(trial, "gain ~ noise + dose", "--method", "lasso", "--penalty", 2).startswith(
        "The penalty has removed noise from the model"
    )


def test_an_unclear_slope_along_a_logarithm_has_its_interval_for_the_same_step(said, trial):
    low, high = ols("noise ~ log(w)", trial).conf_int().iloc[1] * np.log(1.01)
    sentence = said(trial, "noise ~ log(w)")
    assert low < 0 < high and sentence.startswith("Each 1% more w goes with")
    assert has_interval(sentence, low, high)
