"""The statistics of a whole fit. Each one's key, label, meaning and formula stand here once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Floats
from model.linear import Fit
from model.notices import Undefined, Value
from model.stats.distributions import f_upper
from model.stats.terms import PERFECT


class NoValue(Exception):
    """Raised, with the reason, by a statistic that is undefined."""


@dataclass(frozen=True)
class Statistic:
    key: str
    label: str
    meaning: str
    formula: str
    compute: Callable[["Errors"], float]

    @property
    def tooltip(self) -> str:
        return f"{self.meaning}\n{self.formula}"


STATISTICS: dict[str, Statistic] = {}


@dataclass(frozen=True)
class Errors:
    """Observed values and how far a model misses them. `fit` is set if it was made on them."""

    y: Floats
    residuals: Floats
    weights: Floats | None = None
    fit: Fit | None = None

    def __getitem__(self, key: str) -> Value:
        try:
            value = float(STATISTICS[key].compute(self))
        except NoValue as reason:
            return Undefined(str(reason))
        return value if math.isfinite(value) else Undefined("It is too large to compute.")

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
    def median_size(self) -> float:
        sizes, middle = np.abs(self.residuals), self.n // 2
        sizes.partition(middle)
        return float(sizes[middle] if self.n % 2 else (sizes[middle] + sizes[:middle].max()) / 2)

    @property
    def terms(self) -> int:
        if self.fit is None or self.fit.factor is None:
            raise NoValue("It is defined only for a least-squares fit, on its own rows.")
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


Compute = Callable[[Errors], float]


def statistic(label: str, meaning: str, formula: str) -> Callable[[Compute], Compute]:
    """List a function as a statistic, under its own name."""

    def register(compute: Compute) -> Compute:
        STATISTICS[compute.__name__] = Statistic(compute.__name__, label, meaning, formula, compute)
        return compute

    return register


def label_of(key: str, errors: Errors) -> str:
    uncentred = key in ("r2", "adj_r2", "ss_total") and not errors.centred
    return STATISTICS[key].label + (" (uncentred)" if uncentred else "")


@statistic(
    "r",
    "The correlation: how closely the points follow the line, from −1 to 1. With several terms, it"
    " is the correlation of observed with fitted values.",
    "Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²)",
)
def r(e: Errors) -> float:
    if not e.centred:
        raise NoValue("A correlation needs a model with an intercept.")
    if not e.slopes or e.fit is None:
        raise NoValue("There is no slope, so there is no correlation.")
    sign = e.fit.model.coefficients[1] if e.slopes == 1 else 1.0
    return math.copysign(math.sqrt(r2(e)), sign)


@statistic(
    "R²",
    "The share of the response's variation that the model explains.",
    "1 − Σ(y − ŷ)² / Σ(y − ȳ)²",
)
def r2(e: Errors) -> float:
    e.require_variation()
    return min(ss_model(e) / e.total_squares, 1.0)


@statistic(
    "Adjusted R²",
    "R² with a charge for each term, so that a useless one tends to lower it.",
    "1 − (1 − R²)(n − 1) / (n − p)",
)
def adj_r2(e: Errors) -> float:
    return 1 - (1 - r2(e)) * (e.n - e.centred) / e.spare


@statistic("MAE", "Mean absolute error: the average size of a miss.", "Σ|y − ŷ| / n")
def mae(e: Errors) -> float:
    return float(np.abs(e.residuals).mean())


@statistic(
    "Median AE",
    "Median absolute error: half of the misses are smaller than this, whatever the outliers do.",
    "median |y − ŷ|",
)
def median_ae(e: Errors) -> float:
    return e.median_size


@statistic("MSE", "Mean squared error: the average area of the squares.", "Σ(y − ŷ)² / n")
def mse(e: Errors) -> float:
    return (e.residual_squares if e.weights is None else float(e.residuals @ e.residuals)) / e.n


@statistic(
    "RMSE",
    "Root mean squared error: the side of the average square, in the response's units.",
    "√(Σ(y − ŷ)² / n)",
)
def rmse(e: Errors) -> float:
    return math.sqrt(mse(e))


@statistic(
    "S",
    "The standard error of the regression: the typical scatter about the true line, allowing for"
    " the p coefficients that were fitted.",
    "√(Σ(y − ŷ)² / (n − p))",
)
def s(e: Errors) -> float:
    return math.sqrt(e.residual_squares / e.spare)


@statistic("Total SS", "The total area of the squares about the mean.", "Σ(y − ȳ)²")
def ss_total(e: Errors) -> float:
    return e.total_squares


@statistic("Explained SS", "The area that the model removes from the mean's squares.", "Σ(ŷ − ȳ)²")
def ss_model(e: Errors) -> float:
    if e.fit is None or e.fit.factor is None or e.residual_squares < e.total_squares / 2:
        return e.total_squares - e.residual_squares
    # When little is explained, that difference would cancel.
    explained = (e.fit.factor @ e.fit.model.coefficients)[int(e.centred) :]
    return float(explained @ explained)


@statistic("Residual SS", "The total area of the squares that are left.", "Σ(y − ŷ)²")
def ss_residual(e: Errors) -> float:
    return e.residual_squares


@statistic(
    "F",
    "The variation explained per predictor, against the variation left per spare row.",
    "(explained SS / (p − 1)) / (residual SS / (n − p))",
)
def f(e: Errors) -> float:
    if not e.slopes:
        raise NoValue("There is no predictor to test.")
    spare = e.spare
    e.require_error()
    return ss_model(e) / e.slopes / (e.residual_squares / spare)


@statistic(
    "p of F",
    "The chance of an F this large if no predictor had anything to do with the response.",
    "P(F(p − 1, n − p) ≥ F)",
)
def f_p_value(e: Errors) -> float:
    return f_upper(f(e), e.slopes, e.spare)


@statistic(
    "Log-likelihood",
    "How probable the data are under the model with normal errors, as a logarithm.",
    "−(n / 2)(log(2π × residual SS / n) + 1)",
)
def log_likelihood(e: Errors) -> float:
    _ = e.spare
    e.require_error()
    weights = 0.0 if e.weights is None else float(np.log(e.weights).sum())
    return (weights - e.n * (math.log(2 * math.pi * e.residual_squares / e.n) + 1)) / 2


@statistic(
    "AIC",
    "Akaike's criterion: of two models of the same rows, the lower should predict better.",
    "2p − 2 × log-likelihood",
)
def aic(e: Errors) -> float:
    return 2 * e.terms - 2 * log_likelihood(e)


@statistic(
    "BIC",
    "The Bayesian criterion: like AIC, with a heavier charge for each term.",
    "p log n − 2 × log-likelihood",
)
def bic(e: Errors) -> float:
    return e.terms * math.log(e.n) - 2 * log_likelihood(e)


@statistic(
    "Durbin-Watson",
    "Near 2 if neighbouring rows, in the file's order, miss independently; near 0 if alike.",
    "Σ(eᵢ − eᵢ₋₁)² / Σeᵢ²",
)
def durbin_watson(e: Errors) -> float:
    e.require_error()
    steps = np.diff(e.weighted)
    return float(steps @ steps) / e.residual_squares


# What can be said of any prediction, whoever made it.
ERROR_KEYS = ("r2", "mae", "median_ae", "mse", "rmse")
