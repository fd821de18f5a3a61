"""Non-linear least squares, with no need of starting values."""

import re
from dataclasses import replace
from typing import cast

import numpy as np

from model.core.arrays import EPSILON, Floats
from model.core.expressions.tree import (
    Call,
    Chain,
    Expression,
    Name,
    Number,
    evaluate,
    names_in,
    quoted,
    source,
    substituted,
)
from model.core.notices import Notice, Refusal, Remedy, Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.encoder import Variable, learn_variable
from model.fitting.fit import NumberFit, SquaresFit
from model.fitting.model import NO_RESIDUAL_DF, Uncertainty
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.methods.curve.equations import equation_of
from model.methods.curve.library import LIBRARY
from model.methods.curve.model import CurveModel
from model.methods.curve.options import Parameter
from model.methods.curve.polish import Polished, polish
from model.methods.curve.problem import Problem
from model.methods.curve.search import Search
from model.methods.curve.solving import best_values, is_upright

MOST_GROUPS, MOST_PARAMETERS = 50, 40
SINGULAR = 1e11
UNDETERMINED = Undefined(_("The data can't determine every parameter."))


def fit(spec: Spec, rows: Rows, previous: NumberFit | None = None) -> NumberFit:
    factors = dict.fromkeys(factor._replace(power=1) for factor in spec.factors)
    categories = [
        f for f in factors if f.as_category or rows.kinds[names_in(f.expression)[0]] == "text"
    ]
    numeric = [
        name for name in spec.predictors if Name(name) not in {f.expression for f in categories}
    ]
    by = learn_variable(categories[0], rows) if categories else None
    expression = equation_of(spec, rows, numeric)
    settings = _settings(spec, [name for name in names_in(expression) if name not in numeric])
    fixed = {each.name: each.start or 0.0 for each in settings if each.fixed}
    free = [each for each in settings if not each.fixed]
    bare = substituted(expression, {name: Number(value) for name, value in fixed.items()})

    if spec.options.library in ("dose-response", "hill") and rows.extent(Name(numeric[0]))[0] < 0:
        equation = f"bottom + (top - bottom)/(1 + 10^((logEC50 - {quoted(numeric[0])})*hill))"
        raise Refusal(
            _(
                "A dose can't be negative, as {name} is. For logarithms of doses, type {equation}."
            ).format(name=numeric[0], equation=equation)
        )
    parts = _parts(by, rows)
    warm = cast(CurveModel, previous.model).coefficients if previous else np.zeros(0)
    starts = (
        warm.reshape(len(parts), -1) if len(warm) == len(parts) * len(free) else [None] * len(parts)
    )
    found, notices = [], []
    for (suffix, part), start in zip(parts.items(), starts, strict=True):
        problem = _problem(bare, free, part, numeric, suffix)
        found.append(_solve(spec, problem, free, start))
        notices += _doubts(problem, found[-1], suffix)
        notices += _inverted(spec, problem, found[-1], suffix) if start is None else ()

    names = [each.name + suffix for suffix in parts for each in free]
    values = np.concatenate([each.values for each in found])
    estimates = tuple(zip(names, values.tolist(), strict=True))
    model = CurveModel(
        spec,
        rows.inputs(spec),
        len(rows),
        values,
        estimates,
        UNDETERMINED,
        expression,
        tuple(each.name for each in free),
        fixed,
        by,
    )
    residuals = rows.y - model.predict(rows.columns, len(rows))
    if not np.isfinite(residuals).all():
        raise Refusal(_no_value(rows.ids[~np.isfinite(residuals)][0]))
    if np.abs(residuals).max() <= 16 * EPSILON * np.abs(rows.y).max():
        residuals = np.zeros(len(rows))
    factor = np.zeros((len(values),) * 2)
    for place, each in enumerate(found):
        span = slice(place * len(free), (place + 1) * len(free))
        factor[span, span] = each.triangle[:-1, :-1]
    if _is_singular(factor):
        return NumberFit(model, residuals, notices=tuple(notices))
    uncertainty = _uncertainty(factor, residuals, rows.weights, notices)
    model = replace(model, uncertainty=uncertainty)
    return SquaresFit(model, residuals, factor, notices=tuple(notices))


def _uncertainty(
    factor: Floats, residuals: Floats, weights: Floats | None, doubts: list[Notice]
) -> Uncertainty | Undefined:
    if any(doubt.code in ("not-converged", "on-bound") for doubt in doubts):
        return Undefined(_("Standard errors hold only at a minimum that lies within the bounds."))
    if not (residual_df := len(residuals) - len(factor)):
        return NO_RESIDUAL_DF
    s = (
        float(residuals @ (residuals if weights is None else residuals * weights) / residual_df)
        ** 0.5
    )
    return Uncertainty(s * np.linalg.inv(factor), s, residual_df)


def _settings(spec: Spec, names: list[str]) -> list[Parameter]:
    given = {each.name: each for each in spec.options.parameters}
    if unknown := [name for name in given if name not in names]:
        raise Refusal(
            _("The curve has no parameter “{name}”; it has {names}.").format(
                name=unknown[0], names=listing(names, 12)
            )
            if names
            else _("The curve has no parameter “{name}”; it has none.").format(name=unknown[0])
        )
    settings = [given.get(name, Parameter(name)) for name in names]
    if all(each.fixed for each in settings) or len(settings) > MOST_PARAMETERS:
        raise Refusal(
            _("A curve needs from 1 to {most} parameters that are free to be fitted.").format(
                most=MOST_PARAMETERS
            )
        )
    for each in settings:
        if each.low is not None and each.high is not None and each.low >= each.high:
            raise Refusal(
                _("The lower bound of {name} must be below its upper bound.").format(name=each.name)
            )
    return settings


def _parts(by: Variable | None, rows: Rows) -> dict[str, Rows]:
    """Each level's rows, under the suffix that its parameters get."""
    if not by or not by.levels:
        return {"": rows}
    if len(by.levels) > MOST_GROUPS:
        raise Refusal(
            _("A curve for each level allows at most {most} levels.").format(most=MOST_GROUPS)
        )
    groups = by.read(rows.columns, len(rows))
    return {f"[{level}]": rows.take(groups == place) for place, level in enumerate(by.levels)}


def _problem(
    expression: Expression, free: list[Parameter], rows: Rows, numeric: list[str], suffix: str
) -> Problem:
    if len(rows) < len(free):
        has = (
            ngettext(
                "The curve for {level} has {n} parameter",
                "The curve for {level} has {n} parameters",
                len(free),
            ).format(n=f"{len(free):,}", level=suffix[1:-1])
            if suffix
            else ngettext(
                "The curve has {n} parameter", "The curve has {n} parameters", len(free)
            ).format(n=f"{len(free):,}")
        )
        raise Refusal(
            ngettext("{has} but only {n} point.", "{has} but only {n} points.", len(rows)).format(
                n=f"{len(rows):,}", has=has
            )
        )
    columns = {name: np.asarray(rows.columns[name]) for name in numeric}
    low = np.array([-np.inf if each.low is None else each.low for each in free])
    high = np.array([np.inf if each.high is None else each.high for each in free])
    roots = None if rows.weights is None else np.sqrt(rows.weights)
    return Problem(expression, [each.name for each in free], columns, rows.y, roots, low, high)


def _solve(spec: Spec, problem: Problem, free: list[Parameter], warm: Floats | None) -> Polished:
    if warm is not None and (found := polish(problem, [warm], 25)):
        return replace(found, converged=True)  # a drag is judged when it ends
    given = {each.name: each.start for each in free if each.start is not None}
    if found := best_values(spec, problem, given):
        return found
    if len(given) == len(free):
        raise Refusal(
            _(
                "At the starting values the curve overflows, or takes the logarithm or root of a"
                " negative number."
            )
        )
    raise Refusal(_outside_domain(problem) or _no_value(None))


def _inverted(spec: Spec, problem: Problem, found: Polished, suffix: str) -> list[Notice]:
    if is_upright(spec, problem, found.values):
        return []
    assert spec.options.library
    set_by_hand = listing(
        [each.name for each in spec.options.parameters if each != Parameter(each.name, each.start)]
    )
    text = (
        _(
            "With {names} as set, the curve for {level} can follow the data only {inverted}, so the"
            " names mislead."
        )
        if suffix
        else _(
            "With {names} as set, the curve can follow the data only {inverted}, so the names"
            " mislead."
        )
    ).format(names=set_by_hand, level=suffix[1:-1], inverted=LIBRARY[spec.options.library].inverted)
    return [
        Notice(
            "warning", "inverted", text, remedy=Remedy(_("Free all"), "spec", {"parameters": ()})
        )
    ]


def _outside_domain(problem: Problem, part: Expression | None = None) -> str | None:
    """The first function that no parameter can mend, such as log(x) where x is 0."""
    part = part or problem.expression
    inner = part.operands if isinstance(part, Chain) else ()
    inner = (part.argument,) if isinstance(part, Call) else inner
    if said := next(filter(None, (_outside_domain(problem, each) for each in inner)), None):
        return said
    names = names_in(part)
    if not (isinstance(part, Call) and names and set(names) <= set(problem.columns)):
        return None
    bad = problem.columns[names[0]][~np.isfinite(evaluate(part, problem.columns, len(problem.y)))]
    return (
        _("{function} has no value where {name} is {value}.").format(
            function=source(part), name=names[0], value=rounded(bad[0])
        )
        if len(bad)
        else None
    )


def _no_value(row: int | None) -> str:
    if row is None:
        return _(
            "The curve has no value on some rows, whatever its parameters: it overflows, divides by"
            " zero, or takes the logarithm or root of a negative number."
        )
    return _(
        "The curve has no value in row {row}: it overflows, divides by zero, or takes the logarithm"
        " or root of a negative number."
    ).format(row=f"{row + 1:,}")


def _is_singular(factor: Floats) -> bool:
    lengths = np.hypot.reduce(factor, axis=0, initial=0)
    return not (lengths > 1e-290).all() or not np.linalg.cond(factor / lengths) < SINGULAR


def _doubts(problem: Problem, found: Polished, suffix: str) -> list[Notice]:
    names, notices = [name + suffix for name in problem.names], []
    for name, value, low, high in zip(names, found.values, problem.low, problem.high, strict=True):
        if value in (low, high):
            notices.append(
                Notice(
                    "warning",
                    "on-bound",
                    _("{name} rests on its bound, {value}: the data would take it further.").format(
                        name=name, value=rounded(value)
                    ),
                )
            )
    loose = [name for name, is_loose in zip(names, _loose(problem, found), strict=True) if is_loose]
    if loose and not notices:
        text = _(
            "The data can't determine {names}: very different values fit as well. Fix one, or"
            " choose a simpler curve."
        ).format(names=listing(loose))
        notices.append(Notice("warning", "undetermined", _likely_cause(problem) or text))
    if not notices:
        notices += _worth(problem, found, suffix)
    if not found.converged:
        notices.append(
            Notice(
                "warning",
                "not-converged",
                _("The fit did not converge, so these values are not a best fit."),
            )
        )
    return notices


def _loose(problem: Problem, found: Polished) -> Floats:
    """Which parameters could be far from their estimates with little change to the fit."""
    factor = found.triangle[:-1, :-1]
    lengths = np.hypot.reduce(factor, axis=0, initial=0)
    _left, sizes, axes = np.linalg.svd(factor / np.where(lengths > 1e-290, lengths, np.inf))
    inflation = np.linalg.norm(axes / np.maximum(sizes, 1e-20)[:, None], axis=0)
    if _is_singular(factor):
        return inflation > SINGULAR / 1000
    search = Search(problem, {}, 0)
    errors = inflation / lengths * (found.squares / max(len(problem.y) - len(sizes), 1)) ** 0.5
    # An estimate near zero is uncertain in sign, but no less determined for that.
    searched = np.isin(problem.names, search.searched)
    return (errors > np.abs(found.values)) & (
        (inflation > 30) | (searched & (errors > search.scales))
    )


def _likely_cause(problem: Problem) -> str | None:
    """A slip in the equation, which the data should not be blamed for."""
    text = source(problem.expression)
    if "e" in problem.names and re.search(r"\be\^", text):
        return _("“e” is taken for a parameter, which the data can't determine. Write exp(…).")
    for name, values in problem.columns.items():
        far = np.abs(values).min() > 100 * np.ptp(values) > 0
        if far and "exp(" in text and not re.search(re.escape(quoted(name)) + " [-+] ", text):
            origin = float(values.min())
            shifted = f"({quoted(name)} {'-' if origin > 0 else '+'} {abs(origin):.12g})"
            return _(
                "{name} is so far from zero that the curve overflows. Write {shifted} in its place."
            ).format(name=name, shifted=shifted)
    return None


def _worth(problem: Problem, found: Polished, suffix: str) -> list[Notice]:
    level = suffix[1:-1]
    if len(problem.y) == len(problem.names):
        text = (
            _(
                "The curve for {level} has as many parameters as points, so a perfect fit says"
                " nothing for it."
            ).format(level=level)
            if suffix
            else _(
                "The curve has as many parameters as points, so a perfect fit says nothing for it."
            )
        )
        return [Notice("warning", "saturated", text)]
    total = problem.total_squares
    if total and found.squares > 0.98 * total and problem.columns:
        text = (
            _(
                "The curve for {level} fits hardly better than the mean: it has the wrong shape, or"
                " needs other starting values."
            ).format(level=level)
            if suffix
            else _(
                "The curve fits hardly better than the mean: it has the wrong shape, or needs other"
                " starting values."
            )
        )
        return [Notice("warning", "no-better-than-mean", text)]
    return []
