"""Each group's points and curve in a plot of its own."""

from dataclasses import replace
from functools import partial

import numpy as np

from model.core.arrays import Floats
from model.core.text.numbers import to_place
from model.fitting.equation import Summand, linear_sum
from model.results.regression import Regression
from model.views.charts import Diagnostic
from model.views.view import Curve, Points, View

MOST_FACETS = 9


def has_facets(view: View) -> bool:
    return 1 < view.lines <= MOST_FACETS


def facets(result: Regression) -> list[Diagnostic]:
    view, found = result.view, []
    assert view.curve
    for group, name in enumerate(view.group_names):
        points = view.points.where(np.asarray(view.points.groups == group))
        curve = partial(_of_group, view.curve, group)
        own = replace(view, points=points, extent=view.points.extent)
        note = _in_numbers(result, points.where(points.fitted), curve) if view.plain else ""
        found.append(Diagnostic(f"{view.grouped_by} = {name}", own, (curve,), note))
    return found


def _of_group(curve: Curve, group: int, x: Floats, _asked: int) -> Floats:
    return curve(x, group)


def _in_numbers(result: Regression, points: Points, curve: Curve) -> str:
    """Its equation, if it is a straight line, and the R² within the group."""
    view = result.view
    if not points.extent or not np.ptp(points.x) or not np.ptp(points.y):
        return ""
    misses = points.residuals_from(curve)
    weights = np.ones(len(points)) if points.weights is None else points.weights
    about_mean = points.y - np.average(points.y, weights=weights)
    share = f"R² {to_place(1 - float(weights @ misses**2 / (weights @ about_mean**2)), -2)}"
    x = np.linspace(*points.extent[0], 9)
    heights = curve(x, 0)
    if view.x_axis.kind != "number" or not np.abs(np.diff(heights, 2)).max() < 1e-9 * result.spread:
        return share
    slope = float((heights[-1] - heights[0]) / (x[-1] - x[0]))
    parts = (
        Summand(float(heights[0] - slope * x[0]), "", 1.0),
        Summand(slope, view.x_axis.title, float(np.abs(x).max())),
    )
    return f"{view.y_axis.title} = {linear_sum(parts, result.spread)}    {share}"
