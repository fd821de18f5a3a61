"""What the methods paragraph, the report, the workbook and the LaTeX say."""

import html
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

from tests.shown.notation import worked_out
from tests.shown.samples import page, sig

CLASSICAL = "Standard errors are classical; intervals are at 95%, from the t distribution."
LINE = ["fit", "-y", "gain", "-x", "dose"]


def modelled(how, response="gain", predictors="dose", rows=36):
    return f"The response, {response}, was modelled from {predictors} by {how}, on {rows} rows."


def analysed(how, k):
    said = f"The columns dose, heat and gain were analysed by {how}, on 36 rows."
    return f"{said} The number sought was k = {k}."


COLUMNS = ["-x", "dose", "-x", "heat", "-x", "gain"]
METHODS = {
    "line": (LINE, [modelled("ordinary least squares"), CLASSICAL]),
    "weights and HC3": (
        [*LINE, "-x", "heat", "--weights", "w", "--errors", "hc3"],
        [
            modelled("weighted least squares", predictors="dose and heat"),
            "Each row was weighted by w.",
            "Standard errors are robust (HC3); intervals are at 95%, from the t distribution.",
            "Each term was tested after all those that do not contain it (type II).",
        ],
    ),
    "deviations through the origin": (
        [*LINE, "--sd", "w", "--no-intercept"],
        [
            modelled("weighted least squares"),
            "There was no intercept, so R² is measured about zero.",
            "Each row was weighted by 1/(w)².",
            CLASSICAL,
        ],
    ),
    "logistic": (
        ["fit", "-y", "cured", "-x", "dose", "--method", "logistic"],
        [
            modelled("logistic regression, by maximum likelihood", "cured"),
            "Standard errors are Wald's; intervals are at 95%, from the normal distribution.",
        ],
    ),
    "curve": (
        [*LINE, "--curve", "power-law"],
        [
            modelled("non-linear least squares (Power law)"),
            "Standard errors are asymptotic; intervals are at 95%, from the t distribution.",
            "Random choices used the seed 0.",
        ],
    ),
    "lasso": (
        [*LINE, "--method", "lasso", "--penalty", 0.25, "--seed", 7],
        [
            modelled("the lasso on standardised predictors"),
            "The penalty λ was 0.25.",
            "The fit minimises Σ(y − ŷ)² / 2n + λ Σ|b|, with each b per SD of its column.",
            "Random choices used the seed 7.",
        ],
    ),
    "descent": (
        [*LINE, "--descent", "momentum", "--rate", 0.02, "--steps", 9],
        [
            modelled("ordinary least squares"),
            CLASSICAL,
            "The fit was also sought by descent (Momentum, at a rate of 0.02) for 9 steps.",
        ],
    ),
    "classifier": (
        ["classify", "-y", "cured", "-x", "dose", "--method", "linear-svc", "--folds", 3],
        [
            modelled("a linear support-vector classifier", "cured"),
            "It was scored by stratified 3-fold cross-validation.",
            "Random choices used the seed 0.",
        ],
    ),
    "counts": (
        ["classify", "-y", "cured", "--text", "site", "--method", "naive-bayes", "--counts"],
        [
            modelled("naive Bayes", "cured", "site"),
            "Texts were represented by counts.",
            "It was scored by stratified 5-fold cross-validation.",
            "Random choices used the seed 0.",
        ],
    ),
    "clusters": (
        ["cluster", *COLUMNS, "-k", 3, "--seed", 2],
        [
            analysed("k-means on standardised columns, keeping the best of several starts", 3),
            "Random choices used the seed 2.",
        ],
    ),
    "components": (
        ["factors", *COLUMNS, "-k", 2, "--method", "pca"],
        [
            analysed("principal component analysis of standardised columns", 2),
            "Random choices used the seed 0.",
        ],
    ),
}


@pytest.fixture
def paragraph(result, saved, tmp_path):
    def paragraph(frame, command, *options):
        found = result(command, saved(frame), *options, "--report", tmp_path / "r.xlsx")
        lines = page(tmp_path / "r.xlsx", "Results", None)[0].dropna()
        (said,) = [line for line in lines if line.endswith("was made in Leastwise.")]
        return found, said.removesuffix(" The analysis was made in Leastwise.")

    return paragraph


@pytest.mark.parametrize("case", METHODS)
def test_the_methods_paragraph_says_what_was_done_and_nothing_else(paragraph, trial, case):
    arguments, sentences = METHODS[case]
    assert paragraph(trial, *arguments)[1] == " ".join(sentences)


def test_the_methods_paragraph_counts_the_split_and_names_what_was_chosen(paragraph, trial):
    found, said = paragraph(trial, *LINE, "--method", "ridge", "--test", 0.25, "--folds", 4)
    assert said.startswith(modelled("ridge regression on standardised predictors", rows=found["n"]))
    assert f"λ was {sig(found['penalty'])}, chosen by cross-validation." in said
    assert f"A further {36 - found['n']} rows were held out for testing." in said
    assert "It was scored by 4-fold cross-validation." in said
    for options in ([], ["--no-rotation"]):
        said = paragraph(trial, "factors", "-k", 2, *options)[1]
        assert "maximum-likelihood factor analysis" in said
        assert ("rotated by varimax" in said) == (not options)


def test_the_report_and_the_workbook_have_each_number_beside_its_label(fit, trial, tmp_path):
    theirs = smf.ols("gain ~ dose", trial).fit()
    ours = fit(trial, "gain ~ dose", "--report", tmp_path / "r.html")
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    rows = [
        [html.unescape(cell) for cell in re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row)]
        for row in re.findall(r"<tr>(.*?)</tr>", text, re.S)
    ]
    low, high = theirs.conf_int().loc["dose"]
    slope = {"Estimate": theirs.params["dose"], "Std. error": theirs.bse["dose"]}
    slope |= {"t": theirs.tvalues["dose"], "95% low": low, "95% high": high}
    shown = dict(zip(rows[0], rows[2], strict=True))
    assert {label: shown[label] for label in slope} == {k: sig(v, 6) for k, v in slope.items()}
    assert ["AIC", sig(theirs.aic)] in rows and ["R²", sig(theirs.rsquared)] in rows
    subtitle = f"Least squares  ·  36 rows  ·  table1.csv  ·  R² {theirs.rsquared:.3f}"
    for part in ("<h1>gain from dose</h1>", subtitle, ours.json["equation"], CLASSICAL):
        assert part in text
    assert ours.json["sentence"] in html.unescape(text)
    assert re.findall(r'alt="(.*?)"', text)[1:] == list(ours.plots)

    fit(trial, "gain ~ dose", "--report", book := tmp_path / "r.xlsx")
    results = page(book, "Results", None)
    assert [results[0][line] for line in (0, 2, 3)] == [
        "gain from dose",
        ours.json["equation"],
        ours.json["sentence"],
    ]
    start = list(results[0]).index("Coefficients")
    written = dict(zip(results.iloc[start], results.iloc[start + 2], strict=True))
    assert {label: written[label] for label in slope} == approx(slope, rel=1e-10)
    assert results.set_index(0)[1]["BIC"] == approx(theirs.bic, rel=1e-10)
    data = page(book, "Data")
    assert list(data.fitted) == approx(list(theirs.fittedvalues))
    assert list(data.residual) == approx(list(theirs.resid))
    typical = {"dose": trial.dose.mean(), "gain": trial.gain.mean()}
    assert dict(page(book, "Calibrate").iloc[0]) == approx(typical)
    assert list(page(book, "Calibrate")) == ["gain", "dose"]
    assert dict(page(book, "Predict").iloc[0]) == approx(
        {"dose": typical["dose"], "predicted gain": typical["gain"]}
    )


def typeset(path):
    """Both sides of a LaTeX equation, in the notation of the tooltips."""
    text = " ".join(path.read_text(encoding="utf-8").splitlines()[1:-1])
    text = re.sub(r"\\text\{(.*?)\}", r"\1", text)
    text = re.sub(r"\\left|\\right|\\\\|&\\quad", "", text)
    for old, new in {
        "\\frac": "",
        "}{": ")/(",
        "\\cdot": "×",
        "\\times": "×",
        "\\ln": "log",
        "\\log_{10}": "(1/log(10))log",
        "\\sqrt": "√",
        "\\exp": "exp",
        "{": "(",
        "}": ")",
        "-": "−",
    }.items():
        text = text.replace(old, new)
    return [side.strip() for side in text.split("&=")]


def symbols(trial):
    names = {name: trial[name].to_numpy() for name in ("dose", "heat", "gain")}
    return names | {f"[site = {site}]": (trial.site == site).to_numpy() for site in set(trial.site)}


@pytest.mark.parametrize(
    "formula",
    ["gain ~ dose * site + heat", "log(gain) ~ sqrt(dose) + log10(heat)", "gain ~ dose + dose^2"],
)
def test_the_latex_as_written_gives_the_fitted_values(fit, trial, tmp_path, formula):
    trial["dose"] *= 1e40  # so that its scale or its coefficient needs a power of ten
    fit(trial, formula, "--code", tmp_path / "m.tex")
    assert "\\times 10^{" in (tmp_path / "m.tex").read_text(encoding="utf-8")
    spelt = re.sub(r"\b(log|sqrt)", r"np.\1", formula).replace("dose^2", "I(dose**2)")
    theirs = smf.ols(spelt, trial.assign(dose=trial.dose / 1e40)).fit()
    left, right = typeset(tmp_path / "m.tex")
    assert worked_out(left, symbols(trial)) == approx(theirs.model.endog)
    assert worked_out(right, symbols(trial)) == approx(list(theirs.fittedvalues))


def test_the_latex_of_a_chance_is_of_its_logit_and_a_curve_keeps_its_form(
    fit, ask, trial, tmp_path
):
    fit(trial, "cured ~ dose", "--method", "logistic", "--code", path := tmp_path / "m.tex")
    theirs = smf.logit("y ~ dose", trial.assign(y=(trial.cured == "yes") * 1)).fit(disp=0)
    left, right = typeset(path)
    assert left == "\\operatorname(logit) P(cured = yes)"
    assert expit(worked_out(right, symbols(trial))) == approx(theirs.predict())

    x = np.linspace(0.5, 9, 12)
    y = 8 / (1 + np.exp(-0.9 * (x - 5)))
    ask("fit", pd.DataFrame({"x": x, "y": y}), "--curve", "logistic", "--code", path)
    assert worked_out(typeset(path)[1], {"x": x}) == approx(y)


def test_the_printed_descent_gives_its_step_and_where_it_stands(command, saved, trial):
    out = command(*LINE, saved(trial), "--no-scale", "--rate", 0.01, "--steps", 1)[1]
    misses = trial.gain - trial.gain.min()
    words = out[out.index("Descent at step 1") :].split()
    assert words[6:9] == [
        sig(trial.gain.min() + 0.01 * misses.mean(), 6),
        "dose",
        sig(0.01 * (misses * trial.dose).mean(), 6),
    ]


def test_the_latex_of_a_tiny_slope_has_a_negative_power_of_ten(fit, trial, tmp_path):
    trial["gain"] *= 1e-7
    fit(trial, "gain ~ dose", "--code", path := tmp_path / "m.tex")
    fitted = np.polyval(np.polyfit(trial.dose, trial.gain, 1), trial.dose)
    assert worked_out(typeset(path)[1], symbols(trial)) == approx(fitted)


def test_the_latex_brackets_a_power_of_ten_that_is_itself_raised(ask, tmp_path):
    x = np.linspace(0, 1, 8)
    path = tmp_path / "m.tex"
    ask("fit", pd.DataFrame({"x": x, "y": 2e-6**x}), "--curve", "y = b^x", "--code", path)
    assert re.search(r"\\left\(\{[\d.]+ \\times 10\^\{-6\}\}\\right\)\}\^", path.read_text("utf-8"))
