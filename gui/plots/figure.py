"""A whole plot as a value."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gui.plots.frame import Layer, Ranges
from gui.plots.shapes import Marker
from gui.theme import Ink
from model.views.view import Axis

PAD = 6


class Key(NamedTuple):
    name: str
    ink: Ink | None = None  # with none, it is a heading
    mark: Marker | Literal["line", "dashes", "thin", "thick", "band", "faint band"] = "line"


Legend = tuple[Key, ...]
Shares = tuple[float, float]  # of the way across and down


@dataclass(frozen=True)
class Figure:
    x_axis: Axis
    y_axis: Axis
    ranges: Ranges
    layers: tuple[Layer, ...] = ()
    legend: Legend = ()
    backdrop: tuple[Layer, ...] = ()  # under the layers, and not repainted while it stays the same
    # On screen the panels say these; an export must carry them itself.
    title: str = ""
    caption: str = ""
    legend_right: bool = False
    legend_at: Shares | None = None  # where it was dragged to
    bare: bool = False  # without axes
    same_scale: bool = False  # for both axes, so that a circle looks round
    square: bool = False  # whether the plotting area is, whatever room there is for it


NOTHING = Figure(Axis(""), Axis(""), ((0.0, 1.0), (0.0, 1.0)))
