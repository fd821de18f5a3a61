"""Ordinary and weighted least squares."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from model.core.arrays import EPSILON, Array, Floats, thinned
from model.core.notices import Undefined
from model.core.translation import _
from model.document.document import Document
from model.fitting.encoder import Design, Encoder, round_centre
from model.fitting.fit import Fit, SquaresFit
from model.fitting.formula import formula_text
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.model import NO_RESIDUAL_DF, Uncertainty
from model.fitting.options import Options, option
from model.fitting.redundancy import dropped_notices, solve_without_redundant
from model.fitting.rows import Rows
from model.fitting.solver import FULL_LEVERAGE
from model.fitting.spec import Spec
from model.methods.linear.anova import ANOVA_TYPE, anova
from model.methods.linear.downdating import downdated
from model.methods.linear.losses import AbsoluteLoss, SquaredLoss
from model.methods.linear.redrawing import redrawn
from model.methods.linear.result import WITH_FORMULA, Linear
from model.results.regression import LEADING_FIRST
from model.results.resampling import Draws, Request
from model.views.sheet import Sheet

LINE_KEYS = [*LEADING_FIRST, "r", "s"]


@dataclass(frozen=True)
class LeastSquaresOptions(Options):
    errors: str = option(
        "classical",
        _("Errors"),
        help=_("the kind of standard errors"),
        choices={"classical": _("classical"), "hc3": _("HC3 (robust)")},
    )


@dataclass(frozen=True)
class LeastSquaresFit(SquaresFit):
    model: LinearModel

    def held_out(self, rows: Rows, folds: Array) -> Floats | None:
        return downdated(self.model, self.factor, self.residuals, rows, folds)


class LeastSquares(Linear):
    has_squares = True
    losses: ClassVar = {"squared": SquaredLoss, "absolute": AbsoluteLoss}
    schemes = "truth", "rows", "shuffle"
    fit: LeastSquaresFit | None

    def draws(self, request: Request) -> Draws:
        assert self.fit and self.training
        return redrawn(self.fit, self.training, request)

    @property
    def brief_keys(self) -> list[str]:
        return LINE_KEYS if is_line(self.document) else super().brief_keys

    def term_tests(self) -> Sheet | None:
        return anova(self.model, self.errors) if self.errors else None

    def as_json(self) -> dict[str, Any]:
        tests = self.term_tests()
        return super().as_json() | {"anova_type": ANOVA_TYPE, "anova": tests and tests.records()}

    @property
    def summary(self) -> str:
        return formula_text(self.spec)

    @property
    def description(self) -> str:
        return _("weighted least squares") if self.spec.weights else super().description

    def how(self) -> list[str]:
        said = [
            _("Standard errors are robust (HC3); intervals are at 95%, from the t distribution.")
            if self.spec.options.errors == "hc3"
            else _("Standard errors are classical; intervals are at 95%, from the t distribution.")
        ]
        if len(self.spec.terms) > 1:
            said.append(_("Each term was tested after all those that do not contain it (type II)."))
        return said


def is_line(document: Document) -> bool:
    """Whether it is the textbook case: one numeric predictor, and an intercept."""
    spec, factors = document.spec, document.spec.factors
    numeric = all(document.table[name].kind != "text" for name in spec.predictors)
    return spec.intercept and len(factors) == 1 and factors[0][1:] == (1, False) and numeric


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> LeastSquaresFit:
    robust = spec.options.errors == "hc3"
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
            if robust
            else s * solution.inverse
        )
        uncertainty = root if isinstance(root, Undefined) else Uncertainty(root, s, residual_df)
    model = LinearModel.of(spec, rows, design.encoder, centred, uncertainty, full)
    # When little is explained, total less residual would cancel.
    explained = (solution.factor @ (high * matters))[int(spec.intercept) :]
    return LeastSquaresFit(
        model,
        residuals,
        solution.factor,
        design.encoder,
        float(explained @ explained),
        robust,
        notices=dropped_notices(full, design.encoder, len(rows)),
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
            return Undefined(_("A row has leverage 1, and HC3 errors are undefined then."))
        rows *= residuals[span] / (1 - leverage)
        meat += rows @ rows.T
    sizes, axes = np.linalg.eigh(meat)
    return inverse @ (axes * np.sqrt(sizes.clip(min=0)))


def is_rounding(squares: float, parts: Floats, rows: Rows, intercept: float) -> bool:
    """Whether the residuals are only the error of writing decimals in binary: a perfect fit."""
    if squares > 1e-20 * float(parts @ parts):
        return False
    total_weight = len(rows) if rows.weights is None else rows.weights.sum()
    size = (np.abs(rows.y).max() + abs(intercept)) * total_weight**0.5 + parts.sum()
    return bool(squares**0.5 <= EPSILON * size)


OLS = Method(
    "ols",
    _("Least squares"),
    _("ordinary least squares"),
    fit,
    LinearModel,
    LeastSquares,
    LeastSquaresOptions,
    WITH_FORMULA,
)
