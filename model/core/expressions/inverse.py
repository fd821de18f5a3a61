"""From a transformed response, such as log(price), back to its column's own units."""

from collections.abc import Callable

from model.core.arrays import Floats
from model.core.expressions.tree import (
    COMPARISONS,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    evaluate,
    names_in,
)

Undo = Callable[[Expression], Expression]


def _apply(operator: str, left: Expression, right: Expression) -> Expression:
    return Chain((operator,), (left, right))


def _call(function: str) -> Undo:
    return lambda value: Call(function, value)


# sqrt(v)^4 is v squared, but has no value below zero, where no square root lies.
UNDO_FUNCTION: dict[str, Undo] = {
    "log": _call("exp"),
    "exp": _call("log"),
    "log10": lambda value: _apply("^", Number(10.0), value),
    "log2": lambda value: _apply("^", Number(2.0), value),
    "sqrt": lambda value: _apply("^", Call("sqrt", value), Number(4.0)),
    "-": _call("-"),
}


def inverse(expression: Expression, value: Expression) -> Expression | None:
    """The column in terms of the expression, if the one rises or falls with the other."""
    match expression:
        case Name():
            return value
        case Call(function, argument) if function in UNDO_FUNCTION:
            return inverse(argument, UNDO_FUNCTION[function](value))
        case Chain(operators, operands) if operators[0] not in COMPARISONS:
            operator, right = operators[-1], operands[-1]
            left = Chain(operators[:-1], operands[:-1]) if len(operators) > 1 else operands[0]
            if not names_in(right):
                if operator == "^":
                    return inverse(left, _apply("^", value, _apply("/", Number(1.0), right)))
                return inverse(
                    left, _apply({"+": "-", "-": "+", "*": "/", "/": "*"}[operator], value, right)
                )
            if not names_in(left) and operator != "^":
                undone = {
                    "+": ("-", value, left),
                    "-": ("-", left, value),
                    "*": ("/", value, left),
                    "/": ("/", left, value),
                }
                return inverse(right, _apply(*undone[operator]))
    return None


def in_own_units(response: Expression, values: Floats) -> Floats | None:
    undo = inverse(response, Name("value"))
    return evaluate(undo, {"value": values}, len(values)) if undo else None
