"""What robust, penalised, classifying and grouping methods say, and the remark over a line."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.cluster import KMeans

from tests.shown.samples import blobs, standardised
from tests.shown.wording import apart, noticed, said, with_p


@pytest.mark.parametrize("weighted", [False, True])
def test_huber_counts_rows_on_both_sides_of_half_weight_and_of_the_line(weighted):
    x, w = np.arange(60.0), np.resize([1.0, 4, 9], 60) if weighted else np.ones(60)
    misses = np.resize([1.0, -1, -1, 1], 60)
    misses[5::7] = [3.7, -3.7, 4.4, -4.4, 3.8, -3.8, 4.3, -4.3]
    y, root = 2 * x + misses / w**0.5, w**0.5
    theirs = sm.RLM(y * root, np.c_[root, x * root], sm.robust.norms.HuberT()).fit().weights
    assert ((theirs > 0.45) & (theirs < 0.5)).any() and ((theirs > 0.5) & (theirs < 0.55)).any()
    frame = pd.DataFrame({"x": x, "y": y, "w": w})
    found = noticed(frame, "y ~ x", method="huber", weights="w" if weighted else None)
    assert found["down-weighted"].startswith(f"{(theirs < 0.5).sum()} rows far from the fit")


def test_a_penalty_is_given_as_set_and_flat_columns_are_named(trial):
    frame = trial.assign(still=3, calm=-1)
    one = noticed(frame, "gain ~ dose + still", method="ridge", penalty=0.12345)
    assert one["penalty"].startswith("The penalty λ is 0.123, as set.")
    assert one["redundant"] == "“still” never varies, and gets no coefficient."
    two = noticed(frame, "gain ~ dose + still + calm", method="lasso", penalty=1)
    assert two["redundant"] == "“still” and “calm” never vary, and get no coefficient."


@pytest.mark.parametrize(
    ("folds", "rare"), [(6, None), (7, "“oak” has"), (9, "“oak” has"), (10, "“elm” and “oak” have")]
)
def test_a_class_is_rare_with_fewer_rows_than_folds_and_not_as_many(folds, rare):
    found = noticed(blobs((14, 9, 6)), "tree ~ girth + height", method="naive-bayes", folds=folds)
    assert found.get("rare-class") == (
        rare and f"{rare} fewer rows than the {folds} folds, so cross-validated scores are rough."
    )


def test_a_classifier_names_flat_columns_and_says_when_others_are_held():
    def found(columns):
        return noticed(blobs().assign(still=3), f"tree ~ {columns}", method="naive-bayes")

    assert not {"constant", "held", "id"} & found("girth + height").keys()
    assert "other predictors at their typical values" in found("girth + height + age")["held"]
    assert found("girth + still")["constant"] == (
        "still never varies, and so tells the classes nothing."
    )


def test_the_clusters_share_is_of_the_spread_of_all_three_columns(result, saved):
    frame = -blobs(spread=0.3)[["girth", "height", "age"]]
    scaled = standardised(frame)
    share = 1 - KMeans(3, n_init=10, random_state=0).fit(scaled).inertia_ / np.square(scaled).sum()
    assert f"account for {share:.0%} of" in result("cluster", saved(frame), "-k", 3)["sentence"]


def test_unrelated_columns_leave_no_component_worth_keeping(result, saved):
    columns = []
    for values in np.random.default_rng(0).normal(size=(4, 40)):
        columns.append(apart(values, *columns))
    frame = pd.DataFrame(dict(zip("abcd", columns, strict=True)))
    assert result("factors", saved(frame), "-k", 1, "--method", "pca")["sentence"] == (
        "It accounts for 25% of the columns' variance. Parallel analysis suggests keeping none."
    )


def test_a_column_that_one_factor_must_overexplain_is_named(result, saved):
    basis = []
    for values in np.random.default_rng(0).normal(size=(3, 50)):
        basis.append(apart(values, *basis))
    # One factor would need a squared loading of 0.8 × 0.8 / 0.5 on b, which is over 1.
    root = np.linalg.cholesky([[1, 0.8, 0.5], [0.8, 1, 0.8], [0.5, 0.8, 1]])
    frame = pd.DataFrame((root @ basis).T, columns=[*"abc"])
    found = {n["code"]: n["text"] for n in result("factors", saved(frame), "-k", 1)["notices"]}
    assert found["heywood"].startswith("The factors claim all of “b” (a Heywood case)")


@pytest.mark.parametrize(("left", "shown"), [(6e-4, "0.999"), (4e-4, "0.9996"), (4e-6, "0.999996")])
def test_r_squared_gains_a_place_only_where_it_would_round_to_one(fit, left, shown):
    x = np.arange(12.0)
    y = (1 - left) ** 0.5 * apart(x) + left**0.5 * apart(np.resize([1.0, -1], 12), x)
    assert fit(pd.DataFrame({"x": x, "y": y}), "y ~ x").figure.title.endswith(f"R² {shown}")


def test_the_remark_follows_weights_no_intercept_and_classes(fit, trial):
    weighted = smf.wls("gain ~ dose", trial, weights=trial.w).fit().rsquared
    assert fit(trial, "gain ~ dose", "--weights", "w").figure.title.endswith(f"R² {weighted:.3f}")
    origin = smf.ols("gain ~ 0 + dose", trial).fit().rsquared
    assert fit(trial, "gain ~ 0 + dose").figure.title.endswith(f"R² {origin:.3f}")
    peer = smf.logit("y ~ dose", trial.assign(y=(trial.cured == "yes") * 1)).fit(disp=0)
    right = peer.pred_table().trace() / len(trial)
    title = fit(trial, "cured ~ dose", "--method", "logistic").figure.title
    assert title.endswith(f"{right:.0%} right")


@pytest.mark.parametrize("p", [0.04, 0.06])
def test_a_crossing_of_two_categories_speaks_of_a_difference(p):
    a, b = np.resize([0.0, 1], 24), np.repeat([0.0, 1], 12)
    frame = pd.DataFrame(
        {"a": np.where(a, "on", "off"), "b": np.where(b, "up", "down"), "y": with_p(p, a * b, a, b)}
    )
    assert said(frame, "y ~ a * b").endswith(
        "depends on b (p = 0.04), so there is no single difference."
        if p < 0.05
        else "can't tell that from one common difference (p = 0.06)."
    )
