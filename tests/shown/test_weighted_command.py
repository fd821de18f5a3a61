"""The command that a report gives for a weighted fit."""

import shlex

import pytest
import statsmodels.formula.api as smf
from pytest import approx

from tests.shown.samples import page


@pytest.mark.parametrize(("option", "power"), [("--weights", 1), ("--sd", -2)])
def test_the_reports_command_weights_the_rows_as_the_fit_did(
    fit, result, trial, tmp_path, monkeypatch, option, power
):
    monkeypatch.chdir(tmp_path)
    fit(trial, "gain ~ dose", option, "w", "--report", "r.xlsx")
    lines = page("r.xlsx", "Results", None)[0].dropna()
    (command,) = [line for line in lines if line.startswith("leastwise ")]
    terms = result(*shlex.split(command)[1:])["terms"]
    theirs = smf.wls("gain ~ dose", trial, weights=trial.w**power).fit()
    assert [term["estimate"] for term in terms] == approx(list(theirs.params))
    assert [term["std_error"] for term in terms] == approx(list(theirs.bse))
