"""Plain notices about a least-squares fit's assumptions.

Each has a small chance of a false alarm, together about one in twenty, and on many rows must also
be large enough to matter.
"""

from dataclasses import replace

import numpy as np

from model.core.arrays import Floats, spans, triangular
from model.core.distributions import f_upper, t_two_sided
from model.core.expressions.tree import Name, evaluate, label, names_in
from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.fit import SquaresFit
from model.fitting.rows import Rows
from model.fitting.solver import FULL_LEVERAGE
from model.fitting.spec import Factor
from model.results.diagnostics import Influence
from model.results.spread import growing_spread
from model.results.terms import robust_kind

FALSE_ALARM = 0.01
LEAST_SHARE = 0.02  # of the residuals' variation, for a pattern to be worth a word
SAMPLED_CELLS = 400_000
HIGH_INFLATION = 10
MOST_BENDS = 40
MOST_OFFERED = 3  # a higher power swings wildly at the ends, where a spline does not


def check_assumptions(fit: SquaresFit, rows: Rows, influence: Influence) -> list[Notice]:
    residual_df = len(rows) - influence.terms
    if influence.leverage is None or residual_df < 1:
        return []
    notices = [_full_leverage(fit, rows, influence.leverage), _collinearity(fit, residual_df)]
    if residual_df > 1 and fit.residuals.any():
        found = _patterns(fit, rows, influence, residual_df)
        # Among few rows, one far point or a bend also looks like the later faults.
        notices += found if len(rows) > 100 else [next(filter(None, found), None)]
    return [notice for notice in notices if notice]


def _patterns(
    fit: SquaresFit, rows: Rows, influence: Influence, residual_df: int
) -> list[Notice | None]:
    leaders = (span.start + int(influence.cooks(span).argmax()) for span in spans(len(rows)))
    worst = max(leaders, key=lambda place: float(influence.cooks(place)))
    growing = growing_spread(fit, rows, int(rows.ids[worst]))
    if not growing:
        deciding = _deciding_point(fit, rows, influence, residual_df, worst)
        return [deciding, curvature(fit, rows), _uneven_spread(fit, influence)]
    # The widest rows would pass for an outlier or a bend, so a bend is judged under the weights.
    weighted = replace(rows, weights=evaluate(growing.weights, rows.columns, len(rows)))
    text = _("The spread of the residuals grows with {along}, so the intervals mislead.").format(
        along=growing.along
    )
    changes = {"weights": growing.weights, "weights_are_deviations": False}
    remedy = Remedy(
        _("Weight by {weights}").format(weights=label(growing.weights).replace("^2", "²")),
        "spec",
        changes,
    )
    spread = Notice("warning", "uneven-spread", text, remedy=remedy)
    return [curvature(fit, weighted), None if fit.robust else spread]


def _full_leverage(fit: SquaresFit, rows: Rows, leverage: Floats) -> Notice | None:
    ids = rows.ids[leverage > FULL_LEVERAGE]
    if not len(ids):
        return None
    row = f"{ids[0] + 1:,}"
    if robust_kind(fit.model.spec) == "HC3":
        text = (
            _(
                "Row {row} has leverage 1, which leaves HC3 errors undefined. Exclude it, or use"
                " classical errors."
            ).format(row=row)
            if len(ids) == 1
            else ngettext(
                "{n} row has leverage 1, which leaves HC3 errors undefined. Exclude it, or use"
                " classical errors.",
                "{n} rows have leverage 1, which leaves HC3 errors undefined. Exclude them, or use"
                " classical errors.",
                len(ids),
            ).format(n=f"{len(ids):,}")
        )
        remedy = Remedy(_("Use classical errors"), "spec", {"errors": "classical"})
        return Notice("warning", "full-leverage", text, ids, remedy)
    text = (
        _(
            "Row {row} has leverage 1: the fit passes through it whatever the value, with nothing"
            " to check that."
        ).format(row=row)
        if len(ids) == 1
        else ngettext(
            "{n} row has leverage 1: the fit passes through it whatever the value, with nothing to"
            " check that.",
            "{n} rows have leverage 1: the fit passes through them whatever the value, with nothing"
            " to check that.",
            len(ids),
        ).format(n=f"{len(ids):,}")
    )
    return Notice("warning", "full-leverage", text, ids)


def _deciding_point(
    fit: SquaresFit, rows: Rows, influence: Influence, residual_df: int, place: int
) -> Notice | None:
    assert influence.leverage is not None
    square = float(influence.standardised(place)) ** 2
    against_the_rest = (square * (residual_df - 1) / max(residual_df - square, 1e-300)) ** 0.5
    # Rows share the chance of a false alarm by their leverage, which adds up to the terms.
    allowed = 2.5 * FALSE_ALARM * influence.leverage[place] / influence.terms
    distance = float(influence.cooks(place))
    if distance < 0.8 or t_two_sided(against_the_rest, residual_df - 1) > allowed:
        return None
    row = int(rows.ids[place])
    text = _(
        "Row {row} pulls the fit far more than any other (Cook's distance {distance})."
    ).format(row=f"{row + 1:,}", distance=rounded(distance, 2))
    changes = {
        "name": _("Without row {row}").format(row=row + 1),
        "without": (*fit.model.spec.without, row),
    }
    return Notice(
        "warning",
        "deciding-point",
        text,
        np.array([row]),
        Remedy(_("Compare without it"), "pin", changes),
    )


def curvature(fit: SquaresFit, all_rows: Rows) -> Notice | None:
    """Whether a further power of some predictor would explain a part of the residuals."""
    model, spec = fit.model, fit.model.spec
    width = len(model.coefficients)
    # A sample would need several rows of every level, and cost more than the fit's own factor.
    by_levels = fit.encoder if width > 200 and len(spec.terms) <= MOST_BENDS else None
    rows = (
        all_rows
        if by_levels
        else all_rows.sample(max(SAMPLED_CELLS // width // 10, 4 * width, 2000))
    )
    bends = _bends(fit, rows)
    residual_df = len(rows) - len(model.coefficients) - 1
    if not bends:
        return None
    roots = np.ones(len(rows)) if rows.weights is None else np.sqrt(rows.weights)
    misses = fit.residuals if rows is all_rows else rows.y - model.predict(rows.columns, len(rows))
    tried = len(bends)
    if tried > MOST_BENDS:  # only the likeliest are worth the exact test
        pulls = [
            abs(misses * roots**2 @ values) / (values.std() or np.inf) for _factor, values in bends
        ]
        bends = [bends[place] for place in np.argsort(pulls)[-MOST_BENDS:]]
    raw = np.column_stack([misses, *(values for _factor, values in bends)]) * roots[:, None]
    # What each has that the model's terms do not, in coordinates that keep lengths and angles.
    if by_levels:
        design = by_levels.design(rows.columns, len(rows))
        fits = (
            fit.inverse @ (design.transposed_times(each * roots) @ fit.inverse) for each in raw.T
        )
        free = raw - np.column_stack([design.times(each) * roots for each in fits])
    else:
        terms = model.jacobian(rows.columns, len(rows)) * roots[:, None]
        free = triangular(np.hstack([terms, raw]))[width:, width:]
    lengths = np.linalg.norm(free, axis=0)
    lengths[lengths <= 1e-7 * np.linalg.norm(raw, axis=0)] = np.inf
    shares = np.square(free[:, 0] @ free[:, 1:] / lengths[0] / lengths[1:])
    share, factor = float(shares.max()), bends[int(shares.argmax())][0]
    if (
        share < LEAST_SHARE
        or f_upper(share * residual_df / max(1 - share, 1e-300), 1, residual_df) * tried
        > FALSE_ALARM
    ):
        return None
    name, remedy = label(factor.expression), None
    column = names_in(factor.expression)[0]
    if fit.encoder and factor.power <= MOST_OFFERED:
        bent = spec.with_degree(column, factor.power).terms
        remedy = Remedy(_("Try degree {power}").format(power=factor.power), "spec", {"terms": bent})
    elif fit.encoder:
        bent = spec.with_degree(column, factor.power + 2, spline=True).terms
        remedy = Remedy(_("Try a spline"), "spec", {"terms": bent})
    return Notice(
        "warning",
        "curvature",
        _("The residuals curve along {name}: the model misses a bend in the data.").format(
            name=name
        ),
        remedy=remedy,
    )


def _bends(fit: SquaresFit, rows: Rows) -> list[tuple[Factor, Floats]]:
    model = fit.model
    bends: list[tuple[Factor, Floats]] = []
    if fit.encoder:
        degrees = dict(sorted(p[0] for p in fit.encoder.products if len(p) == 1))
        for index, degree in degrees.items():
            variable = fit.encoder.variables[index]
            if variable.levels is None and variable.high > variable.low and not variable.knots:
                values = variable.read(rows.columns, len(rows)) - variable.centre
                values /= variable.high - variable.low
                power = degree + 1
                bend = values**power
                bends.append((Factor(variable.expression, power), bend))
                bends.append((Factor(variable.expression, power + 1), bend * values))
        return bends
    for name in model.spec.predictors:
        if isinstance(column := rows.columns[name], np.ndarray) and np.ptp(column):
            ranks = np.searchsorted(np.sort(column), column) / len(rows)
            bends += [(Factor(Name(name)), np.cos(np.pi * waves * ranks)) for waves in range(6)]
    return bends


def _uneven_spread(fit: SquaresFit, influence: Influence) -> Notice | None:
    n = len(fit.residuals)
    if fit.robust or n < 10:
        return None
    some = slice(None, None, n // SAMPLED_CELLS + 1)
    sizes, fitted = np.abs(influence.standardised(some)), influence.fitted(some)
    sizes, fitted = sizes - sizes.mean(), fitted - fitted.mean()
    if not (lengths := float(np.linalg.norm(sizes) * np.linalg.norm(fitted))):
        return None
    correlation = float(sizes @ fitted) / lengths
    share = min(correlation**2, 1 - 1e-12)
    if share < LEAST_SHARE or f_upper(share * (n - 2) / (1 - share), 1, n - 2) > FALSE_ALARM:
        return None
    text = (
        _(
            "The spread of the residuals grows with the fitted value, so the standard errors can"
            " mislead."
        )
        if correlation > 0
        else _(
            "The spread of the residuals shrinks with the fitted value, so the standard errors can"
            " mislead."
        )
    )
    has_errors = hasattr(fit.model.spec.options, "errors")
    remedy = Remedy(_("Use HC3 errors"), "spec", {"errors": "hc3"}) if has_errors else None
    return Notice("warning", "uneven-spread", text, remedy=remedy)


def _collinearity(fit: SquaresFit, residual_df: int) -> Notice | None:
    """Among numeric predictors themselves: a power is meant to overlap with its base."""
    model, encoder = fit.model, fit.encoder
    if not encoder or not model.spec.intercept:
        return None
    plain = [
        place
        for place, p in enumerate(encoder.products)
        if len(p) == 1
        and p[0][1] == 1
        and encoder.variables[p[0][0]].levels is None
        and not encoder.variables[p[0][0]].knots
    ]
    if len(plain) < 2:
        return None
    factor = triangular(fit.factor[1:, plain])
    inflation = np.square(np.linalg.inv(factor)).sum(axis=1) * np.square(factor).sum(axis=0)
    worst = float(inflation.max())
    others = len(plain) - 1
    left = model.n - len(plain)
    if (
        worst < HIGH_INFLATION
        or f_upper((worst - 1) * left / others, others, left) * len(plain) > FALSE_ALARM / 2
    ):
        return None
    overlapping = [
        encoder.products[place]
        for place, vif in zip(plain, inflation, strict=True)
        if vif >= min(HIGH_INFLATION, worst / 2)
    ]
    gone = (Factor(encoder.variables[overlapping[-1][0][0]].expression),)
    names = [encoder.name(product) for product in overlapping]
    text = ngettext(
        "{names} overlaps with the others (VIF up to {vif}): each coefficient is unsteady, though"
        " predictions are not.",
        "{names} overlap (VIF up to {vif}): each coefficient is unsteady, though predictions are"
        " not.",
        len(names),
    ).format(names=listing(names), vif=rounded(worst, 3))
    kept = replace(model.spec, terms=tuple(term for term in model.spec.terms if term != gone))
    return Notice(
        "warning",
        "collinearity",
        text,
        remedy=Remedy(_("Drop {name}").format(name=names[-1][:20]), "spec", {"terms": kept.terms}),
    )
