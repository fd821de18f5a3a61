"""What a method gives back: a model, which holds no data, predicts, and is what gets saved."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from model.core.arrays import Array, Floats
from model.core.distributions import t_critical
from model.core.expressions.tree import evaluate, names_in
from model.core.notices import Notice, Undefined
from model.data.categories import Categories
from model.data.receipt import Conventions
from model.fitting.rows import Columns, Input
from model.fitting.spec import Spec

NO_RESIDUAL_DF = Undefined("There are only as many rows as terms, so none is left to show error.")
ON_THE_WAY = Undefined("Standard errors belong to the exact fit alone.")


@dataclass(frozen=True)
class Uncertainty:
    root: Floats  # times its transpose, the covariance of the model's `coefficients`
    s: float
    degrees_of_freedom: int | None  # None for the normal distribution


@dataclass(frozen=True)
class Model(ABC):
    spec: Spec
    inputs: Mapping[str, Input]
    n: int
    conventions: Conventions = field(default_factory=Conventions, kw_only=True)

    @abstractmethod
    def is_whole(self) -> bool:
        """Whether the parts agree with each other, as they may not in a damaged file."""

    def held(self, size: int, given: Columns) -> Columns:
        """The given columns, and every other predictor at its typical value."""
        columns = dict(given)
        for name in self.spec.predictors:
            if name not in columns:
                typical = self.inputs[name].typical
                is_text = isinstance(typical, str)
                columns[name] = (
                    Categories(np.zeros(size, int), (str(typical),))
                    if is_text
                    else np.full(size, typical)
                )
        return columns


@dataclass(frozen=True)
class Labeller(Model):
    """A model that gives each row a class, a cluster or some scores."""

    @abstractmethod
    def apply(self, columns: Columns, size: int) -> dict[str, Array]: ...

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.spec.predictors if self.inputs[name].kind != "text"]


@dataclass(frozen=True)
class NumberModel(Model):
    """A model that predicts a number from coefficients."""

    coefficients: Floats  # in whatever form predicts accurately
    # Every term in the table's own units. One that was dropped as redundant has no estimate.
    estimates: tuple[tuple[str, float | None], ...]
    uncertainty: Uncertainty | Undefined

    @abstractmethod
    def predict(self, columns: Columns, size: int) -> Floats:
        """NaN for a row that lacks a value, or has one that the model can't take."""

    @abstractmethod
    def jacobian(self, columns: Columns, size: int) -> Floats:
        """How each row's prediction changes with each coefficient."""

    @abstractmethod
    def squared_lengths(self, columns: Columns, size: int, root: Floats) -> Floats:
        """|j root|² for each row j of the Jacobian, without ever holding it whole."""

    @abstractmethod
    def in_table_units(self, change: Floats) -> Floats:
        """What a change of the coefficients, or several side by side, does to the estimates."""

    @abstractmethod
    def moved(self, change: Floats) -> Self:
        """The same model with `change` added to its coefficients."""

    @abstractmethod
    def equation(self, spread: float, least_digits: int = 6) -> str:
        """`spread` is the size of the response's variation, which decides the digits needed."""

    @property
    def everywhere(self) -> Self:
        """The same, with a value even where the data give none: a place to draw a point from."""
        return self

    @property
    def constants(self) -> Mapping[str, float]:
        """Parameters that were fixed, and not estimated."""
        return {}

    @property
    def plain_coefficients(self) -> Floats:
        return np.array([estimate for _, estimate in self.estimates if estimate is not None])

    def variances(self, columns: Columns, size: int) -> tuple[Floats, Floats]:
        """Of the predicted mean, and of one new observation about it; NaN where unknown."""
        if isinstance(self.uncertainty, Undefined):
            return np.full(size, np.nan), np.full(size, np.nan)
        scatter = np.full(size, self.uncertainty.s**2)
        if (weights := self.spec.weights) is not None:
            known = all(isinstance(columns.get(name), np.ndarray) for name in names_in(weights))
            values = evaluate(weights, columns, size) if known else np.full(size, np.nan)
            values = np.where(np.isfinite(values) & (values > 0), values, np.nan)
            scatter *= values**2 if self.spec.weights_are_deviations else 1 / values
        return self.squared_lengths(columns, size, self.uncertainty.root), scatter

    @property
    def critical(self) -> float:
        """The multiple of a standard error that gives a 95% interval."""
        known = isinstance(self.uncertainty, Uncertainty)
        return t_critical(self.uncertainty.degrees_of_freedom) if known else np.nan  # type: ignore[union-attr]

    def intervals(self, columns: Columns, size: int) -> dict[str, Floats]:
        """Predictions, with 95% intervals for the mean (ci) and for one new row (pi)."""
        value = self.predict(columns, size)
        of_mean, scatter = self.variances(columns, size)
        with np.errstate(invalid="ignore", over="ignore"):
            mean = self.critical * np.sqrt(of_mean)
            new = self.critical * np.sqrt(of_mean + scatter)
            return {
                "value": value,
                "ci_low": value - mean,
                "ci_high": value + mean,
                "pi_low": value - new,
                "pi_high": value + new,
            }


@dataclass(frozen=True)
class PenaltyPath:
    """How a penalty shrinks the coefficients, and how well each penalty predicts."""

    penalties: Floats  # descending
    coefficients: Floats  # of standardised columns, a row for each penalty
    errors: Floats  # cross-validated RMSE
    chosen: float


@dataclass(frozen=True)
class Fit:
    """A model, and what its method learnt about the rows on the way."""

    model: NumberModel
    residuals: Floats
    factor: Floats | None = None  # R, with RᵀR = JᵀWJ, when the squares are all that is minimised
    notices: tuple[Notice, ...] = ()
    explained: float | None = None  # the explained sum of squares, where it is known directly
    path: PenaltyPath | None = None
