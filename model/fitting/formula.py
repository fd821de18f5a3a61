"""Formulas such as `log(price) ~ log(carat) + cut`, to and from a spec's terms."""

import itertools
from dataclasses import replace

from model.core import limits
from model.core.expressions.parser import Mistake, Parser
from model.core.expressions.tree import (
    COMPARISONS,
    NEGATION,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    arguments_of,
    called,
    label,
    names_in,
    source,
    spline_of,
)
from model.core.translation import _
from model.data.table import Table
from model.fitting.spec import Factor, Spec, Term

ONE: Term = ()  # the intercept


def with_formula(spec: Spec, text: str, table: Table) -> Spec:
    if "~" not in text:
        raise Mistake(
            _("A formula is the response, then ~, then the predictors: y ~ a + b."), 0, len(text)
        )
    parser = Parser(text, table.names, formula=True, aliases=table.aliases)
    response = _arithmetic(parser.expression())
    parser.expect("~")
    right = parser.expression()
    parser.expect("end")
    if not names_in(response):
        raise Mistake(_("The response, before ~, must use a column."), 0, text.index("~"))
    try:
        terms = _Expander(table, names_in(response)).sum([ONE], right)
    except Mistake as mistake:
        raise Mistake(str(mistake), text.index("~") + 1, len(text)) from None
    return replace(
        spec,
        response=response,
        terms=in_order([t for t in terms if t]),
        intercept=ONE in terms,
        added=(),
    )


def in_order(terms: list[Term]) -> tuple[Term, ...]:
    """As given, but with powers ascending, and interactions after what they are made of."""
    bases = list(dict.fromkeys(tuple(f._replace(power=1) for f in term) for term in terms))
    places = {base: place for place, base in enumerate(bases)}

    def key(term: Term) -> tuple[int, int, int]:
        return (
            len(term),
            places[tuple(f._replace(power=1) for f in term)],
            sum(f.power for f in term),
        )

    return tuple(sorted(dict.fromkeys(terms), key=key))


def formula_text(spec: Spec) -> str:
    terms = [":".join(map(_factor_text, term)) for term in spec.terms] or ["1"]
    response = source(spec.response) if spec.response else ""
    return f"{response} ~ {' + '.join(terms)}" + ("" if spec.intercept else " - 1")


def crossed(terms: tuple[Term, ...], factor: Factor) -> tuple[Term, ...]:
    """The terms with a line of their own for each level of a category."""
    others = [term for term in terms if factor not in term]
    return in_order([*terms, (factor,), *((*term, factor) for term in others)])


def _factor_text(factor: Factor) -> str:
    text = source(factor.expression)
    if factor.as_category:
        return f"C({text})"
    if not isinstance(factor.expression, Name | Call) or text.startswith("-"):
        text = f"I({text})"
    return text if factor.power == 1 else f"{text}^{factor.power}"


def _arithmetic(node: Expression) -> Expression:
    """Inside a function, operators have their everyday meaning."""
    match node:
        case Call("I"):
            return _arithmetic(node.argument)
        case Call("spline"):
            raise Mistake(_("A spline is a term of its own, and can't stand inside arithmetic."))
        case Call("C") | Chain((":", *_)):
            raise Mistake(_("C() and : make terms, and can't stand inside arithmetic."))
        case Call():
            return Call(node.function, _arithmetic(node.argument))
        case Chain():
            return Chain(node.operators, tuple(map(_arithmetic, node.operands)))
    return node


class _Expander:
    def __init__(self, table: Table, response: list[str]) -> None:
        self._table, self._response = table, response

    def sum(self, terms: list[Term], node: Expression) -> list[Term]:
        signed = [("+", node)]
        if isinstance(node, Chain) and node.operators[0] in "+-":
            signed = list(zip(("+", *node.operators), node.operands, strict=True))
        for sign, part in signed:
            adding = sign == "+"
            if isinstance(part, Call) and part.function == "-":
                adding, part = not adding, part.argument
            if part == Number(0.0):
                adding, part = not adding, Number(1.0)
            new = self._terms(part)
            gone = set(map(frozenset, new))
            terms = (
                _distinct([*terms, *new])
                if adding
                else [t for t in terms if frozenset(t) not in gone]
            )
        return terms

    def _terms(self, node: Expression) -> list[Term]:
        match node:
            case Number(1.0):
                return [ONE]
            case Name("."):
                return [
                    (Factor(Name(name)),)
                    for name in self._table.names
                    if name not in self._response
                ]
            case Call("C", argument):
                return [(self._factor(argument)._replace(as_category=True),)]
            case Call("spline"):
                along, size = arguments_of(node)
                return [(Factor(called("spline", self._checked(along), size)),)]
            case Chain(operators) if operators[0] in COMPARISONS:
                whole = label(node)
                raise Mistake(_("A comparison goes inside I( ): I({whole}).").format(whole=whole))
            case Call("-") | Chain(("+" | "-", *_)):
                return self.sum([], node)
            case Chain(("^", *_), (base, exponent)):
                return self._power(base, exponent)
            case Chain(operators, (first, *others)):
                terms = self._terms(first) if operators[0] != "/" or names_in(first) else []
                for operator, other in zip(operators, others, strict=True):
                    terms = self._combine(terms, operator, other, node)
                return terms
        return [(self._factor(node),)]

    def _combine(
        self, left: list[Term], operator: str, other: Expression, whole: Expression
    ) -> list[Term]:
        if operator == "/" and not any(
            self._is_category(factor) for term in left for factor in term
        ):
            raise Mistake(
                _("In a formula, / does not divide; write I({whole}).").format(whole=label(whole))
            )
        right = self._terms(other)
        if len(left) * len(right) > limits.TERMS:
            raise Mistake(
                _("The model has more than {terms:,} terms, which is the limit.").format(
                    terms=limits.TERMS
                )
            )
        products = [_product(a, b) for a, b in itertools.product(left, right)]
        return _distinct(
            {":": products, "/": left + products, "*": left + right + products}[operator]
        )

    def _power(self, base: Expression, exponent: Expression) -> list[Term]:
        whole = isinstance(exponent, Number) and exponent.value % 1 == 0 and exponent.value >= 1
        terms = self._terms(base) if whole and names_in(base) else []
        if not isinstance(exponent, Number) or not terms:
            return [(self._factor(Chain(("^",), (base, exponent))),)]
        if exponent.value > limits.POWER:
            raise Mistake(_("A power may be at most {power}.").format(power=limits.POWER))
        if len(terms) > 1:  # (a + b + c)^2 is every term and every pair
            for _power in range(int(exponent.value) - 1):
                terms = self._combine(terms, "*", base, base)
            return terms
        if any(spline_of(factor.expression) for factor in terms[0]):
            raise Mistake(_("A spline has no powers; give it more terms."))
        if any(map(self._is_category, terms[0])):
            raise Mistake(_("“{base}” is a category, and has no powers.").format(base=label(base)))
        return [tuple(f._replace(power=f.power * int(exponent.value)) for f in terms[0])]

    def _factor(self, node: Expression) -> Factor:
        match expression := self._checked(node):
            case Chain(("^",), (base, Number(power))) if power in range(1, limits.POWER + 1):
                return Factor(base, int(power))
        return Factor(expression)

    def _checked(self, node: Expression) -> Expression:
        expression = _arithmetic(node)
        if not names_in(expression):
            raise Mistake(
                _("“{expression}” is not a term; put arithmetic inside I( ).").format(
                    expression=label(expression, NEGATION)
                )
            )
        if "." in names_in(expression) and "." not in self._table.names:
            raise Mistake(_("“.” stands for all other columns, and can't be computed with."))
        if isinstance(expression, Name) and [expression.name] == self._response:
            raise Mistake(
                _("“{name}” can't be both the response and a predictor.").format(
                    name=expression.name
                )
            )
        return expression

    def _is_category(self, factor: Factor) -> bool:
        named = (
            isinstance(factor.expression, Name)
            and self._table[factor.expression.name].kind == "text"
        )
        return factor.as_category or named


def _product(a: Term, b: Term) -> Term:
    """x:x is x, as in R; x:x^2 is the higher power."""
    factors: dict[Factor, int] = {}
    for factor in (*a, *b):
        base = factor._replace(power=1)
        factors[base] = max(factors.get(base, 0), factor.power)
    return tuple(base._replace(power=power) for base, power in factors.items())


def _distinct(terms: list[Term]) -> list[Term]:
    first: dict[frozenset[Factor], Term] = {}
    for term in terms:
        first.setdefault(frozenset(term), term)
    return list(first.values())
