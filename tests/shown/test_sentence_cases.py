"""The sentence on both sides of each threshold, and under weights, logarithms and no intercept."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.shown.samples import in_sentence, p_text, sig
from tests.shown.wording import has_interval, said, with_p

X = np.linspace(1, 9, 24)
SIDE = np.resize([0.0, 1.0], 24)
KIND = np.where(SIDE, "b", "a")
WOBBLE = np.resize([0.01, -0.01, -0.01, 0.01], 24)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("p", [0.048, 0.052])
def test_doubt_begins_at_five_in_a_hundred(p, sign):
    slope = said(pd.DataFrame({"x": X, "y": sign * with_p(p, X)}), "y ~ x")
    level = said(pd.DataFrame({"kind": KIND, "y": sign * with_p(p, SIDE)}), "y ~ kind")
    for sentence in (slope, level):
        assert ("can't tell" in sentence) == (p > 0.05)
        assert (" more y" if sign > 0 else " less y") in sentence


@pytest.mark.parametrize("p", [0.0009, 0.0011, 0.048, 0.052])
def test_a_bend_and_a_crossing_give_their_p_on_either_side(p):
    bend = said(pd.DataFrame({"x": X, "y": with_p(p, X**2, X)}), "y ~ x", degree=2)
    frame = pd.DataFrame({"x": X, "kind": KIND, "y": with_p(p, X * SIDE, X, SIDE)})
    for sentence in (bend, said(frame, "y ~ x * kind")):
        assert f"({p_text(p)})" in sentence and ("can't tell" in sentence) == (p > 0.05)


@pytest.mark.parametrize(("log", "base"), [("log", np.e), ("log10", 10), ("log2", 2)])
def test_an_interval_between_logarithms_is_in_per_cent_for_one_per_cent(trial, log, base):
    ends = smf.ols("np.log(w) ~ np.log(dose)", trial).fit().conf_int().iloc[1]
    assert has_interval(said(trial, f"{log}(w) ~ {log}(dose)"), *100 * (1.01**ends - 1), "%")
    ends = smf.ols(f"np.{log}(w) ~ dose", trial).fit().conf_int().iloc[1]
    assert has_interval(said(trial, f"{log}(w) ~ dose"), *100 * (base**ends - 1), "%")


def test_the_interval_follows_weights_robust_errors_and_no_intercept(trial):
    cases = [
        ("gain ~ noise", {"weights": "w"}, smf.wls("gain ~ noise", trial, weights=trial.w).fit()),
        (
            "gain ~ noise",
            {"errors": "hc3"},
            smf.ols("gain ~ noise", trial).fit(cov_type="HC3", use_t=True),
        ),
        ("gain ~ 0 + noise", {}, smf.ols("gain ~ 0 + noise", trial).fit()),
    ]
    for formula, options, theirs in cases:
        sentence = said(trial, formula, **options)
        assert (
            f"goes with {in_sentence(abs(theirs.params['noise']), theirs.bse['noise'])} "
            in sentence
        )
        assert has_interval(sentence, *theirs.conf_int().loc["noise"])


@pytest.mark.parametrize(("hours", "word", "step"), [(48, "hour", 1), (49, "day", 24)])
def test_hours_give_way_to_days_after_two_days_in_the_interval_too(hours, word, step):
    at = np.append(np.arange(0.0, 46, 2), hours)
    frame = pd.DataFrame({"steps": at / step, "y": with_p(0.3, at)})
    frame["when"] = pd.Timestamp("2024-03-01") + pd.to_timedelta(at, "h")
    sentence = said(frame, "y ~ when")
    assert sentence.startswith(f"Each extra {word} ")
    assert has_interval(sentence, *smf.ols("y ~ steps", frame).fit().conf_int().iloc[1])


def levels(*means):
    rows = [(k, m * f) for k, m in zip("abcde", means, strict=False) for f in (0.99, 1, 1.01)]
    return pd.DataFrame(rows, columns=["kind", "y"])


def test_levels_in_per_cent_counted_and_without_a_reference():
    start = "Compared with a, the reference level of kind, b goes with"
    assert (
        said(levels(10, 15, 8), "log10(y) ~ kind") == f"{start} 50% more y and c with 20% less y."
    )
    three = f"{start} 5 more y, c with 2 less y and d with 10 more y"
    assert said(levels(10, 15, 8, 20), "y ~ kind") == f"{three}."
    assert said(levels(10, 15, 8, 20, 3), "y ~ kind") == f"{three}; 1 more level is in the table."
    assert said(levels(10, 15), "y ~ 0 + kind") == "Each level of kind has a height of its own."


def test_three_held_columns_are_each_named_at_their_mean(trial):
    trial["heat"] -= 40
    heat, noise, w = (sig(trial[name].mean(), 3) for name in ("heat", "noise", "w"))
    assert said(trial, "gain ~ dose + heat + noise + w").endswith(
        f"with heat held at {heat}, noise held at {noise} and w held at {w}."
    )


def test_a_crossing_of_numbers_says_where_it_is_drawn(trial):
    p = smf.wls("gain ~ dose * heat", trial, weights=trial.w).fit().pvalues["dose:heat"]
    assert f"({p_text(p)})" in said(trial, "gain ~ dose * heat", weights="w")
    assert said(trial, "gain ~ dose * heat").endswith(
        f"; it is drawn with heat held at {sig(trial.heat.mean(), 3)}."
    )


def test_shapes_below_zero_with_two_turns_and_in_groups():
    def shape(x, y, formula="y ~ x", degree=2):
        return said(pd.DataFrame({"x": x, "kind": KIND, "y": y + WOBBLE}), formula, degree=degree)

    assert "a peak near x = −4, then falls" in shape(-X, -((X - 4) ** 2))
    assert "y rises and falls as x grows" in shape(X, (X - 2) * (X - 5) * (X - 8), degree=3)
    for sign, words in ((-1, "rises to a peak, then falls"), (1, "falls to a low, then rises")):
        assert shape(X, sign * (X - 4) ** 2 + SIDE, "y ~ x + kind").startswith(
            f"Within the data, y {words}, within each kind."
        )


def test_a_single_curved_term_claims_no_test():
    assert said(pd.DataFrame({"x": X, "y": 9 - X**0.5 + WOBBLE}), "y ~ sqrt(x)") == (
        "Within the data, y falls as x grows. The model is a curve, so it has no single slope."
    )


@pytest.mark.parametrize(("cured", "clear"), [(17, False), (18, True), (5, False), (4, True)])
def test_an_odds_ratio_is_doubted_by_walds_test_above_and_below_one(cured, clear):
    counts = np.array([11, 11, cured, 22 - cured])
    ratio = cured / (22 - cured)
    assert (abs(np.log(ratio)) / np.sqrt((1 / counts).sum()) > 1.96) == clear
    frame = pd.DataFrame(
        {"arm": np.repeat(["a", "b"], 22), "ok": np.repeat(["yes", "no"] * 2, counts)}
    )
    assert said(frame, "ok ~ arm", method="logistic") == (
        f"Against a, arm = b goes with {sig(ratio, 3)} times the odds of ok = yes"
        + ("." if clear else ", but these data can't tell that from no change.")
    )
