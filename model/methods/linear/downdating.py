"""Cross-validation of least squares, without refitting."""

import numpy as np

from model.core.arrays import Array, Floats
from model.fitting.linear import LinearModel
from model.fitting.rows import Rows
from model.fitting.splits import fold_products

MOST_FOLD_CELLS = 50_000_000


def downdated(
    model: LinearModel, factor: Floats, residuals: Floats, rows: Rows, folds: Array
) -> Floats | None:
    """What leaving a fold out does to least squares follows from the fold's cross-products."""
    design = model.encoder.design(rows.columns, len(rows))
    inverse = np.linalg.inv(factor)
    if (folds.max() + 1.0) * design.width**2 > MOST_FOLD_CELLS:
        return None
    turn = np.eye(design.width + 1)
    turn[:-1, :-1] = inverse.T  # to columns that are orthonormal over all rows
    delicate = np.abs(inverse * np.linalg.norm(factor, axis=0)[:, None]).max() > 100

    def block(span: slice) -> Floats:
        plain = design.weighted_block(span, residuals, 0.0, rows.weights)
        return turn @ plain if delicate else plain

    grams = fold_products(design, folds, block)
    grams = grams if delicate else turn @ grams @ turn.T
    rest = np.eye(design.width) - grams[:, :-1, :-1]
    if np.linalg.eigvalsh(rest).min() < 1e-7:
        return None
    changes = np.linalg.solve(rest, grams[:, :-1, -1:])[:, :, 0] @ inverse.T
    held = residuals.copy()
    for span in design.spans():
        x, own = design.block(span), folds[span]
        few = len(changes) <= 2 * design.width
        held[span] += (
            np.take_along_axis(changes @ x, own[None], 0)[0]
            if few
            else np.einsum("ij,ji->i", changes[own], x)
        )
    return held
