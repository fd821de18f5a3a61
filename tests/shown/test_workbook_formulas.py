"""The live formulas of a workbook's Predict and Calibrate sheets."""

import html
import math
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from tests.shown.samples import page

FUNCTIONS = {
    "IF": lambda test, yes, no: yes if test else no,
    "AND": lambda *tests: all(tests),
    "OR": lambda *tests: any(tests),
    "ISNUMBER": lambda cell: isinstance(cell, float | int),
    "EXACT": lambda a, b: a == b,
    "NA": lambda: None,
    "LN": math.log,
}


def calculated(path, sheet, **cells):
    with zipfile.ZipFile(path) as book:
        (text,) = re.findall("<f>(.*?)</f>", book.read(f"xl/worksheets/sheet{sheet}.xml").decode())
    return eval(html.unescape(text).replace("^", "**"), {"__builtins__": {}}, FUNCTIONS | cells)


@pytest.mark.parametrize("formula", ["gain ~ heat", "gain ~ heat - 1"])
def test_a_line_is_read_forwards_and_backwards(fit, trial, tmp_path, formula):
    trial["gain"] = -trial.gain - 3 * trial.heat
    fit(trial, formula, "--sd", "w", "--report", path := tmp_path / "r.xlsx")
    theirs = smf.wls(formula, trial, weights=trial.w**-2).fit().params
    a, b = theirs.get("Intercept", 0), theirs.heat
    forwards, backwards = page(path, "Predict"), page(path, "Calibrate")
    assert list(forwards) == ["heat", "predicted gain"] and list(backwards) == ["gain", "heat"]
    assert forwards["predicted gain"][0] == approx(a + b * forwards.heat[0])
    assert backwards.gain[0] == approx(a + b * backwards.heat[0])
    assert calculated(path, 3, A2=-4) == approx(a - 4 * b)
    assert calculated(path, 4, A2=-80) == approx((-80 - a) / b)


def test_each_level_has_its_own_line_and_an_unknown_one_has_none(fit, trial, tmp_path):
    fit(trial, "gain ~ log(dose) * site", "--report", path := tmp_path / "r.xlsx")
    theirs, shown = smf.ols("gain ~ np.log(dose) * site", trial).fit(), page(path, "Predict")
    assert list(shown) == ["dose", "site", "predicted gain"]
    assert shown["predicted gain"][0] == approx(theirs.predict(shown)[0])
    for site in ("east", "north", "west"):
        expected = theirs.predict(shown.assign(dose=2.5, site=site))[0]
        assert calculated(path, 3, A2=2.5, B2=site) == approx(expected)
    assert calculated(path, 3, A2=2.5, B2="south") is None


def test_a_date_is_a_spreadsheets_day_number(fit, tmp_path):
    days, y = np.array([0, 4, 10, 30, 40]), [9, 7.5, 7, 2, 1]
    start = pd.Timestamp("2021-03-01")  # day 44256 in a spreadsheet
    frame = pd.DataFrame({"day": start + pd.to_timedelta(days, "D"), "y": y})
    fit(frame, "y ~ day", "--report", path := tmp_path / "r.xlsx")
    line, shown = np.poly1d(np.polyfit(days, y, 1)), page(path, "Predict")
    assert calculated(path, 3, A2=44256 + 20) == approx(line(20))
    typical = (shown.day[0] - start) / pd.Timedelta(days=1)
    assert 0 < typical < 40 and shown["predicted y"][0] == approx(line(typical))
