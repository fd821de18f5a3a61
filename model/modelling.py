"""What choosing a column or a method does to the rest of a spec."""

from dataclasses import replace

from model.design.expression import Chain, Expression, Name, Number, label, names_in
from model.design.formula import crossed, in_order
from model.document import Document
from model.spec import Spec, plain_term

Weighting = tuple[Expression | None, bool]


def possible_responses(document: Document) -> list[str]:
    return [column.name for column in document.table.columns if column.kind in ("number", "time")]


def with_method(document: Document, method: str) -> Spec:
    return replace(document.spec, method=method, penalty=None)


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
    if len(spec.predictors) == 1 and table[name].kind == table[spec.predictors[0]].kind:
        return spec.renamed({spec.predictors[0]: name})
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
    return (
        replace(spec, terms=crossed(spec.terms, category))
        if wanted
        else spec.without_column(category)
    )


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
