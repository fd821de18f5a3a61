"""Turns columns into a design matrix, in the same way when fitting and when predicting.

Each numeric variable is centred wherever that leaves the model unchanged. That keeps Unix times and
high powers of years well conditioned; `expansion` leads back to the table's own units exactly.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from model.core import limits
from model.core.arrays import Array, Floats, thinned
from model.core.expressions.tree import (
    NEGATION,
    Expression,
    Name,
    evaluate,
    label,
    names_in,
    spline_of,
)
from model.core.notices import Refusal
from model.core.translation import _
from model.data.categories import Categories, in_order
from model.fitting.design import Design
from model.fitting.rows import Columns, Input, Rows
from model.fitting.spec import Factor, Spec, Term
from model.fitting.splines import knots_for, spline_term

# One column of the matrix: a product of (variable, power), or (variable, level) for a category.
# The empty product is the intercept.
Product = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Variable:
    """A category with its levels, or a number that enters as (value − centre) / scale."""

    expression: Expression
    levels: tuple[str, ...] | None = None
    centre: float = 0.0
    scale: float = 1.0
    low: float = 0.0
    high: float = 0.0
    # A term of a spline: all the spline's knots, and the place of its own among them.
    knots: tuple[float, ...] = ()
    own_knot: int = 0

    def read(self, columns: Columns, size: int) -> Array:
        """Numbers, or positions in `levels`; NaN for a level that training never saw."""
        if self.levels is None:
            values = evaluate(self.expression, columns, size)
            return spline_term(values, self.knots, self.own_knot) if self.knots else values
        found = _categories(self.expression, columns, size)
        places = {level: place for place, level in enumerate(self.levels)}
        lookup = np.array([*(places.get(level, np.nan) for level in found.levels), np.nan])
        positions: Array = lookup[found.codes]
        return positions


@dataclass(frozen=True)
class Encoder:
    variables: tuple[Variable, ...]
    products: tuple[Product, ...]

    @classmethod
    def learn(cls, spec: Spec, rows: Rows) -> "Encoder":
        variables: list[Variable] = []
        places: dict[Factor, range] = {}
        for factor in dict.fromkeys(factor._replace(power=1) for factor in spec.factors):
            basis = basis_of(factor, rows, spec.order_of(factor.expression))
            places[factor] = range(len(variables), len(variables) + len(basis))
            variables += basis
        products = _products(spec, places, variables)
        limits.check_cells(len(products) * len(rows), _("The design matrix"))
        return cls(tuple(variables), ()).keeping(products)

    def keeping(self, products: list[Product]) -> "Encoder":
        """An encoder of these products, centred only where they include every lower power."""
        known = set(products)
        fixed = {
            index
            for product in products
            for index, power in product
            if _with_power(product, index, power - 1) not in known
        }
        variables = (
            replace(v, centre=0.0) if i in fixed else v for i, v in enumerate(self.variables)
        )
        return Encoder(tuple(variables), tuple(products))

    def is_whole(self, inputs: Mapping[str, Input]) -> bool:
        """Whether it can work on such columns, as it may not if it came from a damaged file."""
        variables = self.variables
        factors = [factor for product in self.products for factor in product]
        used = [(v, name) for v in variables for name in names_in(v.expression)]
        return (
            all(v.scale > 0 and name in inputs for v, name in used)
            and all(
                inputs[n].kind != "text" or (v.levels and v.expression == Name(n)) for v, n in used
            )
            and all(
                0 < v.own_knot < len(v.knots)
                and (np.diff(v.knots) > 0).all()
                and spline_of(v.expression)
                for v in variables
                if v.knots or spline_of(v.expression)
            )
            and all(0 <= index < len(variables) and n >= 0 for index, n in factors)
            and all(n < len(variables[i].levels or range(limits.POWER + 1)) for i, n in factors)
            and 0 < len(self.products) <= limits.TERMS
            and self.keeping(list(self.products)) == self
        )

    def name(self, product: Product, levels: bool = True) -> str:
        parts = []
        for index, number in product:
            variable = self.variables[index]
            alone = len(product) == 1 and (number == 1 or variable.levels is not None)
            text = label(variable.expression, 0 if alone else NEGATION)
            if variable.levels is not None:
                parts.append(f"{text}[{variable.levels[number]}]" if levels else text)
            elif variable.knots:
                parts.append(f"{text}[{variable.own_knot}]" if levels else text)
            else:
                parts.append(text if number == 1 else f"{text}^{number}")
        return ":".join(parts) or "Intercept"

    @cached_property
    def expansion(self) -> list[tuple[int, int, Fraction]]:
        """(i, j, share): centred column j holds `share` times the plain product i."""
        places = {product: place for place, product in enumerate(self.products)}
        entries = []
        for column, product in enumerate(self.products):
            shares = {product: Fraction(1)}
            for index, power in product:
                variable = self.variables[index]
                if variable.levels is None:
                    shares = _expand(shares, index, power, variable)
            entries += [(places[plain], column, share) for plain, share in shares.items()]
        return entries

    @cached_property
    def to_plain(self) -> Floats:
        """The matrix that takes centred coefficients to those in the table's own units."""
        matrix = np.zeros((len(self.products),) * 2)
        for row, column, share in self.expansion:
            matrix[row, column] = as_float(share)
        return matrix

    @cached_property
    def mixed(self) -> list[int]:
        """The plain products that other centred columns than their own hold a share of."""
        return sorted({row for row, column, _share in self.expansion if row != column})

    def design(self, columns: Columns, size: int) -> Design:
        return Design(self, [variable.read(columns, size) for variable in self.variables], size)


def round_centre(values: Floats) -> float:
    """A short number near the middle of the values."""
    sample = thinned(values, 1000)
    low, high = float(sample.min()), float(sample.max())
    if low == high:
        return low
    return round(float(sample.mean()), 1 - math.floor(math.log10(high - low)))


def as_float(fraction: Fraction) -> float:
    try:
        return float(fraction)
    except OverflowError:
        raise Refusal(_("A coefficient is too large to write down; lower the degree.")) from None


def basis_of(factor: Factor, rows: Rows, first: Sequence[str]) -> list[Variable]:
    """The variables that span a factor."""
    if not (spline := spline_of(factor.expression)):
        return [learn_variable(factor, rows, first)]
    along, terms = spline
    knots = knots_for(evaluate(along, rows.columns, len(rows)), terms, along)
    whole = Variable(factor.expression, high=1.0, knots=knots)
    return [replace(whole, own_knot=own) for own in range(1, terms + 1)]


def learn_variable(factor: Factor, rows: Rows, first: Sequence[str] = ()) -> Variable:
    """A category's levels start with those that are asked to come `first`."""
    expression = factor.expression
    if factor.as_category or (
        isinstance(expression, Name) and rows.kinds[expression.name] == "text"
    ):
        found = _categories(expression, rows.columns, len(rows))
        levels = tuple(found.levels[code] for code in np.flatnonzero(np.bincount(found.codes)))
        if len(levels) > max(10, 0.7 * len(rows)):
            raise Refusal(
                _(
                    "“{expression}” has {n:,} different values in {rows:,} rows, so it "
                    "names the rows and can't be used as a category."
                ).format(expression=label(expression), n=len(levels), rows=len(rows))
            )
        return Variable(expression, in_order(levels, first))
    values = evaluate(expression, rows.columns, len(rows))
    low, high = rows.extent(expression)
    # A power of two divides without rounding, and keeps high powers within range.
    spread = high - low or abs(high) or 1.0
    scale = 1.0 if 1e-4 < spread < 1e4 else 2.0 ** math.frexp(spread)[1]
    return Variable(expression, None, round_centre(values), scale, low, high)


def _categories(expression: Expression, columns: Columns, size: int) -> Categories:
    if isinstance(expression, Name) and isinstance(found := columns[expression.name], Categories):
        return found
    return Categories.of(evaluate(expression, columns, size))


def _products(spec: Spec, places: dict[Factor, range], variables: list[Variable]) -> list[Product]:
    products: list[Product] = [()] if spec.intercept else []
    spanned: set[frozenset[Factor]] = {frozenset()} if spec.intercept else set()

    def choices(term: Term, factor: Factor) -> list[tuple[int, int]]:
        basis = places[factor._replace(power=1)]
        levels = variables[basis[0]].levels
        if levels is None:
            return [(index, factor.power) for index in basis]
        # The first level is the reference, if the term without this category stands in for it.
        margin = frozenset(term) - {factor}
        first = int(margin in spanned and len(levels) > 1)
        spanned.add(margin)
        return [(basis[0], level) for level in range(first, len(levels))]

    for term in spec.terms:
        options = [choices(term, factor) for factor in term]
        if len(products) + math.prod(map(len, options)) > limits.TERMS:
            raise Refusal(
                _("The model has more than {terms:,} terms, which is the limit.").format(
                    terms=limits.TERMS
                )
            )
        products += [tuple(sorted(parts)) for parts in itertools.product(*options)]
        spanned.add(frozenset(term))
    if not products:
        raise Refusal(_("The model has no terms: choose a predictor, or keep the intercept."))
    return list(dict.fromkeys(products))


def _with_power(product: Product, index: int, power: int) -> Product:
    return tuple((i, power if i == index else n) for i, n in product if i != index or power)


def _expand(
    shares: dict[Product, Fraction], index: int, power: int, variable: Variable
) -> dict[Product, Fraction]:
    """Multiply out ((x − centre) / scale)^power by the binomial theorem."""
    shift = -Fraction(variable.centre)
    divisor = Fraction(variable.scale) ** power
    return {
        _with_power(product, index, k): share * math.comb(power, k) * shift ** (power - k) / divisor
        for product, share in shares.items()
        for k in (range(power + 1) if shift else [power])
    }
