"""What to fit, and how."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain
from typing import Any, NamedTuple

from model.core.expressions.tree import (
    Chain,
    Expression,
    Name,
    Number,
    called,
    label,
    names_in,
    renamed,
    spline_of,
)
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
ROLES = "response", "weights", "exposure", "trials", "cluster"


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
    exposure: Expression | None = None  # that a count is in proportion to
    trials: Expression | None = None  # that the response is a count out of
    cluster: Expression | None = None  # rows that share its value may miss alike
    # For a category, the levels that come first. The very first is the reference.
    orders: tuple[tuple[str, tuple[str, ...]], ...] = ()
    test: float = option(
        0.0,
        _("Test rows"),
        help=_("hold out this share of the rows"),
        between=(0, 0.95),
        usual=(0.0, 0.1, 0.2, 0.25, 0.3, 0.5),
        word=lambda share, spec: f"{share:.0%}" if share else _("none"),
        applies=lambda spec, model: "test" in spec.method.takes,
    )
    test_last: bool = option(
        False,
        _("Held out"),
        help=_("hold out the last rows in time, and not a random share"),
        choices={False: _("at random"), True: _("last in time")},
        applies=lambda spec, model: "test" in spec.method.takes and (bool(spec.test) or not model),
    )
    fill: bool = option(
        False,
        _("Gaps"),
        help=_("fill a missing predictor with its median, or with a level of its own"),
        choices={False: _("leave the row out"), True: _("fill them in")},
        applies=lambda spec, model: "formula" in spec.method.takes,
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
    def rate_label(self) -> str:
        """The response, over its exposure or its trials if it has any."""
        over = self.exposure or self.trials
        return (
            label(Chain(("/",), (self.response, over)))
            if self.response and over
            else self.response_label
        )

    @property
    def explanatory(self) -> list[str]:
        """The predictors that have terms, as an exposure has not."""
        return list(dict.fromkeys(name for f in self.factors for name in names_in(f.expression)))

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
        used = *(factor.expression for factor in self.factors), self.exposure
        return list(dict.fromkeys(name for each in used if each for name in names_in(each)))

    @property
    def columns(self) -> list[str]:
        """Every column that the fit reads."""
        response, *others = (names_in(e) if e else [] for e in self.roles.values())
        return list(dict.fromkeys([*response, *self.predictors, *chain(*others)]))

    @property
    def roles(self) -> dict[str, Expression | None]:
        """What columns are used for besides the terms, the response first."""
        return {role: getattr(self, role) for role in ROLES}

    def order_of(self, expression: Expression) -> tuple[str, ...]:
        return dict(self.orders).get(label(expression), ())

    def with_order(self, category: str, levels: tuple[str, ...]) -> "Spec":
        others = {name: own for name, own in self.orders if name != category}
        return replace(
            self, orders=tuple((others | {category: levels} if levels else others).items())
        )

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
        """Its highest power, or its spline's number of terms."""
        own = (term[0] for term in self.terms_of(column) if len(term) == 1)
        return max(((spline_of(f.expression) or (0, f.power))[1] for f in own), default=0)

    def is_spline(self, column: str) -> bool:
        return any(
            spline_of(term[0].expression) for term in self.terms_of(column) if len(term) == 1
        )

    def with_degree(self, column: str, degree: int, spline: bool | None = None) -> "Spec":
        """The column's own term with its powers up to `degree`, or as a spline of so many terms.

        Interactions stay as they are.
        """
        spline = self.is_spline(column) if spline is None else spline
        own = [term for term in self.terms_of(column) if len(term) == 1]
        if not own:
            return self
        base = own[0][0]
        along = (spline_of(base.expression) or (base.expression,))[0]
        bent = [(Factor(along, power, base.as_category),) for power in range(1, degree + 1)]
        if spline and degree > 1:
            bent = [(Factor(called("spline", along, Number(float(degree)))),)]
        others = [
            term for term in self.terms if term not in own or term[0].expression != base.expression
        ]
        place = self.terms.index(own[0])
        return replace(self, terms=(*others[:place], *bent, *others[place:]))

    def within(self, columns: list[str]) -> "Spec":
        """Without whatever needs other columns than these."""

        def available(expression: Expression | None) -> Expression | None:
            return expression if expression and set(names_in(expression)) <= set(columns) else None

        kept = reduce(Spec.without_column, set(self.predictors) - set(columns), self)
        kept = replace(kept, orders=tuple(each for each in self.orders if each[0] in columns))
        return kept.changed(**{role: available(each) for role, each in self.roles.items()})

    def renamed(self, names: Mapping[str, str]) -> "Spec":
        terms, added = (
            tuple(
                tuple(f._replace(expression=renamed(f.expression, names)) for f in t) for t in own
            )
            for own in (self.terms, self.added)
        )
        roles = {role: each and renamed(each, names) for role, each in self.roles.items()}
        orders = tuple((names.get(name, name), levels) for name, levels in self.orders)
        spec = self.changed(terms=terms, added=added, orders=orders, **roles)
        return replace(spec, options=self.options.renamed(self, spec, names))

    def categories(self, table: Table) -> list[str]:
        coded = self.coded
        return [n for n in self.explanatory if table[n].kind == "text" or Name(n) in coded]

    def split_predictors(self, table: Table) -> tuple[list[str], str | None]:
        """The numeric predictors, and the first category."""
        categories = self.categories(table)
        numeric = [name for name in self.explanatory if name not in categories]
        return numeric, next(iter(categories), None)


def plain_term(column: str) -> Term:
    return (Factor(Name(column)),)


def _folds_label(folds: int, usual: int) -> str:
    if folds:
        return _("{k}-fold").format(k=folds)
    return _("usual ({k})").format(k=usual) if usual else _("no cross-validation")
