"""Percentile intervals from resampled rows."""

from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats
from model.core.notices import Notice, Refusal, Undefined, Value
from model.core.text.phrases import listing
from model.core.translation import _
from model.results.parametric import Parametric
from model.results.resampling import Request
from model.results.result import Result
from model.views.sheet import Heading, Sheet

FEWEST = 10  # estimates that an interval is taken from
TOO_FEW = Undefined(_("Too few resamples gave an estimate of this term."))
BIASED = _(
    "A penalty draws the estimates towards zero, so resampling shows how they vary, and not where"
    " the true values lie."
)
COLUMNS = (
    Heading(_("Estimate"), key="estimate"),
    Heading(_("Std. error"), _("The standard deviation of the resampled estimates."), "std_error"),
    Heading(_("95% low"), _("Their 2.5th percentile."), "ci_low"),
    Heading(_("95% high"), _("Their 97.5th percentile."), "ci_high"),
)


@dataclass(frozen=True)
class Bootstrap:
    count: int
    sheet: Sheet
    notices: list[Notice]


def bootstrap(result: Result, count: int) -> Bootstrap:
    if not isinstance(result, Parametric):
        text = _("The method {method} has no estimates to resample.")
        raise Refusal(text.format(method=result.method.key))
    model = result.model
    drawn = result.draws(Request("rows", count, result.spec.seed)).estimates
    columns = dict(zip(model.estimated, drawn.T, strict=True))
    rows = tuple(
        (Heading(term.name), (term.estimate, *spread_of(columns.get(term.name, np.zeros(0)))))
        for term in result.terms
    )
    notices = [Notice("warning", "biased", BIASED)] if result.is_biased else []
    lost = np.isnan(drawn).sum(axis=0)
    if lost.any():
        text = _(
            "{lost} of the {n} resamples gave no estimate of {terms}, and the intervals rest on the"
            " others."
        ).format(
            lost=f"{int(np.isnan(drawn).any(axis=1).sum()):,}",
            n=f"{count:,}",
            terms=listing([name for name, n in zip(columns, lost, strict=True) if n], 3),
        )
        notices.append(Notice("warning" if lost.max() > count / 40 else "info", "resamples", text))
    title = _("Bootstrap of {n}").format(n=f"{count:,}")
    return Bootstrap(count, Sheet(title, COLUMNS, rows, digits=6), notices)


def spread_of(estimates: Floats) -> tuple[Value, Value, Value]:
    """Their standard deviation, and the ends of their middle 95%."""
    known = estimates[np.isfinite(estimates)]
    if len(known) < FEWEST:
        return TOO_FEW, TOO_FEW, TOO_FEW
    low, high = np.quantile(known, [0.025, 0.975]).tolist()
    return float(known.std(ddof=1)), low, high
