"""The models are more general than the methods that make them so far."""

from dataclasses import replace

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from pytest import approx

import leastwise
from model.core.expressions.parser import parse_expression
from model.data.categories import Categories
from model.export.python import module
from model.fitting import encoder
from model.fitting.spec import Factor

RNG = np.random.default_rng(2)
FRAME = pd.DataFrame({"x": RNG.uniform(0, 10, 60), "g": RNG.choice(["a", "b"], 60)})
FRAME["y"] = 5 * np.exp(-FRAME["x"] / 4) + (FRAME["g"] == "b") + RNG.normal(0, 0.1, 60)


def exported(model):
    exec(module(model), names := {})
    return names["predict"]


def test_a_factor_may_be_spanned_by_a_basis(monkeypatch):
    def broken_stick(factor, rows, order):
        bend = [Factor(parse_expression("abs(x - 4)"))] * (factor.expression.name == "x")
        return [encoder.learn_variable(each, rows) for each in (factor, *bend)]

    monkeypatch.setattr(encoder, "basis_of", broken_stick)
    ours = leastwise.fit(FRAME, "y ~ x*g")
    theirs = smf.ols("y ~ (x + np.abs(x - 4))*g", FRAME).fit()
    assert ours.predict(FRAME)["value"].tolist() == approx(theirs.fittedvalues.tolist())
    predict = exported(ours._result.model)
    assert list(map(predict, FRAME["x"], FRAME["g"])) == approx(theirs.fittedvalues.tolist())


def test_a_curves_groups_may_share_a_parameter():
    apart = leastwise.fit(FRAME, "y ~ x", curve="p*exp(-x/q)", by="g")._result.model
    model = replace(apart, shared=("q",), coefficients=np.array([2.0, 4.0, 3.0]))
    columns = {"x": np.array([4.0, 8.0]), "g": Categories(np.array([0, 1]), ("a", "b"))}
    heights = [2 / np.e, 3 / np.e**2]
    assert model.predict(columns, 2) == approx(heights)
    assert [exported(model)(4, "a"), exported(model)(8, "b")] == approx(heights)
    slopes = [[1 / np.e, heights[0] / 4, 0], [0, heights[1] / 2, np.e**-2]]
    assert model.jacobian(columns, 2) == approx(np.array(slopes))
