"""What the statistics of a fit are computed from, each part once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.core.arrays import Floats, spans, total
from model.core.translation import _
from model.fitting.encoder import Encoder
from model.fitting.fit import NumberFit, SquaresFit
from model.fitting.rows import Rows
from model.fitting.solver import triangle_of
from model.results.terms import PERFECT


class NoValue(Exception):
    """Raised, with the reason, by a statistic that is undefined."""


class OtherKind(NoValue):
    """It is undefined for every model of this kind."""


@dataclass(frozen=True)
class Sums:
    """Observed values and how far a model misses them. `fit` is set if it was made on them."""

    y: Floats
    residuals: Floats
    weights: Floats | None = None
    fit: NumberFit | None = None
    rows: Rows | None = None
    centred: bool = True  # whether variation is measured about the mean, or about zero

    @property
    def n(self) -> int:
        return len(self.y)

    @cached_property
    def weighted(self) -> Floats:
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def mean(self) -> float:
        return float(self.y[0]) + self._mean_above_first

    @cached_property
    def _mean_above_first(self) -> float:
        """Measured from the first value, so that a large offset costs no digits."""
        weight = self.n if self.weights is None else float(self.weights.sum())
        return self._weighted_sum(lambda y: y - self.y[0]) / weight

    def _weighted_sum(self, of_y: Callable[[Floats], Floats]) -> float:
        y, weights = self.y, self.weights
        return total(lambda s: of_y(y[s]) if weights is None else of_y(y[s]) * weights[s], self.n)

    @cached_property
    def residual_squares(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.weighted @ self.weighted)

    @cached_property
    def total_squares(self) -> float:
        if not self.centred:
            return self._weighted_sum(np.square)
        return self._weighted_sum(lambda y: np.square(y - self.y[0] - self._mean_above_first))

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The skew and the kurtosis of the residuals."""
        self.require_error()
        middle = self.weighted.mean()
        size = math.sqrt(self.residual_squares / self.n)
        sums = np.zeros(3)
        for span in spans(self.n):
            deviations = (self.weighted[span] - middle) / size
            squares = deviations * deviations
            sums += squares.sum(), (squares * deviations).sum(), (squares * squares).sum()
        second, third, fourth = (sums / self.n).tolist()
        if second < 1e-20:
            raise NoValue(_("The residuals are all the same."))
        return third / second**1.5, fourth / second**2

    @cached_property
    def spread_explained(self) -> float:
        """R² of the squared residuals on the predictors."""
        encoder, _enough = self.encoder, self.residual_df
        self.require_error()
        if not self.centred or not self.slopes or self.rows is None:
            raise NoValue(_("It needs an intercept and a predictor."))
        design = encoder.design(self.rows.columns, self.n)
        factor = self.least_squares.factor
        if self.weights is not None:  # this regression is unweighted
            factor = triangle_of(design, self.residuals, 0.0, None)[:-1, :-1]
        size = math.sqrt(self.residual_squares / self.n)
        products, variation = np.zeros(design.width), 0.0
        for span in design.spans():
            excess = np.square(self.weighted[span] / size) - 1
            products += design.block(span) @ excess
            variation += float(np.square(excess).sum())
        if variation < 1e-20 * self.n:
            return 0.0
        return min(float(np.square(np.linalg.solve(factor.T, products)).sum()) / variation, 1.0)

    @property
    def least_squares(self) -> SquaresFit:
        if not self.fit or not self.fit.squares:
            raise OtherKind(_("It is defined only for a least-squares fit, on its own rows."))
        return self.fit.squares

    @property
    def encoder(self) -> Encoder:
        if not self.least_squares.encoder:
            raise OtherKind(_("It is defined only for a model that is linear in its coefficients."))
        return self.least_squares.encoder

    @cached_property
    def median_size(self) -> float:
        sizes, middle = np.abs(self.residuals), self.n // 2
        sizes.partition(middle)
        return float(sizes[middle] if self.n % 2 else (sizes[middle] + sizes[:middle].max()) / 2)

    @property
    def terms(self) -> int:
        return len(self.least_squares.factor)

    @property
    def slopes(self) -> int:
        return self.terms - self.centred

    @property
    def residual_df(self) -> int:
        """The residual degrees of freedom."""
        if self.n <= self.terms:
            raise NoValue(_("There are only as many rows as terms, so none is left to show error."))
        return self.n - self.terms

    def require_error(self) -> None:
        if not self.residual_squares:
            raise NoValue(PERFECT.reason)

    def require_variation(self) -> None:
        if not self.total_squares:
            raise NoValue(
                _("The response is the same in every row, so there is nothing to explain.")
            )
