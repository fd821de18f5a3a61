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
        ({"formula": "y ~ dose", "colour": "red"}, "colour"),
        ({"formula": "y ~ dose", "missing": [-99]}, "already read"),
    ],
)
def test_a_mistake_is_named(frame, keywords, cause):
    with pytest.raises(leastwise.Refusal, match=cause):
        leastwise.fit(frame, **keywords)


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
