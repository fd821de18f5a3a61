"""Ridge, lasso and elastic net, on standardised columns.

They minimise Σ(y − ŷ)² / 2n + penalty × (mix × Σ|b| + (1 − mix) × Σb² / 2). All of it, the choice
of the penalty included, is done on cross-products, so the rows are passed over only once.
"""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from model.core import progress
from model.core.arrays import Floats
from model.core.notices import Notice, Refusal, Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.encoder import Encoder, round_centre
from model.fitting.fit import NumberFit
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.options import Options, option
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.fitting.splits import fold_products, folds_of
from model.methods.linear.losses import SquaredLoss
from model.methods.linear.result import WITH_FORMULA, Linear
from model.methods.linear.shrinkage import PENALTIES, CrossProducts
from model.results.complexity import rmse
from model.views.charts import Chart, ErrorCurves, PenaltyPath
from model.views.descent import Scaling
from model.views.sheet import Entry
from model.views.view import Axis

FOLDS = 5
SCORED_ROWS = 20_000  # enough to draw the error at each penalty
BIASED = Undefined(
    _("A penalty biases the estimates, so the usual standard errors would not be valid.")
)


@dataclass(frozen=True)
class RidgeOptions(Options):
    penalty: float | None = option(
        None,
        _("Penalty λ"),
        help=_("default: chosen by cross-validation"),
        between=(0, math.inf),
        place="own",
        tuning=True,
    )

    @property
    def lasso_share(self) -> float:
        return 0.0

    @property
    def charge(self) -> str:
        return "λ Σb² / 2"


@dataclass(frozen=True)
class LassoOptions(RidgeOptions):
    @property
    def lasso_share(self) -> float:
        return 1.0

    @property
    def charge(self) -> str:
        return "λ Σ|b|"


@dataclass(frozen=True)
class ElasticNetOptions(RidgeOptions):
    mix: float = option(
        0.5, _("Lasso share"), help=_("the lasso's share of an elastic net"), between=(0, 1)
    )

    @property
    def lasso_share(self) -> float:
        return self.mix

    @property
    def charge(self) -> str:
        return f"λ ({rounded(self.mix)} Σ|b| + {rounded(1 - self.mix)} Σb² / 2)"


@dataclass(frozen=True)
class PenalisedFit(NumberFit):
    model: LinearModel
    path: PenaltyPath
    candidates: Floats  # the model's coefficients at each of the path's penalties


class Penalised(Linear):
    has_squares, has_errors, is_biased = True, False, True
    fit: PenalisedFit | None

    @property
    def size(self) -> Entry:
        """Without those that the penalty has removed."""
        return float(np.count_nonzero(self.model.coefficients))

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"penalty": self.fit and self.fit.path.chosen}

    def how(self) -> list[str]:
        assert self.fit
        said = (
            _("The penalty λ was {penalty}, chosen by cross-validation.")
            if self.spec.options.penalty is None
            else _("The penalty λ was {penalty}.")
        )
        return [said.format(penalty=rounded(self.fit.path.chosen)), objective(self.spec)]

    def by_penalty(self) -> ErrorCurves:
        assert self.fit and self.training
        path, candidates = self.fit.path, self.fit.candidates

        def scored(rows: Rows) -> Floats:
            rows = rows.sample(SCORED_ROWS)
            design = self.model.encoder.design(rows.columns, len(rows))
            known = np.isfinite(self.model.predict(rows.columns, len(rows)))
            return np.array([rmse((rows.y - design.times(each))[known]) for each in candidates])

        errors = {"train": scored(self.training), "cross_validation": path.errors}
        errors |= {"test": scored(self.test)} if self.test else {}
        return ErrorCurves(Axis(_("penalty λ"), log=True), path.penalties, errors, path.chosen)

    def charts(self) -> list[Chart]:
        return [*super().charts(), *([self.fit.path] if self.fit else [])]


def _ridge_loss(fit: PenalisedFit, rows: Rows, scaling: Scaling | None) -> SquaredLoss:
    return SquaredLoss(fit, rows, scaling, fit.path.chosen)


class Ridge(Penalised):
    losses: ClassVar = {"squared": _ridge_loss}


def objective(spec: Spec) -> str:
    """Programs differ in the penalty's scale, so it is stated wherever the penalty is."""
    squares = "Σw(y − ŷ)² / 2Σw" if spec.weights else "Σ(y − ŷ)² / 2n"
    text = _("The fit minimises {loss}, with each b per SD of its column.")
    return text.format(loss=f"{squares} + {spec.options.charge}")


def fit(spec: Spec, rows: Rows, previous: PenalisedFit | None = None) -> PenalisedFit:
    mix, penalty = spec.options.lasso_share, spec.options.penalty
    encoder = Encoder.learn(spec, rows)
    design = encoder.design(rows.columns, len(rows))
    if design.width == spec.intercept or len(rows) < 3:
        raise Refusal(_("A penalty needs a predictor and at least 3 rows."))
    centre = round_centre(rows.y) if spec.intercept else 0.0
    folds = folds_of(len(rows), min(FOLDS, len(rows)), spec.seed)
    weights = None if rows.weights is None else rows.weights / rows.weights.mean()
    grams = fold_products(
        design, folds, lambda span: design.weighted_block(span, rows.y, centre, weights)
    )
    shares = np.bincount(folds, weights)
    whole = CrossProducts(grams.sum(axis=0), shares.sum(), spec.intercept, mix)

    if previous:  # in a drag, the search waits for the release
        path = replace(previous.path, chosen=previous.path.chosen if penalty is None else penalty)
        candidates = previous.candidates
    else:
        penalties = whole.penalties()
        squares = np.zeros(PENALTIES)
        for gram, share in zip(grams, shares, strict=True):
            progress.report()
            rest = CrossProducts(
                grams.sum(axis=0) - gram, shares.sum() - share, spec.intercept, mix
            )
            misses = np.column_stack(
                [-rest.unstandardised(rest.path(penalties, 1e-5)), np.ones(PENALTIES)]
            )
            squares += np.einsum("ij,ij->i", misses @ gram, misses)
        errors = np.sqrt(squares.clip(min=0) / shares.sum())
        chosen = float(penalties[errors.argmin()]) if penalty is None else penalty
        path = PenaltyPath(
            penalties,
            whole.path(penalties, 1e-5),
            errors,
            chosen,
            tuple(map(encoder.name, encoder.products[spec.intercept :])),
        )
        candidates = whole.unstandardised(path.coefficients)
        candidates[:, 0] += centre

    approach = np.append(path.penalties[path.penalties > path.chosen][::4], path.chosen)
    coefficients = whole.unstandardised(whole.path(approach, 1e-12))[-1]
    residuals = (rows.y - centre) - design.times(coefficients)
    coefficients[0] += centre
    flat = [
        f"“{encoder.name(p)}”"
        for p, still in zip(encoder.products[spec.intercept :], whole.constant, strict=True)
        if still
    ]
    notices = []
    if flat:
        text = ngettext(
            "{names} never varies, and gets no coefficient.",
            "{names} never vary, and get no coefficient.",
            len(flat),
        ).format(names=listing(flat))
        notices.append(Notice("warning", "redundant", text))
    if not whole.settled:
        text = _("The fit had not settled when it was stopped; a larger penalty would help.")
        notices.append(Notice("warning", "not-converged", text))
    text = (
        _("The penalty λ is {penalty}, chosen by cross-validation.")
        if penalty is None
        else _("The penalty λ is {penalty}, as set.")
    ).format(penalty=rounded(path.chosen, 3))
    notices.append(Notice("info", "penalty", f"{text} {objective(spec)}"))
    model = LinearModel.of(spec, rows, encoder, coefficients, BIASED)
    return PenalisedFit(model, residuals, path, candidates, notices=tuple(notices))


def _method(
    key: str, label: str, description: str, options: type[Options], result: type[Penalised]
) -> Method:
    return Method(key, label, description, fit, LinearModel, result, options, WITH_FORMULA, True)


RIDGE = _method(
    "ridge", _("Ridge"), _("ridge regression on standardised predictors"), RidgeOptions, Ridge
)
LASSO = _method(
    "lasso", _("Lasso"), _("the lasso on standardised predictors"), LassoOptions, Penalised
)
ELASTIC_NET = _method(
    "elastic-net",
    _("Elastic net"),
    _("the elastic net on standardised predictors"),
    ElasticNetOptions,
    Penalised,
)
