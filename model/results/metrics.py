"""The statistics of a whole fit. Each one's key, label, meaning and formula stand here once."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from model.core.arrays import Floats, total
from model.core.distributions import chi_squared_upper, f_upper, kurtosis_score, skew_score
from model.core.notices import Undefined, Value
from model.core.translation import _
from model.fitting.model import Uncertainty
from model.results.sums import NoValue, OtherKind, Sums
from model.results.terms import FEW_CLUSTERS, robust_kind


@dataclass(frozen=True)
class Statistic:
    key: str
    label: str
    meaning: str
    formula: str
    compute: Callable[["Errors"], float]

    weighted: str  # the formula when rows have weights, if it is another

    def tooltip(self, errors: "Errors") -> str:
        meaning, formula = self.meaning, self.formula
        if errors.weights is not None and self.weighted:
            how = WEIGHTED.get(self.key, _("Each row counts by its weight, w."))
            meaning, formula = f"{meaning} {how}", self.weighted
        if not errors.centred:
            formula = NO_INTERCEPT.get(self.key) or UNCENTRED.sub(r"\1", formula)
        if self.key == "f" and errors.fit and errors.fit.squares and errors.fit.squares.robust:
            meaning = _("Wald's test of all the slopes b together, with their {kind} covariance V.")
            meaning = meaning.format(kind=robust_kind(errors.fit.model.spec))
            formula = "bᵀV⁻¹b / (p − 1)" if errors.centred else "bᵀV⁻¹b / p"
        return f"{meaning}\n{formula}"


STATISTICS: dict[str, Statistic] = {}
WEIGHTED = {"s": _("With weights w, it is that of a row whose weight is 1; any other has S / √w.")}
UNCENTRED = re.compile(r"\(([yŷ]) − ȳ\)")
# With no intercept, no degree of freedom goes to the mean.
NO_INTERCEPT = {
    "adj_r2": "1 − (1 − R²) n / (n − p)",
    "f": _("(explained SS / p) / (residual SS / (n − p))"),
    "f_p_value": "P(F(p, n − p) ≥ F)",
}


class Errors(Sums):
    """A model's errors on some rows, which give any statistic by its key."""

    def applies(self, key: str) -> bool:
        """Whether a statistic means anything for this kind of model."""
        return not isinstance(self._outcome(key), OtherKind)

    def __getitem__(self, key: str) -> Value:
        outcome = self._outcome(key)
        if isinstance(outcome, NoValue):
            return Undefined(str(outcome))
        return outcome if math.isfinite(outcome) else Undefined(_("It is too large to compute."))

    @cached_property
    def _outcomes(self) -> dict[str, float | NoValue]:
        return {}

    def _outcome(self, key: str) -> float | NoValue:
        if key not in self._outcomes:
            try:
                self._outcomes[key] = STATISTICS[key].compute(self)
            except NoValue as reason:
                self._outcomes[key] = reason.with_traceback(None)
        return self._outcomes[key]


Compute = Callable[[Errors], float]


def statistic(
    label: str, meaning: str, formula: str, weighted: str = ""
) -> Callable[[Compute], Compute]:
    """List a function as a statistic, under its own name."""

    def register(compute: Compute) -> Compute:
        STATISTICS[compute.__name__] = Statistic(
            compute.__name__, label, meaning, formula, compute, weighted
        )
        return compute

    return register


def label_of(key: str, errors: Errors) -> str:
    uncentred = key in ("r2", "adj_r2", "ss_total") and not errors.centred
    label = STATISTICS[key].label
    return _("{label} (uncentred)").format(label=label) if uncentred else label


@statistic(
    "r",
    _(
        "The correlation: how closely the points follow the line, from −1 to 1. With several terms,"
        " it is the correlation of observed with fitted values."
    ),
    "Σ(x − x̄)(y − ȳ) / √(Σ(x − x̄)² Σ(y − ȳ)²)",
    "Σw(x − x̄)(y − ȳ) / √(Σw(x − x̄)² Σw(y − ȳ)²)",
)
def r(e: Errors) -> float:
    if not e.centred:
        raise NoValue(_("A correlation needs a model with an intercept."))
    if not e.slopes:
        raise NoValue(_("There is no slope, so there is no correlation."))
    is_line = len(e.encoder.products) == 2
    sign = e.least_squares.model.coefficients[1] if is_line else 1.0
    return math.copysign(math.sqrt(r2(e)), sign)


@statistic(
    "R²",
    _("The share of the response's variation that the model explains."),
    "1 − Σ(y − ŷ)² / Σ(y − ȳ)²",
    "1 − Σw(y − ŷ)² / Σw(y − ȳ)²",
)
def r2(e: Errors) -> float:
    e.require_variation()
    return min(ss_model(e) / e.total_squares, 1.0)


@statistic(
    _("Adjusted R²"),
    _("R² with a charge for each term, so that a useless one tends to lower it."),
    "1 − (1 − R²)(n − 1) / (n − p)",
)
def adj_r2(e: Errors) -> float:
    return 1 - (1 - r2(e)) * (e.n - e.centred) / e.residual_df


@statistic(_("MAE"), _("Mean absolute error: the average size of a miss."), "Σ|y − ŷ| / n")
def mae(e: Errors) -> float:
    return total(lambda span: np.abs(e.residuals[span]), e.n) / e.n


@statistic(
    _("Median AE"),
    _("Median absolute error: half of the misses are smaller than this, whatever the outliers do."),
    _("median |y − ŷ|"),
)
def median_ae(e: Errors) -> float:
    return e.median_size


@statistic(_("MSE"), _("Mean squared error: the average area of the squares."), "Σ(y − ŷ)² / n")
def mse(e: Errors) -> float:
    return (e.residual_squares if e.weights is None else float(e.residuals @ e.residuals)) / e.n


@statistic(
    _("RMSE"),
    _("Root mean squared error: the side of the average square, in the response's units."),
    "√(Σ(y − ŷ)² / n)",
)
def rmse(e: Errors) -> float:
    return math.sqrt(mse(e))


@statistic(
    "S",
    _(
        "The standard error of the regression: the typical scatter about the true line, allowing"
        " for the p coefficients that were fitted."
    ),
    "√(Σ(y − ŷ)² / (n − p))",
    "√(Σw(y − ŷ)² / (n − p))",
)
def s(e: Errors) -> float:
    return math.sqrt(e.residual_squares / e.residual_df)


@statistic(
    _("Total SS"), _("The total area of the squares about the mean."), "Σ(y − ȳ)²", "Σw(y − ȳ)²"
)
def ss_total(e: Errors) -> float:
    return e.total_squares


@statistic(
    _("Explained SS"),
    _("The area that the model removes from the mean's squares."),
    "Σ(ŷ − ȳ)²",
    "Σw(ŷ − ȳ)²",
)
def ss_model(e: Errors) -> float:
    known = e.fit.squares.explained if e.fit and e.fit.squares else None
    if known is None or e.residual_squares < e.total_squares / 2:
        return e.total_squares - e.residual_squares
    return known


@statistic(
    _("Residual SS"), _("The total area of the squares that are left."), "Σ(y − ŷ)²", "Σw(y − ŷ)²"
)
def ss_residual(e: Errors) -> float:
    return e.residual_squares


@statistic(
    "F",
    _("The variation explained per predictor, against the variation left per spare row."),
    _("(explained SS / (p − 1)) / (residual SS / (n − p))"),
)
def f(e: Errors) -> float:
    if not e.slopes:
        raise NoValue(_("There is no predictor to test."))
    residual_df, model, _linear = e.residual_df, e.least_squares.model, e.encoder
    e.require_error()
    if not isinstance(model.uncertainty, Uncertainty):
        raise NoValue(model.uncertainty.reason)
    if e.least_squares.robust:  # Wald's test, as the sums of squares assume an even spread
        if e.slopes > (model.uncertainty.degrees_of_freedom or residual_df) and model.spec.cluster:
            raise NoValue(FEW_CLUSTERS.reason)
        first = int(e.centred)
        root, slopes = model.uncertainty.root[first:], model.coefficients[first:]
        scores = np.linalg.lstsq(root, slopes, rcond=0)[0]
        return float(scores @ scores) / e.slopes
    return ss_model(e) / e.slopes / (e.residual_squares / residual_df)


@statistic(
    _("p of F"),
    _("The chance of an F this large if no predictor had anything to do with the response."),
    "P(F(p − 1, n − p) ≥ F)",
)
def f_p_value(e: Errors) -> float:
    score, known = f(e), e.least_squares.model.uncertainty
    return f_upper(score, e.slopes, cast(Uncertainty, known).degrees_of_freedom or e.residual_df)


@statistic(
    _("Log-likelihood"),
    _("How probable the data are under the model with normal errors, as a logarithm."),
    _("−(n / 2)(log(2π × residual SS / n) + 1)"),
    _("−(n / 2)(log(2π × residual SS / n) + 1) + Σlog(w) / 2"),
)
def log_likelihood(e: Errors) -> float:
    _enough = e.residual_df
    e.require_error()
    weights = 0.0 if e.weights is None else float(np.log(e.weights).sum())
    return (weights - e.n * (math.log(2 * math.pi * e.residual_squares / e.n) + 1)) / 2


@statistic(
    "AIC",
    _("Akaike's criterion: of two models of the same rows, the lower should predict better."),
    _("2p − 2 × log-likelihood"),
)
def aic(e: Errors) -> float:
    return 2 * e.terms - 2 * log_likelihood(e)


@statistic(
    "BIC",
    _("The Bayesian criterion: like AIC, with a heavier charge for each term."),
    _("p log n − 2 × log-likelihood"),
)
def bic(e: Errors) -> float:
    return e.terms * math.log(e.n) - 2 * log_likelihood(e)


@statistic(
    _("Durbin-Watson"),
    _("Near 2 if neighbouring rows, in the file's order, miss independently; near 0 if alike."),
    "Σ(eᵢ − eᵢ₋₁)² / Σeᵢ²",
)
def durbin_watson(e: Errors) -> float:
    e.require_error()
    later, earlier = e.weighted[1:], e.weighted[:-1]
    return total(lambda span: np.square(later[span] - earlier[span]), e.n - 1) / e.residual_squares


@statistic(
    _("Skew"), _("How lopsided the residuals are; 0 for a normal distribution."), "m₃ / m₂^1.5"
)
def skew(e: Errors) -> float:
    return e.moments[0]


@statistic(
    _("Kurtosis"), _("How heavy the residuals' tails are; 3 for a normal distribution."), "m₄ / m₂²"
)
def kurtosis(e: Errors) -> float:
    return e.moments[1]


@statistic(
    _("Jarque-Bera"),
    _("How far skew and kurtosis are from those of normal residuals."),
    _("n (skew² + (kurtosis − 3)² / 4) / 6"),
)
def jarque_bera(e: Errors) -> float:
    return e.n * (skew(e) ** 2 + (kurtosis(e) - 3) ** 2 / 4) / 6


@statistic(
    _("p of Jarque-Bera"),
    _("The chance of so large a value if the errors were normal."),
    "P(χ²(2) ≥ JB)",
)
def jarque_bera_p_value(e: Errors) -> float:
    return chi_squared_upper(jarque_bera(e), 2)


@statistic(
    _("Omnibus"),
    _("D'Agostino and Pearson's test of normal residuals, better for few rows."),
    _("z(skew)² + z(kurtosis)²"),
)
def omnibus(e: Errors) -> float:
    if e.n < 8:
        raise NoValue(_("It needs at least 8 rows."))
    return skew_score(skew(e), e.n) ** 2 + kurtosis_score(kurtosis(e), e.n) ** 2


@statistic(
    _("p of omnibus"),
    _("The chance of so large a value if the errors were normal."),
    _("P(χ²(2) ≥ omnibus)"),
)
def omnibus_p_value(e: Errors) -> float:
    return chi_squared_upper(omnibus(e), 2)


@statistic(
    _("Breusch-Pagan"),
    _("How much the residuals' spread changes with the predictors (Koenker's form)."),
    _("n × R² of e² on the predictors"),
)
def breusch_pagan(e: Errors) -> float:
    return e.n * e.spread_explained


@statistic(
    _("p of Breusch-Pagan"),
    _("The chance of so large a value if the spread were even."),
    "P(χ²(p − 1) ≥ BP)",
)
def breusch_pagan_p_value(e: Errors) -> float:
    return chi_squared_upper(breusch_pagan(e), e.slopes)


@statistic(
    _("Condition number"),
    _("Large when predictors overlap, or differ greatly in size."),
    _("largest / smallest singular value of X"),
)
def condition_number(e: Errors) -> float:
    fit = e.least_squares
    # The smallest singular value is found as the largest of the inverse, where it does not drown.
    inverse = fit.model.in_table_units(fit.inverse)
    return _stretch(fit.plain_factor) * _stretch(inverse)


def _stretch(matrix: Floats) -> float:
    """The largest singular value, in a third of the time that all of them take."""
    size = float(np.abs(matrix).max())
    if not 0 < size < math.inf:
        return size
    return size * math.sqrt(np.linalg.eigvalsh((unit := matrix / size).T @ unit)[-1])


# What can be said of any prediction, whoever made it.
ERROR_KEYS = ("r2", "mae", "median_ae", "mse", "rmse")
