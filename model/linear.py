"""A fitted linear model. It holds no data, predicts, and is what gets saved."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from model import limits
from model.arrays import Floats
from model.design.encoder import Encoder
from model.design.expression import names_in
from model.design.rows import Columns
from model.notices import Notice, Undefined
from model.spec import Spec
from model.stats.distributions import t_critical
from model.table import Kind


@dataclass(frozen=True)
class Uncertainty:
    root: Floats  # times its transpose, the covariance of the centred coefficients
    s: float
    degrees_of_freedom: int


@dataclass(frozen=True)
class LinearModel:
    spec: Spec
    kinds: Mapping[str, Kind]
    encoder: Encoder
    coefficients: Floats  # of the encoder's centred columns, which is what predicts accurately
    # Every term in the table's own units. One that was dropped as redundant has no estimate.
    estimates: tuple[tuple[str, float | None], ...]
    uncertainty: Uncertainty | Undefined
    n: int

    @property
    def plain_coefficients(self) -> Floats:
        """The estimates of the encoder's products."""
        return np.array([estimate for _, estimate in self.estimates if estimate is not None])

    def is_whole(self) -> bool:
        """Whether the parts agree with each other, as they may not in a damaged file."""
        variables, width = self.encoder.variables, len(self.encoder.products)
        factors = [factor for product in self.encoder.products for factor in product]
        root = None if isinstance(self.uncertainty, Undefined) else self.uncertainty.root
        return (
            self.spec.response is not None
            and set(self.spec.columns) <= set(self.kinds)
            and self.coefficients.shape == self.plain_coefficients.shape == (width,)
            and (root is None or root.shape == (width, width))
            and all(
                v.scale > 0 and set(names_in(v.expression)) <= set(self.spec.predictors)
                for v in variables
            )
            and all(0 <= index < len(variables) and 0 <= n <= limits.TERMS for index, n in factors)
            and all(
                n < len(levels) for i, n in factors if (levels := variables[i].levels) is not None
            )
            and all(
                v.levels is not None or self.kinds[n] != "text"
                for v in variables
                for n in names_in(v.expression)
            )
            and self.encoder.keeping(list(self.encoder.products)) == self.encoder
        )

    def moved(self, change: Floats) -> "LinearModel":
        """The same model with `change` added to its centred coefficients."""
        plain = iter((self.plain_coefficients + self.encoder.to_plain @ change).tolist())
        return replace(
            self,
            coefficients=self.coefficients + change,
            estimates=tuple((n, None if old is None else next(plain)) for n, old in self.estimates),
            uncertainty=Undefined("Standard errors belong to the exact fit alone."),
        )

    def predict(self, columns: Columns, size: int) -> Floats:
        """NaN for a row that lacks a value, or has one that the model can't take."""
        design = self.encoder.design(columns, size)
        predictions = design.times(self.coefficients)
        for values in design.values:
            predictions[~np.isfinite(values)] = np.nan
        return predictions

    def margins(
        self, columns: Columns, size: int, weights: Floats | float = 1.0
    ) -> tuple[Floats, Floats]:
        """Half the width of the 95% intervals: for the mean, and for one new observation."""
        if isinstance(self.uncertainty, Undefined):
            return np.full(size, np.nan), np.full(size, np.nan)
        variance = self.encoder.design(columns, size).squared_lengths(self.uncertainty.root)
        t = t_critical(self.uncertainty.degrees_of_freedom)
        return t * np.sqrt(variance), t * np.sqrt(variance + self.uncertainty.s**2 / weights)


@dataclass(frozen=True)
class Fit:
    """A model, and what its method learnt about the rows on the way."""

    model: LinearModel
    residuals: Floats
    factor: Floats | None = None  # R, with RᵀR = XᵀWX, when the fit is plain least squares
    notices: tuple[Notice, ...] = ()
