"""A model as an equation, with enough digits to reproduce the curve that is drawn."""

import math
from collections.abc import Sequence

from model.core.expressions.tree import NEGATION, Name, label
from model.core.text.numbers import date_text, rounded
from model.fitting.encoder import Encoder, Product
from model.fitting.model import ParametricModel

LEAST_DIGITS, MOST_DIGITS = 6, 15
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

# A coefficient, what it multiplies, and the largest size of that in the data.
Summand = tuple[float, str, float]


def linear_equation(
    model: ParametricModel, encoder: Encoder, spread: float, least_digits: int
) -> str:
    assert model.spec.response
    return f"{label(model.spec.response)} = {linear_sum(model, encoder, spread, least_digits)}"


def linear_sum(model: ParametricModel, encoder: Encoder, spread: float, least_digits: int) -> str:
    parts = _parts(model, encoder, centred=False)
    # Dates, and high powers far from zero, are only readable as distances from a centre.
    dated = any(model.inputs[name].kind == "date" for name in model.spec.predictors)
    if dated or _digits(parts, spread) > MOST_DIGITS:
        parts = _parts(model, encoder, centred=True)
    return written_sum(parts, spread, least_digits)


def written_sum(parts: Sequence[Summand], spread: float, least_digits: int) -> str:
    digits = min(max(least_digits, _digits(parts, spread) - LEAST_DIGITS + least_digits), 17)
    text = ""
    for coefficient, name, reach in parts:
        value = coefficient if abs(coefficient) * reach > 1e-9 * spread else 0.0
        if text:
            text, value = text + (" − " if value < 0 else " + "), abs(value)
        text += rounded(value, digits) + (f" × {name}" if name else "")
    return text


def _digits(parts: Sequence[Summand], spread: float) -> int:
    largest = max(abs(coefficient) * reach for coefficient, _, reach in parts)
    return 5 + math.ceil(math.log10(min(max(1.0, largest / spread), 1e30)))


def _parts(model: ParametricModel, encoder: Encoder, centred: bool) -> list[Summand]:
    coefficients = model.coefficients if centred else model.plain_coefficients
    return [
        _part(model, encoder, coefficient, product, centred)
        for coefficient, product in zip(coefficients.tolist(), encoder.products, strict=True)
    ]


def _part(
    model: ParametricModel, encoder: Encoder, coefficient: float, product: Product, centred: bool
) -> Summand:
    names, reach = [], 1.0
    for index, power in product:
        variable = encoder.variables[index]
        name = label(variable.expression, NEGATION)
        if variable.levels is not None:
            names.append(f"[{name} = {variable.levels[power]}]")
            continue
        centre = variable.centre if centred else 0.0
        if centre:
            is_date = isinstance(variable.expression, Name) and model.inputs[name].kind == "date"
            origin = date_text(centre) if is_date else rounded(abs(centre), 15)
            name = f"({name} {'−' if centre > 0 or is_date else '+'} {origin})"
        names.append(name + (str(power).translate(RAISED) if power > 1 else ""))
        for _ in range(power):
            reach *= max(abs(variable.low - centre), abs(variable.high - centre))
            coefficient /= variable.scale if centred else 1.0
    return coefficient, " × ".join(names), reach
