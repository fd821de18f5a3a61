"""k-means on standardised columns: the best of several starts."""

import warnings
from dataclasses import dataclass

import numpy as np

from model import progress
from model.arrays import Array, Floats
from model.design.rows import Columns, Rows
from model.fitted import Labeller
from model.notices import Notice, Refusal
from model.spec import Spec
from model.structure.standard import Standard

STARTS = 10
TRIAL_ROWS = 10_000  # the starts are tried on so many, and the best is finished on all


@dataclass(frozen=True)
class Clusters(Labeller):
    standard: Standard
    centres: Floats

    def is_whole(self) -> bool:
        return (
            self.standard.is_whole(self.numeric)
            and self.centres.shape[1:] == self.standard.means.shape
            and len(self.centres) > 0
        )

    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        matrix = self.standard.matrix(columns)
        places = np.where(
            np.isfinite(matrix).all(axis=1), nearest(np.nan_to_num(matrix), self.centres), -1
        )
        return {
            "value": np.array(
                [*(str(place + 1) for place in range(len(self.centres))), None], object
            )[places]
        }


@dataclass(frozen=True)
class Clustered:
    model: Clusters
    start: Floats  # the centres that the best run began with
    notices: tuple[Notice, ...]


def nearest(matrix: Floats, centres: Floats) -> Array:
    return (np.square(centres).sum(axis=1) - 2 * matrix @ centres.T).argmin(axis=1)


def fit(spec: Spec, rows: Rows, previous: Clustered | None = None) -> Clustered:
    standard, notices = Standard.learn(spec, rows, 1)
    matrix = standard.matrix(rows.columns)
    warm = (
        previous.model.centres
        if previous and previous.model.centres.shape == (spec.k, matrix.shape[1])
        else None
    )
    start, centres, _ = best_run(matrix, spec.k, spec.seed, warm)
    # Numbered from left to right, so that an edit does not swap the colours.
    order = np.arange(spec.k) if warm is not None else np.argsort(centres[:, 0])
    return Clustered(
        Clusters(spec, rows.inputs(spec), len(rows), standard, centres[order]),
        start[order],
        notices,
    )


def best_run(
    matrix: Floats, k: int, seed: int, warm: Floats | None = None, starts: int = STARTS
) -> tuple[Floats, Floats, float]:
    """Its first centres, its last, and its inertia."""
    from sklearn.cluster import KMeans, kmeans_plusplus
    from sklearn.exceptions import ConvergenceWarning

    rng = np.random.default_rng(seed)
    trial = (
        matrix
        if len(matrix) <= TRIAL_ROWS
        else matrix[rng.choice(len(matrix), TRIAL_ROWS, replace=False)]
    )
    if (distinct := len(np.unique(trial, axis=0))) < k:
        raise Refusal(
            f"{k:,} clusters need at least as many different rows, and there are {distinct:,}."
        )

    def run(rows: Floats, start: Floats) -> tuple[Floats, Floats, float]:
        progress.report()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = KMeans(k, init=start, n_init=1, tol=0 if rows is trial else 1e-6).fit(rows)
        return start, fitted.cluster_centers_, float(fitted.inertia_)

    if warm is not None:
        return run(matrix, warm)
    firsts = (
        kmeans_plusplus(trial, k, random_state=int(rng.integers(2**31)))[0] for _ in range(starts)
    )
    best = min((run(trial, first) for first in firsts), key=lambda found: found[2])
    return best if trial is matrix else (best[0], *run(matrix, best[1])[1:])
