"""Predictions, and calibration: a curve read backwards."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from PySide6.QtWidgets import QApplication, QLabel
from pytest import approx
from scipy import stats
from scipy.optimize import brentq
from sklearn import metrics

from tests.shown.asking import grids
from tests.shown.notation import worked_out
from tests.shown.samples import sig

MEAN, NEW, MEDIAN = "    Mean, 95%", "    One new row, 95%", "    Median, 95%"


def predicted(theirs, **columns):
    """The value, the ends for the mean, and the ends for one row."""
    return np.delete(
        theirs.get_prediction(pd.DataFrame(columns)).summary_frame().to_numpy(), 1, axis=1
    )


def numbers(table):
    return [cell for cells in table.cells for cell in cells if cell is not None]


def test_a_typed_row_gets_its_value_and_both_intervals(app, fit, trial):
    fit(trial, "gain ~ dose + site").show(app)
    tab = app.tab("Predict")
    app.choose(tab.fields["site"], "west")
    app.enter(tab.fields["dose"], "6.5")
    (table,) = grids(tab.answers)
    theirs = smf.ols("gain ~ dose + site", trial).fit()
    assert (table.labels, table.columns) == (["gain", MEAN, NEW], ["Value", "From", "To"])
    assert numbers(table) == approx(predicted(theirs, dose=[6.5], site=["west"])[0])
    assert "average of many" in table.tips[MEAN] and "single new row" in table.tips[NEW]
    assert "95% confidence" in table.tips[MEAN] and "95 times in 100" in table.tips[NEW]
    assert not tab.word.text()
    app.enter(tab.fields["dose"], "12")
    assert tab.word.text() == (
        f"This has dose outside the fitted range, {sig(trial.dose.min())} to"
        f" {sig(trial.dose.max())}: that is extrapolation."
    )

    fit(trial, "log(gain) ~ dose").show(app)
    app.enter(app.tab("Predict").fields["dose"], "3")
    (table,) = grids(tab.answers)
    logs = predicted(smf.ols("np.log(gain) ~ dose", trial).fit(), dose=[3])[0]
    assert table.labels == ["gain (median)", MEDIAN, NEW, "log(gain)", MEAN, NEW]
    assert numbers(table) == approx([*np.exp(logs), *logs])


def test_a_table_gets_predictions_scores_and_counted_doubts(
    app, answer, fit, result, saved, trial, tmp_path
):
    old, new = trial[:24], trial[24:].reset_index(drop=True)
    new.loc[:1, "site"], new.loc[2:4, "dose"] = "south", [20, 0.1, -3]
    fit(old, "gain ~ dose + site", "--save", tmp_path / "m.json").show(app)
    found, known = result("predict", tmp_path / "m.json", path := saved(new)), new[2:]
    expected = predicted(smf.ols("gain ~ dose + site", old).fit(), **known[["dose", "site"]])
    keys = ["value", "ci_low", "ci_high", "pi_low", "pi_high"]
    assert pd.DataFrame(found["predictions"])[keys][2:].to_numpy() == approx(expected)
    scores = {
        ("R²", "r2"): metrics.r2_score,
        ("MAE", "mae"): metrics.mean_absolute_error,
        ("Median AE", "median_ae"): metrics.median_absolute_error,
        ("MSE", "mse"): metrics.mean_squared_error,
        ("RMSE", "rmse"): metrics.root_mean_squared_error,
    }
    scores = {names: score(known.gain, expected[:, 0]) for names, score in scores.items()}
    assert found["metrics"] == approx({key: value for (_, key), value in scores.items()})
    said = {notice["code"]: notice["text"] for notice in found["notices"]}
    outside = (~known.dose.between(old.dose.min(), old.dose.max())).sum()
    assert said["extrapolation"].startswith(f"{outside} rows have dose outside")
    assert (
        said["unseen-level"] == "2 rows have no prediction, as training never saw “south” in site."
    )
    assert found["n"] == 10

    seen = []

    def read(dialog):
        preview = dialog.preview
        seen.append(dialog.findChildren(QLabel)[0].text())
        seen.append(
            {preview.horizontalHeaderItem(c).text(): preview.item(2, c).text() for c in range(5)}
        )
        dialog.reject()

    answer(path, read)
    app.push(app.tab("Predict").open)
    app.wait(lambda: len(seen) == 2 and not QApplication.activeModalWidget())
    listed = ", ".join(f"{label} {sig(value)}" for (label, _), value in scores.items())
    assert seen[0] == f"12 rows. Against the table's own values: {listed}."
    assert seen[1] == {
        key: sig(value, 6) for key, value in zip(["predicted", *keys[1:]], expected[0], strict=True)
    }


def test_calibration_inverts_the_prediction_interval_and_reads_the_standards_back(app, fit):
    conc = np.array([0, 1, 2, 4, 6, 10.0])
    signal = np.array([0.3, 2.0, 4.5, 8.1, 12.6, 20.1])
    fit(standards := pd.DataFrame({"conc": conc, "signal": signal}), "signal ~ conc").show(app)
    theirs = smf.ols("signal ~ conc", standards).fit()
    a, b = theirs.params
    tab = app.tab("Predict")
    app.choose(tab.direction, "conc from signal (calibration)")
    app.enter(tab.fields["signal"], "9 9.5 11.5")
    table, recovery = grids(tab.answers)

    def surprise(x):
        variance = (
            theirs.get_prediction(pd.DataFrame({"conc": [x]})).var_pred_mean[0] + theirs.scale / 3
        )
        return abs(a + b * x - 10) - stats.t.ppf(0.975, 4) * variance**0.5

    x = (10 - a) / b
    assert table.title == "From 3 readings, mean 10" and not tab.word.text()
    assert table.row("conc") == approx(
        {"Value": x, "95% from": brentq(surprise, 0, x), "To": brentq(surprise, x, 10)}
    )
    back = (signal - a) / b
    assert recovery.labels == [f"row {row}" for row in range(1, 7)]
    assert recovery.column("conc") == list(conc) and recovery.column("Read back") == approx(back)
    assert recovery.column("Recovery %") == approx([None, *100 * back[1:] / conc[1:]])
    assert recovery.column("Recovery %")[1:] == approx(
        worked_out(recovery.tips["Recovery %"], {"read back": back[1:], "known value": conc[1:]})
    )
    app.enter(tab.fields["signal"], "30")
    assert "outside the range of the standards" in tab.word.text()

    fit(standards.assign(signal=30 - (conc - 5) ** 2), "signal ~ conc", "--degree", 2).show(app)
    app.choose(app.tab("Predict").direction, "conc from signal (calibration)")
    app.enter(tab.fields["signal"], "21")
    assert grids(tab.answers)[0].column("Value") == approx([2, 8])
    assert tab.word.text() == "The curve meets that reading at 2 values of conc."
    app.enter(tab.fields["signal"], "31")
    assert tab.word.text().startswith("The curve never reaches 31")


def test_a_reading_beyond_either_end_of_the_standards_is_called_extrapolation(app, fit):
    standards = pd.DataFrame({"conc": [2, 4, 6, 10], "signal": [4.1, 7.9, 12.2, 19.9]})
    fit(standards, "signal ~ conc").show(app)
    tab = app.tab("Predict")
    app.choose(tab.direction, "conc from signal (calibration)")
    for reading, outside in (("2", True), ("10", False), ("25", True)):
        app.enter(tab.fields["signal"], reading)
        assert ("outside the range of the standards" in tab.word.text()) == outside, reading


def test_a_reciprocals_intervals_are_turned_round_in_the_responses_own_units(app, fit, trial):
    fit(trial, "1/gain ~ dose").show(app)
    tab = app.tab("Predict")
    app.enter(tab.fields["dose"], "3")
    (table,) = grids(tab.answers)
    inverse = predicted(smf.ols("I(1 / gain) ~ dose", trial).fit(), dose=[3])[0]
    assert numbers(table) == approx([*1 / inverse[[0, 2, 1, 4, 3]], *inverse])


def test_standards_keep_their_row_numbers_when_one_is_left_out(app, fit):
    standards = pd.DataFrame({"conc": [1, 2, 4, 6, 10], "signal": [2.1, None, 7.9, 12.2, 19.9]})
    fit(standards, "signal ~ conc").show(app)
    tab = app.tab("Predict")
    app.choose(tab.direction, "conc from signal (calibration)")
    app.enter(tab.fields["signal"], "10")
    recovery = grids(tab.answers)[1]
    assert recovery.labels == ["row 1", "row 3", "row 4", "row 5"]
    assert recovery.column("conc") == [1, 4, 6, 10]
