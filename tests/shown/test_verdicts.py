"""How a descent ended, in words, and whether the way out that it offers works."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from model.descent.race import Course
from model.descent.verdict import verdict
from model.views.descent import DescentOptions
from tests.helpers import fitted

RNG = np.random.default_rng(5)
X = RNG.uniform(20, 60, 200)
COLUMNS = {"x": X, "z": X + RNG.normal(size=200), "y": 3 * X + RNG.normal(0, 9, 200)}
FAILED = "The descent has not converged after {n:,} steps"
VALLEY = "the loss is a long, narrow valley, and no rate suits every direction."


def run(formula, options):
    return Course(fitted(COLUMNS, formula)).race((options,)).runs[0]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (DescentOptions(), "reached the best fit"),
        (DescentOptions("sgd"), "reached the best fit, as far as the eye can tell,"),
        (DescentOptions("sgd", loss="absolute"), "reached the least absolute error, to the eye,"),
    ],
)
def test_an_arrival_says_how_near_it_came(options, said):
    ended = run("y ~ x", options)
    assert verdict(ended, 7).text == f"The descent {said} in {ended.shown_steps + 7:,} steps."
    there, best = (ended.frame(s).model.plain_coefficients for s in (ended.shown_steps, 10**7))
    assert there[0] + there[1] * X == approx(best[0] + best[1] * X, abs=np.ptp(COLUMNS["y"]) / 20)


def test_a_run_that_only_looks_finished_is_no_failure_and_no_arrival():
    ended = run("y ~ x", DescentOptions(rate=0.1, steps=50))
    assert ended.status == "out_of_steps" and verdict(ended).level == "info"
    assert verdict(ended).text == (
        f"From step {ended.near_step} on, the eye can't tell the descent from the best fit. Its"
        " digits were still changing when it stopped, at step 50."
    )


@pytest.mark.parametrize(
    ("formula", "options", "why", "label"),
    [
        ("y ~ x", {"rate": 1e-4}, ": the rate 0.0001 is too small to get there.", "Use rate"),
        ("y ~ x", {"rate": 1.999}, ": the rate 1.999 is too large to get there.", "Use rate"),
        ("y ~ x", {"scaling": "none"}, f": without scaling {VALLEY}", "Scale"),
        (
            "y ~ x + z",
            {"scaling": "standardise", "steps": 100},
            f": with columns that overlap {VALLEY}",
            "Remove the overlap",
        ),
        ("y ~ x", {"rate": 0.2, "steps": 3}, ".", "Let it choose"),
    ],
)
def test_a_failure_names_its_cause_and_its_remedy_works(formula, options, why, label):
    options = DescentOptions(**{"steps": 400} | options)
    notice = verdict(run(formula, options))
    assert notice.text == FAILED.format(n=options.steps) + why
    assert notice.remedy.label.startswith(label)
    assert run(formula, replace(options, **notice.remedy.changes)).status == "converged"
