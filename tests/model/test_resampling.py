"""Resamples, shuffles and samples about a truth, each against a plain refit."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

import leastwise
from model.core.expressions.tree import Name
from model.core.notices import Refusal
from model.results.resampling import Request, Truth
from model.results.sampling import Sampling
from tests.helpers import fitted

RNG = np.random.default_rng(8)
X, Z, W = RNG.uniform(1, 9, 24), RNG.normal(size=24), RNG.uniform(0.5, 3, 24)
COLUMNS = {"x": X, "z": Z, "w": W, "y": 2 + 0.3 * X - Z + RNG.normal(size=24)}
FRAME, DESIGN = pd.DataFrame(COLUMNS), np.c_[np.ones(24), X, Z]


def weighted(formula, is_weighted):
    return fitted(COLUMNS, formula, weights=Name("w") if is_weighted else None)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_each_resample_is_the_fit_to_the_rows_that_it_drew(is_weighted):
    draws = weighted("y ~ x + z", is_weighted).draws(Request("rows", 40))
    assert (draws.samples.sum(axis=1) == 24).all() and len(np.unique(draws.samples, axis=0)) == 40
    for place, counts in enumerate(draws.samples):
        theirs = sm.WLS(COLUMNS["y"], DESIGN, counts * (W if is_weighted else 1)).fit().params
        assert draws.estimates[place] == approx(theirs)
        assert draws.model_of(place).plain_coefficients == approx(theirs)


@pytest.mark.parametrize("is_weighted", [False, True])
def test_each_sample_about_the_truth_has_its_own_fit_and_interval(is_weighted):
    weights = W if is_weighted else np.ones(24)
    real = sm.WLS(COLUMNS["y"], DESIGN, weights).fit()
    draws = weighted("y ~ x + z", is_weighted).draws(Request("truth", 1000))
    assert draws.centre == approx(real.params) and draws.formula == approx(real.bse)
    noise = (draws.samples - real.fittedvalues) * weights**0.5
    assert noise.std(axis=0) == approx(np.full(24, real.scale**0.5), rel=0.1)
    for y, estimates, margins in zip(
        draws.samples[:20], draws.estimates, draws.margins, strict=False
    ):
        theirs = sm.WLS(y, DESIGN, weights).fit()
        assert np.c_[estimates - margins, estimates + margins] == approx(theirs.conf_int())


def test_intervals_catch_a_truth_of_ones_own_95_times_in_100():
    truth = Truth(lambda rows: 7 - 2 * rows.columns["x"], 3.0)
    result = fitted(COLUMNS, "y ~ x")
    sampling = Sampling(result, result.draws(Request("truth", 20_000, term=1, truth=truth)))
    assert sampling.centre == approx(-2) and sampling.estimates.mean() == approx(-2, abs=0.01)
    error = 3 / np.linalg.norm(X - X.mean())
    assert (sampling.formula, sampling.estimates.std()) == approx((error, error), rel=0.02)
    assert sampling.surprising.mean() == approx(0.05, abs=0.005)


def test_a_shuffle_of_a_line_is_a_permutation_of_y():
    draws = fitted(COLUMNS, "y ~ x").draws(Request("shuffle", 30, term=1))
    for y, estimates in zip(draws.samples, draws.estimates, strict=True):
        assert np.sort(y) == approx(np.sort(COLUMNS["y"]))
        assert estimates == approx(np.polyfit(X, y, 1)[::-1])


def test_a_shuffle_beside_other_terms_keeps_what_they_explain():
    result, others = fitted(COLUMNS, "y ~ x + z"), sm.OLS(COLUMNS["y"], DESIGN[:, [0, 2]]).fit()
    draws = result.draws(Request("shuffle", 30, term=1))
    for y, estimates in zip(draws.samples, draws.estimates, strict=True):
        assert np.sort(y - others.fittedvalues) == approx(np.sort(others.resid))
        assert estimates == approx(np.linalg.lstsq(DESIGN, y)[0])


def test_the_share_of_shuffles_is_the_exact_permutation_p_value_ties_included():
    x, y = np.arange(5.0), np.array([1.0, 3, 2, 5, 4])
    result = fitted({"x": x, "y": y}, "y ~ x")
    sampling = Sampling(result, result.draws(Request("shuffle", 40_000, term=1)))
    exact = stats.pearsonr(x, y, method=stats.PermutationMethod()).pvalue
    assert sampling.surprising.mean() == approx(exact, abs=0.006)


@pytest.mark.parametrize("method", ["huber", "logistic"])
def test_other_methods_are_refitted_to_the_rows_drawn(method):
    columns = COLUMNS | ({"y": (COLUMNS["y"] > 3.3) * 1.0} if method == "logistic" else {})
    draws = fitted(columns, "y ~ x", method=method).draws(Request("rows", 6))
    for counts, estimates in zip(draws.samples, draws.estimates, strict=True):
        rows = pd.DataFrame(columns).iloc[np.repeat(np.arange(24), counts)]
        again = leastwise.fit(rows, "y ~ x", method=method).terms.estimate
        assert estimates == approx(list(again), rel=2e-3)


def test_the_command_line_gives_percentiles_that_agree_with_scipys(write, result, command):
    path = write(FRAME.to_csv(index=False))
    found = result("fit", path, "-y", "y", "-x", "x", "--resample", 20_000)["resampling"]

    def slope(x, y, axis):
        dx = x - x.mean(axis, keepdims=True)
        return (dx * y).sum(axis) / (dx * dx).sum(axis)

    options = {"paired": True, "method": "percentile", "n_resamples": 20_000, "rng": 1}
    theirs, (_, term) = stats.bootstrap((X, COLUMNS["y"]), slope, **options), found["terms"]
    assert (found["resamples"], term["name"]) == (20_000, "x")
    assert term["estimate"] == approx(np.polyfit(X, COLUMNS["y"], 1)[0])
    assert term["std_error"] == approx(theirs.standard_error, rel=0.02)
    ends = [term["ci_low"], term["ci_high"]]
    assert ends == approx(list(theirs.confidence_interval), abs=theirs.standard_error / 12)
    assert "Bootstrap of 200" in command("fit", path, "--resample", 200)[1]


def test_a_seed_repeats_the_resamples_and_another_changes_them():
    first, again, other = (
        leastwise.fit(FRAME, "y ~ x", resample=100, seed=seed).details["resampling"]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_a_level_that_a_resample_lacks_gives_no_estimate_and_spoils_no_other():
    kinds = ["a"] * 12 + ["b"] * 11 + ["rare"]
    draws = fitted(COLUMNS | {"kind": kinds}, "y ~ x + kind").draws(Request("rows", 300))
    lacking = draws.samples[:, -1] == 0
    assert (np.isnan(draws.estimates) == np.c_[np.zeros((300, 3), bool), lacking]).all()
    assert draws.model_of(int(lacking.argmax())) is None
    found = leastwise.fit(FRAME.assign(kind=kinds), "y ~ x + kind", resample=300).details
    (notice,) = (each for each in found["notices"] if each["code"] == "resamples")
    assert notice["level"] == "warning"
    assert notice["text"].startswith(
        f"{lacking.sum()} of the 300 resamples gave no estimate of kind[rare]"
    )


def test_what_resampling_cannot_show_is_said(write, refusal):
    penalised = leastwise.fit(FRAME, "y ~ x + z", method="ridge", resample=100)
    assert any("not where the true values lie" in text for text in penalised.notices)
    with pytest.raises(Refusal, match="as many rows as terms"):
        leastwise.fit(FRAME[:2], "y ~ x", resample=100)
    assert "--resample" in refusal("fit", write("x,y\n1,2\n2,3\n3,5\n"), "--resample", 5)
