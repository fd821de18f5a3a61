"""The small plots hold all that they draw, and mark what they say that they mark."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import Ridge

from gui.plots.small_figures import figures_of, side_figures
from model.fitting.splits import folds_of
from model.views.charts import Elbow, PenaltyPath, Scree, Thresholds
from tests.shown.asking import layers, legend, notes, points, titles
from tests.shown.results import analysed


def drawn(figure, kind):
    return [(list(layer.x), list(layer.y)) for layer in layers(figure, kind)]


def frames(span, low, high):
    """Whether a range holds these ends, with no more than a margin to spare."""
    spare = (high - low) / 5
    return low - spare < span[0] < low and high < span[1] < high + spare


@pytest.mark.parametrize(("silhouettes", "foot"), [((0.6, 0.7, 0.4), 0), ((-0.3, 0.7, 0.4), -0.3)])
def test_the_elbow_and_the_silhouette_rise_from_zero_and_ring_the_chosen_k(silhouettes, foot):
    choices = np.array([[1, 2, 3, 4], [90, 50, 30, 25], [np.nan, *silhouettes]]).T
    elbow, silhouette = figures_of(Elbow(choices, 3))
    assert (titles(elbow), titles(silhouette)) == (("k", "inertia"), ("k", "silhouette"))
    assert drawn(elbow, "Marks") == [([1, 2, 3, 4], [90, 50, 30, 25]), ([3], [30])]
    assert drawn(silhouette, "Marks") == [([2, 3, 4], list(silhouettes)), ([3], [0.7])]
    assert frames(elbow.ranges[0], 1, 4) and frames(elbow.ranges[1], 0, 90)
    assert frames(silhouette.ranges[0], 1, 4) and frames(silhouette.ranges[1], foot, 0.7)


@pytest.mark.parametrize(("count", "top"), [(4, 3), (4, 1), (31, 3)])
def test_the_scree_plot_shows_thirty_components_and_the_higher_of_its_lines(count, top):
    sizes, chance, shown = top / np.arange(1, count + 1), np.linspace(2, 0.5, count), min(count, 30)
    (figure,) = figures_of(Scree(sizes, chance))
    lines = {line.ink: (list(line.x), list(line.y)) for line in layers(figure, "Path")}
    for name, values in {"the data": sizes, "by chance": chance}.items():
        assert lines[legend(figure)[name]] == (list(range(1, shown + 1)), list(values[:shown]))
    assert frames(figure.ranges[0], 1, shown) and frames(figure.ranges[1], 0, max(top, 2))
    assert titles(figure) == ("component", "eigenvalue")


def test_the_threshold_curves_fill_the_unit_square_and_chance_is_its_diagonal():
    false, recall, precision = [0, 0, 0.5, 1], [0, 0.5, 1, 1], [1, 1, 2 / 3, 0.5]
    areas = {"roc_area": 0.875, "average_precision": 5 / 6}
    roc, other = figures_of(Thresholds("yes", np.array([false, recall, precision]), areas))
    assert drawn(roc, "Path") == [([0, 1], [0, 1]), (false, recall)]
    assert drawn(other, "Path") == [(recall, precision)]
    assert notes(roc) + notes(other) == ["area 0.875", "average 0.833"]
    assert titles(roc) + titles(other) == (
        ("false-positive rate", "recall of yes", "recall of yes", "precision")
    )
    assert all(frames(span, 0, 1) for span in (*roc.ranges, *other.ranges))


@pytest.mark.parametrize(("chosen", "at"), [(1, 0), (1000, 3), (0.05, np.log10(0.05)), (0, -2)])
@pytest.mark.parametrize("count", [8, 9])
def test_the_chosen_penalty_is_in_sight_even_off_the_path(chosen, at, count):
    coefficients = np.outer([0, 1, 2, 3], np.linspace(-1, 2, count))
    names, errors = tuple("abcdefghi"[:count]), np.array([5, 3, 2, 4.0])
    path = PenaltyPath(np.array([100, 10, 1, 0.1]), coefficients, errors, chosen, names)
    paths, validated = figures_of(path)
    for figure, (low, high) in ((paths, (-3, 6)), (validated, (2, 5))):
        x, y = drawn(figure, "Path")[-1]
        assert x == approx([at, at]) and y == list(figure.ranges[1]) and frames(y, low, high)
    assert drawn(validated, "Marks") == [([0], [2])]
    left, right = min(at, -1), max(at, 2)
    assert frames(validated.ranges[0], left, right) and paths.ranges[0][0] == validated.ranges[0][0]
    assert list(legend(paths)) == (list(names) if count == 8 else [])
    room = (paths.ranges[0][1] - right) / (right - left)
    assert 0.3 < room < 1 if count == 8 else 0 < room < 0.1


@pytest.mark.parametrize("weighted", [False, True])
def test_the_plotted_error_of_each_penalty_is_that_of_refitting_without_each_fold(trial, weighted):
    options = {"weights": "w"} if weighted else {}
    path = analysed(trial, "gain ~ dose + heat", method="ridge", **options).charts()[-1]
    x, y = trial[["dose", "heat"]].to_numpy(), trial.gain.to_numpy()
    w, folds = trial.w.to_numpy() ** weighted, folds_of(36, 5, 0)
    for place in (10, 40):
        misses = np.empty(36)
        for out in (folds == fold for fold in range(5)):
            z = x / np.cov(x[~out].T, aweights=w[~out], ddof=0).diagonal() ** 0.5
            theirs = Ridge(path.penalties[place] * w[~out].sum()).fit(z[~out], y[~out], w[~out])
            misses[out] = y[out] - theirs.predict(z[out])
        assert path.errors[place] == approx(np.average(misses**2, weights=w) ** 0.5, rel=1e-5)


def test_each_diagnostic_plot_frames_its_own_points(trial):
    figures = side_figures(analysed(pd.DataFrame(trial), "gain ~ dose"))
    assert len(figures) == 4
    for figure in figures:
        for span, values in zip(figure.ranges, (points(figure).x, points(figure).y), strict=True):
            assert frames(span, values.min(), values.max())
