"""The main figure: points, the lines that are showing, and one line's residuals."""

from dataclasses import dataclass

from gui.plots.figure import Figure
from gui.plots.frame import Layer, Ranges, padded
from gui.plots.layers import Cloud, Dots, Graph, Handles
from gui.plots.residuals import Residuals
from model.analysis import Analysis
from model.descent.run import Frame as Step
from model.display import Display, Owner
from model.text.equation import equation, line_equation
from model.text.numbers import rounded
from model.view import Curve, Line, View

LINE_NAMES: dict[Owner, str] = {
    "fit": "Best fit",
    "mean": "Mean",
    "mine": "My line",
    "descent": "Descent",
}
BLANK_RANGES = (0.0, 10.0), (0.0, 10.0)


@dataclass(frozen=True)
class Showing:
    """An analysis as it is being looked at."""

    analysis: Analysis
    display: Display
    owner: Owner | None = "fit"
    step: Step | None = None
    step_number: int = 0
    arrived: bool = False

    @property
    def curves(self) -> dict[Owner, Curve]:
        analysis, display = self.analysis, self.display
        curves: dict[Owner, Curve | None] = {}
        if display.mean and analysis.errors:
            curves["mean"] = Line(0.0, analysis.errors.mean, 1.0, analysis.errors.mean)
        if display.best:
            curves["fit"] = analysis.view.curve
        curves["mine"] = display.my_line
        if self.step:
            curves["descent"] = analysis.curve_of(self.step.model)
        return {owner: curve for owner, curve in curves.items() if curve}

    @property
    def equation(self) -> str:
        """Of the line that the eye is on."""
        analysis, view = self.analysis, self.analysis.view
        if self.step:
            return analysis.equation if self.arrived else equation(self.step.model, analysis.spread)
        if self.display.best or not self.display.my_line:
            return analysis.equation if self.display.best else ""
        return line_equation(
            self.display.my_line, view.x_axis.title, view.y_axis.title, analysis.spread
        )

    @property
    def remark(self) -> str:
        if self.step:
            return f"step {self.step_number:,}"
        if not self.display.best:
            return "My line" if self.display.my_line else ""
        errors = self.analysis.errors
        return (
            f"R² {rounded(errors['r2'], 3)}" if errors and isinstance(errors["r2"], float) else ""
        )

    def figure(self, cloud: Cloud, ranges: Ranges) -> Figure:
        view, curves = self.analysis.view, self.curves
        layers: list[Layer] = []
        if self.owner in curves and self.display.residuals != "none":
            layers.append(
                Residuals(
                    cloud, curves[self.owner], self.owner, self.display.residuals == "squares"
                )
            )
        layers.append(Dots(cloud))
        for owner, curve in curves.items():
            behind = owner == "fit" and self.step is not None
            layers.append(
                Graph(curve, owner, dashed=behind or owner == "mean", width=1.4 if behind else 2.2)
            )
        if len(view.points) <= 600:
            layers.append(layers.pop(layers.index(Dots(cloud))))
        if self.display.my_line:
            layers.append(Handles(self.display.my_line))
        legend = tuple((LINE_NAMES[owner], owner) for owner in curves) if len(curves) > 1 else ()
        disclosed = [
            n.text for n in self.analysis.notices if n.code in ("altered", "excluded", "filtered")
        ]
        title = "     ".join(filter(None, [self.equation, self.remark]))
        return Figure(
            view.x_axis,
            view.y_axis,
            ranges,
            tuple(layers),
            legend,
            title=title,
            caption=" ".join(disclosed),
        )


def all_of(view: View) -> Ranges:
    extent = view.points.extent
    share = 0.15 if len(view.points) <= 30 else 0.05
    return (padded(extent[0], share), padded(extent[1], share)) if extent else BLANK_RANGES


def plain_figure(analysis: Analysis) -> Figure:
    return Showing(analysis, Display()).figure(Cloud(analysis.view.points), all_of(analysis.view))
