"""Calibration far from the standards, near turns and poles, and where it has no answer."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

from model.core.notices import Refusal
from model.results.calibration import invertible_along
from tests.shown.results import analysed, backwards

OUTSIDE = "That x is outside the range of the standards: it is extrapolation."
FLAT = "The curve is too flat here for the interval to have two ends."
X = np.array([2.0, 3, 5, 6, 8, 10])
NOISE = np.array([0.3, -0.2, -0.4, 0.5, -0.1, 0.1])


def standards(y, x=X, formula="y ~ x", **options):
    return analysed(pd.DataFrame({"x": x, "y": y}), formula, **options)


def fieller(x, y, reading):
    """The roots of (a + bx − reading)² = t² Var, which is a quadratic in x."""
    theirs = smf.ols("y ~ x", pd.DataFrame({"x": x, "y": y})).fit()
    (a, b), v = theirs.params, theirs.cov_params().to_numpy()
    variance = np.poly1d([v[1, 1], 2 * v[0, 1], v[0, 0] + theirs.scale])
    gap = np.poly1d([b, a - reading]) ** 2 - variance * stats.t.ppf(0.975, theirs.df_resid) ** 2
    return (reading - a) / b, np.sort(gap.roots)


@pytest.mark.parametrize("x", [X, X - 7, -X, X + 1000])
@pytest.mark.parametrize("place", [-400, -0.02, 0.02, 0.98, 1.02, 400])
def test_a_line_is_read_back_with_fiellers_interval_however_far_out(x, place):
    y = 1 + 4 * x + NOISE
    reading = np.polyval(np.polyfit(x, y, 1), x.min() + place * np.ptp(x))
    (table, _), word = backwards(standards(y, x), y=str(reading))
    value, ends = fieller(x, y, reading)
    assert table.rows["x"] == approx([value, *ends])
    assert word == ("" if 0 < place < 1 else OUTSIDE)


def test_a_slope_that_may_be_zero_leaves_the_interval_open():
    y = 0.05 * X + NOISE
    (table, _), word = backwards(standards(y), y=str(y.mean()))
    assert (table.rows["x"], word) == (approx([X.mean(), None, None]), FLAT)
    for reading in (5, -5):
        value, ends = fieller(X, y, reading)
        (table, _), word = backwards(standards(y), y=str(reading))
        expected = [value, ends[1], None] if value > 0 else [value, None, ends[0]]
        assert (table.rows["x"], word) == (approx(expected), f"{OUTSIDE} {FLAT}")


def test_a_perfect_line_has_an_interval_of_no_width_and_its_ends_are_within():
    for x in (2, 4.5, 10):
        (table, _), word = backwards(standards(1 + 2 * X), y=str(1 + 2 * x))
        assert (table.rows["x"], word) == (approx([x] * 3), "")


def test_a_model_with_no_errors_gives_the_value_alone():
    (table, _), word = backwards(standards(1 + 2 * X, method="huber"), y="10")
    assert (table.rows["x"], word) == (approx([4.5, None, None]), "")


@pytest.mark.parametrize(("top", "nearer"), [(5, 11), (7, 1)])
def test_of_two_answers_beyond_the_standards_the_nearer_is_given(top, nearer):
    (table, _), word = backwards(standards(50 - (X - top) ** 2, degree=2), y="14")
    assert (table.column("Value"), word) == (approx([nearer]), OUTSIDE)


def test_an_answer_among_the_standards_hides_one_beyond_them():
    (table, back), word = backwards(standards(50 - (X - 5.4) ** 2, degree=2), y="34")
    assert (table.column("Value"), word) == (approx([9.4]), "")
    assert back.column("Read back") == approx(list(X))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_curve_is_followed_only_until_it_turns_back(sign):
    # x³ − 3x rises from its low of −2 at x = 1, and is −18 only past that turn, at x = −3.
    cubic = standards(X**3 - 3 * X, sign * X, degree=3)
    assert backwards(cubic, y="-1.125")[0][0].column("Value") == approx([sign * 1.5])
    assert backwards(cubic, y="-18")[1] == (
        "The curve never reaches −18 before it turns or ends, so there is no x."
    )


def test_a_pole_among_the_standards_is_no_answer():
    found = standards(1 + 6 / (X - 4.1), curve="a + b/(x - 4.1)")
    assert backwards(found, y="3")[0][0].column("Value") == approx([7.1])
    assert backwards(found, y="-5")[0][0].column("Value") == approx([3.1])


def test_a_logarithm_is_read_back_far_below_the_lowest_standard():
    x = X / 100
    found = standards(np.log10(x), x, "y ~ log(x)")
    assert backwards(found, y="-7")[0][0].column("Value") == approx([1e-7], rel=1e-6, abs=0)


def test_a_wave_counts_every_crossing_and_lists_ten():
    x = np.linspace(0.5, 38, 60)
    (table, _), word = backwards(standards(2 * np.sin(x), x, curve="a*sin(x)"), y="0")
    assert word == "The curve meets that reading at 12 values of x."
    assert table.column("Value") == approx(np.pi * np.arange(1, 11))


def test_a_standard_above_the_plateau_has_no_recovery():
    x, y = np.array([1, 2, 4, 50, 100, 200]), np.array([3.3, 5, 6.7, 10.6, 9.4, 9.6])
    back = backwards(standards(y, x, curve="10*x/(K + x)"), y="5")[0][1]
    assert [cell is None for cell in back.column("Recovery %")] == list(y > 10)


def test_a_date_is_read_back_as_a_date():
    days = pd.Timestamp("2021-03-01") + pd.to_timedelta(X, "D")
    (table,), _ = backwards(standards(2 * X, days), y="9")
    assert table.rows["x"] == ["2021-03-05 12:00:00"] * 3


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("9", "From 1 reading, mean 9"),
        ("9.5,10.5", "From 2 readings, mean 10"),
        ("9, 10;12", "From 3 readings, mean 10.3333"),
        (" 9 10 ", "From 2 readings, mean 9.5"),
    ],
)
def test_readings_may_be_parted_by_spaces_commas_or_semicolons(typed, title):
    assert backwards(standards(2 * X + NOISE), y=typed)[0][0].title == title


def test_a_reading_that_has_no_logarithm_is_refused():
    with pytest.raises(Refusal, match="outside what the response's transformation can take"):
        backwards(standards(X + NOISE, formula="log(y) ~ x"), y="4 -1")


def test_only_one_numeric_predictor_of_one_column_can_be_read_back(trial):
    offered = {
        formula: invertible_along(analysed(trial, formula).model)
        for formula in ("gain ~ site + dose", "gain ~ dose + heat", "gain ~ site", "gain/w ~ dose")
    }
    assert list(offered.values()) == ["dose", None, None, None]
