"""Natural cubic splines. A term is 1 at its own knot and 0 at the others, so it is well scaled."""

from functools import lru_cache
from typing import Any

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Chain, Expression, Number, called, label
from model.core.notices import Refusal
from model.core.translation import _

Knots = tuple[float, ...]


def knots_for(values: Floats, terms: int, along: Expression) -> Knots:
    """At the ends, and at even quantiles between them."""
    shares = np.linspace(0, 1, terms + 1)
    knots = np.quantile(values, shares)
    if not (np.diff(knots) > 0).all() or len(np.unique(values[:10_000])) <= terms:
        distinct = np.unique(values)
        if len(distinct) <= terms:
            text = _(
                "A spline of {terms} terms needs more than {terms} different values, and"
                " “{along}” has {n}."
            )
            raise Refusal(text.format(terms=terms, along=label(along), n=len(distinct)))
        knots = knots if (np.diff(knots) > 0).all() else np.quantile(distinct, shares)
    return tuple(knots.tolist())


@lru_cache(maxsize=256)
def _cubic(knots: Knots, own: int) -> Any:
    from scipy.interpolate import CubicSpline

    return CubicSpline(knots, np.eye(len(knots))[own], bc_type="natural")


def spline_term(values: Floats, knots: Knots, own: int) -> Floats:
    """Beyond the outer knots it goes straight on."""
    cubic, inside = _cubic(knots, own), values.clip(knots[0], knots[-1])
    beyond = values - inside
    with np.errstate(invalid="ignore"):
        return cubic(inside) + beyond * np.where(beyond < 0, *cubic([knots[0], knots[-1]], 1))


def as_arithmetic(along: Expression, knots: Knots, heights: Floats) -> Chain:
    """The spline through these heights at its knots: a line, and a cube that starts at each."""
    cubics = [_cubic(knots, own) for own in range(len(knots))]
    slope = float(heights @ [cubic(knots[0], 1) for cubic in cubics])
    bends = np.diff(heights @ [cubic.c[0] for cubic in cubics], prepend=0, append=0).tolist()

    def past(knot: float) -> Expression:
        return Chain(("-",), (along, Number(knot)))

    parts = [Chain(("*",), (Number(slope), past(knots[0])))]
    for knot, bend in zip(knots, bends, strict=True):
        start = called("if", Chain((">",), (along, Number(knot))), past(knot), Number(0.0))
        parts.append(Chain(("*",), (Number(bend), Chain(("^",), (start, Number(3.0))))))
    return Chain(("+",) * len(knots), tuple(parts))
