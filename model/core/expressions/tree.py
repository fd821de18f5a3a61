"""The one expression tree, behind formula terms, weights and computed columns.

It holds only numbers, names, arithmetic and the functions listed here, and is never run as code.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.dates import DATE_PARTS


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    function: str
    argument: "Expression"


@dataclass(frozen=True)
class Chain:
    """Operands joined from the left by operators of one precedence. Long sums stay shallow."""

    operators: tuple[str, ...]
    operands: tuple["Expression", ...]


Expression = Number | Name | Call | Chain

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log2": np.log2,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "arcsin": np.arcsin,
    "arccos": np.arccos,
    "arctan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    **DATE_PARTS,
    "-": np.negative,
}
COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}


def _compared(test: Any, left: Any, right: Any) -> Any:
    """1 or 0; and missing where either side is."""
    return np.where(np.isnan(left) | np.isnan(right), np.nan, test(left, right))


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    **{sign: partial(_compared, test) for sign, test in COMPARISONS.items()},
}
# A call's several arguments are one chain, joined by commas.
COMMA, COMPARING, SUM, PRODUCT, CROSSING, NEGATION, POWER = range(1, 8)
PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, ":": CROSSING, "^": POWER}
PRECEDENCE |= {",": COMMA, **dict.fromkeys(COMPARISONS, COMPARING)}
ARGUMENTS = {"if": 3, "spline": 2}  # any other function takes one


def called(function: str, *arguments: Expression) -> Call:
    return Call(function, Chain((",",) * (len(arguments) - 1), arguments))


def arguments_of(call: Call) -> tuple[Expression, ...]:
    inner = call.argument
    return inner.operands if isinstance(inner, Chain) and inner.operators[0] == "," else (inner,)


def chosen(condition: Any, yes: Any, no: Any) -> Any:
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, yes, no))


def spline_of(expression: Expression) -> tuple[Expression, int] | None:
    """What it bends along, and its number of terms."""
    match expression:
        case Call("spline", Chain(_, (along, Number(terms)))):
            return along, int(terms)
    return None


def calls_in(expression: Expression) -> Iterator[Call]:
    if isinstance(expression, Call):
        yield expression
        yield from calls_in(expression.argument)
    for operand in expression.operands if isinstance(expression, Chain) else ():
        yield from calls_in(operand)


def evaluate(expression: Expression, columns: Mapping[str, Any], size: int) -> Floats:
    """One value a row. Outside a function's domain it is not finite."""

    def value(node: Expression) -> Any:
        match node:
            case Number():
                return np.float64(node.value)
            case Name():
                return columns[node.name]
            case Call("if"):
                return chosen(*map(value, arguments_of(node)))
            case Call("spline"):  # its basis is the encoder's to make
                return value(arguments_of(node)[0])
            case Call():
                return FUNCTIONS[node.function](value(node.argument))
            case Chain():
                result = value(node.operands[0])
                for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                    result = OPERATORS[operator](result, value(operand))
                return result

    with np.errstate(all="ignore"):
        result: Floats = value(expression)
    return result if np.ndim(result) else np.full(size, result)


def names_in(expression: Expression) -> list[str]:
    """The columns that it reads, in order of first use."""
    match expression:
        case Number():
            return []
        case Name():
            return [expression.name]
        case Call():
            return names_in(expression.argument)
        case Chain():
            return list(dict.fromkeys(n for part in expression.operands for n in names_in(part)))


def renamed(expression: Expression, names: Mapping[str, str]) -> Expression:
    return substituted(expression, {old: Name(new) for old, new in names.items()})


def substituted(expression: Expression, parts: Mapping[str, Expression]) -> Expression:
    match expression:
        case Number():
            return expression
        case Name():
            return parts.get(expression.name, expression)
        case Call():
            return Call(expression.function, substituted(expression.argument, parts))
        case Chain():
            return Chain(
                expression.operators, tuple(substituted(p, parts) for p in expression.operands)
            )


def quoted(name: str) -> str:
    plain = name.isidentifier() and name != "pi" and name.replace("_", "a").isalnum()
    return name if plain else "`" + name.replace("`", "``") + "`"


def source(expression: Expression, spell: Callable[[str], str] = quoted, within: int = 0) -> str:
    """Text that parses back to this tree, bracketed if it binds no tighter than `within`."""
    match expression:
        case Number():
            return "pi" if expression.value == np.pi else repr(expression.value).removesuffix(".0")
        case Name():
            return spell(expression.name)
        case Call("-"):
            binding, text = NEGATION, "-" + source(expression.argument, spell, NEGATION)
        case Call():
            return f"{expression.function}({source(expression.argument, spell)})"
        case Chain():
            binding = PRECEDENCE[expression.operators[0]]
            text, *others = (source(part, spell, binding) for part in expression.operands)
            for operator, other in zip(expression.operators, others, strict=True):
                spaced = f" {operator} " if binding in (SUM, COMPARING) else operator
                text += (", " if operator == "," else spaced) + other
    return f"({text})" if binding <= within else text


def label(expression: Expression, within: int = 0) -> str:
    """As a person would write it, without quotes around names."""
    return source(expression, str, within)
