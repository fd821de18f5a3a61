"""Huber's robust fit: small residuals count by their squares, and large ones only by their size."""

import numpy as np

from model.core.notices import Notice, Undefined
from model.core.translation import _, ngettext
from model.fitting.encoder import Encoder, round_centre
from model.fitting.fit import Fit, NumberFit
from model.fitting.linear import LinearModel
from model.fitting.method import Method
from model.fitting.redundancy import dropped_notices, solve_without_redundant
from model.fitting.rows import Rows
from model.fitting.solver import Redundant, solve
from model.fitting.spec import Spec
from model.methods.linear.result import WITH_FORMULA, Linear

BEND = 1.345  # in robust standard deviations; this keeps 95% of least squares' efficiency
NORMAL_MEDIAN = 0.6744897501960817  # of |z|
MOST_PASSES = 200
NOT_VALID = Undefined(_("The usual standard errors would not be valid for a robust fit."))


class Huber(Linear):
    has_errors = False


def fit(spec: Spec, rows: Rows, previous: Fit | None = None) -> NumberFit:
    """Least squares again and again, each time with less weight on the rows that lie far out."""
    full = Encoder.learn(spec, rows)
    centre = round_centre(rows.y) if spec.intercept else 0.0
    design, solution = solve_without_redundant(full, rows, centre)
    given = np.ones(len(rows)) if rows.weights is None else rows.weights
    trust = np.ones(len(rows))
    floor = 1e-10 * np.abs(solution.residuals * np.sqrt(given)).max()
    notices = list(dropped_notices(full, design.encoder, len(rows)))
    for _pass in range(MOST_PASSES):
        sizes = np.abs(solution.residuals) * np.sqrt(given)
        bend = BEND * np.median(sizes) / NORMAL_MEDIAN
        if bend <= floor or len(rows) == design.width:
            break  # most rows lie on the fit itself
        trust, before = bend / np.maximum(sizes, bend), trust
        if np.abs(trust - before).max() < (1e-4 if previous else 1e-9):
            break
        try:
            solution = solve(design, rows.y, centre, given * trust)
        except Redundant:
            break
    else:
        notices.append(
            Notice(
                "warning",
                "not-converged",
                _("The robust fit had not quite settled when it was stopped."),
            )
        )
    if len(far := rows.ids[trust < 0.5]):
        notices.append(
            Notice(
                "info",
                "down-weighted",
                ngettext(
                    "{n} row far from the fit got less than half weight.",
                    "{n} rows far from the fit got less than half weight.",
                    len(far),
                ).format(n=f"{len(far):,}"),
                far,
            )
        )
    coefficients = solution.coefficients[0].copy()
    coefficients[0] += centre
    model = LinearModel.of(spec, rows, design.encoder, coefficients, NOT_VALID, full)
    return NumberFit(model, solution.residuals, notices=tuple(notices))


HUBER = Method(
    "huber",
    _("Huber (for outliers)"),
    _("Huber's robust regression, which gives large residuals less weight"),
    fit,
    LinearModel,
    Huber,
    takes=WITH_FORMULA,
)
