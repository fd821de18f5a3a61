"""What can be read off an expression: its derivatives, its linear parameters, and their units."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.dates import DATE_PARTS
from model.core.expressions.tree import (
    COMPARISONS,
    FUNCTIONS,
    OPERATORS,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    arguments_of,
    chosen,
    names_in,
)

Slopes = dict[str, Any]

# Each function's derivative, from its argument and its value.
DERIVATIVES: dict[str, Callable[[Any, Any], Any]] = {
    "exp": lambda u, v: v,
    "log": lambda u, v: 1 / u,
    "log10": lambda u, v: 1 / (u * np.log(10)),
    "log2": lambda u, v: 1 / (u * np.log(2)),
    "sqrt": lambda u, v: 0.5 / v,
    "abs": lambda u, v: np.sign(u),
    "sin": lambda u, v: np.cos(u),
    "cos": lambda u, v: -np.sin(u),
    "tan": lambda u, v: 1 + v * v,
    "arcsin": lambda u, v: 1 / np.sqrt(1 - u * u),
    "arccos": lambda u, v: -1 / np.sqrt(1 - u * u),
    "arctan": lambda u, v: 1 / (1 + u * u),
    "sinh": lambda u, v: np.cosh(u),
    "cosh": lambda u, v: np.sinh(u),
    "tanh": lambda u, v: 1 - v * v,
    "-": lambda u, v: -1.0,
    **dict.fromkeys(DATE_PARTS, lambda u, v: 0.0),
}
# An operator's derivatives by its left and its right side, from both and from its value.
PARTIALS: dict[str, tuple[Callable[[Any, Any, Any], Any], ...]] = {
    "+": (lambda a, b, v: 1.0, lambda a, b, v: 1.0),
    "-": (lambda a, b, v: 1.0, lambda a, b, v: -1.0),
    "*": (lambda a, b, v: b, lambda a, b, v: a),
    "/": (lambda a, b, v: 1 / b, lambda a, b, v: -v / b),
    "^": (lambda a, b, v: b * a ** (b - 1), lambda a, b, v: v * np.log(a)),
    **dict.fromkeys(COMPARISONS, (lambda a, b, v: 0.0,) * 2),
}


def differentiate(
    node: Expression, values: Mapping[str, Any], wanted: Collection[str]
) -> tuple[Any, Slopes]:
    """The value, and its derivative by each wanted name, exactly. Arrays broadcast."""
    match node:
        case Number():
            return np.float64(node.value), {}
        case Name():
            return values[node.name], {node.name: 1.0} if node.name in wanted else {}
        case Call("if"):
            (test, _), (yes, own), (no, others) = (
                differentiate(each, values, wanted) for each in arguments_of(node)
            )
            slopes = {n: chosen(test, own.get(n, 0.0), others.get(n, 0.0)) for n in own | others}
            return chosen(test, yes, no), slopes
        case Call():
            inner, slopes = differentiate(node.argument, values, wanted)
            value = FUNCTIONS[node.function](inner)
            if not slopes:
                return value, {}
            return value, _chained(slopes, DERIVATIVES[node.function](inner, value))
        case Chain():
            left, slopes = differentiate(node.operands[0], values, wanted)
            for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                right, others = differentiate(operand, values, wanted)
                value = OPERATORS[operator](left, right)
                by_left, by_right = PARTIALS[operator]
                slopes = _chained(slopes, by_left(left, right, value)) if slopes else {}
                for name, slope in (
                    _chained(others, by_right(left, right, value)) if others else {}
                ).items():
                    slopes[name] = slopes[name] + slope if name in slopes else slope
                left = value
            return left, slopes


def _chained(slopes: Slopes, factor: Any) -> Slopes:
    """Multiplying a million rows by 1.0 is worth avoiding."""
    if type(factor) is float and factor == 1:
        return slopes
    return {
        name: factor if type(s) is float and s == 1 else s * factor for name, s in slopes.items()
    }


def linear_parameters(expression: Expression, parameters: list[str]) -> list[str]:
    """As many as can be solved for together by linear least squares."""
    choices = []
    for order in (parameters, parameters[::-1]):
        chosen: list[str] = []
        for name in order:
            if _degree(expression, {*chosen, name}) == 1:
                chosen.append(name)
        choices.append(chosen)
    return max(choices, key=len)


def _degree(node: Expression, names: set[str]) -> int:
    """0 if the names are absent, 1 if it is linear in them, and more otherwise."""
    match node:
        case Number():
            return 0
        case Name():
            return int(node.name in names)
        case Call("if"):
            test, *branches = (_degree(each, names) for each in arguments_of(node))
            return min(max(2 * test, *branches), 2)
        case Chain(operators, operands) if operators[0] in COMPARISONS:
            return 2 * any(_degree(operand, names) for operand in operands)
        case Call():
            return _degree(node.argument, names) * (1 if node.function == "-" else 2)
        case Chain():
            total, *others = (_degree(operand, names) for operand in node.operands)
            for operator, other in zip(node.operators, others, strict=True):
                total = {"*": total + other, "/": total + 2 * other, "^": 2 * (total + other)}.get(
                    operator, max(total, other)
                )
            return min(total, 2)


def dimensions(expression: Expression, parameters: list[str], columns: list[str]) -> Floats:
    """For each parameter, the powers of the columns' units, and of the response's, that it has;
    and last, the power of ten that the equation's very large or small constants give it.

    Terms of a sum must agree, and a function's argument must have no unit; that usually decides it.
    """
    names = [*parameters, *columns]
    rules: list[Floats] = []

    def unit(node: Expression) -> Floats:
        powers = np.zeros(len(names) + 2)
        match node:
            case Number(value) if value and not 0.01 < abs(value) < 100:
                powers[-1] = np.log10(abs(value))
            case Name():
                powers[names.index(node.name)] = 1
            case Call("-" | "abs" | "sqrt"):
                powers += unit(node.argument) * (0.5 if node.function == "sqrt" else 1)
            case Call("if"):
                _test, yes, no = map(unit, arguments_of(node))
                rules.extend([yes - no] if all(map(names_in, arguments_of(node))) else [])
                powers += yes if names_in(arguments_of(node)[1]) else no
            case Call(function) if function in DATE_PARTS:
                pass
            case Chain(operators, (left, right)) if operators[0] in COMPARISONS:
                rules.extend(
                    [unit(left) - unit(right)] if names_in(left) and names_in(right) else []
                )
            case Call():
                rules.append(unit(node.argument))
            case Chain():
                powers += unit(node.operands[0])
                for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                    other = unit(operand)
                    if operator in "*/":
                        powers += other if operator == "*" else -other
                    elif operator == "^":
                        rules.append(other)
                        powers *= operand.value if isinstance(operand, Number) else 1
                    elif names_in(operand) or set(names_in(node)) <= set(parameters):
                        rules.append(powers - other)
                    else:  # an offset, such as 273.15, has the size of what it is added to
                        rules.append(np.append((powers - other)[:-1], 0))
        return powers

    whole = unit(expression) - np.eye(len(names) + 2)[-2]
    matrix = np.array([*rules, whole / 100])  # the response's unit settles only what is left open
    found = np.linalg.lstsq(matrix[:, : len(parameters)], -matrix[:, len(parameters) :])[0]
    return np.round(2 * found) / 2
