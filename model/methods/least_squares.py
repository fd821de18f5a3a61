"""Ordinary and weighted least squares."""

from fractions import Fraction

import numpy as np

from model.arrays import EPSILON, Floats
from model.design.encoder import Design, Encoder, Product, as_float, round_centre
from model.design.rows import Rows
from model.linear import Fit, LinearModel, Uncertainty
from model.methods.solver import Redundant, Solution, solve
from model.notices import Notice, Refusal, Undefined
from model.spec import Spec
from model.text.phrases import count, listing


def fit(spec: Spec, rows: Rows) -> Fit:
    full = Encoder.learn(spec, rows)
    centre = round_centre(rows.y) if spec.intercept else 0.0
    design, solution = _solve_without_redundant(full, rows, centre)
    encoder = design.encoder

    centred = [
        Fraction(high) + Fraction(low) for high, low in zip(*solution.coefficients, strict=True)
    ]
    lengths = np.linalg.norm(solution.factor, axis=0)
    parts = np.abs(solution.coefficients[0]) * lengths
    for place in np.flatnonzero(parts < EPSILON / 4 * parts.max() + EPSILON**1.5 * np.ptp(rows.y)):
        centred[place] = Fraction(0)  # too small to change any fitted value
    centred[0] += Fraction(centre)
    plain = _in_table_units(encoder, centred)

    residuals = solution.residuals
    weighted = residuals if rows.weights is None else residuals * np.sqrt(rows.weights)
    squares = float(weighted @ weighted)
    spare = len(rows) - design.width
    if not spare or _is_rounding(squares, parts, rows, plain[0] if spec.intercept else 0.0):
        residuals, squares = np.zeros(len(rows)), 0.0

    uncertainty: Uncertainty | Undefined
    if spare:
        s = (squares / spare) ** 0.5
        uncertainty = Uncertainty(s * solution.inverse, s, spare)
    else:
        uncertainty = Undefined(
            "There are only as many rows as terms, so none is left to show error."
        )
    estimates = dict(zip(encoder.products, plain, strict=True))
    model = LinearModel(
        spec,
        rows.kinds,
        encoder,
        np.array([float(value) for value in centred]),
        tuple((full.name(product), estimates.get(product)) for product in full.products),
        uncertainty,
        len(rows),
    )
    dropped = [product for product in full.products if product not in estimates]
    notices = (_dropped_notice(full, dropped, len(rows)),) if dropped else ()
    return Fit(model, residuals, solution.factor, notices)


def _solve_without_redundant(
    encoder: Encoder, rows: Rows, centre: float
) -> tuple[Design, Solution]:
    while encoder.products:
        design = encoder.design(rows.columns, len(rows))
        try:
            return design, solve(design, rows.y, centre, rows.weights)
        except Redundant as found:
            gone = set(found.columns)
            encoder = encoder.keeping([p for i, p in enumerate(encoder.products) if i not in gone])
    raise Refusal("Every predictor is zero and there is no intercept, so there is nothing to fit.")


def _in_table_units(encoder: Encoder, centred: list[Fraction]) -> list[float]:
    plain = [Fraction(0)] * len(centred)
    sizes = [0.0] * len(centred)
    for row, column, share in encoder.expansion:
        part = share * centred[column]
        plain[row] += part
        sizes[row] += abs(as_float(part))
    # What is left after cancelling to below the precision of the data is zero.
    return [
        float(value) if abs(value) > EPSILON / 2 * size else 0.0
        for value, size in zip(plain, sizes, strict=True)
    ]


def _is_rounding(squares: float, parts: Floats, rows: Rows, intercept: float) -> bool:
    """Whether the residuals are only the error of writing decimals in binary: a perfect fit."""
    if squares > 1e-20 * float(parts @ parts):
        return False
    total_weight = len(rows) if rows.weights is None else rows.weights.sum()
    size = (np.abs(rows.y).max() + abs(intercept)) * total_weight**0.5 + parts.sum()
    return bool(squares**0.5 <= EPSILON * size)


def _dropped_notice(encoder: Encoder, dropped: list[Product], n: int) -> Notice:
    names = listing([f"“{encoder.name(product)}”" for product in dropped])
    is_are, it_they = ("is", "it") if len(dropped) == 1 else ("are", "they")
    variables = [encoder.variables[index] for product in dropped for index, _ in product]
    if n == 1:
        text = "One point is not enough to give a slope."
    elif all(v.low == v.high and len(v.levels or ()) < 2 for v in variables):
        text = f"{names} {is_are} the same in every row, so no slope can be found."
    elif len(encoder.products) > n:
        text = (
            f"The model has {len(encoder.products):,} terms but only {count(n, 'row')},"
            f" so {names} {is_are} dropped."
        )
    else:
        text = f"{names} can be worked out from earlier terms, so {it_they} {is_are} dropped."
    return Notice("warning", "redundant", text)
