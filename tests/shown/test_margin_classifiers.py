"""Linear SVC, SGD and passive-aggressive: their scores, terms and steps."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from tests.shown.asking import grid, layers, points
from tests.shown.samples import blobs, sig

TREES = "-y", "tree", "-x", "girth", "-x", "height"


def test_cross_validated_scores_are_scikit_learns(app, ask):
    frame = blobs((9, 6, 5), 1.3)
    ask("classify", frame, *TREES, "--folds", len(frame)).show(app)
    table, true = grid(app.tab("Compare five").table), np.array(frame.tree, str)
    for label, model in {
        "Linear SVC": LinearSVC(random_state=0),
        "SGD": SGDClassifier(alpha=1e-3, random_state=0),
        "Passive-aggressive": SGDClassifier(
            penalty=None, learning_rate="pa1", eta0=1, average=True, random_state=0
        ),
    }.items():
        scaled, x = make_pipeline(StandardScaler(), model), frame[["girth", "height"]].to_numpy()
        given = cross_val_predict(scaled, x, true, cv=LeaveOneOut())
        macro = metrics.precision_recall_fscore_support(
            true, given, average="macro", zero_division=0
        )
        names = "Accuracy", "Macro precision", "Macro recall", "Macro F1"
        assert [table.row(label)[n] for n in names] == approx([np.mean(given == true), *macro[:3]])


def test_the_top_terms_by_tf_idf(app, ask):
    spam = ["win cash now", "win big prize", "win win win cash", "cash prize now", "win lunch"]
    ham = ["lunch at noon", "lunch now", "big lunch meeting", "meeting at ten", "lunch lunch at"]
    frame = pd.DataFrame({"text": spam + ham, "kind": ["spam"] * 5 + ["ham"] * 5})
    options = "--method", "linear-svc", "--strength", 0.5
    ours = ask("classify", frame, "-y", "kind", "--text", "text", *options).show(app)
    words = TfidfVectorizer(sublinear_tf=True)
    matrix = words.fit_transform(frame.text)
    theirs = LinearSVC(C=0.5, tol=1e-2, random_state=0).fit(matrix, frame.kind)
    weights = dict(zip(words.get_feature_names_out(), theirs.coef_[0], strict=True))
    top = grid(app.tab("Terms").table).values
    for name, sign in (("spam", 1), ("ham", -1)):
        shown = [sign * weights[word] for word in top[name].split("  ·  ")]
        assert shown == approx(sorted(sign * theirs.coef_[0], reverse=True)[: len(shown)])
    margins = theirs.decision_function(matrix) * np.where(frame.kind == "spam", 1, -1)
    assert points(ours.figure).x == approx(margins, rel=1e-4)


@pytest.mark.parametrize(
    ("method", "staying", "moving"),
    [
        (
            "sgd",
            "stays put, but for the penalty's slight shrinking",
            "moves a step to put it right",
        ),
        (
            "passive-aggressive",
            "stays put",
            "moves just far enough to clear it, or as far as C allows",
        ),
    ],
)
def test_among_three_classes_a_step_tells_the_least_margin(app, ask, method, staying, moving):
    frame = blobs((9, 6, 5), 0.5)
    ask("classify", frame, *TREES, "--method", method).show(app)
    tab, seen = app.tab("Steps"), set()
    signs = np.where(np.array(frame.tree, str)[:, None] == ["ash", "elm", "oak"], 1, -1)
    app.do("step")
    for step in range(2, 22):
        (regions,) = layers(app.canvas.figure, "Regions")
        scores = regions.scores(frame.girth.to_numpy(), frame.height.to_numpy())
        app.playback.seek(step)
        (row,) = layers(app.canvas.figure, "Rings")[0].places
        margin = (scores * signs)[row].min()
        where = "inside the margin" if margin >= 0 else "on the wrong side"
        assert tab.words.text() == (
            f"Row {row + 1} is on its own side with room to spare"
            f" (margin {sig(margin, 2)}, at least 1). The boundary {staying}."
            if margin >= 1
            else f"Row {row + 1} is {where} (margin {sig(margin, 2)}, under 1)."
            f" The boundary {moving}."
        )
        seen.add(margin >= 1)
    assert len(seen) == 2
