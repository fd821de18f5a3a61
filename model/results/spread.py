"""Whether the scatter grows with a predictor, as in most calibrations, and the weights to suit."""

from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats, Mask, triangular
from model.core.expressions.tree import Chain, Expression, Name, Number, evaluate, names_in
from model.fitting.fit import SquaresFit
from model.fitting.rows import Rows

# Twice the gain in restricted log-likelihood. Even scatter passes the first about 3 times in 100.
# The second must last without the row that pulls most, and with a bend, or that is the cause.
EVIDENCE, LASTING = 3.6, 1.0
LEAST_GAIN = 0.08  # a row, for it to matter
MOST_ROWS, MOST_TRIED = 2_000, 4
LEAST_RESIDUAL_DF = 3


@dataclass(frozen=True)
class Growing:
    along: str
    weights: Expression
    gain: float


def growing_spread(fit: SquaresFit, all_rows: Rows, worst: int) -> Growing | None:
    """`worst` is the id of the row that pulls the fit most."""
    model, rows = fit.model, all_rows.sample(MOST_ROWS)
    given = model.spec.weights
    if len(rows) < len(model.coefficients) + LEAST_RESIDUAL_DF or len(model.coefficients) > 100:
        return None
    names = [
        n for n in model.spec.predictors if rows.kinds[n] == "number" and not model.inputs[n].levels
    ]
    if given and (model.spec.weights_are_deviations or not set(names_in(given)) <= set(names)):
        return None  # the user's own figures for each row
    names = [name for name in names if model.inputs[name].low >= 0 < model.inputs[name].high]
    if not 0 < len(names) <= MOST_TRIED:
        return None
    misses = rows.y - model.predict(rows.columns, len(rows))
    block = np.column_stack([model.jacobian(rows.columns, len(rows)), misses])
    present = np.ones(len(rows)) if rows.weights is None else rows.weights

    def gain(weights: Expression, block: Floats, keep: slice | Mask = slice(None)) -> float:
        tried = evaluate(weights, rows.columns, len(rows))
        return _deviance(block[keep], present[keep]) - _deviance(block[keep], tried[keep])

    tried = [Growing(name, w, gain(w, block)) for name in names for w in _weights(name, rows)]
    best = max(tried, key=lambda each: each.gain)
    if not best.gain > max(EVIDENCE + 2 * np.log(len(names)), LEAST_GAIN * len(rows)):
        return None
    if abs(triangular(block[rows.ids != worst])[-1, -1]) < 1e-9 * np.linalg.norm(misses):
        return None  # the others lie on the curve, and their scatter is only rounding
    powers = [each.weights for each in tried if each.along == best.along]
    x = np.asarray(rows.columns[best.along]) / model.inputs[best.along].high
    bent = np.insert(block, -1, x ** (model.spec.degree(best.along) + 1), axis=1)
    bent = bent if len(np.unique(x)) > len(model.coefficients) else block
    without_the_worst = max(gain(weights, block, rows.ids != worst) for weights in powers)
    with_a_bend = max(gain(weights, bent) for weights in powers)
    return best if min(without_the_worst, with_a_bend) > LASTING else None


def _weights(name: str, rows: Rows) -> list[Expression]:
    """1/x and 1/x². A blank has no 1/x, so x is then measured from one standard below it."""
    values = np.asarray(rows.columns[name])
    size: Expression = Name(name)
    if not values.all():
        least = float(values[values > 0].min(initial=np.inf))
        size = Chain(("+",), (size, Number(float(f"{min(least, 1e300):.2g}"))))
    squared = Chain(("^",), (size, Number(2.0)))
    return [Chain(("/",), (Number(1.0), each)) for each in (size, squared)]


def _deviance(block: Floats, weights: Floats) -> float:
    """Of the weighted fit of the last column on the others, allowing for what that fit uses up."""
    with np.errstate(all="ignore"):
        if not np.isfinite(weighted := block * np.sqrt(weights)[:, None]).all():
            return np.inf
        sizes = np.log(np.abs(triangular(weighted).diagonal()))
        residual_df = len(block) - len(sizes) + 1
        return float(
            np.nan_to_num(
                2 * (residual_df * sizes[-1] + sizes[:-1].sum()) - np.log(weights).sum(), nan=np.inf
            )
        )
