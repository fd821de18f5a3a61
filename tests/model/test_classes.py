import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from model.core.notices import Undefined
from model.data.table import Table
from model.descent.race import Course
from model.document.document import Document
from model.files.saved_model import load_model, save_model
from model.fitting.splits import folds_of
from model.methods.classifiers.features import words
from model.methods.classifiers.five import FIVE
from model.methods.classifiers.judging import Verdicts
from model.methods.generalised import fit as logistic
from model.results.analysing import analyse
from model.results.prediction import predict
from model.views.descent import DescentOptions
from tests.helpers import estimates, fitted, spec_of, warnings


def outcomes(seed, n=200):
    rng = np.random.default_rng(seed)
    a, g = rng.normal(50, 10, n), np.resize(["p", "q", "r"], n)
    won = rng.random(n) < 1 / (1 + np.exp(-((a - 50) / 8 + (g == "q"))))
    return {"a": a, "g": g, "y": np.where(won, "yes", "no")}


def blobs(classes=3, n=90, seed=0):
    rng, label = np.random.default_rng(seed), np.arange(n) % classes
    return {
        "a": rng.normal(label * 2000, 900),
        "b": rng.normal(label % 2, 0.4),
        "kind": np.array(list("ABC"))[label],
    }


def texts(n=60, seed=0):
    rng = np.random.default_rng(seed)
    topics = {
        "tempo": ["chuva", "sol", "vento", "nuvem", "céu", "frio"],
        "cozinha": ["pão", "feijão", "açúcar", "forno", "sal", "frio"],
    }
    labels = np.resize(list(topics), n)
    return {
        "text": [
            f'"Hoje {" ".join(rng.choice(topics[label], 3))} n{i}!'
            for i, label in enumerate(labels)
        ],
        "kind": labels,
    }


def classified(columns, method="linear-svc", **settings):
    spec = spec_of("kind", *(name for name in columns if name != "kind"), method=method, **settings)
    return analyse(Document(Table.of(columns), (spec,)))


@given(st.integers(0, 10**6))
def test_logistic_regression_agrees_with_statsmodels(seed):
    columns = outcomes(seed)
    ours = fitted(columns, "y ~ g + a", method="logistic")
    theirs = smf.logit("y ~ g + a", pd.DataFrame(columns | {"y": (columns["y"] == "yes") * 1})).fit(
        disp=0, tol=1e-12
    )
    table = [[t.estimate, t.std_error, t.p_value, t.ci_low] for t in ours.terms]
    assert np.array(table) == approx(
        np.column_stack([theirs.params, theirs.bse, theirs.pvalues, theirs.conf_int()[0]]), rel=1e-6
    )
    found = [
        ours.per_model().values()[key] for key in ("deviance", "aic", "pseudo_r2", "lr_p_value")
    ]
    assert found == approx(
        [-2 * theirs.llf, theirs.aic, theirs.prsquared, theirs.llr_pvalue], rel=1e-5
    )
    assert "y = yes" in ours.sentence and "y = yes" in ours.equation


def test_separated_classes_are_named_and_get_no_coefficient():
    complete = fitted(
        {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 0, 1, 1, 1]}, "y ~ x", method="logistic"
    )
    assert (
        all(isinstance(term.estimate, Undefined) for term in complete.terms)
        and "completely separated by x" in complete.notices[0].text
    )
    columns = outcomes(0)
    columns["y"][columns["g"] == "r"] = "no"
    partly = fitted(columns, "y ~ a + g", method="logistic")
    assert [isinstance(term.estimate, Undefined) for term in partly.terms] == [
        False,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize("optimiser", ["batch", "adam", "minibatch"])
def test_descent_on_the_log_loss_ends_at_the_fit(optimiser):
    analysis = fitted(outcomes(1), "y ~ a", method="logistic")
    (run,) = Course(analysis).race((DescentOptions(optimiser),)).runs
    assert run.status == "converged" and estimates(run.frame(run.last_step)) == approx(
        estimates(analysis), rel=0.01
    )
    assert run.losses[0] == approx(np.log(2))


@pytest.mark.parametrize("method", [method.key for method in FIVE])
@pytest.mark.parametrize("columns", [blobs(2), blobs(3), texts()], ids=["two", "three", "text"])
class TestEveryClassifier:
    def test_cross_validation_is_a_pipelines_with_nothing_learnt_outside_the_fold(
        self, method, columns
    ):
        analysis, is_text = classified(columns, method), "text" in columns
        first = TfidfVectorizer(analyzer=words, sublinear_tf=True) if is_text else StandardScaler()
        x = columns["text"] if is_text else np.column_stack([columns["a"], columns["b"]])
        folds = PredefinedSplit(folds_of(len(x), 5, 0, analysis.labels))
        theirs = cross_val_predict(
            make_pipeline(first, analysis.spec.options.unfitted(0, is_text)),
            x,
            analysis.labels,
            cv=folds,
        )
        assert analysis.validated.predicted.tolist() == theirs.tolist()
        assert analysis.validated.metrics["macro_f1"] == approx(
            metrics.f1_score(analysis.labels, theirs, average="macro")
        )

    def test_it_labels_alike_after_saving_alone_or_in_a_batch(self, method, columns, tmp_path):
        analysis, table = classified(columns, method), Table.of(columns)
        save_model(tmp_path / "m.json", analysis)
        model = load_model(tmp_path / "m.json")
        batch = predict(model, table).columns
        np.testing.assert_equal(batch, predict(analysis.model, table).columns)
        np.testing.assert_equal(
            predict(model, table.taking(np.array([7]))).columns,
            {key: values[7:8] for key, values in batch.items()},
        )
        assert "Hoje" not in (tmp_path / "m.json").read_text(encoding="utf-8")


def test_the_curves_of_two_classes_agree_with_scikit_learn():
    verdicts = classified(blobs(2, 200)).validated
    false, recall, precision = verdicts.curves
    leaning = np.diff(verdicts.scores)[:, 0]
    assert np.trapezoid(recall, false) == approx(metrics.roc_auc_score(verdicts.labels, leaning))
    assert np.diff(recall) @ precision[1:] == approx(
        metrics.average_precision_score(verdicts.labels, leaning)
    )


def test_the_terms_of_each_class_keep_their_accents():
    rows = classified(texts(), "naive-bayes").top_terms.rows
    terms = {name.label: entries[0].split("  ·  ")[:5] for name, entries in rows}
    assert set(terms["cozinha"]) == {"pão", "feijão", "açúcar", "forno", "sal"}


def test_a_script_without_spaces_is_read_by_characters():
    analysis = classified(
        {
            "text": [
                f"{day}は{rest}" for day in "月火水木金土日" for rest in ("雨が降る", "魚を焼く")
            ],
            "kind": ["天気", "料理"] * 7,
        }
    )
    assert (
        analysis.model.features.tokens == "characters"
        and analysis.validated.metrics["accuracy"] == 1
    )


def test_passive_aggressive_moves_exactly_when_the_margin_is_under_one():
    trace = classified(blobs(2), "passive-aggressive").trace()
    corners = np.array([0.0, 1000]), np.array([0.0, 1])
    for step in range(1, 40):
        still = np.array_equal(*(trace.at(s).view.regions(*corners) for s in (step - 1, step)))
        assert still == ("stays put" in trace.at(step).words)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"kind": ["A"] * 90}, "needs two or more"),
        ({"kind": np.arange(90) / 7}, "a measurement"),
        ({"kind": [f"r{i}" for i in range(90)]}, "an ID"),
        ({"kind": ["A", "B"] * 44 + ["C", "A"]}, "fewer rows than"),
        ({"b": np.ones(90)}, "never varies"),
        ({"b": [np.nan, *range(89)]}, "no b"),
    ],
)
@pytest.mark.parametrize("method", ["naive-bayes", "sgd"])
def test_bad_input_gives_a_notice_or_a_refusal(change, said, method):
    analysis = classified(blobs() | change, method)
    assert said in " ".join(notice.text for notice in analysis.notices)
    assert not analysis.model or len(analysis.comparison.rows) == 6


def test_the_command_line_keeps_the_best_and_labels_a_table(write, result, tmp_path):
    path = write(pd.DataFrame(texts() | {"text": ["", *texts()["text"][1:]]}).to_csv(index=False))
    found = result("classify", path, "-y", "kind", "--text", "text", "--save", tmp_path / "m.json")
    assert [m["name"] for m in found["methods"]] == [
        "naive-bayes",
        "linear-svc",
        "sgd",
        "passive-aggressive",
        "logistic",
    ]
    assert found["n"] == 59 and not warnings(found)
    labelled = result(
        "predict", tmp_path / "m.json", write("text\nsol e vento\npão com sal\n", "new.csv")
    )
    assert [row["value"] for row in labelled["predictions"]] == ["tempo", "cozinha"]


def test_logistic_regression_started_from_a_sample_ends_at_the_same_fit(monkeypatch):
    monkeypatch.setattr(logistic, "TRIAL_ROWS", 200)
    rng = np.random.default_rng(0)
    x = rng.normal(size=1000)
    data = {"x": x, "y": (x + rng.logistic(size=1000) > 1).astype(float)}
    ours, theirs = (
        fitted(data, "y ~ x", method="logistic"),
        smf.logit("y ~ x", pd.DataFrame(data)).fit(disp=0),
    )
    assert [term.estimate for term in ours.terms] == approx(list(theirs.params), rel=1e-9)
    assert [term.std_error for term in ours.terms] == approx(list(theirs.bse), rel=1e-7)


def test_the_areas_under_the_curves_are_scikit_learns():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=200)
    leaning = (labels + rng.normal(size=200)).round(1)
    assert Verdicts(labels, np.column_stack([leaning * 0, leaning])).areas == approx(
        {
            "roc_area": metrics.roc_auc_score(labels, leaning),
            "average_precision": metrics.average_precision_score(labels, leaning),
        }
    )


def test_a_row_number_as_a_predictor_warns(write, result):
    rows = "".join(f"{n + 1},{n * 7 % 5},{'ab'[n // 10]}\n" for n in range(20))
    said = warnings(result("classify", write("id,size,kind\n" + rows), "-y", "kind", "-x", "id"))
    assert len(said) == 1 and "row number" in said[0]


def test_only_the_separating_column_is_blamed():
    rng = np.random.default_rng(0)
    data = {name: rng.normal(size=200) for name in "abcd"}
    data["y"] = (data["a"] + rng.logistic(size=200) > 0) * 1.0
    said = fitted(data | {"copy": data["y"]}, "y ~ a + b + c + d + copy", method="logistic").notices
    assert "separated by copy:" in said[0].text
