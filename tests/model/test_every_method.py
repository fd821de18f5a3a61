"""What must hold of every registered method. A new one is tested as soon as it is named."""

import runpy
import shlex
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import leastwise
from model.export.command import command as command_for
from model.export.latex import latex
from model.export.methods import methods
from model.export.python import module
from model.export.spreadsheet import formula
from model.fitting.method import Purpose
from model.fitting.model import Model
from model.methods.registry import METHODS
from model.results.analysing import analyse
from tests.helpers import spec_of
from tests.model.test_exports import recalculated

COLUMNS = ["a", "b", "c", "d", "e"]


@pytest.fixture(params=METHODS)
def method(request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return METHODS[request.param]


def sample(n=90):
    rng = np.random.default_rng(4)
    group = np.arange(n) % 3
    common = 2.0 * group + rng.normal(size=n) * 0.2
    frame = pd.DataFrame({name: 9 + common + rng.normal(size=n) * 0.5 for name in COLUMNS})
    frame["y"] = rng.poisson(np.exp(frame["a"] / 3)).astype(float)
    frame["kind"] = np.where(frame["a"] + rng.normal(size=n) * 0.7 > 11, "yes", "no")
    return frame


def asked(method):
    """The plainest model of the sample that it can fit."""
    options = {"method": method.key, "x": COLUMNS if "response" not in method.takes else ["a", "b"]}
    if "response" in method.takes:
        options["y"] = "kind" if method.purpose is Purpose.CLASS else "y"
    if "groups" in method.takes:
        options |= {"x": ["a"], "curve": "p*exp(a/q)"}
    required = [each.name for each, _ in spec_of(method=method.key).settings if each.required]
    return options | dict.fromkeys(required, 3 if method.result.command == "cluster" else 1)


def predictions(fitted, frame):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return fitted.predict(frame)


def is_numeric(column):
    return pd.api.types.is_float_dtype(column)


def test_every_way_to_predict_agrees(method, result):
    frame = sample()
    frame.to_csv("t.csv", index=False)
    fitted = leastwise.fit("t.csv", **asked(method))
    analysis, inside = fitted._result, predictions(fitted, frame)
    first = inside.iloc[:, 0]
    shown = analysis.per_row()
    if "fitted" in shown:
        assert shown["fitted"] == approx(first.to_numpy(), rel=1e-9)

    fitted.save("m.json")
    pd.testing.assert_frame_equal(predictions(leastwise.load("m.json"), frame), inside)
    result(*shlex.split(command_for(analysis))[1:], "--save", "again.json")
    again = pd.DataFrame(result("predict", "again.json", "t.csv")["predictions"])
    pd.testing.assert_frame_equal(again.astype(inside.dtypes), inside, rtol=1e-9)

    model = analysis.model
    rows = frame[model.spec.predictors].to_numpy().tolist()
    if model.has_code:
        Path("m.py").write_text(module(model), "utf-8")
        predict = runpy.run_path("m.py")["predict"]
        found = [predict(*row) for row in rows]
        if is_numeric(first):
            assert np.ravel(found) == approx(first.to_numpy(), rel=1e-9, abs=1e-12)
        else:
            assert list(map(str, found)) == first.tolist()
    else:
        with pytest.raises(leastwise.Refusal, match="can't be written as code"):
            module(model)
    if model.has_expression:
        assert recalculated(formula(model), rows[5]) == approx(first[5], rel=1e-9)
        assert latex(model).startswith("\\begin")
    else:
        for write in (formula, latex):
            with pytest.raises(leastwise.Refusal):
                write(model)


def test_each_option_reaches_the_model_its_file_and_its_command(method, result):
    sample().to_csv("t.csv", index=False)
    document = leastwise.fit("t.csv", **asked(method))._result.document
    for each, value in document.spec.settings:
        part = {"test": "test", "test_last": "test", "folds": "folds", "fill": "formula"}.get(
            each.name
        )
        if not each.flag or (part and part not in method.takes):
            continue
        tried = [*(each.choices or each.usual), 0.25, 7]
        other = next(v for v in tried if v != value and v is not None and each.allows(v))
        changed = document.with_spec(**{each.name: other})
        result(*shlex.split(command_for(analyse(changed)))[1:], "--save", "m.json")
        assert leastwise.load("m.json")._result.spec == changed.spec, each.name


def agreement(ours, theirs):
    """Clusters may be numbered otherwise, and a seeded search may move a few rows."""
    table = pd.crosstab(ours, theirs)
    return table.max(axis=1).sum() / len(ours)


@pytest.mark.parametrize("change", ["order", "units"])
def test_row_order_and_units_change_nothing_that_they_should_not(method, change):
    frame, options = sample(), asked(method)
    if any(each.name == "penalty" for each, _ in spec_of(method=method.key).settings):
        options["penalty"] = 0.1  # its folds follow the rows' order
    other = (
        frame.sample(frac=1, random_state=1)
        if change == "order"
        else frame.assign(a=frame["a"] * 1024, b=frame["b"] / 64)
    )
    before = predictions(leastwise.fit(frame, **options), frame).iloc[:, 0]
    after = predictions(leastwise.fit(other, **options), other).iloc[:, 0].sort_index()
    is_drawn = (
        method.is_random and change == "order" and method.model.expression is Model.expression
    )
    if not is_numeric(before):
        assert agreement(before, after) >= (0.9 if is_drawn else 1)
    elif is_drawn and "response" in method.takes:
        assert np.corrcoef(before, after)[0, 1] > 0.95
    else:
        assert after.to_numpy() == approx(before.to_numpy(), rel=1e-5, abs=1e-5)


DEGENERATE = {
    "no rows": lambda f: f[:0],
    "one row": lambda f: f[:1],
    "two rows": lambda f: f[:2],
    "all rows alike": lambda f: f.iloc[[0] * 20],
    "a constant predictor": lambda f: f.assign(a=3.0),
    "a copied predictor": lambda f: f.assign(b=f["a"]),
    "a constant response": lambda f: f.assign(y=4.0, kind="yes"),
    "an empty predictor": lambda f: f.assign(a=np.nan),
    "infinities": lambda f: f.assign(a=f["a"].where(f.index % 7 > 0, np.inf)),
    "vast numbers": lambda f: f.assign(a=f["a"] * 1e300),
}


@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_input_gets_a_result_or_a_plain_sentence(method, case):
    try:
        fitted = leastwise.fit(DEGENERATE[case](sample(30)), **asked(method))
        said = [repr(fitted), methods(fitted._result)]
        assert fitted._result.view and fitted._result.charts() is not None
    except leastwise.Refusal as refusal:
        said = [str(refusal)]
        assert said[0].endswith((".", "?")) and "\n" not in said[0]
    assert not {"nan", "inf", "None", "-inf"} & set(" ".join(said).replace(",", " ").split())


def test_the_three_tables_are_keyed(method):
    fitted = leastwise.fit(sample(), **asked(method))
    assert fitted.terms.index.is_unique and fitted.terms.columns.is_unique
    assert fitted.metrics and all(key.isidentifier() and key.islower() for key in fitted.metrics)
    assert {len(column) for column in fitted._result.per_row().values()} == {90}


def test_poisson_regression_agrees_with_statsmodels():
    frame = sample()
    ours = leastwise.fit(frame, "y ~ a + kind", method="poisson")
    theirs = smf.glm("y ~ a + kind", frame, family=sm.families.Poisson()).fit(tol=1e-13)
    assert ours.terms.loc["a", ["estimate", "std_error", "rate_ratio"]].tolist() == approx(
        [theirs.params["a"], theirs.bse["a"], np.exp(theirs.params["a"])], rel=1e-6
    )
    assert [ours.metrics[key] for key in ("deviance", "null_deviance", "aic")] == approx(
        [theirs.deviance, theirs.null_deviance, theirs.aic]
    )
    ends = theirs.get_prediction(frame).conf_int()
    assert ours.predict(frame)[["ci_low", "ci_high"]].to_numpy() == approx(ends, rel=1e-6)
    assert "ln(y) =" in ours.equation and "for each" not in ours._result.sentence
