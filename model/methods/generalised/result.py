"""A generalised linear model, evaluated on its rows."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from model.core.arrays import Array
from model.core.distributions import chi_squared_upper
from model.core.notices import Undefined
from model.core.text.numbers import rounded, scientific
from model.core.translation import _
from model.fitting.encoder import Encoder
from model.fitting.model import ParametricModel, Uncertainty
from model.fitting.rows import Rows
from model.methods.generalised.anova import analysis_of_deviance
from model.methods.generalised.descent import DevianceLoss
from model.methods.generalised.fit import likelihood_of
from model.methods.generalised.model import GeneralisedModel
from model.results.metrics import Errors
from model.results.parametric import Parametric
from model.results.regression import LEADING, Regression
from model.results.sheets import INTERVAL, terms_sheet
from model.results.terms import TermRow, term_rows
from model.views.sheet import Entry, Heading, Interval, Sheet, Uncertain, listed
from model.views.slicer import Slicer

UNBOUNDED = Undefined(
    _("The fit always improves as this term grows, so it has no finite estimate.")
)
Z = Heading("z", _("Wald's test.\nestimate / std. error"), "statistic")
TOOLTIPS = {
    "std_error": _(
        "How far the estimate would typically move with a fresh sample. W holds the variance that"
        " the model gives each row.\n√diag (XᵀWX)⁻¹"
    ),
    "p_value": _(
        "The chance of a z this far from zero if the true coefficient were zero.\nP(|Z| ≥ |z|)"
    ),
    "ci_low": _("The low end of the 95% confidence interval.\nestimate − z* × std. error"),
    "ci_high": _("The high end of the 95% confidence interval.\nestimate + z* × std. error"),
}
NOTICEABLE = 1.25  # a dispersion that makes a 95% interval cover 92%
RATIO_ENDS = (
    Heading(_("Ratio low"), _("The low end of the ratio's 95% interval.\nexp(95% low)"), "low"),
    Heading(_("Ratio high"), _("The high end of the ratio's 95% interval.\nexp(95% high)"), "high"),
)
STATISTICS = (
    Heading(
        _("Deviance"),
        _(
            "How badly the model fits, counted from a perfect fit."
            "\n2 × (perfect log-likelihood − log-likelihood)"
        ),
        "deviance",
    ),
    Heading(_("Null deviance"), _("The deviance with no predictors."), "null_deviance"),
    Heading(
        _("Pseudo-R²"),
        _("The share of the null deviance that the model removes.\n1 − deviance / null deviance"),
        "pseudo_r2",
    ),
    Heading(
        "AIC",
        _(
            "Of two models of the same rows, the lower should predict better."
            "\n2p − 2 × log-likelihood"
        ),
        "aic",
    ),
    Heading(
        "BIC",
        _("Like AIC, with a heavier charge for each term.\np log n − 2 × log-likelihood"),
        "bic",
    ),
    Heading(_("Log-likelihood"), _("Σ log(chance of each row's own value)"), "log_likelihood"),
    Heading(
        _("p of the model"),
        _(
            "The chance of so large a fall in deviance if no predictor mattered.\nP(χ²(p − 1) ≥"
            " null deviance − deviance)"
        ),
        "lr_p_value",
    ),
)


class Generalised(Parametric):
    has_residuals, is_quick = False, False
    losses: ClassVar = {"deviance": DevianceLoss}
    model: GeneralisedModel

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.drawn, self.look, self.model, None)

    @property
    def descends(self) -> bool:
        return super().descends and not self.model.unbounded

    @cached_property
    def own_errors(self) -> Errors:
        assert self.fit and self.training
        return Errors(
            self.training.y, self.fit.residuals, self.training.weights, None, self.training
        )

    @cached_property
    def dispersion(self) -> float | None:
        """Pearson's, if the rows surely spread more than the family lets them."""
        rows, model = self.training, self.model
        if not (rows and self.fit) or model.unbounded or len(rows) <= len(model.coefficients):
            return None
        residuals, weights = model.family.working(
            model.linear_predictor(rows.columns, len(rows)), rows.y
        )
        squares = np.square(residuals) * weights * (1.0 if rows.weights is None else rows.weights)
        df = len(rows) - len(model.coefficients)
        ratio = float(squares.sum()) / df
        # Rare events give a few huge squares by chance, which the χ² does not allow for.
        is_steady = ratio - 1 > float(squares.std()) / len(rows) ** 0.5
        is_sure = is_steady and chi_squared_upper(ratio * df, df) < 0.005
        return ratio if is_sure and ratio > NOTICEABLE else None

    @cached_property
    def spread(self) -> float:
        return 1.0

    @cached_property
    def terms(self) -> list[TermRow]:
        rows, unbounded = term_rows(self.model), self.model.unbounded
        return [TermRow(t.name, *[UNBOUNDED] * 6) if t.name in unbounded else t for t in rows]

    def tabulated(self, terms: list[TermRow]) -> Sheet:
        sheet = terms_sheet(terms, TOOLTIPS)
        columns = (Z if column.key == Z.key else column for column in sheet.columns)
        rows = (
            (name, (*entries, *map(_ratio, (term.estimate, term.ci_low, term.ci_high))))
            for (name, entries), term in zip(sheet.rows, terms, strict=True)
        )
        ratio = self.model.family.ratio
        ends = (replace(end, key=f"{ratio.key}_{end.key}") for end in RATIO_ENDS)
        return Sheet(_("Terms"), (*columns, ratio, *ends), tuple(rows), 6)

    def _in_brief(self, terms: list[TermRow]) -> Sheet:
        """Ratios and their intervals, which say more than the estimates in the equation."""
        ratio = self.model.family.ratio

        def entries(term: TermRow) -> tuple[Entry, Entry]:
            value, low, high = map(_ratio, (term.estimate, term.ci_low, term.ci_high))
            if not (
                isinstance(value, float) and isinstance(low, float) and isinstance(high, float)
            ):
                return value, low
            if not 1e-3 < low <= high < 1e5:  # all their digits would not fit, and say nothing
                ends = _("{low} to {high}").format(low=_roughly(low), high=_roughly(high))
                return _roughly(value), ends
            error = min(value - low, value / 10)
            value, low, high = (
                Uncertain(e, min(error, e / 3)) if e and error else e for e in (value, low, high)
            )
            return value, Interval(low, high)

        return Sheet("", (ratio, INTERVAL), tuple((Heading(t.name), entries(t)) for t in terms))

    def statistics(self, model: GeneralisedModel, rows: Rows) -> dict[Heading, Entry]:
        family, terms = model.family, len(model.coefficients)
        eta = model.linear_predictor(rows.columns, len(rows))
        known = np.isfinite(eta)
        eta, rows, n = eta[known], rows.where(known), int(known.sum())
        if not n:
            return dict.fromkeys(STATISTICS, Undefined(_("No row could be scored.")))
        deviance = max(2 * likelihood_of(family, model.spec, rows).loss(eta), 0.0)
        deviance = round(deviance, 6) if model.unbounded else deviance
        null = self._null_deviance if rows is self.training else _null_deviance(model, rows)
        likelihood = family.saturated(rows.y, rows.weights) - deviance / 2
        values = (
            deviance,
            null,
            1 - deviance / null if null else Undefined(_("The response never varies.")),
            2 * (terms + family.estimated) - 2 * likelihood,
            (terms + family.estimated) * math.log(n) - 2 * likelihood,
            likelihood,
            chi_squared_upper(max(null - deviance, 0), terms - 1)
            if terms > 1 and model.spec.intercept
            else Undefined(_("It needs an intercept and a predictor.")),
        )
        return dict(zip(STATISTICS, values, strict=True))

    @cached_property
    def _null_deviance(self) -> float:
        assert self.training
        return _null_deviance(self.model, self.training)

    @cached_property
    def _own_statistics(self) -> dict[Heading, Entry]:
        assert self.training
        return self.statistics(self.model, self.training)

    def per_model(self, keys: Iterable[str] | None = None) -> Sheet:
        return listed(_("Fit"), self._own_statistics, keys)

    def per_row(self) -> dict[str, Array]:
        assert self.rows
        return {"fitted": self.model.predict(self.rows.columns, len(self.rows))}

    @property
    def brief_keys(self) -> list[str]:
        return ["pseudo_r2", "deviance", "aic", "lr_p_value"]

    def fit_scores(self) -> Sheet | None:
        return self.per_model(("pseudo_r2", "aic", "bic")) if self.fit else None

    def term_tests(self) -> Sheet | None:
        return self._tests

    @cached_property
    def _tests(self) -> Sheet | None:
        return analysis_of_deviance(self.model, self.training) if self.training else None

    def against(self, smaller: Regression) -> float | None:
        if smaller.method is not self.method or not isinstance(self.model.uncertainty, Uncertainty):
            return None
        own, other = (each.per_model().values()["log_likelihood"] for each in (self, smaller))
        df = len(self.model.coefficients) - len(cast(Generalised, smaller).model.coefficients)
        if own is None or other is None or df < 1:
            return None
        return chi_squared_upper(max(2 * (own - other), 0.0), df)

    def in_brief(self) -> list[Sheet]:
        if not self.fit:
            return [self._brief_terms()]
        statistics = self._side_by_side() or self.per_model(self.brief_keys)
        return [self._brief_terms(), replace(statistics, leading=LEADING)]

    def brief_on_the_way(
        self, model: ParametricModel, squares: float | None, title: str
    ) -> list[Sheet]:
        sheets = [self._brief_terms(model)]
        if self._frame_rows is self.training:
            found = self.statistics(cast(GeneralisedModel, model), self._frame_rows)
            sheets.append(replace(listed(title, found, self.brief_keys), leading=LEADING))
        return sheets

    def in_full(self) -> list[Sheet]:
        own = (self._side_by_side(), self.term_tests(), self.per_model()) if self.fit else ()
        return [*super().in_full(), *filter(None, own)]

    def how(self) -> list[str]:
        said = _("Standard errors are Wald's; intervals are at 95%, from the normal distribution.")
        tests = _(
            "Each term was tested by its likelihood ratio, after all those that do not"
            " contain it (type II)."
        )
        return [said, *[tests] * (len(self.spec.terms) > 1)]


def _null_deviance(model: GeneralisedModel, rows: Rows) -> float:
    spec = model.spec
    if not (np.ptp(rows.y) or spec.exposure):
        return 0.0
    likelihood = likelihood_of(model.family, spec, rows)
    eta = np.full(len(rows), likelihood.level()) + likelihood.offset
    if spec.exposure and model.family.estimated:
        eta = likelihood.climb(
            Encoder((), ((),)).design({}, len(rows)), np.array([likelihood.level()])
        ).eta
    return 2 * likelihood.loss(eta)


def _roughly(ratio: float) -> str:
    return rounded(ratio, 2) if 0.01 <= ratio < 1e4 or not ratio else scientific(ratio, 2)


def _ratio(estimate: Entry) -> Entry:
    if not isinstance(estimate, float):
        return estimate
    return math.exp(estimate) if estimate < 700 else Undefined(_("It is too large to write down."))
