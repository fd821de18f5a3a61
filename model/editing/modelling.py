"""What choosing a column or a method does to the rest of a spec."""

import string
from dataclasses import replace
from typing import Any

import numpy as np

from model.curves.equations import split_predictors, with_curve
from model.curves.library import LIBRARY
from model.data.table import Column, Table
from model.design.formula import crossed, in_order
from model.editing.choosing import class_column, continuous, first_spec, is_coded, prose_column
from model.editing.document import Document
from model.expressions.tree import Chain, Expression, Name, Number, label, names_in
from model.methods import METHODS
from model.methods.method import CLASS, NUMBER, STRUCTURE
from model.showing.view import View
from model.spec import Factor, Parameter, Spec, plain_term
from model.text.names import unused_name

Weighting = tuple[Expression | None, bool]


def possible_responses(document: Document) -> list[str]:
    classing = METHODS[document.spec.method].purpose == CLASS
    return [
        c.name
        for c in document.table.columns
        if c.kind in (("number", "text") if classing else ("number", "time"))
    ]


def with_method(document: Document, method: str) -> Document:
    """Another method for the same columns; or for suitable ones, if it has another purpose."""
    before, after, table = METHODS[document.spec.method], METHODS[method], document.table
    spec = replace(
        document.spec,
        method=method,
        penalty=None,
        strength=None,
        curve=None,
        library=None,
        parameters=(),
    )
    if "weights" not in after.offers:
        spec = replace(spec, weights=None, test=0.0, intercept=True)
    if after.analysis != before.analysis:
        numeric = [name for name in spec.columns if table[name].kind != "text"]
        if after.purpose == STRUCTURE:
            spec = _with_measurements(
                spec, table, numeric[1:] + numeric[:1] if before.purpose == NUMBER else numeric
            )
        elif after.purpose == CLASS:
            return _with_classes(document, spec, numeric)
        elif before.purpose != NUMBER:
            numeric = [name for name in spec.predictors if table[name].kind != "text"]
            fresh = Spec.of(numeric[1], numeric[0]) if len(numeric) > 1 else first_spec(table)
            spec = replace(spec, response=fresh.response, terms=fresh.terms)
    return document.with_spec(
        with_curve(spec, next(iter(LIBRARY)), table) if method == "curve" else spec
    )


def _with_measurements(spec: Spec, table: Table, chosen: list[str]) -> Spec:
    if len(chosen) < 3:
        chosen = max(chosen, continuous(table)[:30], key=len)
    enough_for_two = 5 if spec.method == "factors" else 2
    k = 3 if spec.method == "k-means" else 1 + (len(chosen) >= enough_for_two)
    return replace(spec, response=None, terms=tuple(map(plain_term, chosen)), k=k)


def _with_classes(document: Document, spec: Spec, numeric: list[str]) -> Document:
    table, two = document.table, spec.method == "logistic"
    keeping = METHODS[document.spec.method].purpose == CLASS and isinstance(spec.response, Name)
    response = class_column(table, 2 if two else 20, spec.columns[0] if keeping else None)
    if response is None and two:
        return document.with_spec(spec)
    if response is None:  # points that were clicked in become the first class
        response = unused_name("class", table.names)
        column = Column.blank(response, "text").put(
            np.arange(table.size), None if document.receipt else "A"
        )
        document = document.with_table(table.with_column(response, column))
    if METHODS[document.spec.method].purpose == NUMBER and not two:
        numeric = numeric[1:] + numeric[:1]
    chosen = [
        name
        for name in dict.fromkeys(
            [
                *(spec.predictors if two else [n for n in numeric if not is_coded(table, n)]),
                *continuous(table),
            ]
        )
        if name != response
    ]
    chosen = chosen[: max(len(spec.predictors), 1 if two else 2)]
    if not two and (prose := prose_column(table, response)):
        chosen = [prose]
    return document.with_spec(spec, response=Name(response), terms=tuple(map(plain_term, chosen)))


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
    return category in spec.predictors


def with_lines_for(document: Document, category: str, wanted: bool) -> Spec:
    spec = document.spec
    factor = Factor(Name(category), as_category=document.table[category].kind != "text")
    if not wanted:
        return spec.without_column(category)
    if spec.method != "curve":
        return replace(spec, terms=crossed(spec.terms, factor))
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
