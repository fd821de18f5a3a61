"""A line of the user's own, as the two numbers that can be read and typed."""

from dataclasses import replace

import numpy as np

from model.core.text.numbers import date_text, round_to_step
from model.fitting.equation import UNSEEN, Summand, linear_sum
from model.results.regression import Regression
from model.views.view import Line


def origin_of(result: Regression) -> float:
    """Where its height is given: at zero; or, for dates, on the day of the best fit's equation."""
    encoder = getattr(result.model, "encoder", None)
    if result.view.x_axis.kind != "date" or not (extent := result.view.points.extent):
        return 0.0
    return float(encoder.variables[0].centre if encoder else round(extent[0][0]))


def summands_of(line: Line, result: Regression) -> tuple[Summand, Summand]:
    origin, name = origin_of(result), result.view.x_axis.title
    reach = max(abs(line.x1 - origin), abs(line.x2 - origin))
    return (
        Summand(float(line(np.array(origin))), "", 1.0),
        Summand(line.slope, f"({name} − {date_text(origin)})" if origin else name, reach),
    )


def line_equation(line: Line, result: Regression) -> str:
    return f"{result.view.y_axis.title} = {linear_sum(summands_of(line, result), result.spread)}"


def as_shown(part: Summand, result: Regression) -> float:
    """Without digits that could not be seen on the canvas, unless they are all that it has."""
    short = float(f"{part.coefficient:.12g}")
    near = round_to_step(short, UNSEEN * result.spread / part.reach)
    return short if len(f"{short:.12g}") < 9 else near


def retyped(line: Line, result: Regression, height: float, slope: float) -> Line:
    """With its handles where they were along x."""
    origin = origin_of(result)
    return replace(
        line, y1=height + slope * (line.x1 - origin), y2=height + slope * (line.x2 - origin)
    )
