"""LaTeX as it would be set: braces don't show, so only the brackets on the page may group."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from model.export.latex import latex
from tests.shown.notation import worked_out
from tests.shown.results import analysed

X = np.linspace(0.5, 6, 12)
GROUP = r"\{([^{}]*)\}"
SPELLINGS = {
    r"\left|": "|",
    r"\right|": "|",
    r"\left(": "(",
    r"\right)": ")",
    r"\cdot": "×",
    r"\times": "×",
    r"\ln": "log",
    r"\log_{10}": "(1/log(10))log",
    r"\log_{2}": "(1/log(2))log",
    r"\exp": "exp",
    r"\sin": "sin",
    r"\text{x}": "x",
    r"\quad": "",
    "&": "",
    "-": "−",
}


def lines(frame, formula, **options):
    *notes, body = latex(analysed(frame, formula, **options).model).split("\\begin{align*}\n")
    assert notes == [""] and body.endswith("\n\\end{align*}\n")
    return [line.strip() for line in body.removesuffix("\\end{align*}\n").split("\\\\\n")]


def read(text, x=X):
    for old, new in SPELLINGS.items():
        text = text.replace(old, new)
    # Fractions, roots and exponents are held together by how they are set; a base is not.
    while "{" in text:
        before = text
        text = re.sub(rf"\\frac{GROUP}{GROUP}", r"((\1)/(\2))", text)
        text = re.sub(rf"\\sqrt{GROUP}", r"√(\1)", text)
        text = re.sub(rf"\^{GROUP}", r"^(\1)", text)
        if text == before:
            text = re.sub(rf"(?<![}}c]){GROUP}(?!\{{)", r"\1", text)
        assert text != before, text
    return worked_out(text, {"x": x})


CURVES = {
    "a*(x + 1)/(x + 3)": 2 * (X + 1) / (X + 3),
    "a + (x + 1)/((x + 2)*(x + 3))": 2 + (X + 1) / ((X + 2) * (X + 3)),
    "a + ((x + 1)*(x - 7))/(x + 2)": 2 + (X + 1) * (X - 7) / (X + 2),
    "a + (x + 1)^(x/2 - 1)": 2 + (X + 1) ** (X / 2 - 1),
    "a + 2^((x - 1)*(3 - x))": 2 + 2 ** ((X - 1) * (3 - X)),
    "a - (x - 3)*(x - (1 - x))": 2 - (X - 3) * (2 * X - 1),
    "a*x*(-(x + 1)) + (-x)^2": -2 * X * (X + 1) + X**2,
    "a - (x^2)^3/1000": 2 - X**6 / 1000,
    "x*a + abs(x - 3)": -2 * X + abs(X - 3),
    "a*log2(x + 1) + log10(x) - log(x)": 2 * np.log2(X + 1) + np.log10(X) - np.log(X),
    "a*sqrt(x + 1)*sin(x - 1)": 2e-7 * np.sqrt(X + 1) * np.sin(X - 1),
    "a*exp(-x/2)": 3e20 * np.exp(-X / 2),
}


@pytest.mark.parametrize("curve", CURVES)
def test_a_typeset_curve_reads_as_the_one_that_was_typed(curve):
    (line,) = lines(pd.DataFrame({"x": X, "y": CURVES[curve]}), "y ~ x", curve=curve)
    left, right = line.split(" &= ")
    assert left == r"\text{y}" and read(right) == approx(CURVES[curve], rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("curve", "written"),
    [
        ("a*((x + 1)/(x + 3))", r"\frac{\text{x} + 1}{\text{x} + 3}"),
        ("a*(x + 1)^(x - 1)", r"{\left(\text{x} + 1\right)}^{\text{x} - 1}"),
        ("a/(1 + exp(x))", r"{1 + \exp\left(\text{x}\right)}"),
    ],
)
def test_a_fractions_bar_and_an_exponent_need_no_brackets(curve, written):
    assert written in lines(pd.DataFrame({"x": X, "y": X}), "y ~ x", curve=curve)[0]


@pytest.mark.parametrize("size", [1, 1e-8, 1e20])
def test_each_term_has_a_line_and_one_sign(size):
    y = size * (-1.5 - 2.5 * (X - 3) + 2 * (X - 3) ** 2 - 0.25 * (X - 3) ** 3)
    found = lines(pd.DataFrame({"x": X, "y": y}), "y ~ x", degree=3)
    assert [line[:8] for line in found[1:]] == [rf"&\quad {sign}" for sign in "-+-"]
    assert not any(line[8:].lstrip(" {").startswith("-") for line in found[1:])
    assert read(" ".join(found).split("&=")[1]) == approx(y, rel=1e-9, abs=0)


def test_each_levels_curve_stands_beside_its_level():
    tops = {"cold": 3, "warm": 8}
    frame = pd.concat(
        pd.DataFrame({"bath": bath, "x": X, "y": top * X / (2 + X)}) for bath, top in tops.items()
    )
    found = lines(frame, "y ~ x", curve="michaelis-menten", by="bath")
    for line, (bath, top) in zip(found, tops.items(), strict=True):
        curve, where = line.split(" &= ")[1].split(" && ")
        assert where == rf"\left[\text{{bath}} = \text{{{bath}}}\right]"
        assert read(curve) == approx(top * X / (2 + X))


def test_a_date_counts_from_the_day_that_the_note_names():
    days = np.array([0, 3, 4, 9])
    frame = pd.DataFrame({"x": pd.Timestamp("1970-02-01") + pd.to_timedelta(days, "D")})
    note, _, *body, _ = latex(analysed(frame.assign(y=5 + 2 * days), "y ~ x").model).splitlines()
    assert note == "% A date counts in days since 1970-01-01."
    right = " ".join(body).replace("\\\\", "").split("&=")[1]
    assert read(right, days + 31) == approx(5 + 2 * days)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("a_1 & 5% #$", r"a\_1 \& 5\% \#\$"),
        ("<a>|~", r"\textless{}a\textgreater{}\textbar{}\textasciitilde{}"),
        ("a^{b}\\", r"a\textasciicircum{}\{b\}\textbackslash{}"),
        ("CO₂", r"CO\ensuremath{{}_2}"),
        ("s⁻¹", r"s\ensuremath{{}^-}\ensuremath{{}^1}"),
        ("Δλ≤ω", r"\ensuremath{\Delta}\ensuremath{\lambda}\ensuremath{\leq}\ensuremath{\omega}"),
    ],
)
def test_a_name_is_set_with_the_signs_that_it_has(name, written):
    first = lines(pd.DataFrame({"x": X, name: X**2}), None, y=name, x="x")[0]
    assert first.startswith(rf"\text{{{written}}} &= ")
