import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from model.descent.pace import Pace
from model.descent.race import Course, Race
from model.descent.settings import Settings
from model.descent.verdict import verdict
from tests.helpers import estimates, line_through

AGE, SPEND = np.array([32.0, 23, 39, 47]), np.array([40e3, 38e3, 46e3, 48e3])


def descend(x, y, **settings):
    analysis = line_through(x, y)
    scaling = None if settings.pop("scaled", True) else "none"
    return analysis, Course(analysis).race((Settings(scaling=scaling, **settings),)).runs[0]


@pytest.mark.parametrize(("scaled", "rate"), [(True, 0.3), (False, 0.001)])
def test_each_step_is_the_textbook_one(scaled, rate):
    _, run = descend(AGE, SPEND, scaled=scaled, rate=rate, steps=3000)
    x = (AGE - AGE.mean()) / AGE.std() if scaled else AGE
    height, slope = SPEND.min(), 0.0
    for step in range(run.last_step + 1):
        misses = height + slope * x - SPEND
        if step % 37 == 0:
            assert run.objective.minimum + run.frame(step).offset == approx(
                [height, slope], rel=1e-8, abs=1e-8
            )
            assert run.frame(step).loss == approx(np.mean(misses**2) / 2)
        height, slope = height - rate * misses.mean(), slope - rate * (misses * x).mean()


@given(
    st.integers(0, 10**6), st.integers(-12, 12), st.integers(-12, 12), st.sampled_from([0, 1.7e9])
)
def test_the_default_run_ends_on_the_exact_line_in_about_five_seconds(
    seed, x_power, y_power, offset
):
    rng = np.random.default_rng(seed)
    u = rng.uniform(0, 10, 15)
    analysis, run = descend(
        (u + offset) * 10.0**x_power, (3 * u + 50 + rng.normal(size=15)) * 10.0**y_power
    )
    assert run.status == "converged"
    assert estimates(run.frame(run.last_step)) == approx(estimates(analysis), rel=1e-9, abs=0)
    pace = Pace(Race((run,)))
    assert 4 <= pace.seconds <= 6
    # Halfway through, the line has come a long way and is still visibly moving.
    left = (run.frame(pace.position_at(0.5)).loss - run.objective.least_loss) / run.excesses[0]
    assert 0.03 < left**0.5 < 0.5


@pytest.mark.parametrize("rate", [0.1, 0.00152, 1e300])
def test_divergence_stops_and_offers_a_rate_that_works(rate):
    _, run = descend(AGE, SPEND, scaled=False, rate=rate, steps=100)
    assert run.status == "diverged"
    assert np.isfinite(run.losses).all()
    _, again = descend(AGE, SPEND, scaled=False, steps=100, **verdict(run).remedy.changes)
    assert (np.diff(again.losses) < 0).all()


@pytest.mark.parametrize(
    ("x", "settings"), [(AGE, {"rate": 1e-9, "steps": 100}), (AGE + 1.7e9, {"scaled": False})]
)
def test_a_crawl_never_claims_to_have_converged(x, settings):
    _, run = descend(x, SPEND, **settings)
    assert (run.status, verdict(run).level) == ("out_of_steps", "warning")


def test_without_scaling_it_still_converges_given_the_steps():
    analysis, run = descend(AGE / 10, SPEND, scaled=False)
    assert run.status == "converged"
    assert estimates(run.frame(run.last_step)) == approx(estimates(analysis))
