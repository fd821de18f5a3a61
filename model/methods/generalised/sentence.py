"""What a ratio means, in one sentence."""

import math

from model.core.expressions.tree import names_in
from model.core.text.numbers import rounded
from model.core.translation import _
from model.methods.generalised.model import GeneralisedModel
from model.results.terms import TermRow
from model.results.wording import SIGNIFICANT, held_still, qualified, stated
from model.views.slicer import Slicer


def ratio_sentence(
    model: GeneralisedModel,
    terms: list[TermRow],
    slicer: Slicer,
    of_level: str,
    of_unit: str,
    event: str,
) -> str | None:
    """By one of two templates. None if no single ratio describes the predictor on the canvas."""
    along, encoder, held = slicer.along, model.encoder, held_still(model, slicer, True)
    kept = [
        term
        for term, (_name, value) in zip(terms, model.estimates, strict=True)
        if value is not None
    ]
    own = [
        (product, term)
        for product, term in zip(encoder.products, kept, strict=True)
        if any(along in names_in(encoder.variables[index].expression) for index, _power in product)
    ]
    if len(own) != 1 or len(own[0][0]) > 1 or not isinstance((term := own[0][1]).estimate, float):
        return None
    index, number = own[0][0][0]
    ratio, levels = _ratio_text(min(term.estimate, 700)), encoder.variables[index].levels
    if levels and not model.spec.intercept:
        return None
    claim = (
        of_level.format(
            reference=levels[0], along=along, level=levels[number], ratio=ratio, event=event
        )
        if levels
        else of_unit.format(name=term.name, ratio=ratio, event=event)
    )
    if isinstance(term.p_value, float) and term.p_value > SIGNIFICANT:
        return _("{claim}, but these data can't tell that from no change.").format(
            claim=qualified(claim, held)
        )
    return stated(claim, held)


def _ratio_text(estimate: float) -> str:
    """Near 1, with enough digits to show how far from it."""
    zeros = -math.floor(math.log10(abs(estimate))) if estimate else 0
    return rounded(math.exp(estimate), min(max(zeros + 1, 3), 12))
