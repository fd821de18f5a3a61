"""What choosing another method does to the columns: it keeps all that the method can use."""

from dataclasses import replace

import numpy as np

from model.core.expressions.tree import Name
from model.core.text.names import unused_name
from model.data.table import Column, Table
from model.document.choosing import (
    class_column,
    continuous,
    is_class,
    prose_column,
    with_first_columns,
)
from model.document.document import Document
from model.fitting.method import Method, Purpose
from model.fitting.spec import Factor, Spec, Term, plain_term

# What a spec must say of each part that its method does not take.
UNUSED = (
    ("weights", "weights", None),
    ("exposure", "exposure", None),
    ("trials", "trials", None),
    ("cluster", "cluster", None),
    ("test", "test", 0.0),
    ("test", "test_last", False),
    ("formula", "fill", False),
    ("folds", "folds", 0),
    ("formula", "intercept", True),
    ("formula", "added", ()),
    ("prose", "prose", False),
)


def with_method(document: Document, method: Method) -> Document:
    """What the new method has no use for is shelved, and comes back with the old one.

    Methods that make one type of model take the same columns and terms, so only the last of them
    is shelved whole. Of the others, the options alone are kept.
    """
    spec = document.spec
    if method is spec.method:
        return document
    family = [each for each in document.shelved if each.method.model is method.model]
    earlier = next((each for each in reversed(family) if each.columns), None)
    is_sibling = method.model is spec.method.model
    if is_sibling:
        changed = document.with_spec(_without_unused(_under(spec, method, family)))
    elif earlier and _still_holds(document, earlier):
        back = _without_unused(_under(earlier, method, family))
        changed = document.with_spec(back, name=spec.name, without=spec.without)
    else:
        changed = _converted(document, method)
    others = (
        Spec(each.method, each.options) if each.method.model is spec.method.model else each
        for each in document.shelved
        if each.method is not spec.method
    )
    left = Spec(spec.method, spec.options) if is_sibling else spec
    return replace(changed, shelved=(*others, left))


def _under(spec: Spec, method: Method, shelved: list[Spec]) -> Spec:
    """With the options that the method last had, but for those that it shares with the spec's."""
    own = next((each.options for each in shelved if each.method is method), None)
    if own is None or method is spec.method:
        return spec.under(method)
    shared = {each.name: value for each, value in spec.settings if not each.tuning}
    kept = {name: value for name, value in shared.items() if hasattr(own, name)}
    return replace(spec, method=method, options=replace(own, **kept))


def _still_holds(document: Document, earlier: Spec) -> bool:
    """Unless the user has since chosen other columns that the earlier method can take."""
    spec = document.spec
    if not set(earlier.columns) <= set(document.table.names):
        return False
    purposes = {each.method.purpose for each in (spec, earlier)}
    if len(purposes) > 1 and (Purpose.STRUCTURE in purposes or spec.response != earlier.response):
        return True
    arrived = _converted(document.with_spec(earlier), spec.method).spec
    return (arrived.response, arrived.terms) == (spec.response, spec.terms) or (
        (earlier.response, set(earlier.predictors)) == (spec.response, set(spec.predictors))
        and "formula" not in spec.method.takes
    )


def _without_unused(spec: Spec) -> Spec:
    return spec.changed(
        **{key: value for part, key, value in UNUSED if part not in spec.method.takes}
    )


def _converted(document: Document, method: Method) -> Document:
    before, spec = document.spec.method.purpose, _without_unused(document.spec.under(method))
    if method.purpose is Purpose.STRUCTURE:
        spec = _with_measurements(spec, document.table, before)
    elif method.purpose is Purpose.CLASS:
        document = _with_classes(document, spec, before)
        spec = document.spec
    elif before is not Purpose.NUMBER:
        spec = _with_numeric_response(spec, document.table)
    return document.with_spec(method.start(spec, document.table))


def _numeric(names: list[str], table: Table) -> list[str]:
    return [name for name in names if table[name].kind != "text"]


def _with_measurements(spec: Spec, table: Table, before: Purpose) -> Spec:
    response = spec.columns[:1] if before is Purpose.NUMBER and spec.response else []
    chosen = _numeric(list(dict.fromkeys([*spec.predictors, *response])), table)
    if len(chosen) < (2 if before is Purpose.STRUCTURE else 3):
        chosen = max(chosen, continuous(table)[:30], key=len)
    return replace(spec, response=None, terms=tuple(map(plain_term, chosen)))


def _with_numeric_response(spec: Spec, table: Table) -> Spec:
    if isinstance(spec.response, Name) and table[spec.response.name].kind != "text":
        return spec
    numeric = _numeric(spec.predictors, table)
    if len(numeric) > 1:  # the one that was drawn upwards
        return replace(spec.without_column(numeric[1]), response=Name(numeric[1]))
    return with_first_columns(spec, table)


def _with_classes(document: Document, spec: Spec, before: Purpose) -> Document:
    table, two = document.table, spec.method.result.most_classes == 2
    own = spec.response.name if isinstance(spec.response, Name) else None
    # A short table of small whole numbers is seldom one of classes, unless there are just two.
    if own and (
        before is Purpose.CLASS or is_class(table, own, 2 if two or table.size < 50 else 10)
    ):
        return document.with_spec(spec, terms=spec.terms if two else _plain_terms(spec))
    response = class_column(table, 2 if two else 20)
    if response is None and two:
        return document.with_spec(spec)
    if response is None:  # points that were clicked in become the first class
        response = unused_name("class", table.names)
        column = Column.blank(response, "text").put(
            np.arange(table.size), None if document.receipt else "A"
        )
        document = document.with_table(table.with_column(response, column))
    kept = spec.without_column(response)
    terms = kept.terms if two else _plain_terms(kept)
    spare = dict.fromkeys([*([own] if own else []), *continuous(table)])
    unused = [name for name in spare if name not in (response, *kept.predictors)]
    terms += tuple(map(plain_term, unused[: max((1 if two else 2) - len(terms), 0)]))
    if not two and len(spec.predictors) < 2 and (prose := prose_column(table, response)):
        terms = (plain_term(prose),)
    return document.with_spec(spec, response=Name(response), terms=terms)


def _plain_terms(spec: Spec) -> tuple[Term, ...]:
    coded = spec.coded
    return tuple((Factor(Name(name), 1, Name(name) in coded),) for name in spec.predictors)
