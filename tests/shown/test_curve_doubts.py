"""Where each doubt about a curve begins, and what a refusal of one says."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from model.core.expressions.parser import Mistake
from model.core.notices import Refusal
from model.methods.curve.equations import curve_text, with_curve
from model.methods.curve.library import LIBRARY
from model.methods.curve.suggest import suggest
from tests.shown.asking import Grid
from tests.shown.notation import worked_out
from tests.shown.results import analysed, notice
from tests.shown.wording import apart

X = np.arange(1, 13.0)
NOISE = apart(np.resize([1.0, -1, -1, 1, 0], 12), X)


def curve(text, y=5 + 2 * X + NOISE, x=X, more=(), **options):
    return analysed(pd.DataFrame({"x": x, "y": y, **dict(more)}), "y ~ x", curve=text, **options)


def warned(analysis):
    return [each.code for each in analysis.notices if each.level == "warning"]


@pytest.mark.parametrize("r2", [0.018, 0.022])
def test_a_curve_must_explain_a_fiftieth_to_be_better_than_the_mean(r2):
    found = curve("a + b*x", 7 + r2**0.5 * apart(X) + (1 - r2) ** 0.5 * NOISE)
    assert warned(found) == (["no-better-than-mean"] if r2 < 0.02 else [])


def test_a_flat_response_is_not_blamed_on_the_curve():
    assert "no-better-than-mean" not in warned(curve("a + b*x", 0 * X + 3))


@pytest.mark.parametrize(("t", "inflation"), [(0.97, 31), (1.03, 31), (0.97, 29)])
def test_a_parameter_is_undetermined_if_it_overlaps_another_and_its_error_outgrows_it(t, inflation):
    # Beside a constant, a column's error grows by its length over its length about its mean.
    x = apart(X) + ((inflation**2 - 1) / 12) ** 0.5
    found = notice(curve("a + b*x", 1000 + 3 * (t * x + 10**0.5 * NOISE), x), "undetermined")
    assert bool(found) == (t < 1 and inflation > 30)
    assert not found or found.text.startswith("The data can't determine b: ")


def test_a_doubtful_fit_says_so_and_withholds_its_errors():
    loose, bounded = curve("a + b*c*x"), curve("a + b*x", bound={"b": (3, 4)})
    assert loose.remark == "doubtful fit" and bounded.remark.startswith("R² ")
    assert [term.std_error.reason for term in (loose.terms[0], bounded.terms[0])] == [
        "The data can't determine every parameter.",
        "Standard errors hold only at a minimum that lies within the bounds.",
    ]
    assert warned(bounded) == ["on-bound"]


def test_a_mistake_is_pointed_at_within_the_whole_equation():
    document = curve("a*x").document
    with pytest.raises(Mistake) as refused:
        with_curve(document.spec, text := "y = a*x + cosine(x)", document.table)
    assert text[refused.value.start : refused.value.stop] == "cosine"


def test_suggest_puts_doubtful_curves_last_and_calls_only_sound_ones_best(monkeypatch):
    few = {key: LIBRARY[key] for key in ("hill", "power-law", "logarithm", "dose-response")}
    monkeypatch.setattr("model.methods.curve.suggest.LIBRARY", few)
    analysis = curve("logarithm", 3 + 2 * np.log(X[:6]) + NOISE[:6] / 10, X[:6])
    table = Grid(suggest(analysis.spec, analysis.training).sheet)
    sound = [verdict != "undetermined" for verdict in table.column("Verdict")]
    assert sound == sorted(sound, reverse=True) and table.title == "Curve"
    assert table.column("Δ")[1] > 2 and table.row("Logarithm")["Verdict"] == "best"
    misses = np.polyfit(np.log(X[:6]), NOISE[:6] / 10, 1, full=True)[1][0]
    aic = 6 * (np.log(2 * np.pi * misses / 6) + 1) + 2 * 3
    assert table.row("Logarithm")["AICc"] == approx(aic + 2 * 3 * 4 / (6 - 3 - 1), abs=0.051)
    # With six rows, the correction allows three parameters and no more.
    assert "Hill" in table.labels and len(table.labels) == 3


def test_as_many_parameters_as_points_prove_nothing():
    assert warned(curve("a + b*x", [1, 4], [1, 2])) == ["saturated"]
    assert "saturated" not in warned(curve("a + b*x", [1, 4, 6], [1, 2, 3]))


@pytest.mark.parametrize(
    ("text", "start", "blamed"),
    [
        ("a*b*exp(x/1000)", 1101, True),
        ("a*b*exp(x/1000)", -1112, True),
        ("a*b*exp(x/1000)", 1099, False),
        ("a*b*exp((x - 1000)/1000)", 1101, False),
        ("a*b*x", 1101, False),
        ("a*e*x", 1, False),
    ],
)
def test_an_exponential_a_hundred_ranges_from_zero_is_told_its_origin(text, start, blamed):
    said = notice(curve(text, x=X - 1 + start), "undetermined").text
    assert said.startswith("x is so far from zero" if blamed else "The data can't determine a and")
    assert not blamed or f"Write (x {'-+'[start < 0]} {abs(start)}) in its place" in said


MEANT = "is not a column, so it is taken for a parameter; did you mean “temp”?"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a*x + tempo", f"“tempo” {MEANT}"),
        ("a*x + ktemp", "“ktemp” is taken for one name; for a product, write k*temp."),
        ("a*x + term", f"“term” {MEANT}"),
        ("a*x + top", None),
        ("a*x + tmp", f"“tmp” {MEANT}"),
        ("a*x + k1temp", f"“k1temp” {MEANT}"),
        ("a*x + basetemp", None),
    ],
)
def test_a_parameter_that_is_nearly_a_column_is_queried(text, said):
    found = notice(curve(text, more={"temp": X**2}), "misspelt")
    assert (found and found.text) == said


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (
            "hill",
            {"x": X - 1.5},
            "A dose can't be negative, as x is. For logarithms of doses, type",
        ),
        ("a + b*x", {"fix": {"c": 1}}, "The curve has no parameter “c”; it has a and b."),
        ("a*x", {"fix": {"a": 1}}, "A curve needs from 1 to 40 parameters that are free"),
        ("a*x", {"bound": {"a": (2, 1)}}, "The lower bound of a must be below its upper bound."),
        ("a + b*x^c", {"x": [1, 2], "y": [1, 3]}, "The curve has 3 parameters but only 2 points."),
        (
            "a + b*x",
            {"by": "kit", "more": {"kit": ["new"] * 11 + ["old"]}},
            "The curve for old has 2 parameters but only 1 point.",
        ),
        ("a*sqrt(x - 2.5)", {}, "sqrt(x - 2.5) has no value where x is 1."),
        (
            "a*log(x - b)",
            {"start": {"a": 1, "b": 50}},
            "At the starting values the curve overflows",
        ),
        ("a*tempo", {"more": {"temp": X}}, f"The equation uses no column. “tempo” {MEANT}"),
        ("a*y + x", {}, "“y” is the response, and can't be in its own curve."),
        ("a*g + x", {"more": {"g": list("ab") * 6}}, "“g” holds text, where numbers are needed."),
        (
            "a*x",
            {
                "x": np.arange(102),
                "y": np.arange(102),
                "by": "g",
                "more": {"g": [f"g{n // 2}" for n in range(102)]},
            },
            "A curve for each level allows at most 50 levels.",
        ),
    ],
)
def test_a_refusal_names_its_cause(text, options, said):
    with pytest.raises(Refusal) as refused:
        curve(text, **options)
    assert said in str(refused.value)


@pytest.mark.parametrize(
    ("x", "origin"),
    [(X + 20.5, 0), (X + 21.5, 22), (-X - 21.5, -34), (X / 4 + 99.75, 100), (X - 6, 0)],
)
def test_an_exponential_counts_from_its_data_once_they_are_two_ranges_from_zero(x, origin):
    found = curve("exponential-growth", 3 * np.exp((x - origin) / 5), x)
    assert [term.estimate for term in found.terms] == approx([3, 0.2])


def test_a_parameter_fixed_at_zero_drops_out():
    assert curve("a + b*x", 1 + 2 * X, fix={"a": 0}).terms[0].estimate == approx(
        2 + X.sum() / (X @ X)
    )


def test_the_curves_field_holds_an_equation_that_can_be_typed_again():
    for text, y in (("michaelis-menten", 6 * X / (2 + X)), ("a*x^b", 3 * X**0.5)):
        analysis = curve(text, y)
        typed = curve_text(analysis.spec, analysis.document.table)
        assert worked_out(
            typed.replace("*", "×"), {"x": X} | {t.name: t.estimate for t in analysis.terms}
        ) == approx(y)


def test_another_curve_keeps_the_groups():
    analysis = curve("a + b*x", by="kit", more={"kit": ["new", "old"] * 6})
    for text in ("power-law", "c*x"):
        assert with_curve(analysis.spec, text, analysis.document.table).predictors == ["x", "kit"]


def test_pi_is_a_sign_in_an_equation_and_letters_within_a_name():
    assert "2 × π × x" in curve("a*sin(2*pi*x/40)").equation
    grouped = curve("spin*x", by="kit", more={"kit": ["new", "old"] * 6})
    assert grouped.equation == "y = spin × x, for each kit"
