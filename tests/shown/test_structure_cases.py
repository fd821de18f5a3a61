"""Clusters and factors at the edges: lone rows, dates, rotation and how many can be found."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import silhouette_score

import leastwise
from model.core.notices import Refusal
from model.methods.k_means.silhouette import Silhouettes
from model.results.analysing import analyse
from tests.shown.results import analysed, sheets


@pytest.fixture
def answers():
    rng = np.random.default_rng(2)
    values = rng.normal(size=(80, 2)) @ [[1, 1, 1, 0.4, 0.3, 0.5], [0.2, 0.4, 0.3, 1, 1, 2]]
    return pd.DataFrame(values + rng.normal(0, 0.6, (80, 6)), columns=list("abcdef"))


def test_the_silhouette_of_a_pair_counts_and_that_of_a_lone_row_is_zero():
    rows, labels = np.random.default_rng(0).normal(size=(6, 2)), np.array([0, 0, 0, 1, 1, 2])
    assert Silhouettes(rows).mean(labels) == approx(silhouette_score(rows, labels))


def test_clusters_are_numbered_from_one_with_their_sizes_and_mean_days():
    sizes, days = [2, 3, 4, 5], [0, 101, 202, 303]
    within = np.concatenate([[1] + [0] * (size - 1) for size in sizes]) / 2
    when = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.repeat(days, sizes) + within, "D")
    frame = pd.DataFrame({"when": when, "size": np.repeat(sizes, sizes)})
    analysis = analysed(frame, "when + size", method="k-means", k=4)
    means = sheets(analysis)["Cluster means"]
    assert analysis.equation == "4 clusters of when and size" and means.columns == list("1234")
    assert means.rows["Rows"] == approx(means.rows["size"])
    assert sorted(means.rows["when"]) == ["2021-01-01", "2021-04-12", "2021-07-22", "2021-10-31"]
    assert analysis.brief[0].values() == dict(zip("1234", means.rows["Rows"], strict=True))


def test_no_turn_of_the_rotated_factors_spreads_their_squared_loadings_further(answers):
    loadings = np.array(sheets(analysed(answers, method="factors", k=2))["Loadings"].cells)[:, :2]
    unit = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)

    def criterion(angle):
        turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        return np.square(unit @ turn).var(axis=0).sum()

    assert all(criterion(0) > criterion(angle) for angle in (-0.7, -1e-3, 1e-3, 0.7))
    assert (loadings.sum(axis=0) > 0).all() and np.diff(np.square(loadings).sum(axis=0)) < 0


@pytest.mark.parametrize(("columns", "most"), [(3, 1), (4, 1), (5, 2), (6, 3)])
def test_the_factors_may_not_have_more_unknowns_than_there_are_correlations(answers, columns, most):
    with pytest.raises(Refusal, match=f"{columns} columns allow at most {most} factor"):
        analysed(answers.iloc[:, :columns], method="factors", k=most + 1)


def test_the_json_gives_each_columns_communality_as_its_squared_loadings(answers):
    found = leastwise.fit(answers, method="pca", k=2).details["variables"]
    sizes, axes = np.linalg.eigh(answers.corr())
    assert [each["communality"] for each in found] == approx(axes[:, -2:] ** 2 @ sizes[-2:])


def test_by_chance_two_columns_have_one_plus_the_critical_correlation():
    frame = pd.DataFrame({"a": [1, 2, 4, 8, 3, 7.5], "b": [2, 1, 5, 6, 9, 4.5]})
    table = sheets(analysed(frame, method="pca", k=1))["Principal component"]
    r = abs(frame.a.corr(frame.b))
    assert table.rows["1"][::2] == approx([1 + r, (1 + r) / 2])
    assert table.rows["1"][1] == approx(1 + stats.beta.ppf(0.95, 0.5, 2) ** 0.5, abs=0.1)


@pytest.mark.parametrize("k", [1, 2])
def test_a_biplots_arrows_are_as_long_as_its_cloud_is_wide_and_all_in_sight(answers, k):
    view = analysed(answers, method="pca", k=k).view
    _, across, up = zip(*view.arrows, strict=True)
    reach = np.array(across) / answers.corrwith(pd.Series(view.points.x)).to_numpy()
    assert np.ptp(reach) < 1e-9 and 0.95 < np.mean(np.abs(view.points.x) < reach[0]) < 1
    for (low, high), tips in zip(view.extent, (across, up), strict=True):
        assert low < min(tips) and max(tips) < high
    assert k == 2 or view.points.y.max() < min(up)


def test_clusters_keep_their_places_in_each_step_with_a_row_excluded_and_once_saved(tmp_path):
    frame = pd.DataFrame({"a": [0, 1, 2, 10, 11, 12, 13], "b": [50, 52, 51, 90, 93, 90, 99]})
    fitted = leastwise.fit(frame, "a + b", method="k-means", k=2)
    steps = fitted._result.trace()
    for view in (steps.at(step).view for step in (0, 1)):
        assert (list(view.points.x), list(view.points.y)) == (list(frame.a), list(frame.b))
    assert view.points.group_count == 2
    view = analyse(fitted._result.document.excluding(np.array([6]))).view
    assert view.centres[view.points.groups] == approx(np.array([[1, 51]] * 3 + [[11, 91]] * 4))
    fitted.save(tmp_path / "m.json")
    centres = leastwise.load(tmp_path / "m.json")._result.view.centres
    assert np.sort(centres, axis=0) == approx(np.array([[1, 51], [11.5, 93]]))
