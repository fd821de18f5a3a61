"""Predictions where weights, transformations, gaps and other spellings come in."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import leastwise
from model.core.notices import Refusal
from tests.shown.results import analysed, forwards

ENDS = ["ci_low", "ci_high", "pi_low", "pi_high"]


@pytest.fixture
def predicted(result, saved, tmp_path):
    def predicted(old, formula, new, **options):
        leastwise.fit(old, formula, **options).save(tmp_path / "m.json")
        found = result("predict", tmp_path / "m.json", saved(pd.DataFrame(new)))
        said = {notice["code"]: notice["text"] for notice in found["notices"]}
        return pd.DataFrame(found["predictions"]), said, found.get("metrics")

    return predicted


def test_a_new_rows_interval_follows_its_weight_and_is_withheld_without_one(predicted, trial):
    new = pd.DataFrame({"dose": [3, 7], "w": [4, None]})
    theirs = smf.wls("gain ~ dose", trial, weights=trial.w).fit()
    ends = theirs.get_prediction(new[["dose"]], weights=4).summary_frame().to_numpy()[:, 2:]
    ours, said, _ = predicted(trial, "gain ~ dose", new, weights="w")
    assert list(ours.loc[0, ENDS]) == approx(ends[0]) and "no-weight" not in said
    assert list(ours.loc[1, ENDS]) == approx([*ends[1, :2], np.nan, np.nan], nan_ok=True)
    lacking = {"dose": [3, None], "row": [1, 2]}
    ours, said, _ = predicted(trial, "gain ~ dose", lacking, weights="w")
    assert said["no-weight"] == "The interval for one new row needs its w, and is withheld."
    assert list(ours.loc[0, ENDS[:2]]) == approx(ends[0, :2])
    assert (
        "no-weight" not in predicted(trial, "gain ~ dose", lacking, weights="w", method="huber")[1]
    )
    (table,), _ = forwards(analysed(trial, "gain ~ dose", weights="w"), dose="3")
    assert [label.strip() for label in table.labels] == ["gain", "Mean, 95%"]


def test_an_interval_that_passes_a_reciprocals_pole_is_withheld(predicted):
    old = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": 1 / np.array([0.9, 2.3, 2.7, 4.4, 4.8])})
    new = pd.DataFrame({"x": [1, 5]})
    theirs = smf.ols("I(1 / y) ~ x", old).fit().get_prediction(new).summary_frame()
    assert theirs.obs_ci_lower[0] < 0 < theirs.mean_ci_lower[0]
    ours = predicted(old, "1/y ~ x", new)[0]
    assert list(ours.median_ci_low) == approx(list(1 / theirs.mean_ci_upper))
    assert list(ours.median_pi_high) == approx([np.nan, 1 / theirs.obs_ci_lower[1]], nan_ok=True)
    assert list(ours.median_pi_low.isna()) == [True, False]


def test_scores_are_on_the_fits_scale_and_of_rows_with_both_values(predicted, trial):
    new = pd.DataFrame({"dose": [2, None, 5, 8, 9], "gain": [20, 25, None, 30, 36]})
    misses = np.log(new.gain) - smf.ols("np.log(gain) ~ dose", trial).fit().predict(new)
    assert predicted(trial, "log(gain) ~ dose", new)[2]["mae"] == approx(misses.abs().mean())


def test_accuracy_is_of_the_rows_that_have_a_class_and_get_one(predicted, trial):
    # The chance of a cure is low at a dose of 1.5, and high at 9.5.
    new = {"dose": [1.5, 9.5, 9.5, 9.5, None], "cured": ["no", "yes", "no", None, "no"]}
    ours, _, scores = predicted(trial, "cured ~ dose", new, method="logistic")
    assert list(ours["class"][:4]) == ["no", "yes", "yes", "yes"]
    assert scores == approx({"accuracy": 2 / 3})


def test_only_a_chance_with_an_interval_warns_of_extrapolation(predicted, trial):
    new = {"dose": [50, 5]}
    assert "extrapolation" in predicted(trial, "cured ~ dose", new, method="logistic")[1]
    assert "extrapolation" not in predicted(trial, "cured ~ dose", new, method="naive-bayes")[1]


def test_each_row_without_a_prediction_is_counted_once_under_its_cause(predicted):
    old = pd.DataFrame({"a": list("ppqqpp"), "b": list("uuuuvv"), "y": [1, 2, 4, 5, 7, 9]})
    new = {"a": ["p", "q", "q", "r", "s", "r", None], "b": list("vvvuuuu")}
    ours, said, _ = predicted(old, "y ~ a * b", new)
    assert ours.value[0] == approx(8) and ours.value[1:].isna().all()
    assert [said[code] for code in ("no-data", "unseen-level", "no-prediction")] == [
        "2 rows have no prediction, as training had no data for that combination of a and b.",
        "3 rows have no prediction, as training never saw “r” and “s” in a.",
        "1 row has no prediction, for lack of a usable value.",
    ]
    assert forwards(analysed(old, "y ~ a * b"), a="q", b="v")[1] == (
        "This has no prediction, as training had no data for that combination of a and b."
    )
    assert forwards(analysed(old, "y ~ a"), a="r")[1] == (
        "This has no prediction, as training never saw “r” in a."
    )


def test_a_value_with_no_logarithm_is_unusable_and_no_extrapolation(trial):
    analysis = analysed(trial, "gain ~ log(dose)")
    assert forwards(analysis, dose="-1")[1] == "This has no prediction, for lack of a usable value."
    with pytest.raises(Refusal, match="Type a number for dose"):
        forwards(analysis, dose="much")


@pytest.mark.parametrize(
    ("levels", "spelt"),
    [
        (["FALSE", "TRUE"], ["False", "true"]),
        (["False", "True"], [0, 1]),
        (["A", "07"], ["A", "07"]),
    ],
)
def test_levels_are_known_in_another_programs_spelling(predicted, levels, spelt):
    old = pd.DataFrame({"g": np.repeat(levels, 2), "y": [1, 3, 10, 20]})
    assert list(predicted(old, "y ~ g", {"g": spelt, "row": [1, 2]})[0].value) == approx([2, 15])


def test_a_few_rows_of_a_category_may_look_like_numbers(predicted):
    old = pd.DataFrame({"g": ["A", "A", "07", "07", "8", "8"], "y": [1, 3, 10, 20, 5, 7]})
    ours = predicted(old, "y ~ g", {"g": ["07", "8.0"], "row": [1, 2]})[0]
    assert list(ours.value) == approx([15, 6])


def test_a_column_of_another_kind_is_refused_with_both_kinds(trial):
    with pytest.raises(Refusal, match="needs numbers in “dose”, but the column holds dates"):
        leastwise.fit(trial, "gain ~ dose").predict({"dose": pd.to_datetime(["2020-01-01"])})


def test_a_model_with_no_intervals_gives_one_number(trial):
    (table,), word = forwards(analysed(trial, "gain ~ dose", method="ridge", penalty=0), dose="4")
    expected = np.polyval(np.polyfit(trial.dose, trial.gain, 1), 4)
    assert (table.columns, table.rows, word) == ([], {"gain": [approx(expected)]}, "")


def test_a_typed_date_that_reads_two_ways_is_spelt_out(write):
    path = write("day,y\n13/01/2020,1\n14/02/2020,33\n15/04/2020,94\n")
    with warnings.catch_warnings(action="ignore"):
        analysis = analysed(path, "y ~ day")
    (table,), word = forwards(analysis, day="02/03/2020")
    assert (table.rows["y"][0], word) == (approx(50), "02/03/2020 is read as 2020-03-02.")
    assert forwards(analysis, day="2020-05-01")[1] == (
        "This has day outside the fitted range, 2020-01-13 to 2020-04-15: that is extrapolation."
    )


def test_doubts_about_the_new_file_are_told_only_for_the_models_columns(trial, write):
    fitted = leastwise.fit(trial, "gain ~ dose")
    rows = "".join(f"{n},{n}\n" for n in range(2, 10)) + "5,oops\n"
    with warnings.catch_warnings(action="error", category=UserWarning):
        assert len(fitted.predict(write("dose,other\n" + rows))) == 9
    with pytest.warns(UserWarning) as caught:
        fitted.predict(write("other,dose\n" + rows))
    assert any("oops" in str(each.message) for each in caught)
