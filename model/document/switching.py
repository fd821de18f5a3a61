"""What choosing another method does to the columns: it keeps all that the method can use."""

from dataclasses import replace

import numpy as np

from model.core.expressions.tree import Name
from model.core.text.names import unused_name
from model.data.table import Column, Table
from model.document.choosing import class_column, continuous, first_spec, is_class, prose_column
from model.document.document import Document
from model.fitting.method import CLASS, NUMBER, STRUCTURE
from model.fitting.spec import Factor, Spec, Term, plain_term
from model.methods import METHODS
from model.methods.curve.equations import with_curve
from model.methods.curve.library import LIBRARY


def with_method(document: Document, method: str) -> Document:
    """What the new method has no use for is shelved, and comes back with the old one."""
    spec = document.spec
    if _family(method) == _family(spec.method):
        if method == spec.method:
            return document
        return document.with_spec(method=method, penalty=None, strength=None)
    others = [each for each in document.shelved if _family(each.method) != _family(spec.method)]
    earlier = next((each for each in others if _family(each.method) == _family(method)), None)
    if earlier and _still_holds(document, earlier):
        tuned = {} if method == earlier.method else {"penalty": None, "strength": None}
        changed = document.with_spec(
            earlier, name=spec.name, without=spec.without, method=method, **tuned
        )
    else:
        changed = _converted(document, method)
    return replace(changed, shelved=(*others, spec))


def _family(method: str) -> tuple[str, bool]:
    """Within one, every method takes the same columns and terms."""
    return METHODS[method].analysis, method == "curve"


def _still_holds(document: Document, earlier: Spec) -> bool:
    """Unless the user has since chosen other columns that the earlier method can take."""
    spec = document.spec
    if not set(earlier.columns) <= set(document.table.names):
        return False
    purposes = {METHODS[each.method].purpose for each in (spec, earlier)}
    if len(purposes) > 1 and (STRUCTURE in purposes or spec.response != earlier.response):
        return True
    arrived = _converted(document.with_spec(earlier), spec.method).spec
    return (arrived.response, arrived.terms) == (spec.response, spec.terms) or (
        (earlier.response, set(earlier.predictors)) == (spec.response, set(spec.predictors))
        and "formula" not in METHODS[spec.method].offers
    )


def _converted(document: Document, method: str) -> Document:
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
        spec = replace(spec, weights=None, test=0.0)
    if "formula" not in after.offers:
        spec = replace(spec, intercept=True)
    if after.purpose == STRUCTURE:
        spec = _with_measurements(spec, table, before.purpose)
    elif after.purpose == CLASS:
        return _with_classes(document, spec, before.purpose)
    elif before.purpose != NUMBER:
        spec = _with_numeric_response(spec, table)
    return document.with_spec(
        with_curve(spec, next(iter(LIBRARY)), table) if method == "curve" else spec
    )


def _numeric(names: list[str], table: Table) -> list[str]:
    return [name for name in names if table[name].kind != "text"]


def _with_measurements(spec: Spec, table: Table, before: str) -> Spec:
    own = [*spec.predictors, *(spec.columns[:1] if before == NUMBER and spec.response else ())]
    chosen = _numeric(list(dict.fromkeys(own)), table)
    if len(chosen) < (2 if before == STRUCTURE and spec.method != "factors" else 3):
        chosen = max(chosen, continuous(table)[:30], key=len)
    enough_for_two = 5 if spec.method == "factors" else 2
    k = 3 if spec.method == "k-means" else 1 + (len(chosen) >= enough_for_two)
    return replace(spec, response=None, terms=tuple(map(plain_term, chosen)), k=k)


def _with_numeric_response(spec: Spec, table: Table) -> Spec:
    if isinstance(spec.response, Name) and table[spec.response.name].kind != "text":
        return spec
    numeric = _numeric(spec.predictors, table)
    if len(numeric) > 1:  # the one that was drawn upwards
        return replace(spec.without_column(numeric[1]), response=Name(numeric[1]))
    fresh = first_spec(table)
    return replace(spec, response=fresh.response, terms=fresh.terms)


def _with_classes(document: Document, spec: Spec, before: str) -> Document:
    table, two = document.table, spec.method == "logistic"
    own = spec.response.name if isinstance(spec.response, Name) else None
    # A short table of small whole numbers is seldom one of classes, unless there are just two.
    if own and (before == CLASS or is_class(table, own, 2 if two or table.size < 50 else 10)):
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
