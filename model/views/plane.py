"""Views of rows that fall into groups."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.core.arrays import Array, Floats
from model.data.table import Table
from model.fitting.model import Model
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.views.view import NO_POINTS, Axis, Points, View

NOTHING = View(Axis(""), Axis(""), NO_POINTS, residuals=False, squares=False, plain=False)


class Drawn(NamedTuple):
    """The rows that a view is made of. A saved model has none."""

    table: Table
    spec: Spec
    rows: Rows | None
    roles: Array


def scatter_within(ids: Array, upwards: bool = False) -> Floats:
    """A steady offset for each row, so that points of one level don't hide each other."""
    # Two unrelated strides, or the offsets would line up in streaks that look like a trend.
    return (ids * (0.7548776662466927 if upwards else 0.5698402909980532) % 1 - 0.5) * 0.5


def grouped(
    drawn: Drawn,
    axes: tuple[Axis, Axis],
    x: Floats,
    y: Floats,
    groups: Array | None,
    names: tuple[str, ...],
    by: str | None = None,
) -> View:
    rows, points = drawn.rows, NO_POINTS
    if rows is not None:
        points = Points(rows.ids, x, y, drawn.roles, None, groups, max(len(names), 1))
    return View(
        *axes, points, group_names=names, grouped_by=by, residuals=False, squares=False, plain=False
    )


def plane(
    drawn: Drawn, groups: Array | None, names: tuple[str, ...], by: str | None, model: Model | None
) -> View | None:
    """The first two predictors against each other, if they are numbers."""
    table, rows = drawn.table, drawn.rows
    columns = [table[name] for name in drawn.spec.predictors[:2]]
    if len(columns) < 2 or any(column.kind == "text" for column in columns):
        return None
    only = len(drawn.spec.predictors) == 2
    across, up = (
        Axis(c.title, c.kind, c.name if only and not c.expression else None) for c in columns
    )
    x, y = (np.asarray(rows.columns[c.name]) if rows is not None else np.zeros(0) for c in columns)
    view = grouped(drawn, (across, up), x, y, groups, names, by)
    if rows is None and model:
        first, second = (model.inputs[c.name] for c in columns)
        return replace(view, extent=((first.low, first.high), (second.low, second.high)))
    return view


def strip(
    drawn: Drawn, x: Floats | None, groups: Array | None, names: tuple[str, ...], title: str
) -> View:
    """One number for each row, on a line for each group."""
    axes = Axis(title), Axis("", "text", levels=names)
    if x is None or groups is None or drawn.rows is None:
        return View(*axes, NO_POINTS, residuals=False, squares=False, plain=False)
    view = grouped(drawn, axes, x, groups + scatter_within(drawn.rows.ids), groups, names)
    return replace(view, zero=True, extent=((0.0, 0.0), (0.0, 0.0)))
