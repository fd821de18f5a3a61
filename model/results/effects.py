"""What a prediction does as each predictor moves, with the others where the user has put them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Name, names_in
from model.core.text.numbers import place_for, rounded, to_place
from model.core.translation import _
from model.data.categories import Categories
from model.fitting.model import Model
from model.fitting.rows import Input
from model.views.view import Axis, Range

STEPS = 41
MOST_LEVELS = 60
Setting = Mapping[str, float | str]


@dataclass(frozen=True, eq=False)
class Effect:
    name: str
    axis: Axis
    x: Floats
    heights: Floats  # a row for the prediction, or one for each class
    band: Floats | None  # its low and high ends
    at: float
    said: str


@dataclass(frozen=True, eq=False)
class Effects:
    axis: Axis
    effects: tuple[Effect, ...]
    classes: tuple[str, ...]
    now: Floats  # the heights at the setting itself
    said: str

    @property
    def extent(self) -> Range:
        """Of all the plots, so that their slopes can be compared."""
        found = np.concatenate([self.now, *(each.heights.ravel() for each in self.effects)])
        found = found[np.isfinite(found)] if np.isfinite(found).any() else np.zeros(1)
        low, high = float(found.min()), float(found.max())
        ends = [each.band.ravel() for each in self.effects if each.band is not None]
        # One wide band must not flatten every curve.
        reach = np.concatenate([found, *ends]).clip(low - (high - low) / 2, high + (high - low) / 2)
        return float(np.nanmin(reach)), float(np.nanmax(reach))


def effects_of(model: Model, names: list[str], setting: Setting) -> Effects:
    """All the plots come from one call of the model, whose first row is the setting itself."""
    known = {name: model.inputs[name] for name in model.spec.predictors}
    at = {name: _held(each, setting.get(name)) for name, each in known.items()}
    grids = {name: _grid(known[name]) for name in names}
    stops = np.cumsum([1, *map(len, grids.values())])
    places = {name: np.full(stops[-1], position) for name, position in at.items()}
    spans = dict(zip(names, map(slice, stops[:-1], stops[1:]), strict=True))
    for name, span in spans.items():
        places[name][span] = grids[name]
    found = model.apply({n: _column(known[n], x) for n, x in places.items()}, int(stops[-1]))
    title, classes, heights = model.heights(found)
    band = np.array([found["ci_low"], found["ci_high"]]) if "ci_low" in found else None
    response = model.spec.response
    if (
        response
        and not (isinstance(response, Name) or model.headings())
        and (plain := in_own_units(response, heights)) is not None
    ):
        title, heights = _("{name} (median)").format(name=names_in(response)[0]), plain
        band = None if band is None else np.sort(np.asarray(in_own_units(response, band)), axis=0)
    band = band if band is not None and np.isfinite(band).any() else None
    effects = []
    for name, span in spans.items():
        each = known[name]
        axis = Axis(name, "text", levels=each.levels) if each.levels else Axis(name, each.kind)
        said = f"{name} = {axis.text(at[name], 4)}"
        own = None if band is None else band[:, span]
        effects.append(Effect(name, axis, grids[name], heights[:, span], own, at[name], said))
    if classes:
        said = f"{model.spec.response_label} = {found['value'][0] or '–'}"
    else:
        said = _said(title, float(heights[0, 0]), None if band is None else band[:, 0].tolist())
    return Effects(Axis(title), tuple(effects), classes, heights[:, 0], said)


def value_at(known: Input, position: float, pixel: float) -> float | str:
    """The setting for a place on its plot, within what the model was fitted to."""
    if known.levels:
        return known.levels[min(max(round(position), 0), len(known.levels) - 1)]
    return min(max(Axis("", known.kind).rounded(position, pixel), known.low), known.high)


def has_effect(known: Input) -> bool:
    return len(known.levels) <= MOST_LEVELS and not known.is_constant


def _held(known: Input, asked: float | str | None) -> float:
    if known.levels:
        usual = known.typical if isinstance(known.typical, str) else f"{known.typical:.15g}"
        return float(known.levels.index(str(asked if asked in known.levels else usual)))
    return float(asked if isinstance(asked, float) else known.typical)


def _grid(known: Input) -> Floats:
    if known.levels:
        return np.arange(len(known.levels), dtype=float)
    return np.linspace(known.low, known.high, STEPS)


def _column(known: Input, positions: Floats) -> Floats | Categories:
    if known.kind == "text":
        return Categories(positions.astype(int), known.levels)
    return np.array(known.levels, float)[positions.astype(int)] if known.levels else positions


def _said(title: str, value: float, ends: list[float] | None) -> str:
    if not np.isfinite(value):
        return _("The data give no prediction here.")
    if not (ends and 0 < (error := (ends[1] - ends[0]) / 4) < np.inf):
        return f"{title} = {rounded(value, 4)}"
    middle, low, high = (to_place(each, place_for(error)) for each in (value, *ends))
    text = _("{name} = {value}, with a 95% interval from {low} to {high}")
    return text.format(name=title, value=middle, low=low, high=high)
