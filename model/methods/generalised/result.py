"""A generalised linear model, evaluated on its rows."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from model.core.arrays import Array, total
from model.core.distributions import chi_squared_upper
from model.core.notices import Undefined
from model.core.translation import _
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.methods.generalised.descent import DevianceLoss
from model.methods.generalised.model import GeneralisedModel
from model.results.parametric import Parametric
from model.results.regression import LEADING
from model.results.sheets import terms_sheet
from model.results.terms import TermRow, term_rows
from model.results.validation import Unseen
from model.views.sheet import Entry, Heading, Sheet, listed
from model.views.slicer import Slicer

UNBOUNDED = Undefined(_("This term separates the classes, so it has no finite estimate."))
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
STATISTICS = (
    Heading(
        _("Deviance"),
        _("How badly the model fits, counted from a perfect fit.\n−2 × log-likelihood"),
        "deviance",
    ),
    Heading(_("Null deviance"), _("The deviance with no predictors."), "null_deviance"),
    Heading(
        _("Pseudo-R²"),
        _(
            "McFadden's share of the null deviance that the model removes."
            "\n1 − deviance / null deviance"
        ),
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
    has_residuals = False
    losses: ClassVar = {"deviance": DevianceLoss}
    model: GeneralisedModel

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self.drawn, self.look, self.model, None)

    @property
    def descends(self) -> bool:
        return super().descends and not self.model.unbounded

    @cached_property
    def unseen(self) -> Unseen:
        return Unseen()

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
        rows = ((name, (*entries, _ratio(entries[0]))) for name, entries in sheet.rows)
        return Sheet(_("Terms"), (*columns, self.model.family.ratio), tuple(rows), 6)

    def statistics(self, model: GeneralisedModel, rows: Rows) -> dict[Heading, Entry]:
        family, terms = model.family, len(model.coefficients)
        eta = model.linear_predictor(rows.columns, len(rows))
        known = np.isfinite(eta)
        eta, y, n = eta[known], rows.y[known], int(known.sum())
        if not n:
            return dict.fromkeys(STATISTICS, Undefined(_("No row could be scored.")))
        deviance = 2 * total(lambda span: family.loss(eta[span], y[span]), n)
        deviance = round(deviance, 6) if model.unbounded else deviance
        level = family.linked(y.mean()) if np.ptp(y) else None
        null = 0.0 if level is None else 2 * total(lambda span: family.loss(level, y[span]), n)
        likelihood = family.saturated(y) - deviance / 2
        values = (
            deviance,
            null,
            1 - deviance / null if null else Undefined(_("The response never varies.")),
            2 * terms - 2 * likelihood,
            terms * math.log(n) - 2 * likelihood,
            likelihood,
            chi_squared_upper(max(null - deviance, 0), terms - 1)
            if terms > 1 and model.spec.intercept
            else Undefined(_("It needs an intercept and a predictor.")),
        )
        return dict(zip(STATISTICS, values, strict=True))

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

    @property
    def brief_columns(self) -> tuple[str, ...]:
        return "estimate", self.model.family.ratio.key

    def in_brief(self) -> list[Sheet]:
        if not self.fit:
            return [self._brief_terms()]
        return [self._brief_terms(), replace(self.per_model(self.brief_keys), leading=LEADING)]

    def brief_on_the_way(
        self, model: ParametricModel, squares: float | None, title: str
    ) -> list[Sheet]:
        sheets = [self._brief_terms(model)]
        if self._frame_rows is self.training:
            found = self.statistics(cast(GeneralisedModel, model), self._frame_rows)
            sheets.append(replace(listed(title, found, self.brief_keys), leading=LEADING))
        return sheets

    def in_full(self) -> list[Sheet]:
        return [*super().in_full(), *([self.per_model()] if self.fit else [])]

    def how(self) -> list[str]:
        return [
            _("Standard errors are Wald's; intervals are at 95%, from the normal distribution.")
        ]


def _ratio(estimate: Entry) -> Entry:
    if not isinstance(estimate, float):
        return estimate
    return math.exp(estimate) if estimate < 700 else Undefined(_("It is too large to write down."))
