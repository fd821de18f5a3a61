from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler
from statsmodels.multivariate.factor import Factor
from statsmodels.multivariate.factor_rotation import rotate_factors

from model.data.table import Table
from model.document.document import Document
from model.files.saved_model import load_model, save_model
from model.fitting.spec import plain_term
from model.methods.k_means.fit import lloyd
from model.methods.k_means.silhouette import Silhouettes
from model.results.analysing import analyse
from model.results.prediction import predict
from tests.helpers import spec_of


def found(columns, method, k):
    return analyse(
        Document(
            Table.of(columns), (spec_of(method=method, terms=tuple(map(plain_term, columns)), k=k),)
        )
    )


def scores(seed=0, n=300):
    rng = np.random.default_rng(seed)
    loadings = np.array([[0.8, 0.1], [0.7, 0.2], [0.75, 0], [0.1, 0.8], [0.2, 0.6], [0, 0.7]])
    values = (
        rng.normal(size=(n, 2)) @ loadings.T + 0.6 * rng.normal(size=(n, 6))
    ) * 10.0 ** np.arange(6)
    return dict(zip("abcdef", values.T, strict=True))


@pytest.mark.parametrize("seed", range(4))
def test_factor_analysis_agrees_with_statsmodels(seed):
    columns = scores(seed)
    ours = found(columns, "factors", 2)
    theirs = Factor(pd.DataFrame(columns), 2, method="ml").fit()
    assert [v["communality"] for v in ours.as_json()["variables"]] == approx(
        theirs.communality, abs=1e-4
    )
    lengths = np.sqrt(theirs.communality)[:, None]
    turned = np.abs(rotate_factors(theirs.loadings / lengths, "varimax")[0] * lengths)
    assert np.sort(np.abs(ours.model.loadings)) == approx(np.sort(turned), abs=1e-3)
    assert ours.suggested == 2


def test_principal_components_are_the_eigenvectors_of_the_correlations():
    columns = scores()
    analysis = found(columns, "pca", 3)
    sizes = np.linalg.eigvalsh(np.corrcoef(list(columns.values())))[::-1]
    assert np.square(analysis.model.loadings).sum(axis=0) == approx(sizes[:3])
    assert np.cov(list(analysis.per_row().values()), ddof=0) == approx(np.eye(3))


def test_k_means_finds_the_best_of_all_partitions():
    points = np.random.default_rng(0).normal(size=(9, 2)) * [1, 100]
    z = (points - points.mean(0)) / points.std(0)
    splits = [np.array(split) for split in product([0, 1], repeat=9)][1:-1]
    least = min(sum(np.square(z[s == j] - z[s == j].mean(0)).sum() for j in (0, 1)) for s in splits)
    analysis = found({"x": points[:, 0], "y": points[:, 1]}, "k-means", 2)
    assert analysis.inertia == approx(least)
    trace = analysis.trace()
    assert trace.at(trace.last_step).view.centres == approx(analysis.view.centres)


def test_the_silhouette_peaks_at_the_true_number():
    rng = np.random.default_rng(1)
    analysis = found(
        {
            name: rng.normal(np.resize(at, 90), 0.3)
            for name, at in {"a": [0, 5, 0], "b": [0, 0, 5], "c": [1, 4, 7]}.items()
        },
        "k-means",
        3,
    )
    assert np.nanargmax(analysis.choices[:, 2]) + 1 == 3 and analysis.sizes == [30] * 3


@pytest.mark.parametrize("method", ["k-means", "factors", "pca"])
def test_it_gives_the_same_after_saving(method, tmp_path):
    analysis = found(scores(), method, 2)
    save_model(tmp_path / "m.json", analysis)
    again = predict(load_model(tmp_path / "m.json"), Table.of(scores()))
    np.testing.assert_equal(list(again.columns.values()), list(analysis.per_row().values()))


@pytest.mark.parametrize(
    ("change", "method", "k", "said"),
    [
        ({}, "factors", 4, "at most 3 factors"),
        ({}, "pca", 7, "at most 6"),
        ({}, "k-means", 301, "different rows"),
        ({"f": np.ones(300)}, "factors", 1, "never varies"),
        ({"f": ["x"] * 300}, "k-means", 2, "holds text"),
        ({"f": scores()["a"]}, "factors", 2, "follows from"),
    ],
)
def test_bad_input_gives_a_notice_or_a_refusal(change, method, k, said):
    assert said in " ".join(notice.text for notice in found(scores() | change, method, k).notices)


def test_the_command_line(write, result, command):
    path = write(pd.DataFrame(scores()).to_csv(index=False))
    assert sum(result("cluster", path, "-x", "a", "-x", "b", "-k", 3)["sizes"]) == 300
    assert [v["name"] for v in result("factors", path, "-k", 2)["variables"]] == list("abcdef")
    assert "Silhouette" in command("cluster", path, "-k", 2)[1]


@pytest.mark.parametrize(("rows", "k"), [(300, 2), (300, 7), (40_000, 4)])
def test_k_means_does_as_well_as_scikit_learn(rows, k):
    analysis = found(scores(n=rows), "k-means", k)
    z = StandardScaler().fit_transform(pd.DataFrame(scores(n=rows)))
    assert analysis.inertia < 1.01 * KMeans(k, n_init=10, random_state=0).fit(z).inertia_
    assert analysis.model.centres == approx(
        np.array([z[analysis.labels == j].mean(axis=0) for j in range(k)]), abs=2e-3
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_silhouette_is_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    points, labels = rng.integers(4, size=(25, 3)).astype(float), rng.integers(12, size=25)
    assert Silhouettes(points).mean(labels) == approx(silhouette_score(points, labels))


def test_an_empty_cluster_moves_to_the_worst_served_row():
    *_, (labels, _) = lloyd(np.array([[0.0], [1], [2], [9]]), np.array([[1.0], [100]]))
    assert labels.tolist() == [0, 0, 0, 1]
