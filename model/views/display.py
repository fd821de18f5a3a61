"""How a document is being looked at. This is saved with a project, but is no part of undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from model.views.descent import DescentOptions
from model.views.view import Line, Range

Owner = Literal["fit", "mean", "mine", "descent"]
ResidualStyle = Literal["squares", "sticks", "none"]


@dataclass(frozen=True)
class Slice:
    """Which cut through a model the canvas shows. None leaves the choice to the model."""

    along: str | None = None
    colour: str | None = None  # "" for no colours
    against_predicted: bool = False
    log_x: bool | None = None
    log_y: bool = False


@dataclass(frozen=True)
class Display:
    residuals: ResidualStyle | None = (
        None  # None is squares, wherever they would not hide the points
    )
    look: Slice = Slice()
    bands: bool = False
    best: bool = True
    mean: bool = False
    my_line: Line | None = None
    my_values: tuple[float, ...] | None = None  # "My line" for a curve: its parameters
    owner: Owner = "fit"  # the line whose residuals are drawn, if it is showing
    edit_points: bool = True
    pen: str | None = None  # the class that a click adds
    fitted_columns: bool = False
    ranges: tuple[Range, Range] | None = None  # None asks the canvas to show every point
    calibrating: bool = False  # whether Predict reads x from y
    typed: Mapping[str, str] = field(default_factory=dict)  # in Predict's fields, by column
    descents: tuple[DescentOptions, ...] = ()  # several make a race; none, the usual settings
    legend_at: tuple[float, float] | None = None  # shares of the way across and down, once dragged

    @property
    def lines(self) -> list[Owner]:
        showing: dict[Owner, bool] = {
            "fit": self.best,
            "mean": self.mean,
            "mine": bool(self.my_line or self.my_values),
        }
        return [line for line, shown in showing.items() if shown]
