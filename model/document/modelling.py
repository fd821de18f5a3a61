"""What choosing a column does to the rest of a spec."""

import string
from dataclasses import replace
from typing import Any

from model.core.expressions.tree import Chain, Expression, Name, Number, label, names_in
from model.document.document import Document
from model.fitting.formula import crossed, in_order
from model.fitting.method import CLASS
from model.fitting.spec import Factor, Parameter, Spec, plain_term
from model.methods import METHODS
from model.methods.curve.equations import split_predictors
from model.views.view import View

Weighting = tuple[Expression | None, bool]


def possible_responses(document: Document) -> list[str]:
    classing = METHODS[document.spec.method].purpose == CLASS
    return [
        c.name
        for c in document.table.columns
        if c.kind in (("number", "text") if classing else ("number", "time"))
    ]


def pens(document: Document, view: View) -> list[str]:
    """The classes that a click can add: those that there are, and the next new ones."""
    assert view.pen
    names = (
        map(str, range(100))
        if document.table[view.pen].kind != "text"
        else iter(string.ascii_uppercase)
    )
    fresh = [name for name in names if name not in view.group_names]
    return [*view.group_names, *fresh[: max(2 - len(view.group_names), 1)]]


def pen_in_use(document: Document, view: View, wanted: str | None) -> str:
    offered = pens(document, view)
    return wanted if wanted and wanted in offered else offered[0]


def with_parameter(spec: Spec, name: str, **changes: Any) -> Spec:
    known = {each.name: each for each in spec.parameters}
    known[name] = replace(known.get(name, Parameter(name)), **changes)
    return replace(
        spec, parameters=tuple(each for each in known.values() if each != Parameter(each.name))
    )


def with_response(document: Document, name: str) -> Spec:
    """Choosing the only predictor swaps the two."""
    spec = document.spec
    if spec.predictors == [name] and isinstance(spec.response, Name):
        return spec.renamed({name: spec.response.name, spec.response.name: name})
    return replace(spec.without_column(name), response=Name(name))


def with_only(document: Document, name: str) -> Spec:
    """Another column in the place of the only predictor; its powers and weights carry over."""
    spec, table = document.spec, document.table
    if (
        spec.response == Name(name)
        and spec.predictors
        and spec.predictors[0] in possible_responses(document)
    ):
        return with_response(document, spec.predictors[0])
    if spec.response and name in names_in(spec.response):
        return spec
    numeric = split_predictors(spec, table)[0] if spec.method == "curve" else spec.predictors
    if len(numeric) == 1 and (table[name].kind == "text") == (table[numeric[0]].kind == "text"):
        return spec.renamed({numeric[0]: name})
    return replace(spec, terms=(plain_term(name),))


def with_ticked(document: Document, name: str, ticked: bool) -> Spec:
    spec = document.spec
    if not ticked:
        return spec.without_column(name)
    if spec.response and name in names_in(spec.response):
        return spec
    return replace(spec, terms=in_order([*spec.terms, plain_term(name)]))


def has_lines_for(spec: Spec, category: str | None) -> bool:
    """Each with a slope of its own: a category that is merely added gives parallel lines."""
    own = spec.terms_of(category) if category else []
    alone = spec.method == "curve" or len(own) == len(spec.terms)
    return any(alone or len(term) > 1 for term in own)


def with_lines_for(document: Document, category: str, wanted: bool) -> Spec:
    spec = document.spec
    factor = Factor(Name(category), as_category=document.table[category].kind != "text")
    if not wanted and (spec.method == "curve" or spec.grouping == category):
        return spec.without_column(category)
    if not wanted:
        crossings = [term for term in spec.terms_of(category) if len(term) > 1]
        kept = [term for term in spec.terms if term not in crossings]
        return replace(spec, terms=in_order([*kept, (factor,)]))
    if spec.method != "curve":
        grouping = spec.grouping if category in spec.predictors else category
        return replace(spec, terms=crossed(spec.terms, factor), grouping=grouping)
    other = split_predictors(spec, document.table)[1]
    return replace(spec, terms=(*(spec.without_column(other) if other else spec).terms, (factor,)))


def weightings(document: Document, along: str | None) -> dict[Weighting, str]:
    """The usual ways to weight rows, by their names; and the present one, if it is another."""
    spec, one = document.spec, Number(1.0)
    found: dict[Weighting, str] = {(None, False): "none"}
    if along and along in document.table.names and document.table[along].kind == "number":
        found[Chain(("/",), (one, Name(along))), False] = f"1/{along}"
        found[Chain(("/",), (one, Chain(("^",), (Name(along), Number(2.0))))), False] = (
            f"1/{along}²"
        )
    taken = {*spec.predictors, *(names_in(spec.response) if spec.response else ())}
    others = [c.name for c in document.table.columns if c.kind == "number" and c.name not in taken]
    found |= {(Name(name), True): f"SD in {name}" for name in others}
    found |= {(Name(name), False): f"weights in {name}" for name in others}
    if spec.weights:
        found.setdefault((spec.weights, spec.weights_are_deviations), label(spec.weights))
    return found
