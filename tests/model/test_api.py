import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import leastwise


@pytest.fixture
def frame():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "day": pd.date_range("2024-02-27", periods=40, freq="D"),
            "dose": rng.uniform(1, 9, 40),
            "lot": pd.Categorical(rng.choice([1, 2, 10], 40)),
            "count": pd.array(rng.integers(0, 9, 40), "Int64"),
        },
        index=rng.permutation(40) + 100,
    )
    frame["y"] = 2 * frame["dose"] + 3 * (frame["lot"] == 2) + rng.normal(size=40)
    frame.loc[103, "count"], frame.loc[105, "lot"], frame.loc[107, "day"] = pd.NA, None, pd.NaT
    return frame


def test_dates_categories_and_gaps_agree_with_statsmodels(frame):
    ours = leastwise.fit(frame, "y ~ dose + lot + count + day")
    days = (frame["day"] - pd.Timestamp(0)).dt.days
    plain = frame.assign(day=days, count=frame["count"].astype(float))
    theirs = smf.ols("y ~ dose + lot + count + day", plain).fit()
    assert ours.terms.loc["lot[2]", "estimate"] == approx(theirs.params["lot[T.2]"])
    assert ours.terms.loc["day", "std_error"] == approx(theirs.bse["day"])
    assert ours.metrics["r2"] == approx(theirs.rsquared)
    with pytest.warns(UserWarning, match="3 rows have no prediction"):
        predicted = ours.predict(frame)
    assert predicted.index.equals(frame.index)
    assert predicted["value"].dropna().to_dict() == approx(theirs.fittedvalues.to_dict())


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        (
            {"formula": "y ~ dose", "intercept": False, "errors": "hc3"},
            "--no-intercept --errors hc3",
        ),
        (
            {"x": ["dose"], "y": "y", "method": "ridge", "penalty": 0.5},
            "--method ridge --penalty .5",
        ),
        (
            {
                "formula": "y ~ dose",
                "curve": "a*dose^b",
                "fix": {"a": 2},
                "bound": {"b": (0, None)},
            },
            "--curve a*dose^b --fix a=2 --bound b=0:",
        ),
    ],
)
def test_keywords_are_the_command_lines_options(frame, tmp_path, result, keywords, words):
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    printed = result("fit", path, "-y", "y", "-x", "dose", *words.split())
    for data in (frame, path):
        fitted = leastwise.fit(data, **keywords)
        terms = pd.DataFrame(printed["terms"]).set_index("name").astype(float)
        pd.testing.assert_frame_equal(fitted.terms, terms)
        assert fitted.metrics == approx(printed["metrics"])


def test_a_file_is_read_with_its_kinds(write):
    path = write("when;t;mass;who\n31.01.2024;01:30:15;1,5;Ann\n01.02.2024;;;\n;10:00:00;2,25;Bo\n")
    frame = leastwise.read(path)
    assert frame["when"].tolist()[:2] == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]
    assert frame["t"][0] == pd.Timedelta("01:30:15") and frame["mass"][2] == 2.25
    assert frame.isna().sum().tolist() == [1, 1, 1, 1]
    assert leastwise.read(path, type={"mass": "text"})["mass"][0] == "1,5"


def test_the_notebooks_view_keeps_names_as_text(frame):
    fitted = leastwise.fit(frame.rename(columns={"dose": "<b>dose"}), y="y", x="<b>dose")
    page = fitted._repr_html_()
    assert "&lt;b&gt;dose" in page and "<b>" not in page
    assert fitted.equation in repr(fitted)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"formula": "y ~ dsoe"}, "dose"),
        ({"formula": "y ~ dose", "penalty": 1}, "does not apply"),
        ({"formula": "y ~ dose", "method": "magic"}, "no method"),
        ({"formula": "y ~ dose", "weights": np.ones(40)}, "one value"),
        ({"formula": "y ~ dose", "fit_intercept": False}, "no option"),
        ({"formula": "y ~ dose", "colour": "red"}, "colour"),
        ({"formula": "y ~ dose", "missing": [-99]}, "already read"),
    ],
)
def test_a_mistake_is_named(frame, keywords, cause):
    with pytest.raises(leastwise.Refusal, match=cause):
        leastwise.fit(frame, **keywords)


def test_truth_is_the_same_however_it_is_spelt(frame, tmp_path):
    frame["ok"] = frame["dose"] > 5
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    means = frame.groupby("ok")["y"].mean().tolist()
    for fitted in (leastwise.fit(frame, "y ~ ok"), leastwise.fit(path, "y ~ ok")):
        for spelt in ([False, True], [0, 1], ["FALSE", "TRUE"]):
            assert fitted.predict({"ok": spelt})["value"].tolist() == approx(means)


def test_time_passes_evenly_when_the_clocks_go_back():
    times = pd.date_range("2024-10-27", periods=12, freq="30min", tz="Europe/Berlin")
    fitted = leastwise.fit({"t": times, "y": range(12)}, "y ~ t")
    elsewhere = fitted.predict({"t": times.tz_convert("Asia/Tokyo")})
    assert elsewhere["value"].tolist() == approx(list(range(12)), abs=1e-6)


@pytest.mark.parametrize(
    ("values", "method"),
    [
        (pd.date_range("2024-01-01", periods=12), "ols"),
        (pd.to_timedelta(range(12), "min"), "ols"),
        ([3] * 6 + [7] * 6, "naive-bayes"),
        ([False] * 6 + [True] * 6, "naive-bayes"),
    ],
)
def test_predictions_have_the_responses_type(values, method):
    frame = pd.DataFrame({"x": range(12), "y": values})
    assert (
        leastwise.fit(frame, "y ~ x", method=method).predict(frame)["value"] == frame["y"]
    ).all()


def test_one_row_may_be_given_alone_or_be_empty():
    fitted = leastwise.fit({"x": [1, 2, 3], "y": [3, 5, 7]})
    assert fitted.predict({"x": 2})["value"].tolist() == [5]
    with pytest.warns(UserWarning, match="no prediction"):
        assert fitted.predict({"x": [None]})["value"].isna().all()


def test_long_identifiers_stay_apart(write):
    frame = leastwise.read(write("id,y\n9007199254740995,1\n9007199254740997,2\n"))
    assert frame["id"].tolist() == ["9007199254740995", "9007199254740997"]


def test_a_column_of_mixed_kinds_is_named():
    with pytest.raises(leastwise.Refusal, match="“y” mixes"):
        leastwise.fit({"x": [1, 2, 3], "y": [1.5, "ND", 3]})


def test_qt_waits_for_show_which_opens_the_frame_and_gives_python_back():
    script = """
import gc, sys, leastwise
data = {"x": [1, 2, 3], "y": [3, 5, 7]}
leastwise.fit(data).predict(data)
assert "PySide6" not in sys.modules
from PySide6.QtCore import QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QApplication, QWidget
QStandardPaths.setTestModeEnabled(True)
app, hook, timer = QApplication([]), sys.excepthook, QTimer(interval=20)
def look():
    (window,) = (each for each in app.topLevelWidgets() if each.isVisible())
    if text := window.findChild(QWidget, "equation").text():
        print(text)
        timer.stop()
        app.quit()
timer.timeout.connect(look)
timer.start()
leastwise.show(data)
assert sys.excepthook is hook and gc.isenabled()
"""
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script],
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert (done.returncode, done.stdout) == (0, "y = 1 + 2 × x\n"), done.stderr
