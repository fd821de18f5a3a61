"""How much evidence it takes before the residuals' spread is said to change."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.linalg import null_space
from scipy.optimize import brentq

from tests.shown.results import analysed, notice

GROWS = "The spread of the residuals grows with x,"


def evidence(y, x, *others, shift=0):
    """Twice the gain in likelihood of the error contrasts, for a variance of x and of x²."""
    contrasts = null_space(np.array([x**0, x, *others]))

    def likelihood(variances):
        shape, z = contrasts.T * variances @ contrasts, contrasts.T @ y
        scale = z @ np.linalg.solve(shape, z) / len(z)
        return stats.multivariate_normal.logpdf(z, cov=scale * shape)

    return [2 * (likelihood((x + shift) ** power) - likelihood(x**0)) for power in (1, 2)]


def tuned(make, measure, target, low=0, high=1.2):
    return make(brentq(lambda t: measure(make(t)) - target, low, high, xtol=1e-3))


def advice(formula="y ~ x", options=(), **columns):
    found = notice(analysed(pd.DataFrame(columns), formula, **dict(options)), "uneven-spread")
    return found.remedy.label if found and found.text.startswith(GROWS) else None


def fan(x):
    return lambda power: x + np.resize([1, -1, -1, 1], len(x)) * x**power


@pytest.mark.parametrize("side", [0.97, 1.03])
@pytest.mark.parametrize(("rows", "needed"), [(24, 3.6), (80, 6.4)])
def test_growth_needs_evidence_of_3_6_and_of_0_08_a_row(rows, needed, side):
    x = np.geomspace(0.5, 20, rows)
    y = tuned(fan(x), lambda y: max(evidence(y, x)), needed * side)
    assert advice(x=x, y=y) == ("Weight by 1/x" if side > 1 else None)


@pytest.mark.parametrize("side", [0.97, 1.03])
def test_each_further_predictor_that_is_tried_asks_for_more(side):
    x, z = np.geomspace(0.5, 20, 24), np.resize([5.0, 6, 7], 24)
    y = tuned(fan(x), lambda y: max(evidence(y, x, z)), (3.6 + 2 * np.log(2)) * side)
    assert bool(advice("y ~ z + x", x=x, y=y, z=z)) == (side > 1)


@pytest.mark.parametrize(("lead", "weights"), [(-0.2, "1/x"), (0.2, "1/x²")])
def test_the_likelier_weights_are_offered(lead, weights):
    x = np.geomspace(0.5, 20, 24)
    y = tuned(fan(x), lambda y: np.diff(evidence(y, x))[0], lead)
    assert advice(x=x, y=y) == f"Weight by {weights}"


@pytest.mark.parametrize("left", [0.85, 1.15])
def test_growth_must_last_without_the_row_that_pulls_most(left):
    x = np.geomspace(0.5, 20, 24)
    y = tuned(fan(x), lambda y: max(evidence(y[:-1], x[:-1])), left)
    y[-1] += 15
    assert max(evidence(y, x)) > 5
    assert bool(advice(x=x, y=y)) == (left > 1)


@pytest.mark.parametrize("left", [0.85, 1.15])
def test_growth_must_last_once_a_bend_is_allowed(left):
    x = np.geomspace(0.5, 20, 120)
    y = tuned(fan(x), lambda y: max(evidence(y, x, x**2)), left) + 0.2 * x**2
    assert max(evidence(y, x)) > 0.08 * 120
    assert bool(advice(x=x, y=y)) == (left > 1)


def test_with_a_blank_the_weights_count_from_one_standard_below_it():
    x = np.repeat([0, 0.25, 1, 2, 5, 10], 4)
    y = x + np.resize([1, -1], 24) * (x + 0.25)
    assert advice(x=x, y=y) == "Weight by 1/(x + 0.25)²"


def test_weights_are_offered_only_where_they_could_serve():
    x = np.geomspace(0.5, 20, 24)
    y, rng = fan(x)(1), np.random.default_rng(0)
    assert advice(x=x, y=y, options={"weights": "1/x"}) == "Weight by 1/x²"
    assert not advice(x=x, y=y, options={"weights": "1/x^2"})
    assert not advice(x=x, y=y, w=x**0, options={"weights": "w"})
    assert not advice(x=x, y=y, options={"sd": "sqrt(x)"})
    assert not advice(x=x, y=y, options={"errors": "hc3"})
    assert not advice(x=x - 0.6, y=y)
    more = {name: rng.uniform(1, 2, 24) for name in "abcd"}
    assert advice("y ~ x + a + b + c", x=x, y=y, **more)
    assert not advice("y ~ x + a + b + c + d", x=x, y=y, **more)


def with_the_fitted_value(x, y):
    theirs = sm.OLS(y, sm.add_constant(x)).fit()
    sizes = np.abs(theirs.get_influence().resid_studentized_internal)
    return stats.pearsonr(sizes, theirs.fittedvalues)


def either_way(x):
    uneven = np.resize([0.2, 0.2, 1, 1, 1.8, 1.8], len(x)) * np.resize([1, -1, -1, 1], len(x))
    return lambda growth: 50 * x + uneven * np.exp(growth * x)


@pytest.mark.parametrize(("sign", "word"), [(1, "grows"), (-1, "shrinks")])
@pytest.mark.parametrize("p", [0.0097, 0.0103])
def test_spread_goes_with_the_fitted_value_from_a_p_of_one_in_a_hundred(p, sign, word):
    x = np.linspace(-1, 1, 36)
    y = sign * tuned(either_way(x), lambda y: with_the_fitted_value(x, y).pvalue, p)
    found = notice(analysed(pd.DataFrame({"x": x, "y": y}), "y ~ x"), "uneven-spread")
    assert bool(found) == (p < 0.01)
    assert not found or f"residuals {word} with the fitted value" in found.text


@pytest.mark.parametrize("share", [0.019, 0.021])
def test_among_many_rows_it_must_be_a_fiftieth_of_the_sizes_variation(share):
    x = np.linspace(-1, 1, 600)
    y = tuned(either_way(x), lambda y: with_the_fitted_value(x, y).statistic ** 2, share)
    found = notice(analysed(pd.DataFrame({"x": x, "y": y}), "y ~ x"), "uneven-spread")
    assert bool(found) == (share > 0.02)
