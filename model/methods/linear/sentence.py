"""What the curve on the canvas says, in plain words: what goes with what, never what causes it."""

import math

from model.core.expressions.tree import Call, Expression, Name, label, names_in
from model.core.notices import Undefined
from model.core.text.numbers import rounded
from model.core.text.phrases import listing
from model.fitting.encoder import Product
from model.fitting.linear import LinearModel
from model.methods.linear.term_tests import p_value, powers_of
from model.results.terms import TermRow
from model.results.wording import SIGNIFICANT, held_still, shape_of_curve, shape_sentence
from model.views.slicer import LOGARITHMS, Slicer

LOG_OF_BASE = {"log": 1.0, "log10": math.log(10), "log2": math.log(2)}


def sentence(model: LinearModel, terms: list[TermRow], slicer: Slicer) -> str:
    response, along = model.spec.response, slicer.along
    assert response
    if slicer.against_predicted:
        return shape_sentence(model, slicer)
    encoder = model.encoder
    rows = dict(
        zip(
            encoder.products,
            (t for t in terms if not isinstance(t.estimate, Undefined)),
            strict=True,
        )
    )
    own = [p for p in rows if any(along in names_in(encoder.variables[i].expression) for i, _ in p)]
    if not own or along is None:
        if len(rows) > 1 or not model.spec.intercept:
            return f"{along} adds nothing to the other terms, so the line along it is flat."
        return (
            f"With no slope to go by, the best guess of {label(response)} is"
            f" {rounded(terms[0].estimate)}."
        )
    partners = dict.fromkeys(
        n
        for p in own
        for i, _ in p
        for n in names_in(encoder.variables[i].expression)
        if n != along
    )
    variable = encoder.variables[own[0][0][0]]
    if partners:
        crossings = [
            p for p in own if len(p) > 1 or len(names_in(encoder.variables[p[0][0]].expression)) > 1
        ]
        return _interaction(model, slicer, listing(list(partners)), crossings, len(own))
    if variable.levels is not None:
        return (
            _levels(response, along, variable.levels, [(p[0][1], rows[p]) for p in own])
            + f"{held_still(model, slicer, True)}."
        )
    straight = isinstance(variable.expression, Name) or _logged(variable.expression)
    if len(own) > 1 or own[0][0][1] > 1 or not straight:
        return _bend(model, slicer, own)
    return _slope(
        model, response, variable.expression, rows[own[0]], held_still(model, slicer, True)
    )


def _tested(model: LinearModel, products: list[Product]) -> float | None:
    return p_value(model, list(dict.fromkeys(powers_of(model.encoder, p) for p in products)))


def _interaction(
    model: LinearModel, slicer: Slicer, partners: str, crossings: list[Product], own: int
) -> str:
    """The data are said to show it only if they do: a model may merely allow for it."""
    name, along = model.spec.response_label, slicer.along
    what = "difference" if slicer.x_axis.levels else "slope"
    drawn = (
        f"; it is drawn{held_still(model, slicer, True).removeprefix(',')}" if slicer.held else ""
    )
    p = _tested(model, crossings) if len(crossings) < own else None
    if p is not None and p <= SIGNIFICANT:
        return (
            f"How {name} goes with {along} depends on {partners} ({_p(p)}), so there is no single"
            f" {what}{drawn}."
        )
    allowed = f"The model lets the {what} of {name} along {along} change with {partners}"
    if p is None:
        return f"{allowed}{drawn}."
    return f"{allowed}, but these data can't tell that from one common {what} ({_p(p)}){drawn}."


def _bend(model: LinearModel, slicer: Slicer, own: list[Product]) -> str:
    encoder, held = model.encoder, held_still(model, slicer, True)
    lines = [
        p for p in own if p[0][1] == 1 and isinstance(encoder.variables[p[0][0]].expression, Name)
    ]
    bends = [product for product in own if product not in (lines or own[:1])]
    p = _tested(model, bends) if bends else None
    if p is not None and p > SIGNIFICANT:
        simpler = "a straight line" if lines else f"one in {encoder.name(own[0])} alone"
        return (
            f"The curve is free to bend, but these data can't tell it from {simpler}"
            f" ({_p(p)}){held}."
        )
    bends_so = "The model is a curve" if p is None else f"The curve bends ({_p(p)})"
    return f"{shape_of_curve(model, slicer)}{held}. {bends_so}, so it has no single slope."


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {rounded(value, 2)}"


def _logged(expression: Expression) -> tuple[str, float] | None:
    """The column, and the natural logarithm of the base."""
    match expression:
        case Call(function, Name(name)) if function in LOGARITHMS:
            return name, LOG_OF_BASE[function]
    return None


def _change(response: Expression, amount: float) -> tuple[str, str]:
    """A change of the response, in words and as a signed number."""
    name, unit = label(response), ""
    if logged := _logged(response):
        name, unit = logged[0], "%"
        amount = 100 * math.expm1(min(amount * logged[1], 700))
    in_words = f"{rounded(abs(amount), 3)}{unit} {'more' if amount > 0 else 'less'} {name}"
    return in_words, rounded(amount, 3) + unit


def _slope(
    model: LinearModel, response: Expression, predictor: Expression, term: TermRow, held: str
) -> str:
    assert isinstance(term.estimate, float)
    step, size = f"extra unit of {label(predictor)}", 1.0
    if logged := _logged(predictor):
        step, size = f"1% more {logged[0]}", math.log(1.01) / logged[1]
    elif isinstance(predictor, Name) and (known := model.inputs[predictor.name]).kind != "number":
        step, size = ("extra day", 1.0) if known.high - known.low > 2 else ("extra hour", 1 / 24)
    if term.estimate == 0 and not model.has_intervals and model.n > len(model.coefficients):
        return (
            f"The penalty has removed {label(predictor)} from the model, so the line along it is"
            " flat."
        )
    if term.estimate == 0:
        return (
            f"The best line is flat: {label(response)} neither rises nor falls with"
            f" {label(predictor)}{held}."
        )
    claim = f"Each {step} goes with {_change(response, term.estimate * size)[0]}"
    if model.n == len(model.coefficients):
        return f"{claim}{held}, but so few points can't show whether that differs from zero."
    if (
        isinstance(term.ci_low, float)
        and isinstance(term.ci_high, float)
        and term.ci_low < 0 < term.ci_high
    ):
        low, high = (_change(response, end * size)[1] for end in (term.ci_low, term.ci_high))
        return (
            f"{claim}{held}, but these data can't tell that from zero (95% interval: {low} to"
            f" {high})."
        )
    return f"{claim}{', exactly' if term.std_error == 0 else ', on average'}{held}."


def _levels(
    response: Expression, column: str, levels: tuple[str, ...], terms: list[tuple[int, TermRow]]
) -> str:
    if len(terms) == len(levels):
        return f"Each level of {column} has a height of its own"
    changes: list[str] = []
    for level, term in terms[:3]:
        assert isinstance(term.estimate, float)
        doubt = (
            " (which these data can't tell from zero)"
            if isinstance(term.p_value, float) and term.p_value > SIGNIFICANT
            else ""
        )
        changes.append(
            f"{levels[level]} {'with' if changes else 'goes with'}"
            f" {_change(response, term.estimate)[0]}{doubt}"
        )
    more = f"; {len(terms) - 3} more levels are in the table" if len(terms) > 3 else ""
    return f"Compared with {levels[0]}, the reference level of {column}, {listing(changes)}{more}"
