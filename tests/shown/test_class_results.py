"""A classifier's scores by hand, what it says of itself, and the responses that it refuses."""

import time

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import GaussianNB, MultinomialNB

import leastwise
from model.api.fitted import Fitted
from model.core.notices import Refusal
from model.document import edits
from model.export.summary import Extras
from model.methods.classifiers.judging import Verdicts
from model.results.analysing import analyse
from tests.shown.asking import Grid
from tests.shown.results import analysed, forwards, notice, sheets
from tests.shown.samples import blobs


def test_macro_scores_count_a_class_that_is_never_given_and_not_one_that_is_absent():
    true, given = np.array([0, 0, 0, 0, 1, 1, 1, 2]), np.array([0, 0, 1, 1, 1, 1, 0, 1])
    macro = metrics.precision_recall_fscore_support(true, given, average="macro", zero_division=0)
    assert list(Verdicts(true, np.eye(4)[given]).metrics.values()) == approx([0.5, *macro[:3]])


def test_tied_scores_make_one_step_of_each_threshold_curve():
    true, score = np.array([1, 0, 1, 1, 0, 0, 0, 1]), np.array([3, 3, 3, 2, 1, 1, 0, -1.0])
    ours = Verdicts(true, np.column_stack([-score, score]))
    false, recall, _ = metrics.roc_curve(true, score, drop_intermediate=False)
    precision = metrics.precision_recall_curve(true, score)[0][-2::-1]
    assert np.array(ours.curves) == approx(np.array([false, recall, [2 / 3, *precision]]))
    assert list(ours.areas.values()) == approx(
        [metrics.roc_auc_score(true, score), metrics.average_precision_score(true, score)]
    )


def test_the_headline_and_the_counts_of_each_class():
    frame, columns = blobs((7, 14, 9), 1.5), ["girth", "height"]
    analysis = analysed(frame, "tree ~ girth + height", method="naive-bayes")
    right = GaussianNB().fit(frame[columns], frame.tree).predict(frame[columns]) == frame.tree
    assert analysis.equation == "Naive Bayes: tree from girth and height"
    assert analysis.remark == f"{right.mean():.1%} (training)"
    assert analysis.sentence.startswith(f"It gets {right.sum()} of its 30 training rows right.")
    found = sheets(analysis)
    assert found["Class"].rows == {t: [len(r), r.sum()] for t, r in right.groupby(frame.tree)}
    assert found["5-fold cross-validation"].rows["Always “elm”"][0] == approx(14 / 30)
    assert not analysis.charts() and not notice(analysis, "not-converged")
    with pytest.warns(UserWarning, match="no prediction"):
        gap = Fitted(analysis, Extras()).predict({"girth": [None, 8], "height": [60, 60]})
    assert list(gap.iloc[:, 0].isna()) == [True, False]


def test_a_saved_classifier_is_framed_by_the_range_that_it_saw(tmp_path):
    frame = blobs()
    leastwise.fit(frame, "tree ~ girth + age", method="naive-bayes").save(tmp_path / "m.json")
    view = leastwise.load(tmp_path / "m.json")._result.view
    assert view.extent == tuple((frame[n].min(), frame[n].max()) for n in ("girth", "age"))


def test_points_can_be_placed_only_where_two_columns_are_the_whole_model():
    two, three = (
        analysed(blobs(), f"tree ~ {columns}", method="naive-bayes").view
        for columns in ("girth + age", "girth + age + height")
    )
    assert (two.editable, two.pen, three.editable, three.pen) == (True, "tree", False, None)


def test_the_deciding_terms_set_the_winner_against_the_runner_up_largest_first():
    texts = {"cat": "purr purr fur tail", "dog": "bark fur tail tail", "eel": "swim slime fin"}
    frame = pd.DataFrame({"pet": [*texts] * 3, "note": [*texts.values()] * 3})
    analysis = analysed(
        frame, y="pet", text="note", method="naive-bayes", counts=True, strength=0.1
    )
    words, typed = CountVectorizer().fit(frame.note), "purr purr purr bark tail"
    theirs = MultinomialNB(alpha=0.1).fit(words.transform(frame.note), frame.pet)
    cat, dog, _ = theirs.feature_log_prob_ * words.transform([typed]).toarray()
    (_, terms), _ = forwards(analysis, note=typed)
    assert terms.columns == ["For cat"] and terms.labels == ["purr", "bark", "tail"]
    assert terms.column("For cat") == approx(
        [(cat - dog)[words.vocabulary_[t]] for t in terms.rows]
    )
    assert forwards(analysis, note="zebra")[1] == "None of these terms was seen in training."
    assert analysis.equation == "Naive Bayes: pet from the text of note"
    view = analysis.view
    assert [view.y_axis.text(y) for y in view.points.y] == list(frame.pet)
    assert (view.points.x > 0).all() and view.zero and view.extent[0] == (0, 0)


@pytest.mark.parametrize(
    ("classes", "rows", "refused"),
    [(10, 12, False), (11, 21, True), (11, 22, False), (100, 300, False), (101, 303, True)],
)
@pytest.mark.parametrize(("name", "looks"), [("c{}".format, "an ID"), (float, "a measurement")])
def test_a_response_with_too_many_values_is_no_class(classes, rows, refused, name, looks):
    frame = pd.DataFrame({"x": np.sin(range(rows)), "y": [name(n % classes) for n in range(rows)]})
    if refused:
        said = f"“y” has {classes} different values in {rows} rows: it looks like {looks},"
        with pytest.raises(Refusal, match=said):
            analysed(frame, "y ~ x", method="naive-bayes")
    else:
        assert len(analysed(frame, "y ~ x", method="naive-bayes").classes) == classes


def test_a_rare_class_is_a_warning_in_measured_data_and_a_note_in_typed_data(saved):
    frame = blobs((14, 9, 3))
    found = [analysed(d, "tree ~ girth", method="naive-bayes") for d in (saved(frame), frame)]
    assert [notice(each, "rare-class").level for each in found] == ["warning", "info"]


def test_logistic_regression_counts_the_values_that_it_cannot_take(trial):
    with pytest.raises(Refusal, match="two values, and “y” has 3"):
        analysed(trial.assign(y=np.arange(36) % 3), "y ~ dose", method="logistic")
    for formula in ("cured ~ 1", "cured ~ 0 + dose + heat"):
        found = analysed(trial, formula, method="logistic").per_model()
        assert {h.label: e for h, (e,) in found.rows}["p of the model"].reason.startswith(
            "It needs"
        )


def test_logistic_regression_takes_the_two_classes_that_a_filter_leaves(trial):
    document = analysed(trial, "cured ~ dose", method="logistic").document
    third = edits.type_cells(document, "cured", np.array([0]), ["maybe"], ".")
    kept = analyse(edits.add_filter(third, "dose", "<", str(trial.dose[0]), "."))
    rows = trial[trial.dose < trial.dose[0]]
    theirs = smf.logit("y ~ dose", rows.assign(y=(rows.cured == "yes") * 1)).fit(disp=0)
    assert kept.model.classes == ("no", "yes")
    assert Grid(kept.per_model()).values["p of the model"] == approx(theirs.llr_pvalue)


def test_each_method_is_timed_within_the_time_that_the_comparison_took():
    started = time.perf_counter()
    table = sheets(analysed(blobs(), "tree ~ girth", method="naive-bayes", folds=2))
    seconds = table["2-fold cross-validation"].column("Seconds")[:5]
    assert min(seconds) > 0 and sum(seconds) < time.perf_counter() - started
