"""A classifier's scores, confusions, curves, terms and steps."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.shown.asking import grid, grids, layers, legend, notes, points, titles
from tests.shown.samples import blobs, sig

KEYS = {
    "Accuracy": "accuracy",
    "Macro precision": "precision",
    "Macro recall": "recall",
    "Macro F1": "macro_f1",
}
PLANE = ["girth", "height"]


@pytest.fixture
def classify(ask):
    def classify(frame, method, *options, columns=PLANE):
        named = [part for name in columns for part in ("-x", name)]
        return ask("classify", frame, "-y", "tree", *named, "--method", method, *options)

    return classify


def scores(true, given):
    macro = metrics.precision_recall_fscore_support(true, given, average="macro", zero_division=0)
    return dict(zip(KEYS, [metrics.accuracy_score(true, given), *macro[:3]], strict=True))


def one_out(model, frame, method="predict"):
    scaled, x = make_pipeline(StandardScaler(), model), frame[PLANE].to_numpy()
    return cross_val_predict(scaled, x, np.array(frame.tree, str), cv=LeaveOneOut(), method=method)


def test_cross_validated_scores_and_confusions_are_scikit_learns(app, classify):
    frame = blobs((11, 7, 5))
    ours = classify(frame, "naive-bayes", "--folds", len(frame)).show(app)
    table, held = grid(app.tab("Compare five").table), one_out(GaussianNB(), frame)
    keyed = {method["name"]: method for method in ours.json["methods"]}
    assert table.title == "23-fold cross-validation"
    for label, said, given in (
        ("Naive Bayes", keyed["naive-bayes"], held),
        ("Logistic classifier", keyed["logistic"], one_out(LogisticRegression(), frame)),
        ("Always “ash”", ours.json["largest_class"], ["ash"] * len(frame)),
    ):
        expected = scores(frame.tree, given)
        assert len(set(expected.values())) == 4
        assert {name: table.row(label)[name] for name in KEYS} == approx(expected)
        assert {name: said[key] for name, key in KEYS.items()} == approx(expected)
    for label, key in {"Linear SVC": "linear-svc", "SGD": "sgd"}.items():
        assert table.row(label)["Macro F1"] == keyed[key]["macro_f1"]
    assert table.tips["Macro precision"].startswith("Of the rows given a class")
    assert table.tips["Macro recall"].startswith("Of a class's rows")
    assert "harmonic mean" in table.tips["Macro F1"]

    view = app.tab("Confusion").table
    confusion, expected = grid(view), metrics.confusion_matrix(frame.tree, held)
    assert (expected != expected.T).any() and confusion.title == "True ↓  predicted →"
    assert confusion.labels == confusion.columns == ours.json["classes"] == ["ash", "elm", "oak"]
    assert confusion.cells == ours.json["confusion"] == expected.tolist()
    view.cell_clicked.emit(1, 0)
    assert list(app.workspace.selection) == list(
        frame.index[(frame.tree == "elm") & (held == "ash")]
    )


def test_the_training_scores_the_regions_and_a_prediction(app, classify):
    frame = blobs()
    ours = classify(frame, "naive-bayes", "--folds", 7).show(app)
    theirs = GaussianNB().fit(frame[PLANE].to_numpy(), frame.tree)
    right = theirs.predict(frame[PLANE].to_numpy()) == frame.tree
    classes, own = (grid(view) for view in app.sheets)
    assert own.values == approx(scores(frame.tree, theirs.predict(frame[PLANE].to_numpy())))
    for name, found in right.groupby(frame.tree):
        assert classes.row(name) == {"Rows": len(found), "Found": found.sum()}
    assert ours.json["sentence"].startswith(f"It gets {right.sum()} of its 29 training rows right.")
    assert ours.notices["rare-class"].startswith("“oak” has fewer rows than the 7 folds")
    figure = ours.figure
    assert figure.title == (
        f"Naive Bayes: tree from girth and height     {right.mean():.1%} (training)"
    )
    assert titles(figure) == ("girth", "height")
    assert np.c_[points(figure).x, points(figure).y] == approx(frame[PLANE].to_numpy())
    assert [legend(figure)[name] for name in frame.tree] == list(points(figure).groups)
    places = np.random.default_rng(0).uniform([6, 40], [12, 90], (200, 2))
    winners = layers(figure, "Regions")[0].scores(*places.T).argmax(axis=1)
    assert list(theirs.classes_[winners]) == list(theirs.predict(places))

    tab = app.tab("Predict")
    app.enter(tab.fields["girth"], "9.5")
    app.enter(tab.fields["height"], "70")
    chances = zip(theirs.classes_, theirs.predict_proba([[9.5, 70]])[0], strict=True)
    assert grids(tab.answers)[0].values == approx(
        {"tree": theirs.predict([[9.5, 70]])[0], **{f"chance of {c}": p for c, p in chances}},
        rel=1e-5,
    )


def test_the_roc_and_precision_recall_curves(app, classify):
    frame = blobs((12, 8), 1.6)
    ours = classify(frame, "naive-bayes", "--folds", len(frame)).show(app)
    true, chance = frame.tree == "elm", one_out(GaussianNB(), frame, "predict_proba")[:, 1]
    false, found, _ = metrics.roc_curve(true, chance, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(true, chance)
    area, average = metrics.auc(false, found), metrics.average_precision_score(true, chance)
    assert [ours.json["roc_area"], ours.json["average_precision"]] == approx([area, average])
    in_the_tab = {plot.figure.title: plot.figure for plot in app.tab("Confusion").plots}
    for plots in (ours.plots, in_the_tab):
        roc, other = plots["ROC curve"], plots["Precision and recall"]
        (diagonal, curve), (steps,) = layers(roc, "Path"), layers(other, "Path")
        assert titles(roc) == ("false-positive rate", "recall of elm")
        assert titles(other) == ("recall of elm", "precision")
        assert curve.x == approx(false) and curve.y == approx(found)
        assert list(diagonal.x) == list(diagonal.y) == [0, 1]
        assert steps.x == approx(recall[::-1]) and steps.y[1:] == approx(precision[-2::-1])
        assert notes(roc) + notes(other) == [f"area {area:.3f}", f"average {average:.3f}"]


def test_the_terms_that_speak_for_a_class_and_decide_a_text(app, ask):
    spam = ["win cash now", "win a prize", "win win cash", "cash prize now", "win lunch"]
    ham = ["lunch at noon", "lunch now", "a lunch meeting", "meeting at noon", "lunch lunch"]
    frame = pd.DataFrame({"text": spam + ham, "kind": ["spam"] * 5 + ["ham"] * 5})
    options = "--method", "naive-bayes", "--counts", "--strength", 1
    ours = ask("classify", frame, "-y", "kind", "--text", "text", *options).show(app)
    spam, ham = " ".join(spam).split(), " ".join(ham).split()
    words = {*spam, *ham}
    for_spam = {
        word: np.log((spam.count(word) + 1) / (len(spam) + len(words)))
        - np.log((ham.count(word) + 1) / (len(ham) + len(words)))
        for word in words
    }
    top = grid(app.tab("Terms").table).values
    for name, sign in (("spam", 1), ("ham", -1)):
        leanings = [sign * for_spam[word] for word in top[name].split("  ·  ")]
        assert leanings == approx(sorted((sign * v for v in for_spam.values()), reverse=True))

    tab = app.tab("Predict")
    app.enter(tab.fields["text"], "win lunch cash win")
    verdict, deciding = grids(tab.answers)
    shares = {"win": 2 * for_spam["win"], "cash": for_spam["cash"], "lunch": for_spam["lunch"]}
    assert deciding.columns == ["For spam"] and deciding.values == approx(shares)
    assert verdict.values["chance of spam"] == approx(1 / (1 + np.exp(-sum(shares.values()))))

    drawn = points(ours.figure)
    leaning = [sum(for_spam[word] for word in text.split()) for text in frame.text]
    assert np.sinh(drawn.x) == approx(np.where(frame.kind == "spam", 1, -1) * leaning)
    assert [ours.figure.y_axis.levels[round(y)] for y in drawn.y] == list(frame.kind)
    assert re.fullmatch("← taken for another .* its own class →", titles(ours.figure)[0])


def test_each_steps_words_tell_the_ringed_rows_margin_and_what_follows(app, classify):
    frame = blobs((12, 8))
    classify(frame, "passive-aggressive").show(app)
    tab, seen = app.tab("Steps"), set()
    x, y, signs = (
        frame.girth.to_numpy(),
        frame.height.to_numpy(),
        np.where(frame.tree == "elm", 1, -1),
    )

    def margins():
        return np.diff(layers(app.canvas.figure, "Regions")[0].scores(x, y))[:, 0] * signs

    app.do("step")
    for step in range(2, 22):
        before = margins()
        app.playback.seek(step)
        (row,), words = layers(app.canvas.figure, "Rings")[0].places, tab.words.text()
        margin = before[row]
        where = "on its own side" if margin >= 1 else "inside" if margin >= 0 else "on the wrong"
        assert (
            words.startswith(f"Row {row + 1} is {where}") and f"(margin {sig(margin, 2)}," in words
        )
        assert ("stays put" in words) == np.allclose(before, margins())
        seen.add(where)
    assert len(seen) == 3
