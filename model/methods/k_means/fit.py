"""k-means on standardised columns: the best of several starts."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Array, Floats, spans, total
from model.core.notices import Refusal
from model.core.translation import _
from model.fitting.fit import Fit
from model.fitting.forms import Program, standardised
from model.fitting.model import Model
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec
from model.fitting.standard import Standard

FEWEST_STARTS, MOST_STARTS = 10, 60
START_CELLS = 30_000  # rows times clusters, over all the starts: small tables can afford more
TRANSFER_ROWS, MOST_TRANSFERS = 2_000, 200  # among more rows, one hardly moves a centre
MOST_ROUNDS = 300
NEAR = 1e-6  # on many rows, the squared move of the centres, in SDs, at which they have settled
TRIAL_ROWS = 10_000  # the starts are tried on so many, and the best is finished on all


@dataclass(frozen=True)
class Clusters(Model):
    verdict = "value"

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
        names = [str(place + 1) for place in range(len(self.centres))]
        return {"value": np.array([*names, None], object)[places]}

    def headings(self) -> dict[str, str]:
        return {"value": _("cluster")}

    def program(self) -> Program:
        lines = (
            "gaps = [math.dist(features, centre) for centre in CENTRES]",
            "return gaps.index(min(gaps)) + 1",
        )
        returns = "The number of the nearest cluster, counted from 1"
        return Program(
            returns, {"CENTRES": self.centres.tolist()}, lines, standardised(self.standard)
        )


@dataclass(frozen=True)
class Clustered(Fit):
    model: Clusters
    start: Floats  # the centres that the best run began with


def nearest(matrix: Floats, centres: Floats) -> Array:
    labels = np.empty(len(matrix), np.intp)
    towards, lengths = -2 * centres.T, np.square(centres).sum(axis=1)
    for span in spans(len(matrix), 2**17 // len(centres) + 1):
        scores = matrix[span] @ towards
        scores += lengths
        scores.argmin(axis=1, out=labels[span])
    return labels


def inertia_of(matrix: Floats, centres: Floats, labels: Array) -> float:
    return total(lambda span: np.square(matrix[span] - centres[labels[span]]), len(matrix))


def lloyd(
    matrix: Floats, centres: Floats, tolerance: float = 0.0
) -> Iterator[tuple[Array, Floats]]:
    """Round by round, each row's cluster and then the clusters' means, until those stay put."""
    for _unused in range(MOST_ROUNDS):
        labels, before = nearest(matrix, centres), centres
        sizes = np.bincount(labels, minlength=len(centres))
        sums = np.column_stack([np.bincount(labels, column, len(centres)) for column in matrix.T])
        centres = sums / sizes.clip(min=1)[:, None]
        if len(empty := np.flatnonzero(sizes == 0)):  # they move to the rows that are served worst
            misses = np.square(matrix - centres[labels]).sum(axis=1)
            centres[empty] = matrix[np.argsort(misses)[-len(empty) :]]
        yield labels, centres
        if np.square(centres - before).sum() <= tolerance:
            return


def transfers(matrix: Floats, labels: Array, centres: Floats) -> tuple[Array, Floats]:
    """Hartigan's moves of one row at a time, which Lloyd's rounds miss.

    A row can be nearest to its own centre only because it has pulled that centre towards itself.
    """
    labels, centres = labels.copy(), centres.copy()
    sizes, everyone = (
        np.bincount(labels, minlength=len(centres)).astype(float),
        np.arange(len(labels)),
    )
    gaps = np.array([np.square(matrix - centre).sum(axis=1) for centre in centres])
    for _unused in range(MOST_TRANSFERS):
        leaving = np.where(sizes > 1, sizes / (sizes - 1).clip(min=1), 0)
        changes = gaps * (sizes / (sizes + 1))[:, None] - gaps[labels, everyone] * leaving[labels]
        changes[labels, everyone] = 0
        joined, row = np.unravel_index(changes.argmin(), changes.shape)
        if changes[joined, row] > -1e-12:
            break
        for cluster, step in ((labels[row], -1), (joined, 1)):
            sizes[cluster] += step
            centres[cluster] += step * (matrix[row] - centres[cluster]) / sizes[cluster]
            gaps[cluster] = np.square(matrix - centres[cluster]).sum(axis=1)
        labels[row] = joined
    return labels, centres


def fit(spec: Spec, rows: Rows, previous: Clustered | None = None) -> Clustered:
    standard, notices = Standard.learn(spec, rows, 1)
    matrix = standard.matrix(rows.columns)
    warm = (
        previous.model.centres
        if previous and previous.model.centres.shape == (spec.options.k, matrix.shape[1])
        else None
    )
    start, centres, _unused = best_run(matrix, spec.options.k, spec.seed, warm)
    # Numbered from left to right, so that an edit does not swap the colours.
    order = np.arange(spec.options.k) if warm is not None else np.argsort(centres[:, 0])
    return Clustered(
        Clusters(spec, rows.inputs(spec), len(rows), standard, centres[order]),
        start[order],
        notices=notices,
    )


def best_run(
    matrix: Floats, k: int, seed: int, warm: Floats | None = None, most_starts: int = MOST_STARTS
) -> tuple[Floats, Floats, float]:
    """Its first centres, its last, and its inertia."""
    rng = np.random.default_rng(seed)

    def sample(most: int) -> Floats:
        if len(matrix) <= most:
            return matrix
        return np.asfortranarray(matrix[rng.choice(len(matrix), most, replace=False)])

    trial = sample(TRIAL_ROWS)
    if (distinct := len(np.unique(trial, axis=0))) < k:
        raise Refusal(
            _(
                "{k:,} clusters need at least as many different rows, and there are {distinct:,}."
            ).format(k=k, distinct=distinct)
        )

    def run(rows: Floats, start: Floats) -> tuple[Floats, Floats, float]:
        labels, centres = deque(lloyd(rows, start, 0.0 if rows is trial else NEAR), 1).pop()
        if len(rows) <= TRANSFER_ROWS:
            labels, centres = transfers(rows, labels, centres)
        return start, centres, inertia_of(rows, centres, labels)

    if warm is not None:
        return run(matrix, warm)
    starts = min(max(START_CELLS // (len(trial) * k), FEWEST_STARTS), most_starts)
    runs = (run(trial, _far_apart(trial, k, rng)) for _unused in range(starts))
    start, centres, inertia = min(runs, key=lambda found: found[2])
    # Each larger set of rows starts close to its answer, so the whole takes few rounds.
    for rows in (sample(30 * TRIAL_ROWS), matrix) if trial is not matrix else ():
        _unused, centres, inertia = run(rows, centres)
    return start, centres, inertia


def _far_apart(matrix: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: each next centre is the best of a few rows drawn by squared distance."""
    lengths = np.square(matrix).sum(axis=1)
    chosen = [int(rng.integers(len(matrix)))]
    gaps = np.square(matrix - matrix[chosen[0]]).sum(axis=1)
    for _unused in range(k - 1):
        ends = gaps.cumsum()
        drawn = ends.searchsorted(rng.random(2 + int(np.log(k))) * ends[-1])
        apart = lengths[drawn, None] - 2 * matrix[drawn] @ matrix.T + lengths
        chosen.append(int(drawn[np.minimum(gaps, apart).sum(axis=1).argmin()]))
        gaps = np.minimum(gaps, np.square(matrix - matrix[chosen[-1]]).sum(axis=1))
    return matrix[chosen]
