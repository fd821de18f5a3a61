"""What any curve on the canvas says, in plain words: what goes with what, never what causes it."""

import numpy as np

from model.core.expressions.tree import label
from model.core.text.numbers import value_text
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.model import NumberModel
from model.views.slicer import Slicer

SIGNIFICANT = 0.05


def shape_sentence(model: NumberModel, slicer: Slicer) -> str:
    if slicer.against_predicted:
        return _(
            "Each point is a row's {name} against its prediction; the nearer the diagonal, the"
            " better."
        ).format(name=model.spec.response_label)
    return stated(shape_of_curve(model, slicer), held_still(model, slicer, False))


def shape_of_curve(model: NumberModel, slicer: Slicer) -> str:
    assert model.spec.response
    name, along = label(model.spec.response), slicer.along
    x = np.linspace(*slicer.span(), 401)
    shapes = set()
    for group in range(slicer.lines):
        heights = slicer.curve_of(model)(x, group)
        finite = np.isfinite(heights)
        steps = np.diff(heights[finite])
        moving = np.flatnonzero(np.abs(steps) > 1e-9 * np.abs(steps).max(initial=0))
        rising = steps[moving] > 0
        turns = moving[1:][rising[1:] != rising[:-1]]
        if not len(moving):
            shapes.add(
                _("Within the data, {name} does not change with {along}").format(
                    name=name, along=along
                )
            )
        elif not len(turns):
            shapes.add(
                _("Within the data, {name} rises as {along} grows").format(name=name, along=along)
                if rising[0]
                else _("Within the data, {name} falls as {along} grows").format(
                    name=name, along=along
                )
            )
        elif len(turns) > 1:
            shapes.add(
                _("Within the data, {name} rises and falls as {along} grows").format(
                    name=name, along=along
                )
            )
        elif slicer.lines > 1:
            shapes.add(
                _("Within the data, {name} rises to a peak, then falls").format(name=name)
                if rising[0]
                else _("Within the data, {name} falls to a low, then rises").format(name=name)
            )
        else:
            at = slicer.x_axis.text(
                slicer.x_axis.rounded(float(x[finite][turns[0]]), (x[-1] - x[0]) / 100)
            )
            shapes.add(
                _("Within the data, {name} rises to a peak near {along} = {at}, then falls").format(
                    name=name, along=along, at=at
                )
                if rising[0]
                else _(
                    "Within the data, {name} falls to a low near {along} = {at}, then rises"
                ).format(name=name, along=along, at=at)
            )
    return (
        shapes.pop()
        if len(shapes) == 1
        else _("Each {category} has a curve of its own").format(category=slicer.colour)
    )


def held_still(model: NumberModel, slicer: Slicer, within_groups: bool) -> str:
    """The conditions under which the curve is drawn, as a clause; empty if there are none."""
    same = (
        _("within each {category}").format(category=slicer.colour)
        if slicer.lines > 1 and within_groups
        else ""
    )
    if len(slicer.held) > 3:
        held = ngettext(
            "with the {n} other predictor held at its mean or commonest level",
            "with the {n} other predictors held at their means or commonest levels",
            len(slicer.held),
        ).format(n=f"{len(slicer.held):,}")
    else:
        inputs = ((name, model.inputs[name]) for name in slicer.held)
        values = listing(
            [
                _("{name} held at {value}").format(
                    name=name, value=value_text(known.typical, known.kind, 3)
                )
                for name, known in inputs
            ]
        )
        held = _("with {values}").format(values=values) if values else ""
    return qualified(same, held) if same else held


def qualified(clause: str, conditions: str) -> str:
    if not conditions:
        return clause
    return _("{clause}, {conditions}").format(clause=clause, conditions=conditions)


def stated(clause: str, conditions: str = "") -> str:
    """As a sentence."""
    return _("{statement}.").format(statement=qualified(clause, conditions))
