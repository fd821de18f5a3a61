"""A model as an equation, with the digits that its uncertainty and its drawn curve call for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.core.expressions.tree import NEGATION, Name, label
from model.core.notices import Undefined
from model.core.text.numbers import date_text, exact, place_for, place_of, rounded, to_place
from model.fitting.encoder import Encoder, Product, Variable
from model.fitting.model import ParametricModel

UNSEEN = 0.005  # of the response's spread: a rounding that moves the curve by less is not seen
MOST_CANCELLING = 1e10  # terms this many times the spread can't be read side by side
EXACT_DIGITS = 6  # of a fit with no error at all
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Summand(NamedTuple):
    coefficient: float
    name: str  # of what it multiplies
    reach: float  # the largest size of that in the data
    error: float | None = None


def linear_sum(parts: Sequence[Summand], spread: float, in_full: bool = False) -> str:
    text, allowed = "", UNSEEN * spread / max(len(parts) / 2, 1) ** 0.5
    for coefficient, name, reach, error in parts:
        value = coefficient if abs(coefficient) * reach > 1e-9 * spread else 0.0
        if text:
            text, value = text + (" − " if value < 0 else " + "), abs(value)
        text += written(value, error, allowed / (reach or 1.0), in_full)
        text += f" × {name}" if name else ""
    return text


def written(value: float, error: float | None, allowed: float, in_full: bool = False) -> str:
    """To its uncertainty, and further only where the rounding would be more than is `allowed`."""
    if in_full:
        return exact(value).replace("-", "−")
    if not value or not math.isfinite(value) or not 0 < allowed < math.inf:
        return rounded(value, EXACT_DIGITS)
    first, seen = place_of(value), place_of(allowed)
    if error == 0:
        return rounded(value, min(max(EXACT_DIGITS, first - seen + 1), 17))
    if error is None:  # by its size alone, so that the digits hold still while it moves
        place = seen if first < seen - 2 else min(seen, first - 1)
        is_round = math.isclose(round(value, -place), value, rel_tol=1e-11)
        return rounded(round(value, -place), 15) if is_round else to_place(value, place)
    place = place_for(error)
    while place > seen and abs(round(value, -place) - value) > allowed / 2:
        place -= 1
    return to_place(value, place)


def summands(model: ParametricModel, encoder: Encoder, spread: float) -> list[Summand]:
    return _summands(model, encoder, is_centred(model, encoder, spread))


def is_centred(model: ParametricModel, encoder: Encoder, spread: float) -> bool:
    """Dates, and high powers far from zero, are only readable as distances from a centre."""
    if any(model.inputs[name].kind == "date" for name in model.spec.predictors):
        return any(variable.centre for variable in encoder.variables)
    sizes = (abs(part.coefficient) * part.reach for part in _summands(model, encoder, False))
    return max(sizes) > MOST_CANCELLING * spread


def origin(model: ParametricModel, variable: Variable) -> str:
    """The centre that it is measured from."""
    name = variable.expression.name if isinstance(variable.expression, Name) else None
    is_date = name and model.inputs[name].kind == "date"
    return date_text(variable.centre) if is_date else rounded(variable.centre, 15)


def _summands(model: ParametricModel, encoder: Encoder, centred: bool) -> list[Summand]:
    coefficients = model.coefficients if centred else model.plain_coefficients
    errors: list[float | None] = [None] * len(coefficients)
    if not isinstance(known := model.uncertainty, Undefined):
        root = known.root if centred else model.in_table_units(known.root)
        errors = [e if e < math.inf else None for e in np.hypot.reduce(root, 1, initial=0).tolist()]
    return [
        _summand(model, encoder, *each, centred)
        for each in zip(coefficients.tolist(), errors, encoder.products, strict=True)
    ]


def _summand(
    model: ParametricModel,
    encoder: Encoder,
    coefficient: float,
    error: float | None,
    product: Product,
    centred: bool,
) -> Summand:
    names, reach = [], 1.0
    for index, power in product:
        variable = encoder.variables[index]
        name = label(variable.expression, NEGATION)
        if variable.levels is not None:
            names.append(f"[{name} = {variable.levels[power]}]")
            continue
        name += f"[{variable.own_knot}]" if variable.knots else ""
        centre, scale = (variable.centre, variable.scale) if centred else (0.0, 1.0)
        if centre:
            name = f"({name} − {origin(model, variable)})".replace("− −", "+ ")
        names.append(name + (str(power).translate(RAISED) if power > 1 else ""))
        for _ in range(power):
            reach *= max(abs(variable.low - centre), abs(variable.high - centre))
            coefficient, error = coefficient / scale, error and error / scale
    return Summand(coefficient, " × ".join(names), reach, error)
