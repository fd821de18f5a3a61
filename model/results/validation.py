"""Test rows and cross-validation: each row predicted by a model that never saw it."""

from dataclasses import dataclass, field

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats
from model.core.notices import Notice, Refusal
from model.core.text.phrases import rows_have
from model.fitting.linear import LinearModel
from model.fitting.model import Fit
from model.fitting.rows import Rows
from model.fitting.solver import weighted_block
from model.fitting.splits import fold_products, folds_of
from model.methods import METHODS
from model.results.metrics import Errors

MOST_FOLD_CELLS = 50_000_000


@dataclass(frozen=True)
class Unseen:
    """The errors by each way that was asked for, weighted and centred as the fit's own are."""

    errors: dict[str, Errors] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    @classmethod
    def of(cls, fit: Fit, training: Rows, test: Rows | None, folds: int) -> "Unseen":
        found, centred = cls(), fit.model.spec.intercept
        if test:
            found._score("test", test, test.y - fit.model.predict(test.columns, len(test)), centred)
        if folds:
            try:
                residuals = held_out_residuals(fit, training, folds)
                found._score("cross_validation", training, residuals, centred)
            except Refusal as refusal:
                found.notices.append(Notice("warning", "folds", str(refusal)))
        return found

    def _score(self, key: str, rows: Rows, residuals: Floats, centred: bool) -> None:
        known = np.isfinite(residuals)
        if len(ids := rows.ids[~known]):
            text = (
                f"{rows_have(len(ids))} a level or a value that training never saw, and can't be"
                " scored."
            )
            self.notices.append(Notice("warning", "unseen-level", text, ids))
            rows, residuals = rows.take(known), residuals[known]
        if len(rows):
            self.errors[key] = Errors(rows.y, residuals, rows.weights, centred=centred)


def held_out_residuals(fit: Fit, rows: Rows, count: int) -> Floats:
    """NaN for a row that the other folds can't predict, as when its level is in no other."""
    spec = fit.model.spec
    if count > len(rows):
        raise Refusal(f"{count:,} folds need at least as many rows, and there are {len(rows):,}.")
    folds = folds_of(len(rows), count, spec.seed)
    if isinstance(fit.model, LinearModel) and fit.factor is not None and fit.explained is not None:
        residuals = _by_downdating(fit.model, fit.factor, fit.residuals, rows, folds)
        if residuals is not None:
            return residuals
    residuals = np.full(len(rows), np.nan)
    for fold in range(count):
        progress.report(fold / count)
        held = rows.take(folds == fold)
        try:
            model = METHODS[spec.method].fit(spec, rows.take(folds != fold), None).model
        except Refusal:
            continue
        residuals[folds == fold] = held.y - model.predict(held.columns, len(held))
    return residuals


def _by_downdating(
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
        plain = weighted_block(design, span, residuals, 0.0, rows.weights)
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
