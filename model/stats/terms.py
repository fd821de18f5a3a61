"""The table of terms: each estimate with its standard error, test and interval."""

from dataclasses import dataclass

import numpy as np

from model.linear import LinearModel
from model.notices import Undefined, Value
from model.stats.distributions import t_critical, t_two_sided

DROPPED = Undefined("This term adds nothing to the earlier ones, so it was dropped.")
PERFECT = Undefined("The fit is perfect, so there is no error to compare with.")


@dataclass(frozen=True)
class TermRow:
    name: str
    estimate: Value
    std_error: Value
    statistic: Value
    p_value: Value
    ci_low: Value
    ci_high: Value


# The heading and the tooltip of each of a term's numbers.
TERM_COLUMNS = {
    "estimate": ("Estimate", "The coefficient that fits best, in the table's own units."),
    "std_error": (
        "Std. error",
        "How far the estimate would typically move with a fresh sample.\nS × √diag (XᵀX)⁻¹",
    ),
    "statistic": (
        "t",
        "How many standard errors the estimate is from zero.\nestimate / std. error",
    ),
    "p_value": (
        "p",
        "The chance of a t this far from zero if the true coefficient were zero.\nP(|T| ≥ |t|)",
    ),
    "ci_low": (
        "95% low",
        "The low end of the 95% confidence interval.\nestimate − t* × std. error",
    ),
    "ci_high": (
        "95% high",
        "The high end of the 95% confidence interval.\nestimate + t* × std. error",
    ),
}


def term_rows(model: LinearModel) -> list[TermRow]:
    inference = iter(_inference(model))
    return [
        TermRow(name, *[DROPPED] * 6)
        if estimate is None
        else TermRow(name, estimate, *next(inference))
        for name, estimate in model.estimates
    ]


def _inference(model: LinearModel) -> list[list[Value]]:
    estimates, uncertainty = model.plain_coefficients, model.uncertainty
    if isinstance(uncertainty, Undefined):
        return [[uncertainty] * 5 for _ in estimates]
    errors = np.hypot.reduce(model.encoder.to_plain @ uncertainty.root, axis=1, initial=0)
    t = estimates / np.where(errors > 0, errors, np.nan)
    p = t_two_sided(t, uncertainty.degrees_of_freedom)
    margins = t_critical(uncertainty.degrees_of_freedom) * errors
    table = np.column_stack([errors, t, p, estimates - margins, estimates + margins])
    return [[value if value == value else PERFECT for value in row] for row in table.tolist()]
