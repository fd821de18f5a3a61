"""Ridge, lasso and elastic net, on standardised columns.

They minimise Σ(y − ŷ)² / 2n + penalty × (mix × Σ|b| + (1 − mix) × Σb² / 2). All of it, the choice
of the penalty included, is done on cross-products, so the rows are passed over only once.
"""

import warnings
from dataclasses import replace

import numpy as np

from model.core import progress
from model.core.arrays import Floats
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.fitting.encoder import Encoder, round_centre
from model.fitting.linear import LinearModel
from model.fitting.method import Method, Offer
from model.fitting.model import Fit, PenaltyPath
from model.fitting.rows import Rows
from model.fitting.solver import weighted_block
from model.fitting.spec import Spec
from model.fitting.splits import fold_products, folds_of

PENALTIES = 60
FOLDS = 5
BIASED = Undefined(
    "A penalty biases the estimates, so the usual standard errors would not be valid."
)


def objective(spec: Spec) -> str:
    """Programs differ in the penalty's scale, so it is stated wherever the penalty is."""
    mix = rounded(spec.mix)
    charge = {"ridge": "λ Σb² / 2", "lasso": "λ Σ|b|"}.get(
        spec.method, f"λ ({mix} Σ|b| + {rounded(1 - spec.mix)} Σb² / 2)"
    )
    squares = "Σw(y − ŷ)² / 2Σw" if spec.weights else "Σ(y − ŷ)² / 2n"
    return f"The fit minimises {squares} + {charge}, with each b per SD of its column."


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> Fit:
    mix = {"ridge": 0.0, "lasso": 1.0}.get(spec.method, spec.mix)
    encoder = Encoder.learn(spec, rows)
    design = encoder.design(rows.columns, len(rows))
    if design.width == spec.intercept or len(rows) < 3:
        raise Refusal("A penalty needs a predictor and at least 3 rows.")
    centre = round_centre(rows.y) if spec.intercept else 0.0
    folds = folds_of(len(rows), min(FOLDS, len(rows)), spec.seed)
    weights = None if rows.weights is None else rows.weights / rows.weights.mean()
    grams = fold_products(
        design, folds, lambda span: weighted_block(design, span, rows.y, centre, weights)
    )
    shares = np.bincount(folds, weights)
    whole = _Problem(grams.sum(axis=0), shares.sum(), spec.intercept, mix)

    if previous and previous.path:  # in a drag, the search waits for the release
        path = replace(
            previous.path, chosen=previous.path.chosen if spec.penalty is None else spec.penalty
        )
    else:
        penalties = whole.penalties()
        squares = np.zeros(PENALTIES)
        for gram, share in zip(grams, shares, strict=True):
            progress.report()
            rest = _Problem(grams.sum(axis=0) - gram, shares.sum() - share, spec.intercept, mix)
            misses = np.column_stack(
                [-rest.unstandardised(rest.path(penalties, 1e-5)), np.ones(PENALTIES)]
            )
            squares += np.einsum("ij,ij->i", misses @ gram, misses)
        errors = np.sqrt(squares.clip(min=0) / shares.sum())
        chosen = float(penalties[errors.argmin()]) if spec.penalty is None else spec.penalty
        path = PenaltyPath(penalties, whole.path(penalties, 1e-5), errors, chosen)

    approach = np.append(path.penalties[path.penalties > path.chosen][::4], path.chosen)
    coefficients = whole.unstandardised(whole.path(approach, 1e-12))[-1]
    residuals = (rows.y - centre) - design.times(coefficients)
    coefficients[0] += centre
    flat = [
        f"“{encoder.name(p)}”"
        for p, still in zip(encoder.products[spec.intercept :], whole.constant, strict=True)
        if still
    ]
    notices = []
    if flat:
        text = f"{listing(flat)} never varies, and gets no coefficient."
        notices.append(Notice("warning", "redundant", text))
    if not whole.settled:
        text = "The fit had not settled when it was stopped; a larger penalty would help."
        notices.append(Notice("warning", "not-converged", text))
    how = "chosen by cross-validation" if spec.penalty is None else "as set"
    text = f"The penalty λ is {rounded(path.chosen, 3)}, {how}. {objective(spec)}"
    notices.append(Notice("info", "penalty", text))
    return Fit(
        LinearModel.of(spec, rows, encoder, coefficients, BIASED),
        residuals,
        notices=tuple(notices),
        path=path,
    )


class _Problem:
    """Some rows, known by the cross-products of [X y], with their own means and spreads."""

    def __init__(self, gram: Floats, total: float, intercept: bool, mix: float) -> None:
        self._mix, self._intercept = mix, intercept
        self.settled = True  # whether the last path ended on its minimum
        moments = gram / (total or 1.0)
        sizes = moments.diagonal()[int(intercept) : -1]
        if intercept:
            self._means = moments[0, 1:]
            moments = moments[1:, 1:] - np.outer(self._means, self._means)
        variances = moments.diagonal()[:-1]
        # A constant column gets an infinite spread, and so no coefficient.
        self._spreads = np.sqrt(np.where(variances > 1e-13 * sizes, variances, np.inf))
        self.constant = np.isinf(self._spreads)
        scales = np.append(self._spreads, 1.0)
        self._moments = moments / np.outer(scales, scales)

    def penalties(self) -> Floats:
        """From one that leaves next to nothing to one that changes next to nothing."""
        if not self._mix:
            return np.geomspace(1e3, 1e-5, PENALTIES)
        largest = float(np.abs(self._moments[:-1, -1]).max()) / self._mix or 1.0
        least = largest * 1e-4 if self._mix == 1 else min(largest * 1e-4, 1e-4)
        return np.geomspace(largest, least, PENALTIES)

    def path(self, penalties: Floats, tolerance: float) -> Floats:
        between, with_y = self._moments[:-1, :-1], self._moments[:-1, -1]
        if not self._mix or not penalties[-1]:
            sizes, axes = np.linalg.eigh(between)
            shrunk = (axes.T @ with_y) / (
                np.where(sizes > 1e-13, sizes, np.inf) + penalties[:, None]
            )
            return shrunk @ axes.T
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import enet_path

        # A few rows with the same cross-products stand in for them all.
        sizes, axes = np.linalg.eigh(between)
        kept = sizes > 1e-13
        if not kept.any():
            return np.zeros((len(penalties), len(between)))
        roots = np.sqrt(sizes[kept])
        x = (axes[:, kept] * roots).T * len(roots) ** 0.5
        y = axes[:, kept].T @ with_y / roots * len(roots) ** 0.5
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            found = enet_path(
                x,
                y,
                l1_ratio=self._mix,
                alphas=penalties,
                tol=tolerance,
                max_iter=round(2 / tolerance**0.4) * 10,
            )
        self.settled = found[2][-1] <= 1e-7 * float(y @ y) / len(y)  # by the duality gap
        return found[1].T

    def unstandardised(self, path: Floats) -> Floats:
        slopes = path / self._spreads
        if not self._intercept:
            return slopes
        return np.column_stack([self._means[-1] - slopes @ self._means[:-1], slopes])


def _method(key: str, label: str, name: str, *extras: Offer) -> Method:
    description = f"{name} on standardised predictors"
    return Method(
        key, label, description, "regression", fit, ("formula", "squares", "penalty", *extras)
    )


METHODS = [
    _method("ridge", "Ridge", "ridge regression", "descent"),
    _method("lasso", "Lasso", "the lasso"),
    _method("elastic-net", "Elastic net", "the elastic net", "mix"),
]
