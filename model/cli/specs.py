"""From the command line's options to a spec."""

import re
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from model.core.expressions.parser import Mistake, parse_expression
from model.core.expressions.tree import Expression, Name, names_in, renamed
from model.core.notices import Refusal
from model.core.text.names import file_name, match_name
from model.data.table import Table
from model.document.choosing import continuous, default_predictor, default_response, measurements
from model.document.document import Document
from model.document.modelling import with_lines_for, with_parameter
from model.files.project import is_project
from model.fitting.formula import with_formula
from model.fitting.spec import Spec, plain_term
from model.methods import METHODS
from model.methods.curve.equations import split_predictors, with_curve
from model.reading.containers.archives import STANDARD_INPUT

T = TypeVar("T")
# Each option that is a field of the spec, and what a method must offer for it to apply.
SETTINGS = {
    "errors": "errors",
    "penalty": "penalty",
    "mix": "mix",
    "test": "split",
    "folds": "folds",
}


def source_name(arguments: Namespace) -> str:
    return "Standard input" if arguments.file == STANDARD_INPUT else file_name(arguments.file)


def named_columns(arguments: Namespace) -> tuple[str, ...]:
    """Those that the options name, as far as can be told without the table."""
    given = vars(arguments)
    in_formula = re.findall(r"`([^`]+)`|([^\W\d][\w.]*+)(?!\s*\()", given.get("formula") or "")
    named = (*given["x"], *map(given.get, ("y", "by", "text")), *map("".join, in_formula))
    return tuple(dict.fromkeys(filter(None, named)))


def spec_for(document: Document, arguments: Namespace) -> Spec:
    """A project's own model is the starting point, unless columns or a formula are given."""
    table, given = document.table, vars(arguments)
    if arguments.curve and (
        arguments.formula
        or arguments.degree
        or arguments.no_intercept
        or arguments.method not in (None, "curve")
    ):
        raise Refusal(
            "--curve is a whole model, and does not go with --formula, --method, --degree or"
            " --no-intercept."
        )
    if arguments.formula:
        if arguments.x or arguments.y:
            raise Refusal("--formula takes the place of -x and -y; give one or the other.")
        spec = _pointing("--formula", lambda: with_formula(Spec(), arguments.formula, table))
    elif not arguments.x and not arguments.y and is_project(arguments.file):
        spec = document.spec
    else:
        spec = _from_columns(table, arguments)
    spec = replace(
        spec,
        method=arguments.method or spec.method,
        intercept=spec.intercept and not arguments.no_intercept,
    )
    if arguments.curve:
        spec = _pointing("--curve", lambda: with_curve(spec, arguments.curve, table))
    if arguments.by:
        spec = with_lines_for(document.with_spec(spec), table.find(arguments.by).name, True)
    if arguments.start or arguments.fix or arguments.bound:
        spec = _with_parameters(spec, arguments)
    if arguments.seed is not None:
        spec = replace(spec, seed=arguments.seed)
    for option, needed in SETTINGS.items():
        if given[option] is not None:
            if needed not in METHODS[spec.method].offers:
                raise Refusal(f"--{option} does not apply to the method {spec.method}.")
            spec = replace(spec, **{option: given[option]})
    if text := arguments.weights or arguments.sd:
        weights = _pointing(
            "--sd" if arguments.sd else "--weights", lambda: _expression(text, table, spec)
        )
        if "weights" not in METHODS[spec.method].offers:
            raise Refusal(f"Weights do not apply to the method {spec.method}.")
        spec = replace(spec, weights=weights, weights_are_deviations=bool(arguments.sd))
    return _with_degree(spec, table, arguments.degree) if arguments.degree else spec


def _with_degree(spec: Spec, table: Table, degree: int) -> Spec:
    numeric, _ = split_predictors(spec, table)
    if not numeric:
        raise Refusal("--degree needs a numeric predictor.")
    for name in numeric:
        spec = spec.with_degree(name, degree)
    return spec


def classifier_spec(document: Document, arguments: Namespace) -> Spec:
    table = document.table
    label = table.find(arguments.y).name
    names = [table.find(name).name for name in arguments.x or [arguments.text]]
    if label in names:
        raise Refusal(f"“{label}” can't be both the label and what it is told from.")
    if arguments.text and table[names[0]].kind != "text":
        raise Refusal(
            f"--text needs a column of text, and “{names[0]}” holds {table[names[0]].kind}s."
        )
    if arguments.strength and not arguments.method:
        raise Refusal("--strength means something else to each classifier, so it needs --method.")
    method = {"logistic": "logistic-classifier", None: "naive-bayes"}.get(
        arguments.method, arguments.method
    )
    settings = {
        name: vars(arguments)[name]
        for name in ("folds", "strength", "regulariser", "mix", "tokens")
    }
    return replace(
        Spec.of(label, *dict.fromkeys(names)),
        method=method,
        text=bool(arguments.text),
        tfidf=not arguments.counts,
        seed=arguments.seed or 0,
        **settings,
    )


def structure_spec(document: Document, arguments: Namespace) -> Spec:
    names = dict.fromkeys(document.table.find(name).name for name in arguments.x) or continuous(
        document.table
    )
    rotate = not vars(arguments).get("no_rotation")
    return Spec(
        method=arguments.method,
        terms=tuple(map(plain_term, names)),
        k=arguments.k,
        rotate=rotate,
        seed=arguments.seed or 0,
    )


def _with_parameters(spec: Spec, arguments: Namespace) -> Spec:
    if spec.method != "curve":
        raise Refusal("--start, --fix and --bound go with --curve.")
    for name, value in arguments.start:
        spec = with_parameter(spec, name, start=value)
    for name, value in arguments.fix:
        spec = with_parameter(spec, name, start=value, fixed=True)
    for name, low, high in arguments.bound:
        spec = with_parameter(spec, name, low=low, high=high)
    return spec


def _pointing(option: str, parse: Callable[[], T]) -> T:
    try:
        return parse()
    except Mistake as mistake:
        raise Refusal(f"In {option}, at character {mistake.start + 1}: {mistake}") from mistake


def _expression(text: str, table: Table, spec: Spec) -> Expression:
    """A column, or arithmetic in which x may stand for the only predictor."""
    if name := table.match(text):
        return Name(name)
    if len(spec.predictors) == 1 and not match_name("x", table.names):
        return renamed(parse_expression(text, [*table.names, "x"]), {"x": spec.predictors[0]})
    return parse_expression(text, table.names)


def _from_columns(table: Table, arguments: Namespace) -> Spec:
    predictors = list(dict.fromkeys(table.find(name).name for name in arguments.x))
    weighting = arguments.weights or arguments.sd or ""
    by = table.match(arguments.by or "")
    in_curve = re.findall(r"\w+", arguments.curve or "")
    others = _without(table, *predictors, *in_curve, table.match(weighting), by)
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
        raise Refusal(f"{source_name(arguments)} has no numeric column to use as the response.")
    if response in (*predictors, by):
        raise Refusal(f"“{response}” can't be both the response and a predictor.")
    if not predictors:
        predictor = default_predictor(others, response) or default_predictor(table, response)
        if predictor is None:
            raise Refusal(
                f"{source_name(arguments)} has no numeric or date column besides “{response}”;"
                " name a text column with -x, or force a type with --type."
            )
        predictors = [predictor]
    return replace(Spec.of(response, *predictors), response=transformed or Name(response))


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
