"""A model written out, for other programs: as arithmetic, or else as a few lines of Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Chain, Expression, Name, Number, spline_of
from model.fitting.encoder import Encoder, Product, Variable
from model.fitting.splines import as_arithmetic
from model.fitting.standard import Standard

ETA = Name("\0eta")  # the linear predictor, under a name that no column can have


@dataclass(frozen=True)
class Level:
    """1 where a category has this level, and 0 elsewhere."""

    category: Variable
    level: str


Addend = tuple[Expression | Level, ...]  # factors, to be multiplied
Sum = tuple[Addend, ...]


@dataclass(frozen=True)
class Link:
    name: str
    inverse: Expression  # the mean, in terms of ETA
    mean: Callable[[Floats], Floats]


@dataclass(frozen=True)
class ClosedForm:
    cases: Mapping[Level | None, Sum]  # one for each group, or else one under None
    categories: tuple[Variable, ...] = ()  # a level that is not one of theirs has no prediction
    relations: tuple[Sum, ...] = ()  # nor has a row for which one of these is not zero
    link: Link | None = None
    event: str | None = None  # the level of the response whose chance it gives


@dataclass(frozen=True)
class Program:
    """Its lines use the constants, and `features`: the standardised values, or a text's terms."""

    returns: str
    constants: Mapping[str, Any]
    lines: tuple[str, ...]
    features: tuple[tuple[Addend, float, float], ...] = ()  # each with its mean and its spread
    categories: tuple[Variable, ...] = ()
    reads_text: bool = False


def factors_of(encoder: Encoder, product: Product, centred: bool = True) -> Addend:
    """One column of the design matrix."""
    factors: list[Expression | Level] = []
    for index, number in product:
        variable = encoder.variables[index]
        if variable.levels is not None:
            factors.append(Level(variable, variable.levels[number]))
            continue
        value = variable.expression
        if spline := spline_of(value):
            heights = np.eye(len(variable.knots))[variable.own_knot]
            value = as_arithmetic(spline[0], variable.knots, heights)
        if centred and (centre := variable.centre):
            value = Chain(("-" if centre > 0 else "+",), (value, Number(abs(centre))))
        if centred and variable.scale != 1:
            value = Chain(("/",), (value, Number(variable.scale)))
        factors.append(Chain(("^",), (value, Number(number))) if number > 1 else value)
    return tuple(factors)


def categories_of(encoder: Encoder) -> tuple[Variable, ...]:
    return tuple(variable for variable in encoder.variables if variable.levels is not None)


def standardised(standard: Standard) -> tuple[tuple[Addend, float, float], ...]:
    columns = ((Name(name),) for name in standard.names)
    return tuple(zip(columns, standard.means.tolist(), standard.spreads.tolist(), strict=True))
