"""A model holds no data, and is what gets saved. It must only predict; the rest is optional."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from model.core.arrays import Array, Floats, Mask
from model.core.distributions import t_critical
from model.core.expressions.tree import evaluate, names_in
from model.core.notices import Undefined
from model.core.translation import _
from model.data.categories import Categories
from model.data.receipt import Conventions
from model.fitting.forms import ClosedForm, Program
from model.fitting.rows import Columns, Input
from model.fitting.spec import Spec

NO_RESIDUAL_DF = Undefined(
    _("There are only as many rows as terms, so none is left to show error.")
)
FILLED = Undefined(
    _("Numbers that are filled in would understate the errors, so those are withheld.")
)
ON_THE_WAY = Undefined(_("Standard errors belong to the exact fit alone."))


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

    @abstractmethod
    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        """What it says of each row, by key. The first column is missing where it says nothing."""

    @property
    def verdict(self) -> str | None:
        """Which of the columns that it gives is a class."""
        return None

    def headings(self) -> dict[str, str]:
        """What to call those columns for a reader, in order. Empty for a plain number."""
        return {}

    def heights(self, said: Mapping[str, Array]) -> tuple[str, tuple[str, ...], Floats]:
        """What it has `said`, to be drawn: the axis, the lines' names if several, and the lines."""
        return self.headings().get("value", self.spec.response_label), (), said["value"][None]

    def without_data(self, columns: Columns, size: int) -> tuple[Mask, list[str]]:
        """The rows whose values training saw, but never together; and the columns at fault."""
        return np.zeros(size, bool), []

    @property
    def reads_text(self) -> bool:
        return False

    def evidence(self, columns: Columns) -> list[tuple[str, float]]:
        """What decided its verdict on one text."""
        return []

    def expression(self) -> ClosedForm | None:
        """Without this or a program, it is not offered as code."""
        return None

    def program(self) -> Program | None:
        return None

    @property
    def has_expression(self) -> bool:
        return type(self).expression is not Model.expression

    @property
    def has_code(self) -> bool:
        return self.has_expression or type(self).program is not Model.program

    @property
    def numeric(self) -> list[str]:
        return [name for name in self.spec.predictors if self.inputs[name].kind != "text"]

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
class NumberModel(Model):
    """A model that predicts a number."""

    @abstractmethod
    def predict(self, columns: Columns, size: int) -> Floats:
        """NaN for a row that lacks a value, or has one that the model can't take."""

    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        return dict(self.intervals(columns, size))

    @property
    def has_intervals(self) -> bool:
        return False

    def intervals(self, columns: Columns, size: int) -> dict[str, Floats]:
        """Predictions, with 95% intervals for the mean (ci) and for one new row (pi)."""
        ends = dict.fromkeys(("ci_low", "ci_high", "pi_low", "pi_high"), np.full(size, np.nan))
        return {"value": self.predict(columns, size), **ends}

    @property
    def everywhere(self) -> Self:
        """The same, with a value even where the data give none: a place to draw a point from."""
        return self


@dataclass(frozen=True)
class ParametricModel(NumberModel):
    """One that predicts it from coefficients, each with an estimate to report."""

    calibrates: ClassVar[bool] = True  # whether its readings scatter about it as a standard's do

    coefficients: Floats  # in whatever form predicts accurately
    # Every term in the table's own units. One that was dropped as redundant has no estimate.
    estimates: tuple[tuple[str, float | None], ...]
    uncertainty: Uncertainty | Undefined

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
    def equation(self, spread: float, in_full: bool = False) -> str:
        """`spread` is the size of the response's variation, which decides the digits needed."""

    def as_written(self, spread: float) -> list[tuple[str, float, float | None]] | None:
        """The equation's own names, numbers and errors, if those are not the `estimates`."""
        return None

    @property
    def has_intervals(self) -> bool:
        return isinstance(self.uncertainty, Uncertainty)

    @property
    def standard_errors(self) -> Floats | None:
        """Of the `plain_coefficients`."""
        if isinstance(self.uncertainty, Undefined):
            return None
        return np.hypot.reduce(self.in_table_units(self.uncertainty.root), axis=1, initial=0)

    @property
    def line(self) -> tuple[float, float] | None:
        """Its intercept and slope, if the response is just those in one number."""
        return None

    @property
    def constants(self) -> Mapping[str, float]:
        """Parameters that were fixed, and not estimated."""
        return {}

    @property
    def estimated(self) -> list[str]:
        """The names of the `plain_coefficients`."""
        return [name for name, estimate in self.estimates if estimate is not None]

    @property
    def plain_coefficients(self) -> Floats:
        return np.array([estimate for _name, estimate in self.estimates if estimate is not None])

    def variances(self, columns: Columns, size: int) -> tuple[Floats, Floats]:
        """Of the predicted mean, and of one new observation about it; NaN where unknown."""
        if isinstance(self.uncertainty, Undefined):
            return np.full(size, np.nan), np.full(size, np.nan)
        scatter = np.full(size, self.uncertainty.s * self.uncertainty.s)  # ** can raise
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
