"""What the rest of the table shows of a least-squares fit: a cause behind its symptoms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from model.core.arrays import Floats, Ids
from model.core.expressions.tree import Name
from model.core.notices import Notice, Refusal, Remedy
from model.core.text.numbers import rounded
from model.core.translation import _
from model.data.categories import Categories
from model.data.table import Table
from model.document.choosing import is_class
from model.fitting.formula import in_order
from model.fitting.rows import Rows, read_columns
from model.fitting.spec import Factor
from model.methods.linear.sandwich import lag_one
from model.results.checks import curvature
from model.results.parametric import Parametric
from model.results.terms import term_rows
from model.results.validation import refit

LEAST_ROWS, SAMPLED_ROWS = 20, 3_000
MOST_TRIED, MOST_LEVELS = 12, 12
LEAST_FOLLOWING = 0.25  # a correlation that makes an error about 30% too small
SURE = 3.0  # standard errors


def fitting_the_case(result: Parametric, notices: list[Notice]) -> list[Notice]:
    """The notices about its residuals, with those that a likelier cause explains put aside."""
    rows, spec = result.training, result.spec
    if not (rows and result.fit and result.fit.squares) or len(rows) < LEAST_ROWS:
        return notices
    codes = {notice.code for notice in notices}
    is_column = isinstance(spec.response, Name)
    if is_column and set(np.unique(rows.y[:1000])) == {0, 1} and np.isin(rows.y, (0, 1)).all():
        return [_two_classes(spec.response_label), *_without(notices, "curvature", "uneven-spread")]
    if not result.hurried and (hidden := _hidden_groups(result, rows, "curvature" in codes)):
        return [hidden, *_without(notices, "curvature", "uneven-spread")]
    if is_column and "uneven-spread" in codes and _are_counts(result, rows):
        notices = [*notices, _counts(spec.response_label)]
    return [*filter(None, [_following(result, rows, "curvature" in codes)]), *notices]


def _without(notices: list[Notice], *codes: str) -> list[Notice]:
    return [notice for notice in notices if notice.code not in codes]


def _two_classes(response: str) -> Notice:
    text = _("{response} is only ever 0 or 1, and a line through it gives chances beyond both.")
    remedy = Remedy(_("Use logistic regression"), "method", {"key": "logistic"})
    return Notice("warning", "two-classes", text.format(response=response), remedy=remedy)


def _are_counts(result: Parametric, rows: Rows) -> bool:
    """Whole numbers that come near zero, as prices and masses in whole units do not."""
    y = rows.sample(SAMPLED_ROWS).y
    is_whole = rows.y.min() >= 0 and not (y % 1).any()
    return bool(is_whole and y.min() <= 10 and not result.spec.weights)


def _counts(response: str) -> Notice:
    text = _("{response} looks like a count, and counts spread more as they grow.")
    remedy = Remedy(_("Use Poisson regression"), "method", {"key": "poisson"})
    return Notice("info", "counts", text.format(response=response), remedy=remedy)


def _hidden_groups(result: Parametric, all_rows: Rows, is_curved: bool) -> Notice | None:
    """A category that the model lacks, and that reverses its slope or explains its bend."""
    table, spec, along = result.document.table, result.spec, result.slicer.along
    slope = next((term for term in result.terms if term.name == along), None)
    if not (slope and isinstance(slope.statistic, float)) or len(result.terms) > 12:
        return None
    sample = all_rows.sample(SAMPLED_ROWS)
    for name in _categories(table, spec.columns):
        values = read_columns(table, [name])[name][sample.ids]
        known = values.codes >= 0 if isinstance(values, Categories) else np.isfinite(values)
        factor = Factor(Name(name), as_category=table[name].kind != "text")
        wider = spec.changed(
            terms=in_order([*spec.terms, (factor,)]), cluster=None, errors="classical"
        )
        columns, kinds = {**sample.columns, name: values}, {**sample.kinds, name: table[name].kind}
        rows = replace(sample, columns=columns, kinds=kinds).where(known)
        try:
            fit = refit(wider, rows).squares if len(rows) >= LEAST_ROWS else None
        except Refusal:
            continue
        within = fit and next(t.statistic for t in term_rows(fit.model) if t.name == along)
        if not (fit and isinstance(within, float)):
            continue
        if within * slope.statistic < 0 and min(abs(within), abs(slope.statistic)) > SURE:
            text = _("Within each {name}, the slope along {along} goes the other way.")
        elif is_curved and not curvature(fit, rows) and len(rows) > 0.9 * len(sample):
            text = _("What looks like a bend along {along} comes from the levels of {name}.")
        else:
            continue
        remedy = Remedy(_("Add {name}").format(name=name[:20]), "spec", {"terms": wider.terms})
        return Notice(
            "warning", "hidden-groups", text.format(name=name, along=along), remedy=remedy
        )
    return None


def _categories(table: Table, used: list[str]) -> Iterator[str]:
    unused = (c.name for c in table.columns[:60] if c.name not in used)
    few = (n for n in unused if is_class(table, n, MOST_LEVELS if table[n].kind == "text" else 4))
    return islice(few, MOST_TRIED)


def _following(result: Parametric, rows: Rows, is_curved: bool) -> Notice | None:
    assert result.errors
    spec, residuals = result.spec, result.errors.weighted
    least = max(LEAST_FOLLOWING, SURE / len(rows) ** 0.5)
    if spec.cluster or spec.options.errors == "newey-west" or lag_one(residuals) < least:
        return None
    if not (clock := _clock(result.document.table, spec.predictors, rows.ids)):
        return None
    if is_curved and clock in spec.predictors:  # a missed bend makes neighbours miss alike too
        places = np.linspace(-1, 1, len(rows))
        residuals = residuals - np.polynomial.Legendre.fit(places, residuals, 4)(places)
    if (following := lag_one(residuals)) < least:
        return None
    text = _(
        "Along {clock}, each residual follows the one before (correlation {value}), so the standard"
        " errors are too small. Newey-West errors allow for that."
    ).format(clock=clock, value=rounded(following, 2))
    remedy = Remedy(_("Use Newey-West errors"), "spec", {"errors": "newey-west"})
    return Notice("warning", "serial", text, remedy=remedy)


def _clock(table: Table, predictors: list[str], ids: Ids) -> str | None:
    """A column that the rows follow in time. A table that is merely sorted has none."""
    for column in table.columns:
        if column.kind == "date" or (column.name in predictors and column.kind != "text"):
            steps: Floats = np.diff(table.values(column.name, ids[:100_000]))
            steps = steps[np.isfinite(steps)]
            if not len(steps) or not (np.mean(steps < 0) < 0.01 or np.mean(steps > 0) < 0.01):
                continue
            usual = np.median(steps)
            is_even = usual and np.mean(np.abs(steps / usual - 1) < 0.1) > 0.85
            if is_even or (column.kind == "date" and np.count_nonzero(steps) >= LEAST_ROWS / 2):
                return column.name
    return None
