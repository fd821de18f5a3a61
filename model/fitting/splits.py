"""Seeded ways of dividing rows."""

from collections.abc import Callable

import numpy as np

from model.core.arrays import Array, Floats, Ids, Mask
from model.core.expressions.tree import Name, evaluate, label
from model.core.notices import Refusal
from model.core.translation import _
from model.data.categories import Categories
from model.fitting.design import Design
from model.fitting.rows import Rows
from model.fitting.spec import Spec

GROUP = 10
PATTERNS = 4093


def held_out(ids: Ids, share: float, seed: int) -> Mask:
    """Whether each row is a test row. That depends on its id alone, so no edit moves another.

    Each ten neighbouring ids get their share, which keeps a small split near what was asked.
    """
    rng = np.random.default_rng(seed)
    ranks = rng.permuted(np.tile(np.arange(GROUP), (PATTERNS, 1)), axis=1)
    offsets = (rng.random() + np.arange(PATTERNS) * (5**0.5 - 1) / 2) % 1
    chosen = (ranks + offsets[:, None] < share * GROUP).ravel()
    return chosen[ids % len(chosen)]


def folds_of(size: int, folds: int, seed: int, classes: Array | None = None) -> Array:
    """A shuffled fold for each row; with `classes`, each is dealt out evenly."""
    rng = np.random.default_rng(seed)
    if classes is None:
        # Shuffling within long runs is as good as shuffling the whole, and far quicker.
        run = min(size, 20_000 * folds)
        return np.resize(rng.permutation(run) % folds, size).astype(
            np.int16 if folds < 2**15 else np.int64
        )
    order = rng.permutation(size)
    order = order[np.argsort(classes[order], kind="stable")]
    dealt = np.empty(size, np.int64)
    dealt[order] = np.arange(size) % folds
    return dealt


def fold_products(design: Design, folds: Array, block_of: Callable[[slice], Floats]) -> Floats:
    """Each fold's own cross-products, in one pass."""
    grams = np.zeros((int(folds.max()) + 1, design.width + 1, design.width + 1))
    for span in design.spans():
        block = block_of(span).take(np.argsort(folds[span], kind="stable"), axis=1)
        ends = np.bincount(folds[span], minlength=len(grams)).cumsum().tolist()
        for gram, start, end in zip(grams, [0, *ends], ends, strict=False):
            gram += block[:, start:end] @ block[:, start:end].T
    return grams


def last_in_time(times: Floats, share: float) -> Mask:
    """About that share. Rows of one moment stay together, and one with no time is not held out."""
    known = np.sort(times[np.isfinite(times)])
    earlier = len(known) - round(share * len(known))
    return times > known[max(earlier - 1, 0)] if len(known) else np.zeros(len(times), bool)


def clusters_of(spec: Spec, rows: Rows) -> Array:
    """Each row's, counted from 0."""
    assert spec.cluster
    values = rows.columns.get(spec.cluster.name) if isinstance(spec.cluster, Name) else None
    codes = (
        values.codes
        if isinstance(values, Categories)
        else evaluate(spec.cluster, rows.columns, len(rows))
    )
    groups = np.unique(codes, return_inverse=True)[1]
    if not groups.any():
        text = _("“{name}” has one value alone, and clustered errors need at least two clusters.")
        raise Refusal(text.format(name=label(spec.cluster)))
    return groups


def folds_for(spec: Spec, rows: Rows, count: int) -> Array:
    """A cluster's rows stay together, or each would be predicted with the help of its fellows."""
    if not spec.cluster:
        return folds_of(len(rows), count, spec.seed)
    groups = clusters_of(spec, rows)
    return folds_of(size := int(groups.max()) + 1, min(count, size), spec.seed)[groups]
