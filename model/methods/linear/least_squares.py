"""Ordinary and weighted least squares."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

import numpy as np

from model.core.arrays import EPSILON, Array, Floats, thinned
from model.core.expressions.tree import label
from model.core.notices import Notice, Refusal, Undefined
from model.core.translation import _, ngettext
from model.document.document import Document
from model.fitting.encoder import Encoder, round_centre
from model.fitting.fit import Fit, SquaresFit
from model.fitting.formula import formula_text
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.model import NO_RESIDUAL_DF, Uncertainty
from model.fitting.options import Options, option
from model.fitting.redundancy import dropped_notices, solve_without_redundant
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.fitting.splits import clusters_of
from model.methods.linear.anova import anova
from model.methods.linear.downdating import downdated
from model.methods.linear.losses import AbsoluteLoss, SquaredLoss
from model.methods.linear.redrawing import redrawn
from model.methods.linear.remedies import fitting_the_case
from model.methods.linear.result import WITH_FORMULA, Linear
from model.methods.linear.sandwich import Sandwich, usual_lags
from model.methods.linear.term_tests import hypotheses_of, p_value, powers_of
from model.results.regression import LEADING_FIRST, Regression
from model.results.resampling import Draws, Request
from model.results.terms import robust_kind
from model.views.sheet import Sheet

LINE_KEYS = [*LEADING_FIRST, "r", "s"]
ERRORS = {"classical": _("classical"), "hc3": _("HC3 (robust)"), "newey-west": _("Newey-West")}
ENOUGH_CLUSTERS = 15


@dataclass(frozen=True)
class LeastSquaresOptions(Options):
    errors: str = option(
        "classical",
        _("Errors"),
        help=_("the kind of standard errors"),
        choices=ERRORS,
        applies=lambda spec, model: not spec.cluster or spec.options.errors != "classical",
    )
    lags: int | None = option(
        None,
        _("Lags"),
        help=_("for Newey-West errors (default: as many as the residuals call for)"),
        between=(0, 10**7),
        applies=lambda spec, model: spec.options.errors == "newey-west",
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

    def _draws(self, request: Request) -> Draws:
        assert self.fit and self.training
        if self.spec.cluster or self.spec.options.errors == "newey-west":
            text = _(
                "Sampling takes the rows as independent, which {kind} errors say they are not."
            )
            raise Refusal(text.format(kind=robust_kind(self.spec)))
        return redrawn(self.fit, self.training, request)

    @property
    def brief_keys(self) -> list[str]:
        return LINE_KEYS if is_line(self.document) else super().brief_keys

    def checks(self) -> list[Notice]:
        return fitting_the_case(self, super().checks())

    def term_tests(self) -> Sheet | None:
        return anova(self.model, self.errors) if self.errors else None

    def against(self, smaller: Regression) -> float | None:
        """Wald's test of the further terms, which with classical errors is the F test."""
        if not (isinstance(smaller, LeastSquares) and self.fit and self.training and self.errors):
            return None
        full = Encoder.learn(self.spec, self.training)
        own = Encoder.learn(smaller.spec, self.training)
        shared = {own.name(product, levels=False) for product in own.products}
        further = [p for p in full.products if full.name(p, levels=False) not in shared]
        tested = list(dict.fromkeys(powers_of(full, product) for product in further))
        return p_value(self.model, tested, hypotheses_of(self.model, self.training))

    @property
    def summary(self) -> str:
        return formula_text(self.spec)

    @property
    def description(self) -> str:
        return _("weighted least squares") if self.spec.weights else super().description

    def how(self) -> list[str]:
        said = [
            _(
                "Standard errors are robust ({kind}); intervals are at 95%, from the t"
                " distribution."
            ).format(kind=kind)
            if (kind := robust_kind(self.spec))
            else _("Standard errors are classical; intervals are at 95%, from the t distribution.")
        ]
        notices = self.fit.notices if self.fit else ()
        said += [notice.text for notice in notices if notice.code in ("clustered", "lags")]
        if len(self.spec.terms) > 1:
            said.append(_("Each term was tested after all those that do not contain it (type II)."))
        return said


def is_line(document: Document) -> bool:
    """Whether it is the textbook case: one numeric predictor, and an intercept."""
    spec, factors = document.spec, document.spec.factors
    numeric = all(document.table[name].kind != "text" for name in spec.predictors)
    return spec.intercept and len(factors) == 1 and factors[0][1:] == (1, False) and numeric


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> LeastSquaresFit:
    if spec.cluster and spec.options.errors != "classical":
        raise Refusal(
            _("Errors can be clustered or {kind}, but not both.").format(
                kind=ERRORS[spec.options.errors]
            )
        )
    robust = bool(robust_kind(spec))
    notices: list[Notice] = []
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
        uncertainty = Uncertainty(s * solution.inverse, s, residual_df)
        if robust:
            sandwich = Sandwich(design, solution.inverse, rows, weighted)
            uncertainty, notices = _errors(spec, sandwich, rows, weighted, uncertainty)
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
        notices=(*dropped_notices(full, design.encoder, len(rows)), *notices),
    )


def _errors(
    spec: Spec, sandwich: Sandwich, rows: Rows, weighted: Floats, classical: Uncertainty
) -> tuple[Uncertainty | Undefined, list[Notice]]:
    if spec.cluster:
        groups = clusters_of(spec, rows)
        count = int(groups.max()) + 1
        text = _("The errors are clustered by {name}, which has {n} values.")
        text = text.format(name=label(spec.cluster), n=f"{count:,}")
        if is_few := count < ENOUGH_CLUSTERS:
            text = _("{said} With so few, the intervals can be too narrow.").format(said=text)
        root = sandwich.clustered(groups)
        notice = Notice("warning" if is_few else "info", "clustered", text)
        return replace(classical, root=root, degrees_of_freedom=count - 1), [notice]
    if spec.options.errors == "newey-west":
        asked = spec.options.lags
        lags = min(usual_lags(weighted) if asked is None else asked, len(rows) - 1)
        text = ngettext(
            "The errors are Newey-West's, with {n} lag, in the order of the rows.",
            "The errors are Newey-West's, with {n} lags, in the order of the rows.",
            lags,
        )
        notice = Notice("info", "lags", text.format(n=f"{lags:,}"))
        return replace(classical, root=sandwich.newey_west(lags)), [notice]
    found = sandwich.hc3()
    return found if isinstance(found, Undefined) else replace(classical, root=found), []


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
    WITH_FORMULA | {"cluster"},
)
