"""What Compare withholds, and the reason that it gives."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx

from model.core.expressions.parser import parse_expression
from model.core.notices import Undefined
from model.results.analysing import analyse
from model.results.comparison import coefficients, compare
from tests.helpers import fitted

RNG = np.random.default_rng(8)
X, W = RNG.uniform(1, 9, (2, 30))
Y = 20 - X + RNG.normal(size=30)
OTHER = {
    "rows": {"without": (3, 4)},
    "weights": {"weights": parse_expression("w")},
    "scale": {"response": parse_expression("log(y)")},
}


def beside(**changes):
    document = fitted({"x": X, "w": W, "y": Y}, "y ~ x").document
    other = document.spec.changed(name="Other", **changes)
    return analyse(replace(document, specs=(document.spec, other)))


def withheld(sheet):
    entries = zip(sheet.columns, sheet.rows[0][1], strict=True)
    return [column.label for column, entry in entries if isinstance(entry, Undefined)]


@pytest.mark.parametrize(
    ("ways", "words"),
    [
        (["rows"], "rows"),
        (["weights"], "weights"),
        (["scale"], "response's scale"),
        (["rows", "weights"], "rows and weights"),
        (["rows", "scale"], "rows and response's scale"),
        (["weights", "scale"], "weights and response's scale"),
        (["rows", "weights", "scale"], "rows, weights and response's scale"),
    ],
)
def test_each_difference_is_named(ways, words):
    sheet, word = compare(beside(**{k: v for way in ways for k, v in OTHER[way].items()}))
    assert word.startswith(f"R², AIC and BIC are withheld, as the models differ in their {words}. ")
    assert withheld(sheet) == ["R²", "Adjusted R²", "AIC", "BIC"]
    fewer = "rows" in ways
    assert [entries[0] for _, entries in sheet.rows] == [30, 28 if fewer else 30]
    assert ("on the 28 rows that all" in word) == fewer
    assert [c.label for c in sheet.columns[-2:]] == [
        label + " on 28" * fewer for label in ("CV RMSE", "CV MAE")
    ]


def test_without_an_intercept_the_criteria_still_compare():
    analysis = beside(intercept=False)
    sheet, word = compare(analysis)
    assert withheld(sheet) == ["R²", "Adjusted R²"] and "no intercept" in word
    theirs = sm.OLS(Y, sm.add_constant(X)).fit(), sm.OLS(Y, X).fit()
    for (_, entries), fit in zip(sheet.rows, theirs, strict=True):
        assert [entries[1], *entries[4:6]] == approx([len(fit.params), fit.aic, fit.bic])
    slopes = {name.label: entries for name, entries in coefficients(analysis).rows}["x"]
    assert slopes == approx([fit.params[-1] for fit in theirs])
