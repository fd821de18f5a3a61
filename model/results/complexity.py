"""How the error on seen and on unseen rows goes as a model is allowed to bend more."""

import math

import numpy as np

from model.core import limits, progress
from model.core.arrays import Floats
from model.core.notices import Refusal
from model.core.text.numbers import rounded
from model.core.translation import _
from model.results.contest import FOLDS
from model.results.regression import Regression
from model.results.validation import held_out_residuals, refit
from model.views.charts import ErrorCurves
from model.views.view import Axis

USUAL_DEGREES = 10


def by_degree(result: Regression, along: str) -> ErrorCurves:
    """On the test rows; or, with none, by cross-validation."""
    rows, test, spec = result.training, result.test, result.spec
    assert rows
    chosen, folds = spec.degree(along), min(spec.folds or FOLDS, len(rows))
    distinct = len(np.unique(np.asarray(rows.sample(1_000).columns[along])))
    # Each fold's fit must be determined by the rows that it has.
    seen = distinct if test else min(distinct, len(rows) - math.ceil(len(rows) / folds))
    degrees = np.arange(1, max(min(USUAL_DEGREES, seen - 1), min(chosen, limits.POWER)) + 1)
    errors = np.full((2, len(degrees)), np.nan)
    for place, degree in enumerate(degrees.tolist()):
        progress.report(place / len(degrees))
        try:
            fit = refit(spec.with_degree(along, degree), rows)
            unseen = (
                test.y - fit.model.predict(test.columns, len(test))
                if test
                else held_out_residuals(fit, rows, folds)
            )
        except Refusal:
            continue
        errors[:, place] = rmse(fit.residuals), rmse(unseen)
    judged = {"test" if test else "cross_validation": errors[1]}
    axis = Axis(_("spline size") if spec.is_spline(along) else _("degree"), whole=True)
    return ErrorCurves(axis, degrees.astype(float), {"train": errors[0], **judged}, chosen)


def rmse(residuals: Floats) -> float:
    """Of the rows that have a prediction."""
    known = residuals[np.isfinite(residuals)]
    return float(np.hypot.reduce(known, initial=0)) / len(known) ** 0.5 if len(known) else np.nan


def in_words(curves: ErrorCurves) -> str:
    if (best := curves.best) is None:
        return _("No unseen row could be predicted, so there is nothing to judge by.")
    text = (
        _("The test rows are predicted best at {setting} {value}.")
        if curves.judge == "test"
        else _("Rows that are left out in turn are predicted best at {setting} {value}.")
    )
    said = text.format(setting=curves.axis.title, value=rounded(float(curves.values[best]), 2))
    return _(
        "{said} The training rows can't tell: more freedom always fits them better. Click the plot"
        " to choose."
    ).format(said=said)
