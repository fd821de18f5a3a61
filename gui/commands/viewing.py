"""What the canvas shows."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gui.commands.actions import Actions
from gui.plots.canvas import Canvas
from gui.state.workspace import Workspace
from model.core.text.numbers import round_to_step
from model.core.translation import _
from model.methods.curve.result import FittedCurve
from model.results.parametric import has_intervals
from model.results.regression import has_residuals
from model.views.view import Line


def add_view_commands(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    _add_axes(actions, workspace, canvas)
    _add_residuals(actions, workspace)
    _add_lines(actions, workspace, canvas)


def _add_axes(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    add = actions.add

    def regressing() -> bool:
        return has_residuals(workspace.analysis)

    add(
        "show_all",
        _("Show &all"),
        canvas.show_all,
        icon="corners-out",
        tip=_("Bring every point into view (Home)"),
    )
    add("x_axis", _("&X axis…"), partial(canvas.axis_asked.emit, 0))
    add("y_axis", _("&Y axis…"), partial(canvas.axis_asked.emit, 1))
    add(
        "log_x",
        _("Logarithmic x"),
        lambda: workspace.change_look(log_x=not workspace.analysis.view.x_axis.log),
        checked=lambda: workspace.analysis.view.x_axis.log,
        visible=regressing,
    )
    add(
        "log_y",
        _("Logarithmic y"),
        lambda: workspace.change_look(log_y=not workspace.analysis.view.y_axis.log),
        checked=lambda: workspace.analysis.view.y_axis.log,
        visible=regressing,
    )
    add(
        "against_predicted",
        _("Actual vs predi&cted"),
        lambda: workspace.change_look(
            against_predicted=not workspace.display.look.against_predicted
        ),
        icon="target",
        checked=lambda: workspace.display.look.against_predicted,
        visible=lambda: (
            regressing()
            and (
                len(workspace.document.spec.predictors) > 1
                or workspace.display.look.against_predicted
            )
        ),
    )


def _add_residuals(actions: Actions, workspace: Workspace) -> None:
    add, show = actions.add, workspace.change_display

    def style() -> str:
        return replace(workspace.scene, annotation=None).residuals

    def toggle_style(chosen: str) -> None:
        show(residuals="none" if style() == chosen else chosen)

    add(
        "squares",
        _("S&quares"),
        partial(toggle_style, "squares"),
        icon="square",
        tip=(
            _(
                "Draw each residual as a square. Least squares makes their total area as small as"
                " it can be"
            )
        ),
        checked=lambda: style() == "squares",
        visible=lambda: workspace.analysis.view.residuals and workspace.analysis.view.squares,
    )
    add(
        "sticks",
        _("&Sticks"),
        partial(toggle_style, "sticks"),
        icon="line-segment",
        tip=_("Draw each residual as a stick from its point to the line"),
        checked=lambda: style() == "sticks",
        visible=lambda: workspace.analysis.view.residuals,
    )


def _add_lines(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    add, show = actions.add, workspace.change_display

    def switch(name: str, text: str, **details: Any) -> None:
        """A command that turns one of the display's fields on and off."""

        def flip() -> None:
            show(
                **{name: not getattr(workspace.display, name)},
                **({"owner": name} if name == "mean" else {}),
            )

        add(name, text, flip, checked=lambda: getattr(workspace.display, name), **details)

    switch(
        "bands",
        _("Ba&nds"),
        icon="rows",
        tip=_("95% bands: the inner for the mean, the outer for one new point"),
        visible=lambda: (
            has_intervals(workspace.analysis) and not workspace.display.look.against_predicted
        ),
    )
    switch(
        "best",
        _("&Best fit"),
        icon="trend-up",
        ink="fit",
        tip=_("Hide the best fit and its numbers, to guess first"),
        visible=lambda: workspace.analysis.view.plain or not workspace.display.best,
    )
    switch(
        "mean",
        _("&Mean"),
        icon="minus",
        ink="mean",
        tip=_("Show the line of the mean with its squares, which R² compares the best fit's with"),
        visible=lambda: workspace.analysis.view.plain,
    )
    add(
        "my_line",
        _("My &line"),
        partial(_toggle_my_line, workspace, canvas),
        icon="hand-pointing",
        ink="mine",
        tip=(
            _(
                "Drag a line of your own by its handles, or move it with Up and Down; with Shift"
                " they tilt it"
            )
        ),
        checked=lambda: "mine" in workspace.display.lines,
        visible=lambda: (
            workspace.analysis.view.plain or isinstance(workspace.analysis, FittedCurve)
        ),
    )


def _toggle_my_line(workspace: Workspace, canvas: Canvas) -> None:
    analysis, display, show = workspace.analysis, workspace.display, workspace.change_display
    if isinstance(analysis, FittedCurve):
        off = analysis.model.coefficients - np.array(analysis.reaches()) / 5
        show(my_values=None if display.my_values else tuple(off.tolist()), owner="mine")
        workspace.tab_asked.emit("parameters")
        return
    (x0, x1), (y0, y1) = canvas.frame.ranges
    level = round_to_step(y0 + 0.4 * (y1 - y0), (y1 - y0) / 10)
    first = Line(x0 + 0.2 * (x1 - x0), level, x0 + 0.8 * (x1 - x0), level)
    show(my_line=None if display.my_line else first, owner="mine")
