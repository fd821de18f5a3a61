"""From the command line's options to a spec."""

import re
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from model.cli.arguments import methods_of, options_of
from model.core.expressions.parser import Mistake, parse_expression
from model.core.expressions.tree import Expression, Name, names_in, renamed
from model.core.notices import Refusal
from model.core.text.names import file_name, match_name
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.categories import Categories, in_order
from model.data.table import Table
from model.document.choosing import continuous, default_predictor, default_response, measurements
from model.document.document import Document
from model.document.modelling import with_lines_for
from model.files.project import is_project
from model.fitting.formula import with_formula
from model.fitting.method import Method
from model.fitting.spec import Spec
from model.reading.containers.archives import STANDARD_INPUT

T = TypeVar("T")
SIZES = "exposure", "trials"


def source_name(arguments: Namespace) -> str:
    return _("Standard input") if arguments.file == STANDARD_INPUT else file_name(arguments.file)


def named_columns(arguments: Namespace) -> tuple[str, ...]:
    """Those that the options name, as far as can be told without the table."""
    given = vars(arguments)
    in_formula = re.findall(r"`([^`]+)`|([^\W\d][\w.]*+)(?!\s*\()", given.get("formula") or "")
    named = (
        *given["x"],
        *map(given.get, ("y", "by", "text", *SIZES, "cluster")),
        *map("".join, in_formula),
    )
    return tuple(dict.fromkeys(filter(None, named)))


def spec_for(document: Document, arguments: Namespace) -> Spec:
    table, given = document.table, vars(arguments)
    methods = methods_of(arguments.command)
    named = _method(methods, given)
    spec = _columns(document, named or methods[0], arguments)
    spec = spec.under(named or spec.method)
    for name in ("formula", "degree", "no_intercept"):
        _require(spec, name, not given.get(name) or "formula" in spec.method.takes)
    spec = replace(spec, intercept=spec.intercept and not given.get("no_intercept"))
    for flag in (flag for method in methods for flag in method.flags if given[flag.name]):
        _require(spec, flag.name, flag in spec.method.flags)
        for value in given[flag.name] if flag.repeated else [given[flag.name]]:
            spec = _pointing(f"--{flag.name}", partial(flag.apply, spec, table, value))
    if by := given.get("by"):
        _require(spec, "by", bool(spec.method.takes & {"formula", "groups"}))
        spec = with_lines_for(document.with_spec(spec), table.find(by).name, True)
    if text := given.get("weights") or given.get("sd"):
        name = "sd" if arguments.sd else "weights"
        _require(spec, name, "weights" in spec.method.takes)
        weights = _pointing(f"--{name}", lambda: _expression(text, table, spec))
        spec = replace(spec, weights=weights, weights_are_deviations=bool(arguments.sd))
    for role in (role for role in (*SIZES, "cluster") if given.get(role)):
        _require(spec, role, role in spec.method.takes)
        read = partial(_expression, given[role], table, spec)
        spec = spec.changed(**{role: _pointing(f"--{role}", read)})
    spec = _with_references(spec, table, given.get("reference", []))
    spec = _with_options(spec, methods, given, bool(named))
    return _with_degree(spec, table, arguments.degree) if given.get("degree") else spec


def _with_references(spec: Spec, table: Table, pairs: list[str]) -> Spec:
    orders: dict[str, tuple[str, ...]] = {}
    for pair in pairs:
        # Either side may hold an equals sign of its own.
        cuts = [found.start() for found in re.finditer("=", pair)]
        cut = next((cut for cut in cuts if table.match(pair[:cut])), cuts[0])
        name, level = category_of(spec, table, pair[:cut]), pair[cut + 1 :]
        levels = Categories.of(table.values(name)).levels
        if not (found := match_name(level, list(levels))):
            text = _("{name} has no level “{level}”; it has {levels}.")
            raise Refusal(
                text.format(name=name, level=level, levels=listing(list(in_order(levels)), 8))
            )
        orders[name] = (*orders.get(name, ()), found)
    for name, levels in orders.items():
        spec = spec.with_order(name, levels)
    return spec


def category_of(spec: Spec, table: Table, text: str) -> str:
    name = table.find(text).name
    if name not in spec.categories(table):
        raise Refusal(_("“{name}” is not a category of the model.").format(name=name))
    return name


def _method(methods: list[Method], given: dict[str, Any]) -> Method | None:
    """The one that is named, or that one of its own flags stands for."""
    implied = (m for m in methods if any(f.chooses_method and given[f.name] for f in m.flags))
    return next((m for m in methods if m.name == given["method"]), None) or next(implied, None)


def _require(spec: Spec, name: str, applies: bool) -> None:
    if not applies:
        text = _("--{option} does not apply to the method {method}.")
        raise Refusal(text.format(option=name.replace("_", "-"), method=spec.method.name))


def _with_options(spec: Spec, methods: list[Method], given: dict[str, Any], named: bool) -> Spec:
    for flag, each in options_of(methods).items():
        if (value := given[each.name]) is None:
            continue
        if spec.method.usual_folds and not named:  # all of them are tried, each with its own
            if each.tuning:
                text = _("{option} means something else to each classifier, so it needs --method.")
                raise Refusal(text.format(option=flag))
            takers = (m for m in (spec.method, *methods) if flag in options_of([m]))
            spec = spec.under(next(takers))
        _require(spec, flag.lstrip("-"), flag in options_of([spec.method]))
        spec = spec.changed(**{each.name: value})
    return spec


def _columns(document: Document, method: Method, arguments: Namespace) -> Spec:
    """A project's own model is the starting point, unless columns or a formula are given."""
    table, given = document.table, vars(arguments)
    if "response" not in method.takes:
        names = dict.fromkeys(table.find(name).name for name in arguments.x) or continuous(table)
        return Spec.of(method, None, *names)
    if "prose" in method.takes:
        return _to_classify(table, method, arguments)
    if formula := given.get("formula"):
        if arguments.x or arguments.y:
            raise Refusal(_("--formula takes the place of -x and -y; give one or the other."))
        return _pointing("--formula", lambda: with_formula(Spec.of(method), formula, table))
    if not arguments.x and not arguments.y and is_project(arguments.file):
        return document.spec
    return _from_columns(table, method, arguments)


def _with_degree(spec: Spec, table: Table, degree: int) -> Spec:
    numeric = spec.split_predictors(table)[0]
    if not numeric:
        raise Refusal(_("--degree needs a numeric predictor."))
    for name in numeric:
        spec = spec.with_degree(name, degree)
    return spec


def _to_classify(table: Table, method: Method, arguments: Namespace) -> Spec:
    label = table.find(arguments.y).name
    names = [table.find(name).name for name in arguments.x or [arguments.text]]
    if label in names:
        raise Refusal(
            _("“{label}” can't be both the label and what it is told from.").format(label=label)
        )
    if arguments.text and table[names[0]].kind != "text":
        raise Refusal(
            _("--text needs a column of text, and “{name}” holds none.").format(name=names[0])
        )
    return Spec.of(method, label, *dict.fromkeys(names), prose=bool(arguments.text))


def _pointing(option: str, parse: Callable[[], T]) -> T:
    try:
        return parse()
    except Mistake as mistake:
        raise Refusal(
            _("In {option}, at character {n}: {mistake}").format(
                option=option, n=mistake.start + 1, mistake=mistake
            )
        ) from mistake


def _expression(text: str, table: Table, spec: Spec) -> Expression:
    """A column, or arithmetic in which x may stand for the only predictor."""
    if name := table.match(text):
        return Name(name)
    if len(spec.predictors) == 1 and not match_name("x", table.names):
        return renamed(parse_expression(text, [*table.names, "x"]), {"x": spec.predictors[0]})
    return parse_expression(text, table.names)


def _from_columns(table: Table, method: Method, arguments: Namespace) -> Spec:
    predictors = list(dict.fromkeys(table.find(name).name for name in arguments.x))
    weighting = arguments.weights or arguments.sd or ""
    by = table.match(arguments.by or "")
    typed = " ".join(vars(arguments)[f.name] or "" for f in method.flags if f.chooses_method)
    typed = re.sub("^[^=<>!]*=(?!=)", "", typed)  # an equation's left side is no predictor
    others = _without(table, *predictors, *re.findall(r"\w+", typed), table.match(weighting), by)
    others = _without(
        others, *(table.match(vars(arguments)[role] or "") for role in (*SIZES, "cluster"))
    )
    # Weights such as 1/x^2 may well be made of the model's own columns.
    unweighted = _without(others, *re.findall(r"\w+", weighting))
    if len(measurements(unweighted)) + len(predictors) >= 2:
        others = unweighted
    transformed = _transformed(arguments.y, table)
    if transformed:
        response: str | None = names_in(transformed)[0]
    else:
        response = table.find(arguments.y).name if arguments.y else default_response(others)
    if response is None:
        raise Refusal(
            _("{file} has no numeric column to use as the response.").format(
                file=source_name(arguments)
            )
        )
    if response in (*predictors, by):
        raise Refusal(
            _("“{response}” can't be both the response and a predictor.").format(response=response)
        )
    if not predictors:
        predictor = default_predictor(others, response) or default_predictor(table, response)
        if predictor is None:
            raise Refusal(
                _(
                    "{file} has no numeric or date column besides “{response}”; name a text"
                    " column with -x, or force a type with --type."
                ).format(file=source_name(arguments), response=response)
            )
        predictors = [predictor]
    return replace(Spec.of(method, response, *predictors), response=transformed or Name(response))


def _transformed(text: str | None, table: Table) -> Expression | None:
    """A response such as log(y). What is not one gets the message for a misspelt column."""
    with suppress(Mistake):
        if (
            text
            and not table.match(text)
            and names_in(found := parse_expression(text, table.names))
        ):
            return found
    return None


def _without(table: Table, *names: str | None) -> Table:
    return replace(table, columns=tuple(c for c in table.columns if c.name not in names))
