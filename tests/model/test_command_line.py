import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

import main
from tests.helpers import CUSTOMERS, warnings

LINE = [27107.91366906475, 450.83932853717026]


def test_fit_passes_over_the_row_number(write, result):
    fit = result("fit", write(CUSTOMERS), "--descent", "batch")
    assert [term["estimate"] for term in fit["terms"]] == approx(LINE, rel=1e-14)
    assert fit["descent"]["estimates"] == approx(LINE)
    assert (fit["n"], fit["descent"]["status"], warnings(fit)) == (4, "converged", [])


def test_columns_by_loose_name_or_number(write, result):
    assert result("fit", write(CUSTOMERS), "-x", " AGE", "-y", "@3")["terms"][1][
        "estimate"
    ] == approx(LINE[1])


def test_the_text_is_readable(write, command):
    status, out, _ = command("fit", write(CUSTOMERS))
    assert status == 0
    assert out.startswith("spend = 27108 + 451 × age\n")
    assert "RMSE" in out and "Std. error" in out


def test_undefined_values_are_null(write, result):
    fit = result("fit", write("x,y\n1,7\n2,7\n"))
    assert fit["terms"][1]["std_error"] is fit["metrics"]["r2"] is fit["metrics"]["aic"] is None


def test_a_saved_model_predicts(write, command, result, tmp_path):
    model = tmp_path / "m.json"
    result("fit", write("x,y\n1700000000,1\n1700000001,3\n1700000002,5.5\n"), "--save", model)
    new = write("note,X\n=1+1,1700000003\nb,\n", "new.csv")
    first, second = result("predict", model, new)["predictions"]
    assert first["value"] == approx(23 / 3, rel=1e-14)
    assert first["pi_low"] < first["ci_low"] < first["value"] < first["ci_high"] < first["pi_high"]
    assert set(second.values()) == {None}
    rows = list(csv.DictReader(io.StringIO(command("predict", model, new)[1])))
    assert (rows[0]["note"], float(rows[0]["predicted"]), rows[1]["predicted"]) == (
        "'=1+1",
        first["value"],
        "",
    )


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["-x", "height"], "height"),
        (["--rate", "-1"], "--rate"),
        (["--steps", "0"], "--steps"),
        (["-x", "age", "-y", "age"], "age"),
        (["--plot", "p.bmp"], "p.bmp"),
        (["--save", "no/such/m.json"], "m.json"),
    ],
)
def test_bad_input_is_refused_in_one_sentence(write, refusal, qapp, arguments, named):
    assert named in refusal("fit", write(CUSTOMERS), *arguments)


def test_an_export_never_replaces_the_data(write, refusal):
    path = write(CUSTOMERS)
    refusal("fit", path, "--save", path)
    assert path.read_text() == CUSTOMERS


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"version": 99}, "newer"),
        ({"format": "other"}, "not a Leastwise model"),
        ({"model": {"n": 3}}, "damaged"),
    ],
)
def test_a_bad_model_file_is_refused(write, result, refusal, tmp_path, change, said):
    model = tmp_path / "m.json"
    result("fit", write(CUSTOMERS), "--save", model)
    model.write_text(json.dumps(json.loads(model.read_text(encoding="utf-8")) | change))
    assert said in refusal("predict", model, write(CUSTOMERS))


def run_apart(*arguments, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {
        name: value for name, value in os.environ.items() if name not in hidden
    } | variables
    return subprocess.run(
        [sys.executable, main.__file__, *map(str, arguments)],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )


def test_a_plot_needs_no_display(write, tmp_path):
    done = run_apart("fit", write(CUSTOMERS), "--plot", tmp_path / "p.svg")
    assert (done.returncode, done.stderr) == (0, "")
    assert "spend = 27108" in (tmp_path / "p.svg").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("variables", [{}, {"DISPLAY": "not a display"}])
def test_without_a_display_the_launch_says_what_to_do(variables):
    done = run_apart(**variables)
    assert done.returncode == 2
    assert "leastwise fit" in done.stderr or "apt install" in done.stderr


@pytest.mark.parametrize("option", [("--by", "site"), ("--weights", "1/site^2")])
def test_a_column_with_another_job_is_not_the_default_response(write, result, option):
    path = write("x,y,site\n2,3,1\n4,7,1\n5,9,1\n3,4,2\n6,9,2\n8,15,2\n")
    assert result("fit", path, *option)["equation"].startswith("y = ")


def test_weights_may_be_made_of_the_response(write, result):
    path = write("x,y\n2,3\n4,7\n5,10\n")
    assert result("fit", path, "--weights", "1/y^2")["equation"].startswith("y = ")


def test_a_dose_that_counts_up_is_not_a_row_number(write, result):
    path = write("conc (mM),blank,signal\n1,7,3\n2,6,5\n3,7,8\n")
    assert result("fit", path)["terms"][1]["name"] == "conc (mM)"


def test_two_exports_may_not_share_a_name(write, refusal, tmp_path):
    same = tmp_path / "same.pdf"
    assert "--plot" in refusal("fit", write(CUSTOMERS), "--plot", same, "--report", same)


def test_reading_options_are_refused_for_a_project(refusal):
    project = Path(__file__).parents[1] / "fixtures" / "version-1.leastwise"
    assert "reading options" in refusal("fit", project, "--missing", "-999")
