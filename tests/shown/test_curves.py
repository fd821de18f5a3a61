"""A library curve's parameters mean what is said of them, and Suggest ranks by what it says."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel
from pytest import approx
from scipy import stats
from scipy.optimize import curve_fit

from tests.shown.asking import bands, grid, heights, legend
from tests.shown.notation import last_line, worked_out
from tests.shown.samples import sig

X = np.linspace(0.25, 12, 32)


def peak(shape):
    return lambda x: 2 + 5 * shape(x - 6)


# Each curve is built from plain facts, such as a half-life of 2. Each parameter then has the words
# that must describe it, and its value. Where the words hold a rule, it must give the fact.
CURVES = {
    "exponential-growth": (
        lambda x: 3 * 2 ** (x / 4),
        {"a": ("value at the origin", 3), "k": ("doubling takes (.*)", 4)},
    ),
    "exponential-decay": (
        lambda x: 1 + 8 * 0.5 ** (x / 2),
        {"a": ("above c", 8), "tau": ("half-life is (.*)", 2), "c": ("decays to", 1)},
    ),
    "plateau": (
        lambda x: 9 - 7 * 0.5 ** (x / 3),
        {"plateau": ("approaches", 9), "y0": ("origin", 2), "k": ("half the way takes (.*)", 3)},
    ),
    "double-exponential": (
        lambda x: 6 * np.exp(-x / 0.7) + 3 * np.exp(-x / 5) + 1,
        {
            "a1": ("fast", 6),
            "tau1": ("time constant", 0.7),
            "a2": ("slow", 3),
            "tau2": ("time constant", 5),
            "c": ("baseline", 1),
        },
    ),
    "power-law": (lambda x: 3 * x**1.5, {"a": ("at x = 1", 3), "b": ("exponent", 1.5)}),
    "logarithm": (lambda x: 4 + 2 * np.log(x), {"a": ("at x = 1", 4), "b": ("factor of e", 2)}),
    "logistic": (
        lambda x: 8 * stats.logistic.cdf(x, 5, 1 / 0.9),
        {"top": ("upper limit", 8), "k": ("steepness", 0.9), "midpoint": ("halfway", 5)},
    ),
    "dose-response": (
        lambda x: 9 - 7 * x**2 / (x**2 + 3**2),
        {
            "bottom": ("lower", 2),
            "top": ("upper", 9),
            "EC50": ("halfway", 3),
            "hill": ("negative for inhibition", -2),
        },
    ),
    "gompertz": (
        lambda x: 7 * stats.gumbel_r.cdf(x, 4, 2),
        {"top": ("upper limit", 7), "k": ("growth rate", 0.5), "turn": ("fastest", 4)},
    ),
    "michaelis-menten": (
        lambda x: 6 / (1 + 2.5 / x),
        {"Vmax": ("saturation", 6), "Km": ("half of Vmax", 2.5)},
    ),
    "hill": (
        lambda x: 6 * x**3 / (x**3 + 4**3),
        {"Vmax": ("saturation", 6), "K": ("half of Vmax", 4), "n": ("cooperativity", 3)},
    ),
    "gaussian": (
        peak(lambda d: 0.5 ** (d / 1.5) ** 2),
        {
            "height": ("above the baseline", 5),
            "centre": ("where the peak is", 6),
            "sigma": ("full width at half height is (.*)", 3),
            "c": ("^the baseline", 2),
        },
    ),
    "lorentzian": (
        peak(lambda d: 1.5**2 / (d**2 + 1.5**2)),
        {
            "height": ("above the baseline", 5),
            "centre": ("where the peak is", 6),
            "gamma": ("^half the width at half height", 1.5),
            "c": ("^the baseline", 2),
        },
    ),
    "sine": (
        lambda x: 4 + 3 * np.cos(2 * np.pi * x / 5),
        {
            "a": ("amplitude", 3),
            "period": ("one cycle", 5),
            "phase": ("radians", np.pi / 2),
            "c": ("middle", 4),
        },
    ),
    "damped-sine": (
        lambda x: 4 + 3 * np.exp(-x / 7) * np.cos(2 * np.pi * x / 5),
        {
            "a": ("amplitude", 3),
            "tau": ("fading", 7),
            "period": ("one cycle", 5),
            "phase": ("radians", np.pi / 2),
            "c": ("middle", 4),
        },
    ),
}


def saturating(x, top, half):
    return top * x / (half + x)


@pytest.fixture
def rates():
    x = np.linspace(0.5, 12, 12)
    noise = np.random.default_rng(1).normal(0, 0.2, 12)
    return pd.DataFrame({"x": x, "y": saturating(x, 6, 2.5) + noise})


def test_each_parameter_means_what_is_written_beside_it(app, ask):
    for key, (truth, facts) in CURVES.items():
        ours = ask("fit", pd.DataFrame({"x": X, "y": truth(X)}), "--curve", key).show(app)
        rows = app.tab("Parameters").rows
        values = {term["name"]: term["estimate"] for term in ours.json["terms"]}
        assert set(rows) == set(facts), key
        for name, (words, fact) in facts.items():
            said = re.search(words, rows[name].meaning.text())
            assert said, (key, name)
            value = worked_out(said[1], values) if said.groups() else values[name]
            assert value == approx(fact, rel=5e-4), (key, name)
            assert rows[name].value.value == approx(values[name], rel=1e-3), (key, name)
        right = app.equation.removeprefix("y = ")
        assert worked_out(right, {"x": X}) == approx(truth(X), abs=2e-3), app.equation


def test_a_curves_errors_band_and_my_curve(app, ask, rates):
    ours = ask("fit", rates, "--curve", "michaelis-menten").show(app)
    (top, half), covariance = curve_fit(saturating, rates.x, rates.y, xtol=1e-13, ftol=1e-13)
    t, errors, at = stats.t.ppf(0.975, 10), covariance.diagonal() ** 0.5, np.array([1.0, 9])
    terms = ours.sheet("Coefficients")
    assert terms.column("Std. error") == approx(errors, rel=1e-4)
    assert terms.column("95% high") == approx([top, half] + t * errors, rel=1e-4)
    assert ours.json["sentence"] == "Within the data, y rises as x grows."
    app.do("bands")
    slopes = np.c_[at / (half + at), -top * at / (half + at) ** 2]
    of_mean = np.einsum("ij,jk,ik->i", slopes, covariance, slopes)
    scatter = np.square(rates.y - saturating(rates.x, top, half)).sum() / 10
    margins = t * np.sqrt([of_mean, of_mean + scatter])[:, None] * [[-1], [1]]
    assert bands(app.canvas.figure, at)[0] == approx(saturating(at, top, half) + margins, rel=1e-4)

    app.enter(app.tab("Parameters").rows["Km"].value, "4")
    assert heights(app.canvas.figure, at, "mine")[0] == approx(saturating(at, top, 4), rel=1e-5)
    left = np.square(rates.y - saturating(rates.x, top, 4)).sum()
    remark = f"my R² {sig(1 - left / np.square(rates.y - rates.y.mean()).sum(), 3)}"
    assert remark in [label.text() for label in app.window.headline.findChildren(QLabel)]

    bounded = ask("fit", rates, "--curve", "michaelis-menten", "--bound", "Km=4:9")
    assert bounded.notices["on-bound"].startswith("Km rests on its bound, 4:")


def test_suggest_ranks_by_the_corrected_criterion(app, ask, rates):
    ask("fit", rates, "--curve", "michaelis-menten").show(app)
    table, n = grid(app.tab("Suggest").table), len(rates)
    formula = last_line(table.tips["AICc"])
    for label, (curve, start) in {
        "Michaelis-Menten": (saturating, [6, 2]),
        "Logarithm": (lambda x, a, b: a + b * np.log(x), [1, 1]),
        "Hill": (lambda x, top, half, power: top / (1 + (half / x) ** power), [6, 2, 1]),
    }.items():
        misses = rates.y - curve(rates.x, *curve_fit(curve, rates.x, rates.y, start)[0])
        k = len(start) + 1  # the scatter is estimated too
        aic = 2 * k - 2 * stats.norm.logpdf(misses, 0, np.sqrt(np.mean(misses**2))).sum()
        aicc, row = aic + 2 * k * (k + 1) / (n - k - 1), table.row(label)
        assert row["AICc"] == approx(aicc, abs=0.051)
        assert worked_out(formula, {"AIC": aic - 2, "k": k - 1, "n": n}) == approx(aicc)
        assert row["Δ"] == approx(aicc - table.column("AICc")[0], abs=0.11)
        assert row["R²"] == approx(1 - np.mean(misses**2) / rates.y.var(ddof=0))
    rows = [table.row(label) for label in table.labels]
    gaps, verdicts = zip(
        *((row["Δ"], row["Verdict"]) for row in rows if row["Verdict"] != "undetermined"),
        strict=True,
    )
    best = "tied for best" if gaps[1] < 2 else "best"
    assert list(gaps) == sorted(gaps) and "lower is better" in table.tips["AICc"]
    assert list(verdicts) == [best if gap < 2 else None for gap in gaps]


@pytest.mark.parametrize("options", [[], ["--weights", "x"]], ids=["plain", "weighted"])
def test_suggests_formula_holds_with_the_aic_of_the_summary(app, ask, rates, options):
    ours = ask("fit", rates, "--curve", "michaelis-menten", *options).show(app)
    table = grid(app.tab("Suggest").table)
    names = {"AIC": ours.json["metrics"]["aic"], "k": 2, "n": len(rates)}
    aicc = worked_out(last_line(table.tips["AICc"]), names)
    assert table.row("Michaelis-Menten")["AICc"] == approx(aicc, abs=0.051)


def test_each_level_has_its_own_parameters_and_its_own_line(ask):
    truths = {"cold": (3, 4), "warm": (8, 1.5)}
    frame = pd.concat(
        pd.DataFrame({"bath": bath, "x": X, "y": saturating(X, *values)})
        for bath, values in truths.items()
    )
    ours = ask("fit", frame, "--curve", "michaelis-menten", "--by", "bath")
    estimates, figure = ours.sheet("Coefficients").values, ours.figure
    for bath, values in truths.items():
        assert (estimates[f"Vmax[{bath}]"], estimates[f"Km[{bath}]"]) == approx(values)
        assert heights(figure, X, legend(figure)[bath])[0] == approx(saturating(X, *values))


def test_a_curve_far_from_zero_names_the_origin_that_it_counts_from(ask):
    years = np.arange(1990.0, 2021, 3)
    frame = pd.DataFrame({"x": years, "y": 3 * 2 ** ((years - 1990) / 8)})
    right = ask("fit", frame, "-x", "x", "--curve", "exponential-growth").json["equation"][4:]
    assert "1990" in right and worked_out(right, {"x": years}) == approx(list(frame.y), rel=1e-4)
