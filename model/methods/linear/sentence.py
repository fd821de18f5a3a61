"""What the curve on the canvas says, in plain words: what goes with what, never what causes it."""

import math

from model.core.expressions.tree import Call, Expression, Name, label, names_in
from model.core.notices import Undefined, Value
from model.core.text.numbers import in_brief, rounded
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.encoder import Product
from model.fitting.linear import LinearModel
from model.methods.linear.term_tests import p_value, powers_of
from model.results.terms import TermRow
from model.results.wording import (
    SIGNIFICANT,
    held_still,
    qualified,
    shape_of_curve,
    shape_sentence,
    stated,
)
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
    own = [
        p
        for p in rows
        if any(along in names_in(encoder.variables[i].expression) for i, _power in p)
    ]
    if not own or along is None:
        if len(rows) > 1 or not model.spec.intercept:
            return _(
                "{along} adds nothing to the other terms, so the line along it is flat."
            ).format(along=along)
        return _("With no slope to go by, the best guess of {response} is {estimate}.").format(
            response=label(response), estimate=rounded(terms[0].estimate)
        )
    partners = dict.fromkeys(
        n
        for p in own
        for i, _power in p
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
        claim = _levels(response, along, variable.levels, [(p[0][1], rows[p]) for p in own])
        return stated(claim, held_still(model, slicer, True))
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
    p, of_levels = _tested(model, crossings) if len(crossings) < own else None, slicer.x_axis.levels
    if p is None:
        text = (
            _("The model lets the difference of {name} along {along} change with {partners}")
            if of_levels
            else _("The model lets the slope of {name} along {along} change with {partners}")
        )
    elif p <= SIGNIFICANT:
        text = (
            _(
                "How {name} goes with {along} depends on {partners} ({p}), so there is no single"
                " difference"
            )
            if of_levels
            else _(
                "How {name} goes with {along} depends on {partners} ({p}), so there is no single"
                " slope"
            )
        )
    else:
        text = (
            _(
                "The model lets the difference of {name} along {along} change with {partners}, but"
                " these data can't tell that from one common difference ({p})"
            )
            if of_levels
            else _(
                "The model lets the slope of {name} along {along} change with {partners}, but these"
                " data can't tell that from one common slope ({p})"
            )
        )
    claim = text.format(
        name=model.spec.response_label,
        along=slicer.along,
        partners=partners,
        p="" if p is None else _p(p),
    )
    if not slicer.held:
        return stated(claim)
    return _("{claim}; it is drawn {conditions}.").format(
        claim=claim, conditions=held_still(model, slicer, True)
    )


def _bend(model: LinearModel, slicer: Slicer, own: list[Product]) -> str:
    encoder, held = model.encoder, held_still(model, slicer, True)
    lines = [
        p for p in own if p[0][1] == 1 and isinstance(encoder.variables[p[0][0]].expression, Name)
    ]
    bends = [product for product in own if product not in (lines or own[:1])]
    is_spline = any(encoder.variables[product[0][0]].knots for product in own)
    p = _tested(model, bends) if bends and not is_spline else None
    if p is not None and p > SIGNIFICANT:
        claim = (
            _(
                "The curve is free to bend, but these data can't tell it from a straight line ({p})"
            ).format(p=_p(p))
            if lines
            else _(
                "The curve is free to bend, but these data can't tell it from one in {term} alone"
                " ({p})"
            ).format(term=encoder.name(own[0]), p=_p(p))
        )
        return stated(claim, held)
    bending = (
        _("The model is a curve, so it has no single slope.")
        if p is None
        else _("The curve bends ({p}), so it has no single slope.").format(p=_p(p))
    )
    return f"{stated(shape_of_curve(model, slicer), held)} {bending}"


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {rounded(value, 2)}"


def _logged(expression: Expression) -> tuple[str, float] | None:
    """The column, and the natural logarithm of the base."""
    match expression:
        case Call(function, Name(name)) if function in LOGARITHMS:
            return name, LOG_OF_BASE[function]
    return None


def _change(response: Expression, amount: float, error: Value) -> tuple[str, str]:
    """A change of the response, in words and as a signed number."""
    name, unit = label(response), ""
    error = error if isinstance(error, float) else 0.0
    if logged := _logged(response):
        name, unit = logged[0], "%"
        amount = 100 * math.expm1(min(amount * logged[1], 700))
        error *= (100 + amount) * logged[1]
    size = in_brief(abs(amount), error) + unit
    in_words = (
        _("{size} more {name}").format(size=size, name=name)
        if amount > 0
        else _("{size} less {name}").format(size=size, name=name)
    )
    return in_words, in_brief(amount, error) + unit


def _slope(
    model: LinearModel, response: Expression, predictor: Expression, term: TermRow, held: str
) -> str:
    assert isinstance(term.estimate, float)
    text, name, size = _("Each extra unit of {name} goes with {change}"), label(predictor), 1.0
    if logged := _logged(predictor):
        text, name = _("Each 1% more {name} goes with {change}"), logged[0]
        size = math.log(1.01) / logged[1]
    elif isinstance(predictor, Name) and (known := model.inputs[predictor.name]).kind != "number":
        if known.high - known.low > 2:
            text = _("Each extra day goes with {change}")
        else:
            text, size = _("Each extra hour goes with {change}"), 1 / 24
    if term.estimate == 0 and not model.has_intervals and model.n > len(model.coefficients):
        return _(
            "The penalty has removed {predictor} from the model, so the line along it is flat."
        ).format(predictor=label(predictor))
    if term.estimate == 0:
        flat = _(
            "The best line is flat: {response} neither rises nor falls with {predictor}"
        ).format(response=label(response), predictor=label(predictor))
        return stated(flat, held)
    error = term.std_error * size if isinstance(term.std_error, float) else term.std_error
    claim = text.format(name=name, change=_change(response, term.estimate * size, error)[0])
    if model.n == len(model.coefficients):
        return _("{claim}, but so few points can't show whether that differs from zero.").format(
            claim=qualified(claim, held)
        )
    if (
        isinstance(term.ci_low, float)
        and isinstance(term.ci_high, float)
        and term.ci_low < 0 < term.ci_high
    ):
        low, high = (_change(response, end * size, error)[1] for end in (term.ci_low, term.ci_high))
        return _(
            "{claim}, but these data can't tell that from zero (95% interval: {low} to {high})."
        ).format(claim=qualified(claim, held), low=low, high=high)
    return stated(
        _("{claim}, exactly").format(claim=claim)
        if term.std_error == 0
        else _("{claim}, on average").format(claim=claim),
        held,
    )


def _levels(
    response: Expression, column: str, levels: tuple[str, ...], terms: list[tuple[int, TermRow]]
) -> str:
    if len(terms) == len(levels):
        return _("Each level of {column} has a height of its own").format(column=column)
    changes: list[str] = []
    for level, term in terms[:3]:
        assert isinstance(term.estimate, float)
        text = _("{level} with {change}") if changes else _("{level} goes with {change}")
        claim = text.format(
            level=levels[level], change=_change(response, term.estimate, term.std_error)[0]
        )
        if isinstance(term.p_value, float) and term.p_value > SIGNIFICANT:
            claim = _("{claim} (which these data can't tell from zero)").format(claim=claim)
        changes.append(claim)
    claim = _("Compared with {reference}, the reference level of {column}, {changes}").format(
        reference=levels[0], column=column, changes=listing(changes)
    )
    if (more := len(terms) - 3) > 0:
        return ngettext(
            "{claim}; {n} more level is in the table",
            "{claim}; {n} more levels are in the table",
            more,
        ).format(n=f"{more:,}", claim=claim)
    return claim
