"""What to fit, and how."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

from model.core.expressions.tree import Expression, Name, label, names_in, renamed
from model.core.translation import _
from model.data.table import Table
from model.fitting.method import Method
from model.fitting.options import Option, check, declared, option


class Factor(NamedTuple):
    expression: Expression
    power: int = 1
    # Text is always a category; this makes one of a numeric column too.
    as_category: bool = False


# A product of factors: one predictor, a power of it, or an interaction.
Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Spec:
    """Columns by role, how to validate, and the method's own options."""

    method: Method
    options: Any  # of the method's own type
    name: str = _("Model 1")
    response: Expression | None = None
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    added: tuple[Term, ...] = ()  # those of the terms that "A line for each" put in
    prose: bool = False  # read the one predictor as texts, even if it looks like a category
    weights: Expression | None = None  # inverse variances, or else standard deviations
    weights_are_deviations: bool = False
    test: float = option(
        0.0,
        _("Test rows"),
        help=_("hold out this share of the rows"),
        between=(0, 0.95),
        usual=(0.0, 0.1, 0.2, 0.25, 0.3, 0.5),
        word=lambda share, spec: f"{share:.0%}" if share else _("none"),
        applies=lambda spec, model: "test" in spec.method.takes,
    )
    folds: int = option(
        0,
        _("Folds"),
        help=_("cross-validate"),
        between=(2, 10**6),
        usual=(0, 3, 5, 10, 20),
        word=lambda k, spec: _folds_label(k, spec.method.usual_folds),
        applies=lambda spec, model: "folds" in spec.method.takes,
    )
    seed: int = option(
        0,
        _("Seed"),
        help=_("for anything random (default: 0)"),
        between=(0, math.inf),
        applies=lambda spec, model: bool(spec.test or spec.folds or spec.method.is_random),
    )
    without: tuple[int, ...] = ()  # rows that this model alone leaves out

    def __post_init__(self) -> None:
        check(self)
        if type(self.options) is not self.method.options or min(self.without, default=0) < 0:
            raise ValueError("its parts do not agree")

    @classmethod
    def of(
        cls, method: Method, response: str | None = None, *predictors: str, **settings: Any
    ) -> "Spec":
        terms = tuple(map(plain_term, predictors))
        spec = cls(
            method, method.options(), response=Name(response) if response else None, terms=terms
        )
        return spec.changed(**settings)

    def changed(self, **changes: Any) -> "Spec":
        """Its own fields and the method's options alike."""
        own = {name: changes.pop(name) for name in vars(self.options) if name in changes}
        return replace(self, options=replace(self.options, **own), **changes)

    def under(self, method: Method) -> "Spec":
        """The same columns for another method."""
        if method is self.method:
            return self
        return replace(self, method=method, options=method.options.like(self.options))

    @property
    def settings(self) -> list[tuple[Option, Any]]:
        """Every declared option with its value: the method's own, then those of validation."""
        holders = self.options, self
        return [(o, getattr(h, name)) for h in holders for name, o in declared(type(h)).items()]

    @property
    def response_label(self) -> str:
        return label(self.response) if self.response else ""

    @property
    def factors(self) -> list[Factor]:
        return [factor for term in self.terms for factor in term]

    @property
    def coded(self) -> set[Expression]:
        """The numbers that are taken as categories."""
        return {factor.expression for factor in self.factors if factor.as_category}

    @property
    def predictors(self) -> list[str]:
        """The columns that a prediction needs, in order."""
        return list(dict.fromkeys(n for f in self.factors for n in names_in(f.expression)))

    @property
    def columns(self) -> list[str]:
        """Every column that the fit reads."""
        response, weights = (names_in(e) if e else [] for e in (self.response, self.weights))
        return list(dict.fromkeys([*response, *self.predictors, *weights]))

    def terms_of(self, column: str) -> list[Term]:
        return [t for t in self.terms if any(column in names_in(f.expression) for f in t)]

    def without_column(self, column: str) -> "Spec":
        gone = self.terms_of(column)
        return replace(
            self,
            terms=tuple(term for term in self.terms if term not in gone),
            added=tuple(term for term in self.added if term not in gone),
            options=self.options.without_column(column),
        )

    def degree(self, column: str) -> int:
        return max((term[0].power for term in self.terms_of(column) if len(term) == 1), default=0)

    def with_degree(self, column: str, degree: int) -> "Spec":
        """The column's own term with its powers up to `degree`. Interactions stay as they are."""
        own = [term for term in self.terms_of(column) if len(term) == 1]
        if not own:
            return self
        base = own[0][0]
        powers = [(base._replace(power=power),) for power in range(1, degree + 1)]
        others = [
            term for term in self.terms if term not in own or term[0].expression != base.expression
        ]
        place = self.terms.index(own[0])
        return replace(self, terms=(*others[:place], *powers, *others[place:]))

    def within(self, columns: list[str]) -> "Spec":
        """Without whatever needs other columns than these."""

        def available(expression: Expression | None) -> Expression | None:
            return expression if expression and set(names_in(expression)) <= set(columns) else None

        kept = reduce(Spec.without_column, set(self.predictors) - set(columns), self)
        return replace(kept, response=available(self.response), weights=available(self.weights))

    def renamed(self, names: Mapping[str, str]) -> "Spec":
        terms, added = (
            tuple(
                tuple(f._replace(expression=renamed(f.expression, names)) for f in t) for t in own
            )
            for own in (self.terms, self.added)
        )
        response, weights = (
            renamed(e, names) if e else None for e in (self.response, self.weights)
        )
        spec = replace(self, response=response, terms=terms, added=added, weights=weights)
        return replace(spec, options=self.options.renamed(self, spec, names))

    def split_predictors(self, table: Table) -> tuple[list[str], str | None]:
        """The numeric predictors, and the first category."""
        coded = self.coded
        categories = [n for n in self.predictors if table[n].kind == "text" or Name(n) in coded]
        numeric = [name for name in self.predictors if name not in categories]
        return numeric, next(iter(categories), None)


def plain_term(column: str) -> Term:
    return (Factor(Name(column)),)


def _folds_label(folds: int, usual: int) -> str:
    if folds:
        return _("{k}-fold").format(k=folds)
    return _("usual ({k})").format(k=usual) if usual else _("no cross-validation")
