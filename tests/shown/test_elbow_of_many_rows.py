"""Choosing k on a table so large that only a sample of it is clustered for each k."""

from pytest import approx
from sklearn.cluster import KMeans

from tests.shown.asking import layers
from tests.shown.samples import blobs, standardised


def test_the_inertia_for_each_k_is_that_of_all_the_rows(ask):
    frame = blobs((3000, 2000, 1000), spread=0.25).drop(columns="tree")
    ours, z = ask("cluster", frame, "-k", 3), standardised(frame)
    theirs = [KMeans(k, n_init=10, random_state=0).fit(z).inertia_ for k in (1, 2, 3)]
    (elbow,) = layers(ours.plots["Elbow"], "Path")
    assert ours.sheet("Choosing k").column("Inertia")[:3] == approx(theirs, rel=0.05)
    assert list(elbow.y[:3]) == approx(theirs, rel=0.05)
