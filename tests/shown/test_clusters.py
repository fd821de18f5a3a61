"""What k-means shows."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from tests.shown.asking import grid, layers, legend, points, titles
from tests.shown.samples import blobs, sig, standardised


def k_means(frame, k):
    return KMeans(k, n_init=10, random_state=0).fit(standardised(frame))


def test_the_profile_the_inertia_and_the_plot(ask):
    frame = blobs(spread=0.25)[["girth", "height"]]
    ours, theirs = ask("cluster", frame, "-k", 3), k_means(frame, 3)
    groups = frame.groupby(theirs.labels_)
    means = groups.mean().assign(Rows=groups.size()).sort_values("girth")
    profile, figure = ours.sheet("Cluster means"), ours.figure
    assert profile.columns == ["1", "2", "3"] and ours.json["sizes"] == list(means.Rows)
    for name in means:
        assert profile.rows[name] == approx(list(means[name]))
    centres = means[["girth", "height"]].to_numpy()
    assert pd.DataFrame(ours.json["centres"])[["girth", "height"]].to_numpy() == approx(centres)
    assert ours.json["inertia"] == approx(theirs.inertia_)
    share = 1 - theirs.inertia_ / np.square(standardised(frame)).sum()
    assert ours.json["sentence"].startswith(f"The clusters account for {share:.0%} of the spread.")
    assert figure.title == f"3 clusters of girth and height     inertia {sig(theirs.inertia_, 3)}"
    assert titles(figure) == ("girth", "height")
    assert layers(figure, "Centres")[0].places == approx(centres)
    numbers = [list(means.index).index(label) + 1 for label in theirs.labels_]
    assert list(points(figure).groups) == [legend(figure)[str(number)] for number in numbers]
    places, spreads = np.random.default_rng(0).uniform([7, 55], [11, 85], (200, 2)), frame.std()
    nearest = cdist(places / spreads.to_numpy(), centres / spreads.to_numpy()).argmin(axis=1)
    assert list(layers(figure, "Regions")[0].scores(*places.T).argmax(axis=1)) == list(nearest)


def test_choosing_k_and_the_plane_of_principal_components(ask):
    frame = blobs(spread=0.25).drop(columns="tree")
    ours, z = ask("cluster", frame, "-k", 3), standardised(frame)
    table = ours.sheet("Choosing k")
    assert table.row("k = 1") == approx({"Inertia": z.size, "Silhouette": None})
    for k in (2, 3):
        theirs = k_means(frame, k)
        assert table.row(f"k = {k}") == approx(
            {"Inertia": theirs.inertia_, "Silhouette": silhouette_score(z, theirs.labels_)}
        )
    for title, name, first in (("Elbow", "Inertia", 1), ("Silhouette", "Silhouette", 2)):
        figure = ours.plots[title]
        (path,), (_, chosen) = layers(figure, "Path"), layers(figure, "Marks")
        assert titles(figure) == ("k", name.lower()) and list(path.x) == list(range(first, 11))
        assert list(path.y) == table.column(name)[first - 1 :]
        assert [*chosen.x, *chosen.y] == [3, table.row("k = 3")[name]]
    assert "squared distances" in table.tips["Inertia"] and "−1 to 1" in table.tips["Silhouette"]
    drawn = points(ours.figure)
    across = np.c_[drawn.x, drawn.y]
    assert titles(ours.figure) == ("first principal component", "second component")
    assert np.abs(across) == approx(np.abs(PCA(2).fit_transform(z)))
    assert layers(ours.figure, "Centres")[0].places == approx(
        pd.DataFrame(across).groupby(drawn.groups).mean().to_numpy()
    )


def test_each_step_does_what_its_words_say(app, ask):
    frame = blobs()[["girth", "height"]]
    ask("cluster", frame, "-k", 4).show(app)
    tab, spreads, rounds = app.tab("Steps"), frame.std().to_numpy(), 0
    groups = np.full(len(frame), -1)
    app.do("step")
    while not app.playback.ended:
        figure, words = app.canvas.figure, tab.words.text()
        centres, before, groups = layers(figure, "Centres")[0].places, groups, points(figure).groups
        if words.startswith("Each point joins its nearest centre"):
            assert list(groups) == list(cdist(frame / spreads, centres / spreads).argmin(axis=1))
            assert f": {(groups != before).sum()} change" in words
            rounds += 1
        else:
            assert centres == approx(frame.groupby(groups).mean().to_numpy())
            moved = (groups != before).sum()
            assert (f": {moved} can do better" if moved else "moves to the mean") in words
        app.do("step")
    assert rounds > 1 and app.notice == f"k-means settled after {rounds} rounds."
    assert grid(app.sheets[0]).column("Rows") == list(np.bincount(groups))
    assert [plot.figure.title for plot in tab.plots] == ["Elbow", "Silhouette"]


def test_the_mean_of_clock_times_is_a_clock_time(ask):
    times = ["08:00:00", "09:00:00", "10:00:00", "17:00:00", "18:00:00", "19:00:00"]
    frame = pd.DataFrame({"at": times, "load": [1.5, 2.1, 1.2, 8.4, 9.9, 8.8]})
    profile = ask("cluster", frame, "-x", "at", "-x", "load", "-k", 2).sheet("Cluster means")
    assert profile.rows["at"] == ["09:00:00", "18:00:00"]


def test_clusters_of_one_column_lie_along_it(ask):
    figure = ask("cluster", pd.DataFrame({"size": [1, 9, 2, 13, 3]}), "-x", "size", "-k", 2).figure
    assert titles(figure)[0] == "size" and list(points(figure).x) == [1, 9, 2, 13, 3]
    assert layers(figure, "Centres")[0].places[:, 0] == approx([2, 11])
