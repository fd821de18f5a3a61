"""From a typed equation or a library's name to a spec, and from a spec to the equation it fits."""

import difflib
import re
from dataclasses import replace

import numpy as np

from model.core.expressions.parser import Mistake, parse_expression
from model.core.expressions.tree import (
    Chain,
    Expression,
    Name,
    Number,
    names_in,
    renamed,
    source,
    substituted,
)
from model.core.notices import Notice, Refusal
from model.core.text.names import match_name
from model.core.translation import _
from model.data.table import Table
from model.fitting.encoder import round_centre
from model.fitting.rows import Rows
from model.fitting.spec import Spec, plain_term
from model.methods.curve.library import LIBRARY, find


def with_curve(spec: Spec, text: str, table: Table) -> Spec:
    """Names that are not columns are parameters. The spec's category, if it has one, stays."""
    numeric, by = spec.split_predictors(table)
    kept = tuple(
        term for term in spec.terms if len(term) == 1 and by and term[0].expression == Name(by)
    )
    fresh = replace(spec, intercept=True, added=())
    if key := find(text):
        return fresh.changed(
            curve=None,
            library=key,
            parameters=(),
            terms=(*map(plain_term, numeric[:1]), *kept),
        )
    # Inside brackets, an equals sign is a comparison.
    is_equation = re.match(r"(?:[^=<>!()`]|`[^`]*`|\([^=<>]*\))*=(?!=)", text)
    left, equals, right = text.partition(is_equation[0]) if is_equation else ("", "", text)
    left, equals = equals[:-1], equals[-1:]
    offset = len(left + equals)
    try:
        expression = parse_expression(right, table.names, free=True)
    except Mistake as mistake:
        raise Mistake(str(mistake), mistake.start + offset, mistake.stop + offset) from None
    response = names_in(spec.response) if spec.response else []
    others = [name for name in table.names if name not in response]
    if not set(names_in(expression)) & set(others):
        # Only then is a name taken loosely, as `k` and a column K may well be different things.
        loose = {
            name: found for name in names_in(expression) if (found := match_name(name, others))
        }
        expression = renamed(expression, loose or ({"x": numeric[0]} if numeric else {}))
    columns = [name for name in names_in(expression) if name in table.names]
    if used := [name for name in columns if name in response]:
        raise Mistake(
            _("“{name}” is the response, and can't be in its own curve.").format(name=used[0]),
            offset,
            len(text),
        )
    if not columns:
        said = _("The equation uses no column."), _near_misses(names_in(expression), others)
        raise Mistake(" ".join(filter(None, said)), offset, len(text))
    if words := [name for name in columns if table[name].kind == "text"]:
        raise Mistake(
            _("“{name}” holds text, where numbers are needed.").format(name=words[0]),
            offset,
            len(text),
        )
    parameters = tuple(
        each for each in spec.options.parameters if each.name in names_in(expression)
    )
    return fresh.changed(
        curve=expression,
        library=None,
        parameters=parameters,
        terms=(*map(plain_term, columns), *kept),
    )


def misspelt(spec: Spec, table: Table) -> list[Notice]:
    if not spec.options.curve:
        return []
    parameters = [
        name for name in names_in(spec.options.curve) if name not in table.names and len(name) > 2
    ]
    said = _near_misses(
        parameters, [name for name in table.names if name not in spec.columns or len(name) > 3]
    )
    return [Notice("warning", "misspelt", said)] if said else []


def _near_misses(names: list[str], columns: list[str]) -> str | None:
    folded = {column.casefold(): column for column in columns}
    for name in names:
        for column in columns:
            if name != column and name.endswith(column) and len(name) <= len(column) + 1:
                return _("“{name}” is taken for one name; for a product, write {product}.").format(
                    name=name, product=name[0] + "*" + column
                )
        if near := difflib.get_close_matches(name.casefold(), folded, 1, 0.72):
            return _(
                "“{name}” is not a column, so it is taken for a parameter; did you mean “{column}”?"
            ).format(name=name, column=folded[near[0]])
    return None


def library_names(spec: Spec) -> dict[str, str]:
    """Each of a library curve's parameters, under a name that no column of the model has."""
    assert spec.options.library
    return {
        name: name + "_" * (name in spec.columns)
        for name in LIBRARY[spec.options.library].parameters
    }


def equation_of(spec: Spec, rows: Rows, numeric: list[str]) -> Expression:
    if spec.options.curve:
        return spec.options.curve
    if spec.options.library not in LIBRARY or not numeric:
        raise Refusal(_("Choose a curve, and a numeric predictor for it."))
    x = Name(numeric[0])
    low, high = rows.extent(x)
    shifted: Expression = x
    if min(abs(low), abs(high)) > 2 * (high - low) > 0 and low * high > 0:
        origin = round_centre(np.array([low - (high - low) / 20, low]))
        origin = float(np.floor(low)) if high - low >= 10 or low % 1 == 0 else origin
        shifted = Chain(("-" if origin > 0 else "+",), (x, Number(abs(origin))))
    names: dict[str, Expression] = {name: Name(own) for name, own in library_names(spec).items()}
    return substituted(
        parse_expression(LIBRARY[spec.options.library].equation), names | {"x": x, "t": shifted}
    )


def curve_text(spec: Spec, table: Table) -> str:
    """The equation as it could be typed."""
    numeric = spec.split_predictors(table)[0]
    if spec.options.curve or spec.options.library not in LIBRARY or not numeric:
        return source(spec.options.curve) if spec.options.curve else ""
    names = library_names(spec) | {"x": numeric[0]}
    return source(renamed(parse_expression(LIBRARY[spec.options.library].in_x), names))


def meanings(spec: Spec) -> dict[str, str]:
    if spec.options.curve or spec.options.library not in LIBRARY:
        return {}
    return {
        own: LIBRARY[spec.options.library].parameters[name][0]
        for name, own in library_names(spec).items()
    }
