"""What an export holds at its edges: short models, long formulas, notes and other sheets."""

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from pytest import approx

from model.core.notices import Refusal
from model.export.discretion import as_shown
from model.export.python import module
from model.export.report import Report
from model.export.spreadsheet import formula
from model.export.summary import sheet_text
from model.export.workbook import save_workbook
from model.views.sheet import Heading, Sheet
from tests.shown.results import analysed
from tests.shown.samples import page

X = np.array([0.0, 1, 2, 4, 8, 16])
FUNCTIONS = {
    "IF": lambda test, yes, no: yes if test else no,
    "OR": lambda *tests: any(tests),
    "ISNUMBER": np.isreal,
    "EXACT": str.__eq__,
    "NA": lambda: None,
    "EXP": np.exp,
    "MIN": min,
}


def calculated(text, **cells):
    with np.errstate(divide="ignore", over="raise"):
        return eval(text[1:].replace("^", "**").replace("=0", "==0"), FUNCTIONS | cells)


@pytest.mark.parametrize("terms", ["1", "0 + x", "x", "x + x^2"])
def test_the_python_of_a_short_model_has_every_term(terms):
    y = 1 + 2 * X + X**2 / 4
    exec(module(analysed(pd.DataFrame({"x": X, "y": y}), f"y ~ {terms}").model), names := {})
    powers = {"1": [0], "0 + x": [1], "x": [0, 1], "x + x^2": [0, 1, 2]}[terms]
    expected = 3.0 ** np.array(powers) @ np.linalg.lstsq(X[:, None] ** powers, y)[0]
    assert names["predict"](*[3] * (terms != "1")) == approx(expected)


def test_a_formula_gives_a_chance_of_nought_where_a_sheet_would_overflow(trial):
    text = formula(analysed(trial, "cured ~ dose", method="logistic").model)
    assert [calculated(text, A2=dose) for dose in (-1e5, 1e5)] == approx([0, 1])


@pytest.mark.parametrize(("first", "guarded"), [(0, True), (-1, True), (0.5, False)])
def test_a_formula_steps_round_a_division_by_zero_if_the_data_reach_zero(first, guarded):
    x = np.array([first, 1, 2, 4])
    frame = pd.DataFrame({"x": x, "y": 1 + 6 * x / (x + 3)})
    text = formula(analysed(frame, "y ~ x", curve="1 + a/(1 + 3/x)").model)
    assert ("IF(A2=0,1," in text) == guarded and calculated(text, A2=3) == approx(4)


@pytest.mark.parametrize(("letters", "levels"), [(255, 2), (256, 2), (200, 18), (200, 20)])
def test_a_formula_is_refused_only_past_excels_limits(letters, levels):
    names = [f"{chr(97 + n)}".ljust(letters, "x") for n in range(levels)]
    model = analysed(pd.DataFrame({"g": names * 2, "y": range(2 * levels)}), "y ~ g").model
    if letters > 255 or levels == 20:
        with pytest.raises(Refusal, match="too large for a spreadsheet formula"):
            formula(model)
    else:
        assert len(formula(model)) <= 8192
        assert calculated(formula(model), A2=names[1]) == approx(1 + levels / 2)


def test_a_warning_about_the_file_is_among_the_notices_and_an_edit_is_not(write):
    analysis = analysed(
        write("x,y\n1,2\n2,oops\n3,7\n4,8\n5,11\n6,12\n7,15\n8,15\n"), "y ~ x", test=0.3
    )
    codes = [notice.code for notice in Report(analysis).notices]
    assert "stray" in codes and "split" not in codes


def test_the_workbooks_tables_and_notes_are_each_whole_and_apart(trial, tmp_path):
    report = Report(analysed(trial, "gain ~ dose"))
    save_workbook(path := tmp_path / "r.xlsx", report)
    first = "|".join(page(path, "Results", None)[0].fillna("")).split("||")
    assert first[1].split("|") == ["Coefficients", "Intercept", "dose"]
    assert first[-2].split("|")[0] == "Residuals" and first[-2].endswith("|Condition number")
    assert first[-1].startswith("The data were entered")


def test_what_is_handed_on_names_no_other_sheet(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        for name in ("private", "run"):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["x", 1, 2, 3])
            sheet.write_column(0, 1, ["y", 2, 5, 6])
    assert as_shown(analysed(path, "y ~ x", sheet="run").document).receipt.sheets == ("run",)


def test_printed_prose_is_not_padded_like_numbers():
    rows = (Heading("ham"), ("see you",)), (Heading("spam"), ("win",))
    assert sheet_text(Sheet("Class", (Heading("Terms"),), rows, prose=True)).splitlines() == [
        "Class  Terms",
        "  ham  see you",
        "  spam  win",
    ]
