"""The one walk from a model to its arithmetic. Each language says only how it spells the parts."""

from abc import ABC, abstractmethod

from model.core.expressions.tree import (
    NEGATION,
    PRECEDENCE,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    substituted,
)
from model.fitting.aliasing import TOLERANCE
from model.fitting.encoder import Encoder, Product, Variable
from model.fitting.linear import LinearModel
from model.fitting.model import Model
from model.methods.curve.model import CurveModel


class Language(ABC):
    def __init__(self, model: Model) -> None:
        self.model = model

    @abstractmethod
    def number(self, value: float) -> str: ...

    @abstractmethod
    def column(self, name: str) -> str: ...

    @abstractmethod
    def call(self, function: str, argument: str) -> str: ...

    @abstractmethod
    def is_level(self, variable: Variable, level: str) -> str:
        """1 where a category has this level, and 0 elsewhere."""

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def joined(self, left: str, operator: str, right: str) -> str:
        return left + operator + right

    def is_text(self, variable: Variable) -> bool:
        name = variable.expression
        return isinstance(name, Name) and self.model.inputs[name.name].kind == "text"

    def write(self, expression: Expression, within: int = 0) -> str:
        """Languages disagree on −x^2 and on a^b^c, so brackets leave neither to them."""
        match expression:
            case Number():
                binding = 1 if expression.value < 0 else 9
                text = self.number(expression.value)
            case Name():
                return self.column(expression.name)
            case Call("-"):
                binding, text = 1, "-" + self.write(expression.argument, PRECEDENCE["^"])
            case Call():
                return self.call(expression.function, self.write(expression.argument))
            case Chain():
                binding = PRECEDENCE[expression.operators[0]]
                text, *others = (self.write(part, binding) for part in expression.operands)
                for place, operator in enumerate(expression.operators):
                    left = self.bracketed(text) if place and operator == "^" else text
                    text = self.joined(left, operator, others[place])
        return self.bracketed(text) if binding <= within else text

    def product(self, encoder: Encoder, product: Product, centred: bool = True) -> list[str]:
        """The factors of one column of the design matrix."""
        factors = []
        for index, number in product:
            variable = encoder.variables[index]
            if variable.levels is not None:
                factors.append(self.is_level(variable, variable.levels[number]))
                continue
            value = variable.expression
            if centred and (centre := variable.centre):
                value = Chain(("-" if centre > 0 else "+",), (value, Number(abs(centre))))
            if centred and variable.scale != 1:
                value = Chain(("/",), (value, Number(variable.scale)))
            if number > 1:
                value = Chain(("^",), (value, Number(number)))
            factors.append(self.write(value, NEGATION))
        return factors

    def terms(self, model: LinearModel) -> list[str]:
        """The addends. Where the table's own units would cancel digits, they stay centred."""
        encoder = model.encoder
        centred = any(
            encoder.variables[index].levels is None and (number > 1 or len(product) > 1)
            for product in encoder.products
            for index, number in product
        ) or any(abs(v.centre) > 1000 * (v.high - v.low) for v in encoder.variables)
        coefficients = model.coefficients if centred else model.plain_coefficients
        addends = []
        for coefficient, product in zip(coefficients.tolist(), encoder.products, strict=True):
            text = self.number(coefficient)
            for factor in self.product(encoder, product, centred):
                text = self.joined(text, "*", factor)
            addends.append(text)
        return addends

    def relations(self, model: LinearModel) -> list[tuple[str, str]]:
        """Sums that are zero where the model has data, each with the most that rounding leaves."""
        if not model.estimable:
            return []
        encoder, found = model.estimable.encoder, []
        for relation in model.estimable.relations.tolist():
            addends = [
                "*".join([self.number(float(f"{share:.12g}")), *self.product(encoder, product)])
                for share, product in zip(relation, encoder.products, strict=True)
                if share
            ]
            size = "+".join(self.call("abs", addend) for addend in addends)
            found.append(
                (self.call("abs", "+".join(addends)), f"{self.number(TOLERANCE)}*({size})")
            )
        return found

    def curves(self, model: CurveModel) -> dict[str | None, Expression]:
        """The curve with its numbers put in: for each level, or else under None."""
        levels = (model.by and model.by.levels) or (None,)
        rows = model.coefficients.reshape(len(levels), -1).tolist()
        found = [dict(zip(model.parameters, row, strict=True)) | dict(model.fixed) for row in rows]
        return {
            level: substituted(model.expression, {name: Number(v) for name, v in values.items()})
            for level, values in zip(levels, found, strict=True)
        }


def categories_of(encoder: Encoder) -> list[Variable]:
    return [variable for variable in encoder.variables if variable.levels is not None]
