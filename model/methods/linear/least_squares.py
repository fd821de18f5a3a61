"""Ordinary and weighted least squares."""

from fractions import Fraction

import numpy as np

from model.core.arrays import EPSILON, Floats, thinned
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.phrases import count, listing
from model.fitting.encoder import Design, Encoder, round_centre
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.model import NO_RESIDUAL_DF, Fit, Uncertainty
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, Solution, solve
from model.fitting.spec import Spec

FULL_LEVERAGE = 1 - 1e-10


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> Fit:
    full = Encoder.learn(spec, rows)
    centre = round_centre(rows.y) if spec.intercept else 0.0
    design, solution = solve_without_redundant(full, rows, centre)

    high, low = solution.coefficients
    parts = np.abs(high) * np.linalg.norm(solution.factor, axis=0)
    matters = parts >= EPSILON / 4 * parts.max() + EPSILON**1.5 * np.ptp(thinned(rows.y, 1000))
    centred = [
        Fraction(a) + Fraction(b) for a, b in zip(high * matters, low * matters, strict=True)
    ]
    centred[0] += Fraction(centre)

    residuals = solution.residuals
    weighted = residuals if rows.weights is None else residuals * np.sqrt(rows.weights)
    squares, residual_df = float(weighted @ weighted), len(rows) - design.width
    intercept = float(design.encoder.to_plain[0] @ high) + centre
    if not residual_df or is_rounding(squares, parts, rows, intercept):
        residuals, weighted, squares = np.zeros(len(rows)), np.zeros(len(rows)), 0.0

    uncertainty: Uncertainty | Undefined = NO_RESIDUAL_DF
    if residual_df:
        s = (squares / residual_df) ** 0.5
        root = (
            _sandwich(design, solution.inverse, rows.weights, weighted)
            if spec.errors == "hc3"
            else s * solution.inverse
        )
        uncertainty = root if isinstance(root, Undefined) else Uncertainty(root, s, residual_df)
    model = LinearModel.of(spec, rows, design.encoder, centred, uncertainty, full)
    # When little is explained, total less residual would cancel.
    explained = (solution.factor @ (high * matters))[int(spec.intercept) :]
    return Fit(
        model,
        residuals,
        solution.factor,
        dropped_notices(full, design.encoder, len(rows)),
        float(explained @ explained),
    )


def _sandwich(
    design: Design, inverse: Floats, weights: Floats | None, residuals: Floats
) -> Floats | Undefined:
    """The root of the HC3 covariance, which lets each row have a spread of its own."""
    meat = np.zeros((design.width,) * 2)
    for span in design.spans():
        rows = inverse.T @ design.block(span) * (1.0 if weights is None else np.sqrt(weights[span]))
        leverage = np.einsum("ij,ij->j", rows, rows)
        if leverage.max() > FULL_LEVERAGE:
            return Undefined("A row has leverage 1, and HC3 errors are undefined then.")
        rows *= residuals[span] / (1 - leverage)
        meat += rows @ rows.T
    sizes, axes = np.linalg.eigh(meat)
    return inverse @ (axes * np.sqrt(sizes.clip(min=0)))


def solve_without_redundant(encoder: Encoder, rows: Rows, centre: float) -> tuple[Design, Solution]:
    while encoder.products:
        design = encoder.design(rows.columns, len(rows))
        try:
            return design, solve(design, rows.y, centre, rows.weights)
        except Redundant as found:
            gone = set(found.columns)
            encoder = encoder.keeping([p for i, p in enumerate(encoder.products) if i not in gone])
    raise Refusal("Every predictor is zero and there is no intercept, so there is nothing to fit.")


def is_rounding(squares: float, parts: Floats, rows: Rows, intercept: float) -> bool:
    """Whether the residuals are only the error of writing decimals in binary: a perfect fit."""
    if squares > 1e-20 * float(parts @ parts):
        return False
    total_weight = len(rows) if rows.weights is None else rows.weights.sum()
    size = (np.abs(rows.y).max() + abs(intercept)) * total_weight**0.5 + parts.sum()
    return bool(squares**0.5 <= EPSILON * size)


def dropped_notices(encoder: Encoder, kept: Encoder, n: int) -> tuple[Notice, ...]:
    dropped = sorted(set(encoder.products) - set(kept.products), key=encoder.products.index)
    if not dropped:
        return ()
    names = listing([f"“{encoder.name(product)}”" for product in dropped])
    is_are, it_they = ("is", "it") if len(dropped) == 1 else ("are", "they")
    variables = [encoder.variables[index] for product in dropped for index, _ in product]
    if n == 1:
        text = "One point is not enough to give a slope."
    elif all(v.low == v.high and len(v.levels or ()) < 2 for v in variables):
        text = f"{names} {is_are} the same in every row, so no slope can be found."
    elif all(sum(bool(encoder.variables[i].levels) for i, _ in p) > 1 for p in dropped):
        text = f"Some combinations of levels have no rows, so {names} {is_are} dropped."
    elif len(encoder.products) > n:
        text = (
            f"The model has {len(encoder.products):,} terms but only {count(n, 'row')},"
            f" so {names} {is_are} dropped."
        )
    else:
        text = f"{names} can be worked out from earlier terms, so {it_they} {is_are} dropped."
    return (Notice("warning", "redundant", text),)


METHODS = [
    Method(
        "ols",
        "Least squares",
        "ordinary least squares",
        "regression",
        fit,
        ("formula", "squares", "intervals", "errors", "descent", "absolute-loss", "working"),
    )
]
