"""How a descent ended, in words, and whether the way out that it offers works."""

from dataclasses import replace

import numpy as np
import pytest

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
        (DescentOptions(), "reached the exact fit"),
        (DescentOptions("sgd"), "came within 1% of the exact fit"),
        (DescentOptions("sgd", loss="absolute"), "came within 1% of the least absolute error"),
    ],
)
def test_an_arrival_says_how_near_it_came(options, said):
    ended = run("y ~ x", options)
    assert verdict(ended, 7).text == f"The descent {said} in {ended.last_step + 7:,} steps."


@pytest.mark.parametrize(
    ("formula", "options", "why", "label"),
    [
        ("y ~ x", {"rate": 1e-4}, ": the rate 0.0001 is too small to get there.", "Use rate"),
        ("y ~ x", {"rate": 1.999}, ": the rate 1.999 is too large to get there.", "Use rate"),
        ("y ~ x", {"scaling": "none"}, f": without scaling {VALLEY}", "Scale"),
        (
            "y ~ x + z",
            {"scaling": "standardise"},
            f": with columns that overlap {VALLEY}",
            "Decorrelate",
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
