"""What choosing a column does to the rest of a spec."""

import string
from dataclasses import replace

from model.core.expressions.tree import (
    Call,
    Chain,
    Expression,
    Name,
    Number,
    label,
    names_in,
    source,
)
from model.core.text.names import unused_name
from model.core.translation import _
from model.document.document import Document
from model.document.edits import compute_column
from model.fitting.formula import crossed, in_order
from model.fitting.method import Purpose
from model.fitting.spec import Factor, Spec, plain_term
from model.views.view import View

Weighting = tuple[Expression | None, bool]


def possible_responses(document: Document) -> list[str]:
    classing = document.spec.method.purpose is Purpose.CLASS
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


def with_response(document: Document, name: str) -> Spec:
    """Choosing the only predictor swaps the two."""
    spec = document.spec
    if spec.predictors == [name] and isinstance(spec.response, Name):
        return spec.renamed({name: spec.response.name, spec.response.name: name})
    freed = {role: None for role in ("exposure", "trials") if spec.roles[role] == Name(name)}
    return spec.without_column(name).changed(response=Name(name), **freed)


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
    numeric = spec.split_predictors(table)[0] if "groups" in spec.method.takes else spec.predictors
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
    alone = "groups" in spec.method.takes or len(own) == len(spec.terms)
    return any(alone or len(term) > 1 for term in own)


def with_lines_for(document: Document, category: str, wanted: bool) -> Spec:
    spec = document.spec
    factor = Factor(Name(category), as_category=document.table[category].kind != "text")
    if "groups" in spec.method.takes:
        other = spec.split_predictors(document.table)[1] if wanted else category
        kept = spec.without_column(other) if other else spec
        return replace(kept, terms=(*kept.terms, (factor,))) if wanted else kept
    if wanted:
        terms = crossed(spec.terms, factor)
        added = (*spec.added, *(term for term in terms if term not in spec.terms))
        return replace(spec, terms=terms, added=added)
    # What was typed stays, unless it is all that gives each level its slope.
    own = spec.terms_of(category)
    gone = [term for term in own if term in spec.added]
    rest = [term for term in spec.terms if term not in (gone or [t for t in own if len(t) > 1])]
    added = tuple(term for term in spec.added if term in rest)
    return replace(spec, terms=in_order(rest if gone else [*rest, (factor,)]), added=added)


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
    found |= {(Name(name), True): _("SD in {name}").format(name=name) for name in others}
    found |= {(Name(name), False): _("weights in {name}").format(name=name) for name in others}
    if spec.weights:
        found.setdefault((spec.weights, spec.weights_are_deviations), label(spec.weights))
    return found


def with_category(document: Document, name: str, wanted: bool) -> Spec:
    """A column of numbers as a category of the model, or as a number again."""
    spec, factor = document.spec, Factor(Name(name), as_category=wanted)
    terms = (
        tuple(
            dict.fromkeys(factor if names_in(each.expression) == [name] else each for each in term)
        )
        for term in spec.terms
    )
    return replace(spec, terms=in_order([*terms, (factor,)]), added=())


def with_date_part(document: Document, name: str, part: str) -> Document:
    """As a new column. In a model that takes them, all but the year are categories."""
    new = unused_name(part, document.table.names)
    document = compute_column(document, new, source(Call(part, Name(name))))
    if "formula" not in document.spec.method.takes or not document.spec.response:
        return document
    return document.with_spec(with_category(document, new, part != "year"))


def with_role(spec: Spec, role: str, column: Expression | None) -> Spec:
    """A plain predictor stops being one when it is made the exposure or the total."""
    if (
        isinstance(column, Name)
        and role != "cluster"
        and spec.terms_of(column.name) == [plain_term(column.name)]
    ):
        spec = spec.without_column(column.name)
    return spec.changed(**{role: column})


def role_choices(document: Document, role: str) -> dict[Expression | None, str]:
    """The columns that could be the exposure, the trials or the clusters."""
    spec, kinds = document.spec, ("number", "text", "date") if role == "cluster" else ("number",)
    usable = (Name(c.name) for c in document.table.columns if c.kind in kinds)
    offered = (*(each for each in usable if each != spec.response), spec.roles[role])
    return {None: _("none"), **{each: label(each) for each in offered if each}}
