"""Solves least squares: by a fast route where that is safe, and otherwise by a careful one."""

from dataclasses import dataclass

import numpy as np

from model.core.arrays import EPSILON, Floats, spans, triangular
from model.fitting import double_double as pairs
from model.fitting.design import Design
from model.fitting.double_double import Pair

ALWAYS_CAREFUL = 30_000  # cells; the careful route costs a few milliseconds at this size
SAFE_CONDITION = 1e3  # the Gram matrix squares this, which leaves the standard errors 10 digits
REDUNDANT = 1e-12  # the share of a column's length that must be its own
MOST_REFINEMENTS = 8
FULL_LEVERAGE = 1 - 1e-10


class Redundant(Exception):
    """Some columns are combinations of earlier ones."""

    def __init__(self, columns: list[int]) -> None:
        self.columns = columns


@dataclass(frozen=True)
class Solution:
    coefficients: Pair
    factor: Floats  # upper triangular R, with RᵀR = XᵀWX
    inverse: Floats  # R⁻¹
    residuals: Floats


def solve(design: Design, y: Floats, centre: float, weights: Floats | None) -> Solution:
    """The coefficients that bring the design closest to `y` − `centre`."""
    if design.size * design.width > ALWAYS_CAREFUL:
        solution = _by_gram_matrix(design, y, centre, weights)
        if solution:
            return solution
    return _by_refined_qr(design, y, centre, weights)


def solve_for_step(design: Design, y: Floats, weights: Floats) -> Solution:
    """For an iteration, which mends its own rounding and needs no residuals."""
    return _by_gram_matrix(design, y, 0.0, weights, True) or _by_refined_qr(design, y, 0.0, weights)


def triangle_of(design: Design, y: Floats, centre: float, weights: Floats | None) -> Floats:
    """The triangular factor of [X y], by QR a block at a time."""
    triangle: Floats = np.zeros((design.width + 1,) * 2)
    for span in design.spans():
        block = design.weighted_block(span, y, centre, weights)
        triangle = triangular(np.hstack([block, triangle.T]).T)
    return triangle


def _by_gram_matrix(
    design: Design, y: Floats, centre: float, weights: Floats | None, is_step: bool = False
) -> Solution | None:
    gram = design.gram(y, centre, weights)
    try:
        factor = np.linalg.cholesky(gram[:-1, :-1]).T.copy()
    except np.linalg.LinAlgError:
        return None
    inverse = np.linalg.inv(factor)
    # The square root of the largest variance inflation factor measures the digits at risk.
    inflation = np.einsum("ij,ij->i", inverse, inverse) * gram.diagonal()[:-1]
    if not np.sqrt(inflation.max()) < SAFE_CONDITION or _too_short(design, factor, weights):
        return None
    coefficients = inverse @ (inverse.T @ gram[:-1, -1])
    if is_step:
        return Solution((coefficients, np.zeros_like(coefficients)), factor, inverse, np.empty(0))
    residuals = design.times(-coefficients)
    for span in spans(design.size):
        residuals[span] += y[span] - centre
    if inflation.max() > 10:
        gradient = design.transposed_times(residuals if weights is None else residuals * weights)
        coefficients = coefficients + inverse @ (inverse.T @ gradient)
    squares = residuals @ (residuals if weights is None else residuals * weights)
    if squares < 1e-10 * gram[-1, -1]:
        return None  # so close a fit leaves its residuals too few digits
    return Solution((coefficients, np.zeros_like(coefficients)), factor, inverse, residuals)


def _by_refined_qr(design: Design, y: Floats, centre: float, weights: Floats | None) -> Solution:
    width = design.width
    triangle = triangle_of(design, y, centre, weights)
    factor = triangle[:-1, :-1]
    if _too_short(design, factor, weights):
        raise Redundant(_redundant_columns(factor, _least_lengths(design, factor, weights)))
    inverse = np.linalg.inv(factor)
    coefficients: Pair = inverse @ triangle[:-1, -1], np.zeros(width)

    # Each pass measures what is left of the normal equations to 32 digits, and corrects for it.
    length = np.linalg.norm(triangle[:, -1])
    for _ in range(MOST_REFINEMENTS):
        residuals, gradient = _residuals_and_gradient(design, y, centre, weights, coefficients)
        shortfall = inverse.T @ gradient
        correction = inverse @ shortfall
        coefficients = pairs.add(coefficients, (correction, np.zeros(width)))
        # The correction is itself good to about 16 digits less those of the condition number.
        doubt = np.linalg.norm(np.abs(factor) @ (np.abs(inverse) @ np.abs(shortfall)))
        if doubt <= 1e-12 * length:
            break
    return Solution(coefficients, factor, inverse, residuals - design.times(correction))


def _residuals_and_gradient(
    design: Design, y: Floats, centre: float, weights: Floats | None, coefficients: Pair
) -> tuple[Floats, Floats]:
    residuals = np.empty(design.size)
    gradient: Pair = np.zeros(design.width), np.zeros(design.width)
    negated = -coefficients[0][:, None], -coefficients[1][:, None]
    for span in design.spans():
        block = design.exact_block(span)
        fitted = pairs.total(pairs.multiply(block, negated), axis=0)
        left = pairs.add(pairs.exact_sum(y[span], -centre), fitted)
        residuals[span] = left[0]
        if weights is not None:
            left = pairs.multiply(left, (weights[span], np.zeros(1)))
        gradient = pairs.add(gradient, pairs.total(pairs.multiply(block, left), axis=1))
    return residuals, gradient[0]


def _too_short(design: Design, factor: Floats, weights: Floats | None) -> bool:
    return not (np.abs(factor.diagonal()) > _least_lengths(design, factor, weights)).all()


def _least_lengths(design: Design, factor: Floats, weights: Floats | None) -> Floats:
    """What each column must add to the earlier ones, if it is to be more than rounding."""
    least: Floats = REDUNDANT * np.linalg.norm(factor, axis=0)
    root_total = np.sqrt(design.size if weights is None else weights.sum())
    for place, product in enumerate(design.encoder.products):
        if len(product) == 1 and product[0][1] == 1:
            variable = design.encoder.variables[product[0][0]]
            least[place] += EPSILON * abs(variable.centre) / variable.scale * root_total
    return least


def _redundant_columns(factor: Floats, least_lengths: Floats) -> list[int]:
    """Gram-Schmidt in the given order, so that of two copies it is the later one that goes."""
    basis = np.empty((len(factor), len(factor)))
    rank, redundant = 0, []
    for place, column in enumerate(factor.T):
        for _ in range(2):
            column = column - (basis[:rank] @ column) @ basis[:rank]
        length = np.linalg.norm(column)
        # Twice the bound, so that whatever the QR factor found too short is found here as well.
        if length > 2 * least_lengths[place]:
            basis[rank] = column / length
            rank += 1
        else:
            redundant.append(place)
    return redundant
