"""Views of rows that fall into groups."""

from dataclasses import replace

import numpy as np

from model.core.arrays import Array, Floats
from model.results.analysis import Analysis
from model.views.view import NO_POINTS, Axis, Points, View

NOTHING = View(Axis(""), Axis(""), NO_POINTS, residuals=False, squares=False, plain=False)


def scatter_within(ids: Array, upwards: bool = False) -> Floats:
    """A steady offset for each row, so that points of one level don't hide each other."""
    # Two unrelated strides, or the offsets would line up in streaks that look like a trend.
    return (ids * (0.7548776662466927 if upwards else 0.5698402909980532) % 1 - 0.5) * 0.5


def grouped(
    analysis: Analysis,
    axes: tuple[Axis, Axis],
    x: Floats,
    y: Floats,
    groups: Array | None,
    names: tuple[str, ...],
    by: str | None = None,
) -> View:
    rows, points = analysis.rows, NO_POINTS
    if rows is not None:
        points = Points(rows.ids, x, y, analysis.roles(), None, groups, max(len(names), 1))
    return View(
        *axes, points, group_names=names, grouped_by=by, residuals=False, squares=False, plain=False
    )


def plane(
    analysis: Analysis, groups: Array | None, names: tuple[str, ...], by: str | None
) -> View | None:
    """The first two predictors against each other, if they are numbers."""
    table, rows, model = analysis.document.table, analysis.rows, analysis.model
    columns = [table[name] for name in analysis.spec.predictors[:2]]
    if len(columns) < 2 or any(column.kind == "text" for column in columns):
        return None
    only = len(analysis.spec.predictors) == 2
    across, up = (
        Axis(c.title, c.kind, c.name if only and not c.expression else None) for c in columns
    )
    x, y = (np.asarray(rows.columns[c.name]) if rows is not None else np.zeros(0) for c in columns)
    view = grouped(analysis, (across, up), x, y, groups, names, by)
    if rows is None and model:
        first, second = (model.inputs[c.name] for c in columns)
        return replace(view, extent=((first.low, first.high), (second.low, second.high)))
    return view


def strip(
    analysis: Analysis, x: Floats | None, groups: Array | None, names: tuple[str, ...], title: str
) -> View:
    """One number for each row, on a line for each group."""
    axes = Axis(title), Axis("", "text", levels=names)
    if x is None or groups is None or analysis.rows is None:
        return View(*axes, NO_POINTS, residuals=False, squares=False, plain=False)
    view = grouped(analysis, axes, x, groups + scatter_within(analysis.rows.ids), groups, names)
    return replace(view, zero=True, extent=((0.0, 0.0), (0.0, 0.0)))
