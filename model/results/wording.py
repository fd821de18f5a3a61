"""What any curve on the canvas says, in plain words: what goes with what, never what causes it."""

import numpy as np

from model.core.expressions.tree import label
from model.core.text.numbers import value_text
from model.core.text.phrases import listing
from model.fitting.model import NumberModel
from model.views.slicer import Slicer

SIGNIFICANT = 0.05


def shape_sentence(model: NumberModel, slicer: Slicer) -> str:
    if slicer.against_predicted:
        return (
            f"Each point is a row's {model.spec.response_label} against its prediction; the nearer"
            " the diagonal, the better."
        )
    return f"{shape_of_curve(model, slicer)}{held_still(model, slicer, False)}."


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
            shapes.add(f"does not change with {along}")
        elif not len(turns):
            shapes.add(f"{'rises' if rising[0] else 'falls'} as {along} grows")
        elif len(turns) == 1:
            at = slicer.x_axis.text(
                slicer.x_axis.rounded(float(x[finite][turns[0]]), (x[-1] - x[0]) / 100)
            )
            where = f" near {along} = {at}" if slicer.lines == 1 else ""
            shapes.add(
                f"rises to a peak{where}, then falls"
                if rising[0]
                else f"falls to a low{where}, then rises"
            )
        else:
            shapes.add(f"rises and falls as {along} grows")
    return (
        f"Within the data, {name} {shapes.pop()}"
        if len(shapes) == 1
        else f"Each {slicer.colour} has a curve of its own"
    )


def held_still(model: NumberModel, slicer: Slicer, within_groups: bool) -> str:
    same = [f"within each {slicer.colour}"] if slicer.lines > 1 and within_groups else []
    if len(slicer.held) > 3:
        held = (
            f"with the {len(slicer.held)} other predictors held at their means or commonest levels"
        )
    else:
        inputs = ((name, model.inputs[name]) for name in slicer.held)
        held = listing(
            [f"{name} held at {value_text(known.typical, known.kind, 3)}" for name, known in inputs]
        )
        held = held and f"with {held}"
    return "".join(f", {part}" for part in (*same, held) if part)
