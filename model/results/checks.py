"""Plain notices about a least-squares fit's assumptions.

Each has a small chance of a false alarm, together about one in twenty, and on many rows must also
be large enough to matter.
"""

from dataclasses import replace

import numpy as np

from model.core import limits
from model.core.arrays import Floats, spans, triangular
from model.core.distributions import f_upper, t_two_sided
from model.core.expressions.tree import Name, evaluate, label, names_in
from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.text.phrases import listing, rows_have
from model.fitting.fit import SquaresFit
from model.fitting.rows import Rows
from model.fitting.solver import FULL_LEVERAGE
from model.fitting.spec import Factor
from model.results.diagnostics import Influence
from model.results.spread import growing_spread

FALSE_ALARM = 0.01
LEAST_SHARE = 0.02  # of the residuals' variation, for a pattern to be worth a word
SAMPLED_CELLS = 400_000
HIGH_INFLATION = 10
MOST_BENDS = 40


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
        return [deciding, _curvature(fit, rows), _uneven_spread(fit, influence)]
    # The widest rows would pass for an outlier or a bend, so a bend is judged under the weights.
    weighted = replace(rows, weights=evaluate(growing.weights, rows.columns, len(rows)))
    text = (
        f"The spread of the residuals grows with {growing.along}, so its high end counts for too"
        " much, and the intervals are too wide at the low end."
    )
    changes = {"weights": growing.weights, "weights_are_deviations": False}
    remedy = Remedy(f"Weight by {label(growing.weights).replace('^2', '²')}", "spec", changes)
    spread = Notice("warning", "uneven-spread", text, remedy=remedy)
    return [_curvature(fit, weighted), None if fit.robust else spread]


def _full_leverage(fit: SquaresFit, rows: Rows, leverage: Floats) -> Notice | None:
    ids = rows.ids[leverage > FULL_LEVERAGE]
    if not len(ids):
        return None
    which = f"Row {ids[0] + 1:,} has" if len(ids) == 1 else rows_have(len(ids))
    text = (
        f"{which} leverage 1: the fit passes through {'it' if len(ids) == 1 else 'them'} whatever"
        " the value, with nothing to check that."
    )
    if fit.robust:
        remedy = Remedy("Use classical errors", "spec", {"errors": "classical"})
        return Notice(
            "warning",
            "full-leverage",
            f"{which} leverage 1, which leaves HC3 errors undefined. Exclude"
            f" {'it' if len(ids) == 1 else 'them'}, or use classical errors.",
            ids,
            remedy,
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
    text = (
        f"Row {row + 1:,} pulls the fit far more than any other (Cook's distance"
        f" {rounded(distance, 2)})."
    )
    changes = {"name": f"Without row {row + 1}", "without": (*fit.model.spec.without, row)}
    return Notice(
        "warning",
        "deciding-point",
        text,
        np.array([row]),
        Remedy("Compare without it", "pin", changes),
    )


def _curvature(fit: SquaresFit, all_rows: Rows) -> Notice | None:
    """Whether a further power of some predictor would explain a part of the residuals."""
    model, spec = fit.model, fit.model.spec
    rows = all_rows.sample(
        max(SAMPLED_CELLS // len(model.coefficients) // 10, 4 * len(model.coefficients), 2000)
    )
    bends = _bends(fit, rows)
    residual_df = len(rows) - len(model.coefficients) - 1
    if not bends:
        return None
    roots = np.ones(len(rows)) if rows.weights is None else np.sqrt(rows.weights)
    misses = fit.residuals if rows is all_rows else rows.y - model.predict(rows.columns, len(rows))
    tried = len(bends)
    if tried > MOST_BENDS:  # only the likeliest are worth the exact test
        pulls = [abs(misses * roots**2 @ values) / (values.std() or np.inf) for _, values in bends]
        bends = [bends[place] for place in np.argsort(pulls)[-MOST_BENDS:]]
    raw = np.column_stack([misses, *(values for _, values in bends)]) * roots[:, None]
    terms = model.jacobian(rows.columns, len(rows)) * roots[:, None]
    # What each has that the model's terms do not, in coordinates that keep lengths and angles.
    free = triangular(np.hstack([terms, raw]))[terms.shape[1] :, terms.shape[1] :]
    lengths = np.linalg.norm(free, axis=0)
    lengths[lengths <= 1e-7 * np.linalg.norm(raw, axis=0)] = np.inf
    shares = np.square(free[:, 0] @ free[:, 1:] / lengths[0] / lengths[1:])
    share, (factor, _) = float(shares.max()), bends[int(shares.argmax())]
    if (
        share < LEAST_SHARE
        or f_upper(share * residual_df / max(1 - share, 1e-300), 1, residual_df) * tried
        > FALSE_ALARM
    ):
        return None
    name, remedy = label(factor.expression), None
    column = names_in(factor.expression)[0]
    if fit.encoder and factor.power <= limits.POWER:
        remedy = Remedy(
            f"Try degree {factor.power}",
            "spec",
            {"terms": spec.with_degree(column, factor.power).terms},
        )
    return Notice(
        "warning",
        "curvature",
        f"The residuals curve along {name}: the model misses a bend in the data.",
        remedy=remedy,
    )


def _bends(fit: SquaresFit, rows: Rows) -> list[tuple[Factor, Floats]]:
    model = fit.model
    bends: list[tuple[Factor, Floats]] = []
    if fit.encoder:
        degrees = dict(sorted(p[0] for p in fit.encoder.products if len(p) == 1))
        for index, degree in degrees.items():
            variable = fit.encoder.variables[index]
            if variable.levels is None and variable.high > variable.low:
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
        f"The spread of the residuals {'grows' if correlation > 0 else 'shrinks'} with the fitted"
        " value, so the standard errors can mislead."
    )
    has_errors = hasattr(fit.model.spec.options, "errors")
    remedy = Remedy("Use HC3 errors", "spec", {"errors": "hc3"}) if has_errors else None
    return Notice("warning", "uneven-spread", text, remedy=remedy)


def _collinearity(fit: SquaresFit, residual_df: int) -> Notice | None:
    """Among numeric predictors themselves: a power is meant to overlap with its base."""
    model, encoder = fit.model, fit.encoder
    if not encoder or not model.spec.intercept:
        return None
    plain = [
        place
        for place, p in enumerate(encoder.products)
        if len(p) == 1 and p[0][1] == 1 and encoder.variables[p[0][0]].levels is None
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
    text = (
        f"{listing(names)} overlap{'s with the others' * (len(names) == 1)} (VIF up to"
        f" {rounded(worst, 3)}): each coefficient is unsteady, though predictions are not."
    )
    kept = replace(model.spec, terms=tuple(term for term in model.spec.terms if term != gone))
    return Notice(
        "warning",
        "collinearity",
        text,
        remedy=Remedy(f"Drop {names[-1][:20]}", "spec", {"terms": kept.terms}),
    )
