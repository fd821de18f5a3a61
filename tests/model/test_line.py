import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from model.core.notices import Undefined
from model.core.text.numbers import rounded
from model.views.view import Line
from tests.helpers import estimates, exact_least_squares, line_through

seeds = st.integers(0, 2**32 - 1)


def test_a_worked_example():
    analysis = line_through([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    assert estimates(analysis) == approx([2.2, 0.6], rel=1e-15)
    wanted = {
        "ss_total": 6,
        "ss_model": 3.6,
        "ss_residual": 2.4,
        "r2": 0.6,
        "mae": 0.64,
        "median_ae": 0.6,
        "mse": 0.48,
        "rmse": 0.48**0.5,
        "s": 0.8**0.5,
        "r": 0.6**0.5,
    }
    assert {key: analysis.errors[key] for key in wanted} == approx(wanted, rel=1e-14)
    assert analysis.equation == "y = 2.20 + 0.60 × x"


@given(seeds, st.sampled_from([3, 10, 200, 40_000]))
def test_agrees_with_statsmodels(seed, n):
    rng = np.random.default_rng(seed)
    x = rng.normal(5, 3, n)
    y = rng.normal() * x + rng.normal(size=n)
    ours, theirs = line_through(x, y), sm.OLS(y, sm.add_constant(x)).fit()
    table = [
        [t.estimate, t.std_error, t.statistic, t.p_value, t.ci_low, t.ci_high] for t in ours.terms
    ]
    wanted = np.column_stack(
        [theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, theirs.conf_int()]
    )
    assert np.array(table) == approx(wanted, rel=1e-7)
    for key, name in {
        "r2": "rsquared",
        "adj_r2": "rsquared_adj",
        "f": "fvalue",
        "f_p_value": "f_pvalue",
        "aic": "aic",
        "bic": "bic",
        "log_likelihood": "llf",
    }.items():
        assert ours.errors[key] == approx(getattr(theirs, name), rel=1e-7, abs=1e-12)
    assert ours.errors["r"] == approx(np.corrcoef(x, y)[0, 1])
    assert ours.errors["median_ae"] == approx(np.median(np.abs(theirs.resid)))


@given(
    seeds,
    st.integers(-12, 12),
    st.integers(-12, 12),
    st.sampled_from([0, 1e3, 1.7e9]),
    st.sampled_from([0, 1e9]),
)
def test_is_exact_whatever_the_size_and_offset(seed, x_power, y_power, x_offset, y_offset):
    rng = np.random.default_rng(seed)
    u = rng.uniform(0, 10, 12)
    x = (u + x_offset) * 10.0**x_power
    y = (2 * u + rng.normal(size=12) + y_offset) * 10.0**y_power
    assert estimates(line_through(x, y)) == approx(
        exact_least_squares([np.ones(12), x], y), rel=1e-14, abs=0
    )


@given(seeds, st.sampled_from([0, 2000, 1.7e9]))
def test_the_equation_reproduces_the_line(seed, offset):
    rng = np.random.default_rng(seed)
    x, y = offset + rng.uniform(0, 10, 8), rng.normal(size=8)
    analysis = line_through(x, y)
    right = analysis.equation.removeprefix("y = ").removesuffix(" × x").replace("−", "-")
    intercept, sign, slope = right.split(" ")
    drawn = analysis.view.curve(x, 0)
    assert float(intercept) + float(sign + slope) * x == approx(drawn, abs=np.ptp(y) / 200)


@given(seeds)
def test_the_squares_about_any_line(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=20)
    y = rng.normal(size=20)
    line = Line(-1.0, rng.normal(), 1.0, rng.normal())
    assert line_through(x, y).view.points.squares_about(line) == approx(np.sum((y - line(x)) ** 2))


def test_no_points():
    analysis = line_through([], [])
    assert (analysis.model, analysis.notices) == (None, [])


@pytest.mark.parametrize(
    ("x", "y", "said"),
    [
        ([3], [2], "One point"),
        ([1, 1, 1], [1, 2, 3], "same in every row"),
        ([0.1 + 0.2, 0.3, 0.3], [1, 2, 3], "dropped"),
    ],
)
def test_without_spread_in_x_there_is_no_slope(x, y, said):
    analysis = line_through(x, y)
    assert estimates(analysis) == [2, None]
    assert said in analysis.notices[0].text
    assert isinstance(analysis.errors["r"], Undefined)


def test_two_points_have_no_standard_error():
    analysis = line_through([0, 1], [3, 3.75])
    assert estimates(analysis) == [3, 0.75]
    assert isinstance(analysis.terms[1].std_error, Undefined)
    assert isinstance(analysis.errors["s"], Undefined)


def test_constant_y_has_no_r2():
    analysis = line_through([1, 2, 3], [7.2] * 3)
    assert estimates(analysis) == [7.2, 0]
    assert isinstance(analysis.errors["r2"], Undefined)


@pytest.mark.parametrize("n", [3, 50_000])
def test_a_perfect_fit_in_decimals_has_no_made_up_t(n):
    x = np.arange(1, n + 1) / 10
    analysis = line_through(x, 0.3 * x)
    assert estimates(analysis) == approx([0, 0.3], abs=1e-12)
    assert (analysis.errors["r2"], analysis.errors["s"]) == (1, 0)
    assert isinstance(analysis.terms[1].statistic, Undefined)
    assert analysis.equation == "y = 0 + 0.3 × x"


def test_tiny_real_noise_is_not_taken_for_a_perfect_fit():
    x = np.arange(100.0) * 1e10
    assert line_through(x, x + np.tile([1.0, -1.0], 50)).errors["rmse"] == approx(1, rel=1e-3)


def test_empty_cells_and_infinities_are_left_out_and_named():
    analysis = line_through([1, 2, np.nan, 4, 5], [2, 4, 6, np.inf, 10])
    assert estimates(analysis) == [0, 2]
    assert {n.code: n.rows.tolist() for n in analysis.notices} == {"infinite": [3], "missing": [2]}


def test_values_too_large_to_square_are_refused():
    assert "too large" in line_through([1, 2, 3], [1e200, 3e200, 2e200]).reason


def test_the_sentence():
    assert (
        line_through([1, 2, 3, 4], [8.1, 5.9, 4.1, 1.9]).sentence
        == "Each extra unit of x goes with 2.04 less y, on average."
    )
    assert "can't tell that from zero" in line_through([1, 2, 3, 4], [1, 3, 1, 2]).sentence


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (-0.0, "0"),
        (-0.00012345, "−0.0001234"),
        (1107913.7, "1107914"),
        (2.5, "2.5"),
        (1.5e-12, "1.5e−12"),
        (3e15, "3e15"),
        (np.nan, "–"),
    ],
)
def test_numbers_for_reading(value, text):
    assert rounded(value) == text
