import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pytest import approx

from model.core.expressions.tree import Name
from model.descent.arithmetic import this_step
from model.descent.optimisers import OPTIMISERS
from model.descent.race import Course
from model.descent.verdict import verdict
from model.methods.linear.peers import beside_scikit_learn
from model.views.descent import SCALINGS, DescentOptions
from tests.helpers import CUSTOMERS, estimates, fitted, line_through

AGE, SPEND = np.array([32.0, 23, 39, 47]), np.array([40e3, 38e3, 46e3, 48e3])


def descend(x, y, **settings):
    analysis = line_through(x, y)
    scaling = None if settings.pop("scaled", True) else "none"
    return analysis, Course(analysis).race((DescentOptions(scaling=scaling, **settings),)).runs[0]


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
        height = height - rate * misses.mean()
        slope = slope - rate * (misses * x).mean()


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
    race = Course(analysis).race((DescentOptions(),))
    assert race.pace.time_of(race.last_step) == approx(5)
    # Halfway through, the line has come a long way and is still visibly moving.
    left = (run.frame(race.pace.position_at(2.5)).loss - run.objective.least_loss) / run.excesses[0]
    assert 0.03 < left**0.5 < 0.5


def test_a_smaller_rate_looks_slower_because_every_run_keeps_one_clock():
    course = Course(line_through(AGE, SPEND))
    races = [course.race((DescentOptions(rate=rate),)) for rate in (0.5, 0.1, 0.01, 0.001)]
    quick, usual, slow, crawling = (race.pace.time_of(race.last_step) for race in races)
    assert quick < 2.5 and usual == approx(5) and 10 < slow < crawling - 5 < 20
    after_two_seconds = [race.frames(race.pace.position_at(2))[0].loss for race in races]
    assert after_two_seconds == sorted(after_two_seconds)


@pytest.mark.parametrize("optimiser", ["batch", "momentum"])
@pytest.mark.parametrize("scaled", [True, False])
def test_the_stability_limit_parts_runs_that_settle_from_runs_that_grow(optimiser, scaled):
    x = AGE / 10 - 3
    limit = descend(x, SPEND, scaled=scaled, optimiser=optimiser, steps=1)[1].stability_limit
    for share, status in ((0.97, "converged"), (1.03, "diverged")):
        run = descend(x, SPEND, scaled=scaled, optimiser=optimiser, rate=share * limit, steps=9000)
        assert run[1].status == status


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


def lab(seed=0, n=60, formula="y ~ a + a^2 + b + g", **settings):
    rng = np.random.default_rng(seed)
    a = rng.uniform(100, 200, n)
    b = rng.normal(size=n)
    g = np.resize(["p", "q"], n)
    y = a * a / 100 + 30 * b + 50 * (g == "q") + 5 * rng.normal(size=n)
    return fitted({"a": a, "b": b, "g": g, "w": rng.uniform(1, 3, n), "y": y}, formula, **settings)


@given(
    st.integers(0, 10**6),
    st.sampled_from(list(SCALINGS)),
    st.sampled_from([("ols", "squared"), ("ols", "absolute"), ("ridge", "squared")]),
)
def test_gradients_agree_with_finite_differences_of_the_plain_loss(seed, scaling, kind):
    own = {"penalty": 0.2} if kind[0] == "ridge" else {}
    analysis = lab(seed, formula="y ~ a + b + g", method=kind[0], **own, weights=Name("w"))
    objective = Course(analysis).objective(DescentOptions(loss=kind[1], scaling=scaling))
    rows = analysis.training
    spreads = np.sqrt(
        np.cov(
            [rows.columns["a"], rows.columns["b"], rows.columns["g"].codes],
            aweights=rows.weights,
            ddof=0,
        ).diagonal()
    )

    def loss(offset):
        model = objective.model_at(offset)
        misses = rows.y - model.predict(rows.columns, len(rows))
        penalty = 0.1 * np.sum((spreads * model.plain_coefficients[1:]) ** 2) * (kind[0] == "ridge")
        return (
            np.average(
                np.abs(misses) if kind[1] == "absolute" else misses**2 / 2, weights=rows.weights
            )
            + penalty
        )

    at = np.random.default_rng(seed).normal(size=4)
    slopes = [(loss(at + step) - loss(at - step)) / 2e-6 for step in np.eye(4) * 1e-6]
    assert objective.gradient(at) == approx(slopes, rel=1e-4, abs=1e-4)
    assert objective.gradient(at, np.arange(60)) == approx(slopes, rel=1e-4, abs=1e-4)
    assert objective.least_loss + objective.excess(at) == approx(loss(at))


@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize(
    "settings",
    [{}, {"method": "ridge", "penalty": 0.05}, {"weights": Name("w"), "intercept": False}],
)
def test_every_optimiser_ends_at_the_fit_with_no_settings(optimiser, settings):
    analysis = lab(**settings)
    (run,) = Course(analysis).race((DescentOptions(optimiser),)).runs
    assert run.status == "converged"
    assert estimates(run.frame(run.last_step)) == approx(
        estimates(analysis), rel=1e-7 if run.is_exact else 0.01
    )


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_the_absolute_loss_ends_at_the_median_regression(optimiser):
    analysis = lab(formula="y ~ a + b")
    (run,) = Course(analysis).race((DescentOptions(optimiser, "absolute"),)).runs
    rows = analysis.training
    x = sm.add_constant(np.column_stack([rows.columns["a"], rows.columns["b"]]))
    least = np.abs(sm.QuantReg(rows.y, x).fit().resid).mean()
    assert np.abs(rows.y - x @ estimates(run.frame(run.last_step))).mean() == approx(
        least, rel=0.01
    )


def test_adam_and_momentum_take_the_textbook_steps():
    course = Course(lab(formula="y ~ b"))
    adam, heavy = course.race(
        (DescentOptions("adam", rate=0.5), DescentOptions("momentum", rate=0.1))
    ).runs
    start = adam.offsets[0]  # the bowl is round, so the gradient is the offset
    assert adam.offsets[1] == approx(start - 0.5 * np.sign(start))
    assert heavy.offsets[2] == approx(0.9 * start - 0.1 * (0.9 * start + 0.9 * start))
    old, gradient, velocity, rate, _, new = this_step(heavy, 1).rows[0][1]
    assert (velocity, new) == approx((0.9 * start[0] + gradient, old - rate * velocity))


def test_each_pass_uses_every_row_once_in_a_new_order():
    (run,) = Course(lab()).race((DescentOptions("minibatch", batch=7),)).runs
    first, second = (
        np.concatenate([run.batch_at(8 * sweep + step) for step in range(8)]) for sweep in (0, 1)
    )
    assert sorted(first) == sorted(second) == list(range(60)) and first.tolist() != second.tolist()


def test_a_long_run_keeps_few_steps_and_any_can_be_found_again():
    course = Course(lab())
    long, short = (
        course.race((DescentOptions("sgd", rate=1e-6, steps=steps),)).runs[0]
        for steps in (30_000, 1_234)
    )
    assert len(long.steps) <= 2001
    assert long.frame(1_234).offset.tolist() == short.offsets[-1].tolist()


def test_the_lessons_show_what_they_promise():
    course = Course(lab(formula="y ~ a"))
    races = {
        name: course.race(course.contest(name, "squared"))
        for name in ("rates", "scaling", "optimisers")
    }
    assert [run.status for run in races["rates"].runs] == ["converged", "out_of_steps", "diverged"]
    assert [run.status for run in races["scaling"].runs] == ["out_of_steps", "converged"]
    assert {run.status for run in races["optimisers"].runs} == {"converged"}
    assert races["optimisers"].runs[0].objective.elongation > 4


def test_the_test_loss_and_the_table_beside_scikit_learn():
    analysis = lab(n=400, formula="y ~ a + b + g", test=0.25)
    (run,) = Course(analysis).race((DescentOptions(),)).runs
    assert run.objective.losses_on(analysis.test, run.offsets)[-1] == approx(
        analysis.unseen.errors["test"]["mse"] / 2
    )
    rows = {name.label: entries for name, entries in beside_scikit_learn(analysis, run).rows}
    assert rows["b"][:3] == approx([estimates(analysis)[2]] * 3)
    assert rows["RMSE, test"] == approx([analysis.unseen.errors["test"]["rmse"]] * 4, rel=0.05)


def test_the_command_line_exports_the_steps_and_an_animation(write, result, tmp_path, qapp):
    fit = result(
        "fit",
        write(CUSTOMERS),
        "--descent",
        "momentum",
        "--trace",
        tmp_path / "s.csv",
        "--gif",
        tmp_path / "d.gif",
    )
    steps = pd.read_csv(tmp_path / "s.csv")
    assert steps.step.tolist() == list(range(fit["descent"]["steps"] + 1))
    assert steps.iloc[-1][["Intercept", "age"]].tolist() == approx(fit["descent"]["estimates"])
    with Image.open(tmp_path / "d.gif") as gif:
        assert gif.n_frames > 50 and (tmp_path / "d.gif").stat().st_size < 2e6
