"""What to fit, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from model.design.expression import Expression, Name, names_in, renamed


class Factor(NamedTuple):
    expression: Expression
    power: int = 1
    # Text is always a category; this makes one of a numeric column too.
    as_category: bool = False


# A product of factors: one predictor, a power of it, or an interaction.
Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Spec:
    name: str = "Model 1"
    method: str = "ols"
    response: Expression | None = None
    terms: tuple[Term, ...] = ()
    intercept: bool = True

    @classmethod
    def of(cls, response: str, *predictors: str) -> "Spec":
        return cls(response=Name(response), terms=tuple(map(plain_term, predictors)))

    @property
    def factors(self) -> list[Factor]:
        return [factor for term in self.terms for factor in term]

    @property
    def predictors(self) -> list[str]:
        """The columns that a prediction needs, in order."""
        return list(dict.fromkeys(n for f in self.factors for n in names_in(f.expression)))

    @property
    def columns(self) -> list[str]:
        """Every column that the fit reads."""
        response = names_in(self.response) if self.response else []
        return list(dict.fromkeys([*response, *self.predictors]))

    def within(self, columns: list[str]) -> "Spec":
        """Without whatever needs other columns than these."""

        def available(expression: Expression) -> bool:
            return set(names_in(expression)) <= set(columns)

        terms = tuple(term for term in self.terms if all(available(f.expression) for f in term))
        response = self.response if self.response and available(self.response) else None
        return replace(self, response=response, terms=terms)

    def renamed(self, names: Mapping[str, str]) -> "Spec":
        terms = tuple(
            tuple(f._replace(expression=renamed(f.expression, names)) for f in term)
            for term in self.terms
        )
        response = self.response and renamed(self.response, names)
        return replace(self, response=response, terms=terms)


def plain_term(column: str) -> Term:
    return (Factor(Name(column)),)
