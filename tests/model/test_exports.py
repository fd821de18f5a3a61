"""What leaves the program predicts as it does inside, and the user's words stay words."""

import ast
import datetime
import html.parser
import runpy
import shlex
import sys

import formulas
import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from model.core.text.phrases import left_to_right
from model.data.table import Table
from model.export.spreadsheet import inverse_formula
from model.methods.starting import document_of
from model.results.analysing import analyse

HOSTILE = [
    "<script>alert(1)</script>",
    "=1+1",
    'a"b',
    "50%_x",
    "two\nlines",
    "温度",
    "الوزن",
    "'''",
    "math",
]


@pytest.fixture
def data(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "year": np.arange(1981.0, 2021),
            "a": rng.uniform(1, 9, 40),
            "b": rng.normal(0, 1, 40),
            "g": rng.choice(['say "hi"', "B", "b"], 40),
            "n": rng.choice([1, 2.5, -4], 40),
            "day": pd.date_range("2020-01-01", periods=40, freq="9D").strftime("%Y-%m-%d"),
            "dose": np.tile([0, 0.1, 0.3, 1, 3, 10, 30, 100], 5),
        }
    )
    table["y"] = 20 + table.a * table.b + np.sin(table.year / 5) * 5 + rng.normal(0, 1, 40)
    table["effect"] = 5 + 90 * table.dose / (2 + table.dose) + rng.normal(0, 2, 40)
    table["won"] = (table.b + rng.normal(0, 1, 40) > 0).astype(int)
    table["words"] = [f"{'win cash' if w else 'see you'} at {n}!" for n, w in enumerate(table.won)]
    table["c"] = table.a + rng.normal(0, 1, 40)
    table["d"] = table.a - rng.normal(0, 2, 40)
    table.to_csv(tmp_path / "d.csv", index=False)
    return tmp_path / "d.csv"


NUMBER_MODELS = [
    "fit -y y -x a",
    "fit -y y -x year --degree 6",
    "fit -y y -x day --degree 2",
    "fit -y y -x day -x g --no-intercept",
    "fit --formula 'y ~ log(a)*g + C(n) + I(-b^2) + log2(a):b + I(2^-a)'",
    "fit -y y -x a -x b -x g --method lasso",
    "fit -y won -x b -x g --method logistic",
    "fit -y effect -x dose --curve dose-response",
    "fit -y effect -x dose --curve michaelis-menten --by g --fix Vmax=95 --bound Km=0:",
    "fit -y y --curve 'p*exp(-a/q) - r*arctan(b)' --weights 1/a",
]
OTHER_MODELS = [
    "classify -y won -x a -x b -x g --method naive-bayes",
    "classify -y g -x a -x b --method linear-svc --seed 3",
    "classify -y won --text words --method logistic",
    "classify -y won --text words --method naive-bayes --tokens characters --counts",
    "cluster -x a -x b -k 3",
    "factors -x a -x c -x d -k 1",
]


def exported(result, data, model, code):
    verb, *options = shlex.split(model)
    result(verb, data, *options, "--save", data.with_name("m.json"), "--code", data.with_name(code))
    return result("predict", data.with_name("m.json"), data)["predictions"], data.with_name(code)


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    return {
        n: book.get_sheet_by_name(n, load_merged_cells=False).to_python() for n in book.sheet_names
    }


def recalculated(text, values):
    function = formulas.Parser().ast(text)[1].compile()
    cells = {f"{chr(65 + place)}2": value for place, value in enumerate(values)}
    return np.asarray(function(*(cells[name] for name in function.inputs)), object).item()


@pytest.mark.parametrize("model", NUMBER_MODELS + OTHER_MODELS)
def test_the_python_module_predicts_the_same(result, data, model):
    inside, path = exported(result, data, model, "m.py")
    imports = [n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Import)]
    assert {n.names[0].name for n in imports} <= sys.stdlib_module_names
    module = runpy.run_path(str(path))
    rows = pd.read_csv(data)[list(module["PREDICTORS"])].itertuples(index=False)
    for row, wanted in zip(rows, inside, strict=True):
        found = module["predict"](*row)
        if model.startswith("factors"):
            assert found == pytest.approx(list(wanted.values()), abs=1e-12)
        elif model.startswith("fit"):
            assert found == pytest.approx(wanted["value"], rel=1e-11)
        else:
            assert str(found) == wanted["value"]


@pytest.mark.parametrize("model", NUMBER_MODELS)
def test_the_formula_recalculates_to_the_same(result, data, model):
    inside, path = exported(result, data, model, "m.txt")
    names = runpy.run_path(str(exported(result, data, model, "m.py")[1]))["PREDICTORS"]
    table = pd.read_csv(data)
    table["day"] = (pd.to_datetime(table.day) - datetime.datetime(1899, 12, 30)).dt.days
    for place in (0, 1, 17, 39):
        values = [table[name].tolist()[place] for name in names]
        found = recalculated(path.read_text(), values)
        assert found == pytest.approx(inside[place]["value"], rel=1e-11)


def test_an_unknown_level_gives_no_number(result, data):
    assert (
        str(recalculated(exported(result, data, "fit -y y -x g", "m.txt")[1].read_text(), ["z"]))
        == "#N/A"
    )
    with pytest.raises(ValueError, match="not one of"):
        runpy.run_path(str(exported(result, data, "fit -y y -x g", "m.py")[1]))["predict"]("z")


def test_latex_of_a_worked_example(result, write, tmp_path):
    table = write("50%_x,y\n0,3\n1,1\n2,-1\n")
    result("fit", table, "--code", tmp_path / "m.tex")
    assert (tmp_path / "m.tex").read_text().split() == (
        [
            r"\begin{align*}",
            r"\text{y}",
            r"&=",
            r"3",
            r"\\",
            r"&\quad",
            r"-",
            r"2",
            r"\cdot",
            r"\text{50\%\_x}",
            r"\end{align*}",
        ]
    )


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts += [text] * bool(text.strip())


@pytest.mark.parametrize(
    "model",
    [
        *NUMBER_MODELS,
        *OTHER_MODELS,
        "fit -y y -x a --test .2 --folds 4 --errors hc3 --descent adam --rate 0.1 --steps 50",
    ],
)
def test_the_reports_command_gives_the_same_fit(qapp, result, data, model, monkeypatch):
    monkeypatch.chdir(data.parent)
    verb, *options = shlex.split(model)
    first = result(verb, data, *options, "--report", "r.html")
    page = Page(data.with_name("r.html"))
    again = result(*shlex.split(page.texts[-1])[1:])
    for each in (*first.get("methods", ()), *again.get("methods", ())):
        del each["seconds"]
    assert again == first
    assert all(a["src"].startswith("data:image/png") for tag, a in page.tags if tag == "img")


@pytest.mark.parametrize("name", HOSTILE)
def test_words_stay_words(qapp, result, tmp_path, name):
    table = pd.DataFrame(
        {name: [1, 2, 3, 5, 6], "g": [name, "k"] * 2 + ["k"], "y": [2, 4, 5, 9, 8]}
    )
    table.to_csv(path := tmp_path / "t.csv", index=False)
    fit = "fit", path, "-x", "@1", "-x", "g", "-y", "y", "--header-row", "1"
    read = result(*fit, "--report", tmp_path / "r.html", "--code", tmp_path / "m.py")["terms"][1][
        "name"
    ]
    page = Page(tmp_path / "r.html")
    assert read.split() == name.split() and read in page.texts
    assert "script" not in [tag for tag, _ in page.tags]
    assert runpy.run_path(str(tmp_path / "m.py"))["PREDICTORS"] == (read, "g")
    result(*fit, "--report", tmp_path / "r.xlsx")
    book = sheets_of(tmp_path / "r.xlsx")
    assert book["Data"][0][0] == read
    assert read in [row[0] for row in book["Results"]]


def test_the_workbook_holds_real_numbers(qapp, result, write, tmp_path):
    result("fit", write("x,y\n0,1\n1,2\n2,6\n"), "--report", tmp_path / "r.xlsx")
    book = sheets_of(tmp_path / "r.xlsx")
    results = {row[0]: row[1] for row in book["Results"][:9]}
    assert (results["Intercept"], results["x"]) == (0.5, 2.5)
    assert book["Data"][1:] == [
        [0, 1, 0.5, 0.5],
        [1, 2, 3, -1],
        [2, 6, 5.5, 0.5],
    ]
    assert book["Predict"][1] == [1, 3]


def test_a_failed_export_leaves_nothing(qapp, refusal, data):
    assert ".html, .pdf or .xlsx" in refusal("fit", data, "--report", data.with_name("r.doc"))
    assert "not saved" in refusal("fit", data, "--report", data.parent / "none" / "r.pdf")
    assert "Python" in refusal("cluster", data, "-k", "2", "--code", data.with_name("m.txt"))
    assert list(data.parent.iterdir()) == [data]


def test_the_inverse_formula_reads_a_line_backwards():
    table = Table.of({"conc": [0, 1, 2], "reading": [-1, 1, 3]})
    assert recalculated(inverse_formula(analyse(document_of(table)).model), [2]) == 1.5


def test_exported_rows_say_which_were_fitted():
    document = document_of(Table.of({"x": [0, 1, 2], "y": [1, 2, 9]})).excluding(np.array([2]))
    assert analyse(document).table_with_fit.values("role").tolist() == ["fit", "fit", "excluded"]


def test_a_right_to_left_name_keeps_its_place_in_an_equation():
    assert left_to_right("y = 2 × x") == "y = 2 × x"
    assert left_to_right("وزن الجسم = 2") == "\u200eوزن الجسم\u200e = 2"


def test_latex_writes_greek_as_mathematics_and_spares_brackets(result, write, tmp_path):
    table = write("x,Δ\n1,2\n2,4\n4,5\n8,7\n")
    curve = "(a + x)*(x + 1)/(x + 2)"
    result("fit", table, "--curve", curve, "--code", tmp_path / "m.tex")
    text = (tmp_path / "m.tex").read_text()
    assert r"\text{\ensuremath{\Delta}} &= \frac{\left(" in text
    assert r"\left(\text{x} + 1\right)}{\text{x} + 2}" in text
