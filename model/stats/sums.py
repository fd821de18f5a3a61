"""What the statistics of a fit are computed from, each part once."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Floats
from model.design.rows import Rows
from model.design.solver import solve
from model.fitted import Fit
from model.linear import LinearModel
from model.stats.terms import PERFECT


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
    fit: Fit | None = None
    rows: Rows | None = None

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def centred(self) -> bool:
        return self.fit is None or self.fit.model.spec.intercept

    @cached_property
    def weighted(self) -> Floats:
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    @cached_property
    def mean(self) -> float:
        return float(self.y[0] + np.average(self.y - self.y[0], weights=self.weights))

    @cached_property
    def residual_squares(self) -> float:
        with np.errstate(over="ignore"):
            return float(self.weighted @ self.weighted)

    @cached_property
    def total_squares(self) -> float:
        deviations = self.y
        if self.centred:
            deviations = self.y - self.y[0]
            deviations -= np.average(deviations, weights=self.weights)
        return float(
            deviations @ (deviations if self.weights is None else deviations * self.weights)
        )

    @cached_property
    def moments(self) -> tuple[float, float]:
        """The skew and the kurtosis of the residuals."""
        self.require_error()
        deviations = (self.weighted - self.weighted.mean()) / math.sqrt(
            self.residual_squares / self.n
        )
        squares = deviations * deviations
        variance = float(squares.mean())
        if variance < 1e-20:
            raise NoValue("The residuals are all the same.")
        return float(squares @ deviations) / self.n / variance**1.5, float(
            squares @ squares
        ) / self.n / variance**2

    @cached_property
    def spread_explained(self) -> float:
        """R² of the squared residuals on the predictors."""
        model, rows, _ = self.linear, self.rows, self.spare
        self.require_error()
        if not self.centred or not self.slopes or rows is None:
            raise NoValue("It needs an intercept and a predictor.")
        squares = self.weighted**2 / (self.residual_squares / self.n)
        if squares.var() < 1e-20:
            return 0.0
        left = solve(model.encoder.design(rows.columns, self.n), squares, 1.0, None).residuals
        return max(1 - float(left @ left) / self.n / float(squares.var()), 0.0)

    @property
    def linear(self) -> LinearModel:
        if not self.terms or self.fit is None or not isinstance(self.fit.model, LinearModel):
            raise OtherKind("It is defined only for a model that is linear in its coefficients.")
        return self.fit.model

    @cached_property
    def median_size(self) -> float:
        sizes, middle = np.abs(self.residuals), self.n // 2
        sizes.partition(middle)
        return float(sizes[middle] if self.n % 2 else (sizes[middle] + sizes[:middle].max()) / 2)

    @property
    def terms(self) -> int:
        if self.fit is None or self.fit.factor is None:
            raise OtherKind("It is defined only for a least-squares fit, on its own rows.")
        return len(self.fit.factor)

    @property
    def slopes(self) -> int:
        return self.terms - self.centred

    @property
    def spare(self) -> int:
        """The residual degrees of freedom."""
        if self.n <= self.terms:
            raise NoValue("There are only as many rows as terms, so none is left to show error.")
        return self.n - self.terms

    def require_error(self) -> None:
        if not self.residual_squares:
            raise NoValue(PERFECT.reason)

    def require_variation(self) -> None:
        if not self.total_squares:
            raise NoValue("The response is the same in every row, so there is nothing to explain.")
