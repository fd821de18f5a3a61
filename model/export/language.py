"""The one walk from a model to its arithmetic. Each language says only how it spells the parts."""

from abc import ABC, abstractmethod

from model.core.expressions.tree import (
    COMPARISONS,
    NEGATION,
    POWER,
    PRECEDENCE,
    SUM,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    arguments_of,
)
from model.fitting.aliasing import TOLERANCE
from model.fitting.encoder import Variable
from model.fitting.forms import Addend, ClosedForm, Level, Sum
from model.fitting.model import Model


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

    @abstractmethod
    def compared(self, left: str, sign: str, right: str) -> str:
        """1 where it holds, and 0 elsewhere."""

    @abstractmethod
    def choice(self, condition: str, yes: str, no: str) -> str: ...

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
                binding = SUM if expression.value < 0 else POWER + 1
                text = self.number(expression.value)
            case Name():
                return self.column(expression.name)
            case Call("-"):
                binding, text = SUM, "-" + self.write(expression.argument, POWER)
            case Call("if"):
                return self.choice(*map(self.write, arguments_of(expression)))
            case Chain((sign,), (left, right)) if sign in COMPARISONS:
                return self.compared(self.write(left), sign, self.write(right))
            case Call():
                return self.call(expression.function, self.write(expression.argument))
            case Chain():
                binding = PRECEDENCE[expression.operators[0]]
                text, *others = (self.write(part, binding) for part in expression.operands)
                for place, operator in enumerate(expression.operators):
                    so_far = self.bracketed(text) if place and operator == "^" else text
                    text = self.joined(so_far, operator, others[place])
        return self.bracketed(text) if binding <= within else text

    def addend(self, factors: Addend) -> str:
        def written(factor: Expression | Level, within: int) -> str:
            if isinstance(factor, Level):
                return self.is_level(factor.category, factor.level)
            return self.write(factor, within)

        first, *others = factors
        text = written(first, NEGATION if others and not isinstance(first, Number) else 0)
        for factor in others:
            text = self.joined(text, "*", written(factor, NEGATION))
        return text

    def addends(self, total: Sum) -> list[str]:
        return list(map(self.addend, total))

    def relations(self, form: ClosedForm) -> list[tuple[str, str]]:
        """Sums that are zero where the model has data, each with the most that rounding leaves."""
        found = []
        for addends in map(self.addends, form.relations):
            size = "+".join(self.call("abs", addend) for addend in addends)
            most = f"{self.number(TOLERANCE)}*({size})"
            found.append((self.call("abs", "+".join(addends)), most))
        return found
