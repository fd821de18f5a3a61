"""The table of terms: each estimate with its standard error, test and interval."""

import math
from dataclasses import dataclass, replace

import numpy as np

from model.core.arrays import Floats
from model.core.distributions import PValue, t_two_sided
from model.core.notices import Undefined, Value
from model.core.translation import _
from model.fitting.fit import SquaresFit
from model.fitting.model import ParametricModel
from model.fitting.spec import Spec
from model.views.sheet import Uncertain

DROPPED = Undefined(_("This term adds nothing to the earlier ones, so it was dropped."))
FIXED = Undefined(_("This parameter was fixed, not fitted."))
PERFECT = Undefined(_("The fit is perfect, so there is no error to compare with."))
FEW_CLUSTERS = Undefined(_("There are too few clusters to test so many terms together."))
NO_VIF = Undefined(_("Only a predictor in a least-squares fit with an intercept has one."))


@dataclass(frozen=True)
class TermRow:
    name: str
    estimate: Value
    std_error: Value
    statistic: Value
    p_value: Value
    ci_low: Value
    ci_high: Value
    vif: Value = NO_VIF


# The heading and the tooltip of each of a term's numbers.
TERM_COLUMNS = {
    "estimate": (_("Estimate"), _("The coefficient that fits best, in the table's own units.")),
    "std_error": (
        _("Std. error"),
        _("How far the estimate would typically move with a fresh sample.\nS × √diag (XᵀX)⁻¹"),
    ),
    "statistic": (
        "t",
        _("How many standard errors the estimate is from zero.\nestimate / std. error"),
    ),
    "p_value": (
        "p",
        _("The chance of a t this far from zero if the true coefficient were zero.\nP(|T| ≥ |t|)"),
    ),
    "ci_low": (
        _("95% low"),
        _("The low end of the 95% confidence interval.\nestimate − t* × std. error"),
    ),
    "ci_high": (
        _("95% high"),
        _("The high end of the 95% confidence interval.\nestimate + t* × std. error"),
    ),
    "vif": (
        _("VIF"),
        _(
            "Variance inflation: how many times less certain the estimate is for overlapping with"
            " the other terms.\n1 / (1 − R² of this term on the others)"
        ),
    ),
}
WEIGHTED_ERROR = _(
    "How far the estimate would typically move with a fresh sample. W holds the rows' weights."
    "\nS × √diag (XᵀWX)⁻¹"
)
ROBUST_ERROR = _(
    "How far the estimate would typically move with a fresh sample. V is the {kind} covariance,"
    " which does not assume that the rows miss alike and apart.\n√diag V"
)


def robust_kind(spec: Spec) -> str:
    """The name of its standard errors, unless they are the classical ones."""
    kinds = {"hc3": "HC3", "newey-west": "Newey-West"}
    return _("clustered") if spec.cluster else kinds.get(getattr(spec.options, "errors", ""), "")


def term_rows(model: ParametricModel, fit: SquaresFit | None = None) -> list[TermRow]:
    inflation = _inflation(fit) if fit else None
    factors: list[Value] = (
        [NO_VIF] * len(model.estimates) if inflation is None else [NO_VIF, *inflation.tolist()]
    )
    tests = _inference(model, model.plain_coefficients, model.standard_errors)
    numbers = ([*row, vif] for row, vif in zip(tests, factors, strict=False))
    fixed = [TermRow(name, value, *[FIXED] * 6) for name, value in model.constants.items()]
    estimated = [
        TermRow(name, *[DROPPED] * 7)
        if estimate is None
        else TermRow(name, estimate, *next(numbers))
        for name, estimate in model.estimates
    ]
    return estimated + fixed


def written_rows(model: ParametricModel, spread: float) -> list[TermRow] | None:
    """The terms of an equation that is written about a centre, such as a date."""
    if not (written := model.as_written(spread)):
        return None
    names, estimates, errors = zip(*written, strict=True)
    tests = _inference(model, np.array(estimates), np.array(errors, float))
    return [TermRow(*term, *row) for *term, row in zip(names, estimates, tests, strict=True)]


def to_uncertainty(term: TermRow, error: Value | None) -> TermRow:
    """With its estimate and its interval shown only as far as `error` warrants."""
    if not (isinstance(error, float) and 0 < error < math.inf):
        return term
    estimate, low, high = (
        Uncertain(value, error) if isinstance(value, float) else value
        for value in (term.estimate, term.ci_low, term.ci_high)
    )
    return replace(term, estimate=estimate, ci_low=low, ci_high=high)


def _inflation(fit: SquaresFit) -> Floats | None:
    if not fit.encoder or not fit.model.spec.intercept:
        return None
    factor = fit.plain_factor
    spreads = np.hypot.reduce(factor[1:, 1:], axis=0, initial=0)
    root = fit.model.in_table_units(fit.inverse)[1:]
    return np.square(np.hypot.reduce(root, axis=1, initial=0) * spreads)


def _inference(
    model: ParametricModel, estimates: Floats, errors: Floats | None
) -> list[list[Value]]:
    uncertainty = model.uncertainty
    if isinstance(uncertainty, Undefined):
        return [[uncertainty] * 5 for _estimate in estimates]
    assert errors is not None
    t = estimates / np.where(errors > 0, errors, np.nan)
    p = t_two_sided(t, uncertainty.degrees_of_freedom)
    margins = model.critical * errors
    table = np.column_stack([errors, t, p, estimates - margins, estimates + margins])
    rows = ([error, score, PValue(chance), *ends] for error, score, chance, *ends in table.tolist())
    return [[value if value == value else PERFECT for value in row] for row in rows]
