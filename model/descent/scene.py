"""An analysis as it is being looked at: which lines are showing, and how well each does."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Floats
from model.core.text.numbers import rounded
from model.core.translation import _
from model.descent.race import Race
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.results.analysis import Analysis
from model.results.metrics import ERROR_KEYS, Errors
from model.results.my_line import line_equation
from model.results.parametric import Parametric
from model.results.regression import LEADING, Regression
from model.results.result import Result
from model.views.annotations import Annotation, Ghosts, Squares
from model.views.display import Display, Owner, ResidualStyle
from model.views.pace import Trace
from model.views.sheet import Heading, Sheet
from model.views.slicer import IDENTITY
from model.views.view import Curve, Line

MANY_POINTS = 300  # the best fit's squares would hide more than these
LINE_NAMES: dict[Owner, str] = {
    "fit": _("Best fit"),
    "mean": _("Mean"),
    "mine": _("My line"),
    "descent": _("Descent"),
}


@dataclass(frozen=True)
class Scene:
    """An analysis as it is being looked at."""

    analysis: Analysis
    display: Display
    owner: Owner | None = "fit"
    trace: Trace | None = None
    frames: list[Any] = field(default_factory=list)
    arrived: bool = False
    annotation: Annotation | None = None

    @property
    def result(self) -> Result | None:
        return self.analysis.result

    @property
    def regression(self) -> Regression | None:
        return self.analysis if isinstance(self.analysis, Regression) else None

    @property
    def parametric(self) -> Parametric | None:
        return self.analysis if isinstance(self.analysis, Parametric) else None

    @property
    def _has_squares(self) -> bool:
        return bool(self.regression and self.regression.has_squares)

    @property
    def errors(self) -> Errors | None:
        return self.regression.errors if self.regression else None

    @property
    def race(self) -> Race | None:
        """If one has been started."""
        descending = self.frames and self.regression
        return self.trace if descending and isinstance(self.trace, Race) else None

    @property
    def step(self) -> int:
        return max(frame.step for frame in self.frames) + (
            self.race.steps_before if self.race else 0
        )

    @cached_property
    def curves(self) -> dict[Owner, Curve]:
        display, view = self.display, self.analysis.view
        curves: dict[Owner, Curve | None] = {}
        if (display.mean or self.beside_the_mean) and view.plain and self.errors:
            curves["mean"] = Line(0.0, self.errors.mean, 1.0, self.errors.mean)
        if display.best and not self.moves_points:
            curves["fit"] = view.curve
        if view.plain:
            curves["mine"] = display.my_line
        if self.my_model and self.regression:
            curves["mine"] = self.regression.slicer.curve_of(self.my_model)
        if self.race:
            curves["descent"] = self.curve_at(self.frames[0])
        return {owner: curve for owner, curve in curves.items() if curve}

    @cached_property
    def my_model(self) -> ParametricModel | None:
        if not self.parametric or self.parametric.slicer.moves_points:
            return None
        return self.parametric.with_values(self.display.my_values)

    def curve_at(self, frame: Any) -> Curve:
        assert self.regression
        slicer = self.regression.slicer
        return IDENTITY if slicer.against_predicted else slicer.curve_of(frame.drawn)

    @property
    def on_the_way(self) -> bool:
        return bool(self.race) and not self.arrived

    @property
    def moves_points(self) -> bool:
        """Adjusted points follow the coefficients, so that each square stays a true residual."""
        return bool(self.on_the_way and self.regression and self.regression.slicer.moves_points)

    @property
    def residuals(self) -> ResidualStyle:
        """As they are drawn. Squares are only where their area is what is being minimised."""
        style, view = self.display.residuals, self.analysis.view
        if isinstance(self.annotation, Squares):
            return "sticks" if self.annotation.as_sticks else "squares"
        if self.ghosts:
            return "none"
        if style is None:
            style = "none" if self.owner == "fit" and len(view.points) > MANY_POINTS else "squares"
        squared = self.race.runs[0].objective.smooth if self.race else True
        return "sticks" if style == "squares" and not (view.squares and squared) else style

    @property
    def ghosts(self) -> Ghosts | None:
        found = self.annotation
        return found if isinstance(found, Ghosts) and len(found.heights) else None

    @property
    def beside_the_mean(self) -> bool:
        """Whether the mean's squares stand beside the line's."""
        return isinstance(self.annotation, Squares) and self.annotation.of_mean_too

    @cached_property
    def equation(self) -> str:
        """Of the line that the eye is on."""
        regression, line = self.regression, self.display.my_line
        if regression and self.on_the_way:
            return str(self.frames[0].model.equation(regression.spread))
        if not regression or self.race or self.display.best:
            return self.result.equation if self.result else ""
        if self.my_model:
            return self.my_model.equation(regression.spread)
        if line:
            return line_equation(line, regression)
        return ""

    @property
    def remark(self) -> str:
        if self.frames:
            if self.race and len(self.frames) > 1:
                return _("{label}, step {step}").format(
                    label=self.race.runs[0].label, step=f"{self.step:,}"
                )
            return _("step {step}").format(step=f"{self.step:,}")
        if self.my_model and self.errors and self.errors.total_squares:
            return _("my R² {share}").format(
                share=rounded(1 - self._my_squares / self.errors.total_squares, 3)
            )
        remark = self.result.remark if self.result else ""
        return remark if self.display.best else _("My line") * ("mine" in self.curves)

    @property
    def sheets(self) -> list[Sheet]:
        """The few results of the first view, for the line that the eye is on."""
        if self.on_the_way and self.parametric and self.parametric.fit:
            title = _("At step {step}").format(step=f"{self.step:,}")
            return self.parametric.brief_on_the_way(self.frames[0].model, self._run_squares, title)
        sheets = self.result.brief if self.result and (self.frames or not self.hides_fit) else []
        if self.parametric and self.errors and "mine" in self.curves:
            return [*sheets[:1], self._mine_beside_best(self.parametric, bool(sheets))]
        return sheets

    def _mine_beside_best(self, result: Parametric, with_best: bool) -> Sheet:
        def predict(rows: Rows) -> Floats:
            if self.my_model:
                return self.my_model.predict(rows.columns, len(rows))
            return self.curves["mine"](result.slicer.positions(rows), 0)

        assert result.errors
        rows = tuple(
            (heading, (score, result.errors[heading.name]) if with_best else (score,))
            for heading, score in result.scores_of(predict, self._my_squares).items()
            if heading.name in ERROR_KEYS
        )
        columns = Heading(LINE_NAMES["mine"]), Heading(LINE_NAMES["fit"])
        return Sheet(_("Fit"), columns[: 1 + with_best], rows, leading=LEADING + 1)

    @property
    def hides_fit(self) -> bool:
        return not self.display.best and bool(self.analysis.view.curve)

    @property
    def sums(self) -> dict[Owner, float]:
        """Each line's sum of squares, if there is more than the best fit's to compare."""
        errors = self.errors if self._has_squares else None
        sums: dict[Owner, float] = {}
        if errors and "mean" in self.curves:
            sums["mean"] = errors.total_squares
        if errors and "mine" in self.curves:
            sums["mine"] = self._my_squares
        if (squares := self._run_squares) is not None:
            sums["descent"] = squares
        if errors and self.display.best and sums:
            sums["fit"] = errors.residual_squares
        return sums

    @property
    def split(self) -> tuple[float, float] | None:
        """The total sum of squares in its two parts: explained and residual."""
        errors = self.errors
        if not (errors and errors.total_squares and self.display.best):
            return None
        explained = errors["ss_model"]
        if self._has_squares and isinstance(explained, float) and explained >= 0:
            return explained, errors.residual_squares
        return None

    @cached_property
    def _my_squares(self) -> float:
        if self.my_model and self.parametric:
            return float(np.nan_to_num(self.parametric.squares_of(self.my_model), nan=np.inf))
        assert self.display.my_line
        return self.analysis.view.points.squares_about(self.display.my_line)

    @property
    def _run_squares(self) -> float | None:
        return self.race.runs[0].objective.squares(self.frames[0].loss) if self.race else None

    def miss(self, place: int) -> tuple[float, float] | None:
        """The owning line's value at one of the points, and the point's residual from it."""
        view, curve = self.analysis.view, self.curves.get(self.owner or "fit")
        if not (curve and view.residuals and self.regression):
            return None
        points, spread = view.points, self.regression.spread
        group = 0 if points.groups is None else int(points.groups[place])
        height = curve(points.x[place : place + 1], group)[0]
        actual, predicted = view.y_axis.value(np.array([points.y[place], height]))
        return predicted, np.round((actual - predicted) / spread, 12) * spread
