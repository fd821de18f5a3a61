"""What to fit, and how."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Literal, NamedTuple

from model.core.expressions.tree import Expression, Name, label, names_in, renamed


class Factor(NamedTuple):
    expression: Expression
    power: int = 1
    # Text is always a category; this makes one of a numeric column too.
    as_category: bool = False


# A product of factors: one predictor, a power of it, or an interaction.
Term = tuple[Factor, ...]


@dataclass(frozen=True)
class Parameter:
    """What the user has said of one of a curve's parameters."""

    name: str
    start: float | None = None
    fixed: bool = False  # at `start`
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Spec:
    """Each method reads the settings that it has a use for."""

    name: str = "Model 1"
    method: str = "ols"
    response: Expression | None = None
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    grouping: str | None = None  # a category that is in the terms only to give each level a line
    weights: Expression | None = None  # inverse variances, or else standard deviations
    weights_are_deviations: bool = False
    errors: Literal["classical", "hc3"] = "classical"
    penalty: float | None = None  # None has it chosen by cross-validation
    mix: float = 0.5  # the lasso's share of an elastic net's penalty
    # A typed curve, whose columns are in `terms`; or else one from the library.
    curve: Expression | None = None
    library: str | None = None
    parameters: tuple[Parameter, ...] = ()
    # For a classifier. What is None is chosen to suit the data.
    text: bool = False  # read the one predictor as prose, even if it looks like a category
    tokens: Literal["words", "characters"] | None = None
    tfidf: bool = True
    strength: float | None = None
    regulariser: Literal["l2", "l1", "elasticnet"] = "l2"
    k: int = 2  # clusters, factors or components
    rotate: bool = True
    test: float = 0.0  # the share of rows held out
    folds: int = 0
    seed: int = 0
    without: tuple[int, ...] = ()  # rows that this model alone leaves out

    def __post_init__(self) -> None:
        sound = 0 <= self.test < 1 and 0 <= self.mix <= 1 and self.folds != 1 and self.k > 0
        if (
            not sound
            or min(self.folds, self.seed, self.penalty or 0, self.strength or 0, *self.without) < 0
        ):
            raise ValueError("a setting is out of range")

    @classmethod
    def of(cls, response: str, *predictors: str) -> "Spec":
        return cls(response=Name(response), terms=tuple(map(plain_term, predictors)))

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
        kept = replace(
            self,
            terms=tuple(term for term in self.terms if term not in gone),
            grouping=None if self.grouping == column else self.grouping,
        )
        # A typed curve must not go on with the column as one of its parameters.
        return (
            replace(kept, curve=None, parameters=())
            if self.curve and column in names_in(self.curve)
            else kept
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
        terms = tuple(
            tuple(f._replace(expression=renamed(f.expression, names)) for f in term)
            for term in self.terms
        )
        response, weights = (
            renamed(e, names) if e else None for e in (self.response, self.weights)
        )
        spec = replace(self, response=response, terms=terms, weights=weights)
        # A parameter steps aside for a column that takes its name, or the two would be one.
        own = self._parameters_beside(spec.columns)
        curve = self.curve and renamed(
            self.curve, {old: names.get(old, old) for old in self.predictors} | own
        )
        parameters = tuple(replace(p, name=own.get(p.name, p.name)) for p in self.parameters)
        grouping = self.grouping and names.get(self.grouping, self.grouping)
        return replace(spec, curve=curve, parameters=parameters, grouping=grouping)

    def _parameters_beside(self, columns: list[str]) -> dict[str, str]:
        """Each parameter's name in a model of these columns."""
        if not self.curve:
            bare = {each.name: each.name.rstrip("_") for each in self.parameters}
            return {old: name + "_" * (name in columns) for old, name in bare.items()}
        found = {name: name for name in names_in(self.curve) if name not in self.predictors}
        for name in set(found).intersection(columns):
            while found[name] in columns or list(found.values()).count(found[name]) > 1:
                found[name] += "_"
        return found


def plain_term(column: str) -> Term:
    return (Factor(Name(column)),)
