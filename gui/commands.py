"""The commands for files, edits, the table, the view and the playback."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import (
    QApplication,
)

from gui import controls, row_commands
from gui.actions import Actions, Key
from gui.dialogs import columns
from gui.exports import Exports
from gui.files import Files
from gui.menus import EXPORTS, TABLE, fill
from gui.panels.table import clipboard
from gui.panels.table.panel import TablePanel
from gui.plots.canvas import Canvas
from gui.workspace import Workspace
from model import edits
from model.analyses.regression import Regression
from model.fitted import NumberModel
from model.text.phrases import shortened
from model.view import Line, View


def add_file_commands(
    actions: Actions, workspace: Workspace, files: Files, exports: Exports, canvas: Canvas
) -> None:
    add = actions.add

    def has_points() -> bool:
        return bool(len(workspace.analysis.view.points) or workspace.analysis.model)

    add("new", "&New", files.new, Key.New)
    add("open", "&Open…", files.choose, Key.Open, "folder-open", tip="Open a table")
    add("paste_table", "Paste as new ta&ble", files.paste_table, "Ctrl+Shift+V")
    add("save", "&Save project", files.save, Key.Save)
    add("save_as", "Save project &as…", files.save_as, [Key.SaveAs, "Ctrl+Shift+S"])
    add(
        "receipt",
        "How the file was &read…",
        files.show_receipt,
        enabled=lambda: workspace.document.receipt,
    )
    recent = controls.menu(canvas)
    add("recent", "Open &recent", lambda: None).setMenu(recent)

    def list_recent() -> None:
        recent.clear()
        for path in files.recent():
            recent.addAction(
                controls.mnemonic_free(f"{path.name}  –  {shortened(path.parent.name, 30)}"),
                partial(files.open, path),
            )

        if recent.isEmpty():
            recent.addAction("None yet").setEnabled(False)

    recent.aboutToShow.connect(list_recent)
    add("export_plot", "Export &plot…", partial(exports.plot, canvas), "Ctrl+E", enabled=has_points)
    add(
        "copy_plot",
        "&Copy plot",
        partial(exports.copy_plot, canvas),
        "Ctrl+Shift+C",
        enabled=has_points,
    )
    add("export_table", "Export &table…", partial(exports.table, False))
    add(
        "export_fit",
        "Export table with &fitted values…",
        partial(exports.table, True),
        enabled=lambda: workspace.analysis.model,
    )
    for name, text, export in (
        ("animation", "descent as &GIF", partial(exports.animation, canvas)),
        ("steps", "descent &steps", exports.steps),
    ):
        add(
            f"export_{name}",
            f"Export {text}…",
            partial(workspace.descent.when_ready, export),
            visible=lambda: workspace.descent.available,
        )

    def has_model() -> bool:
        return workspace.analysis.model is not None

    def has_fit() -> bool:
        return has_model() and workspace.analysis.training is not None

    def has_equation() -> bool:
        return isinstance(workspace.analysis.model, NumberModel)

    add("export_model", "Export &model…", exports.model, enabled=has_model)
    add("export_code", "Export model as c&ode…", exports.code, enabled=has_model)
    add("export_report", "Export &report…", exports.report, "Ctrl+R", enabled=has_fit)
    add("export_everything", "Export &everything…", exports.everything, enabled=has_fit)
    add(
        "copy_formula",
        "Copy as spreadsheet form&ula",
        partial(exports.copy_code, "formula"),
        visible=has_equation,
    )
    add("copy_latex", "Copy as &LaTeX", partial(exports.copy_code, "latex"), visible=has_equation)
    add("export", "&Export", lambda: None).setMenu(all_exports := controls.menu(canvas))
    fill(all_exports, actions, EXPORTS)


def add_edit_commands(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    add, history = actions.add, workspace.history

    def selected() -> int:
        return len(workspace.selection)

    def travel(move: Callable[[], None]) -> None:
        if not canvas.cancel_gesture():
            move()

    undo = add(
        "undo",
        "&Undo",
        partial(travel, history.undo),
        Key.Undo,
        "arrow-counter-clockwise",
        enabled=history.canUndo,
    )
    redo = add(
        "redo",
        "&Redo",
        partial(travel, history.redo),
        [Key.Redo, "Ctrl+Y", "Ctrl+Shift+Z"],
        "arrow-clockwise",
        enabled=history.canRedo,
    )
    history.canUndoChanged.connect(undo.setEnabled)
    history.canRedoChanged.connect(redo.setEnabled)
    undo.setIconText("Undo")
    redo.setIconText("Redo")
    history.undoTextChanged.connect(
        lambda text: undo.setText(f"&Undo {controls.mnemonic_free(text)}".strip())
    )
    history.redoTextChanged.connect(
        lambda text: redo.setText(f"&Redo {controls.mnemonic_free(text)}".strip())
    )
    add(
        "edit_points",
        "Edit &points",
        lambda: workspace.show(edit_points=not workspace.display.edit_points),
        icon="pencil-simple",
        tip="Let clicks add points, and drags move them",
        checked=lambda: workspace.display.edit_points,
        enabled=lambda: workspace.analysis.view.editable,
    )
    add(
        "select_all",
        "Select &all points",
        lambda: workspace.select(workspace.analysis.view.points.ids),
    )
    add(
        "exclude",
        "E&xclude or include rows",
        partial(row_commands.toggle_excluded, workspace),
        "Ctrl+K",
        enabled=selected,
    )
    add("delete", "&Delete rows", partial(row_commands.delete, workspace), enabled=selected)
    add(
        "clear",
        "C&lear all points",
        lambda: workspace.edit("clear", edits.clear(workspace.document)),
        enabled=lambda: workspace.document.table.size,
    )


def add_table_commands(
    actions: Actions, workspace: Workspace, files: Files, panel: TablePanel
) -> None:
    add, view = actions.add, panel.view

    def cut() -> None:
        clipboard.copy(view)
        clipboard.empty(view)

    def paste() -> None:
        # Cells go where the table's cursor is. With no such place they are a table of their own.
        several = len(QApplication.clipboard().text().strip().splitlines()) > 1
        if view.hasFocus() and (workspace.document.table.size or not several):
            clipboard.paste(view)
        else:
            files.paste_table()

    def add_row() -> None:
        workspace.edit("add row", edits.add_row(workspace.document))
        view.setCurrentIndex(view.cells.index(len(view.cells.ids) - 1, 0))
        view.setFocus()

    add("cut", "Cu&t", cut, Key.Cut)
    add("copy", "&Copy", partial(clipboard.copy, view), Key.Copy)
    add("paste", "&Paste", paste, Key.Paste)
    add("add_row", "Add ro&w", add_row)
    add("add_column", "&Add column…", partial(columns.ask_new_column, panel, workspace))
    add("compute", "&Compute column…", partial(columns.ask_computed, panel, workspace))
    add(
        "filter",
        "&Filter rows…",
        lambda: columns.ask_filter(panel, workspace, panel.current_column),
        "Ctrl+F",
    )
    add("sort_up", "&Sort ascending", lambda: panel.sort(panel.current_column, False))
    add("sort_down", "Sort &descending", lambda: panel.sort(panel.current_column, True))
    add(
        "unsort",
        "&Original order",
        lambda: workspace.edit("original order", replace(workspace.document, order=None)),
        enabled=lambda: workspace.document.order,
    )
    add(
        "fitted_columns",
        "Show the model's &values for each row",
        lambda: workspace.show(fitted_columns=not workspace.display.fitted_columns),
        checked=lambda: workspace.display.fitted_columns,
    )
    add(
        "keep_columns",
        "&Keep them as new columns",
        lambda: workspace.edit(
            "keep as columns",
            edits.keep_columns(workspace.document, workspace.analysis.table_with_fit),
        ),
        enabled=lambda: (
            workspace.analysis.training and workspace.analysis.model and not workspace.out_of_date
        ),
    )
    panel.more.setMenu(controls.menu(panel))
    fill(panel.more.menu(), actions, TABLE)


def add_view_commands(actions: Actions, workspace: Workspace, canvas: Canvas) -> None:
    add, show = actions.add, workspace.show

    def view() -> View:
        return workspace.analysis.view

    def style() -> str:
        """As drawn: where squares would mislead, they are sticks."""
        residuals = workspace.display.residuals
        return "sticks" if residuals == "squares" and not view().squares else residuals

    def toggle_style(chosen: str) -> None:
        show(residuals="none" if style() == chosen else chosen)

    def my_line() -> None:
        analysis = workspace.analysis
        if "curve" in analysis.offers and isinstance(analysis, Regression) and analysis.model:
            off = analysis.model.coefficients - np.array(analysis.reaches()) / 5
            show(
                my_values=None if workspace.display.my_values else tuple(off.tolist()), owner="mine"
            )
            workspace.tab_asked.emit("Parameters")
            return
        (x0, x1), (y0, y1) = canvas.frame.ranges
        level = y0 + 0.4 * (y1 - y0)
        first = Line(x0 + 0.2 * (x1 - x0), level, x0 + 0.8 * (x1 - x0), level)
        show(my_line=None if workspace.display.my_line else first, owner="mine")

    def switch(name: str, text: str, **details: Any) -> None:
        """A command that turns one of the display's fields on and off."""

        def flip() -> None:
            show(
                **{name: not getattr(workspace.display, name)},
                **({"owner": name} if name == "mean" else {}),
            )

        add(name, text, flip, checked=lambda: getattr(workspace.display, name), **details)

    def regressing() -> bool:
        return "diagnostics" in workspace.analysis.method.offers

    add(
        "show_all",
        "Show &all",
        canvas.show_all,
        icon="corners-out",
        tip="Bring every point into view (Home)",
    )
    add("x_axis", "&X axis…", partial(canvas.axis_asked.emit, 0))
    add("y_axis", "&Y axis…", partial(canvas.axis_asked.emit, 1))
    add(
        "log_x",
        "Logarithmic x",
        lambda: workspace.look(log_x=not view().x_axis.log),
        checked=lambda: view().x_axis.log,
        visible=regressing,
    )
    add(
        "log_y",
        "Logarithmic y",
        lambda: workspace.look(log_y=not view().y_axis.log),
        checked=lambda: view().y_axis.log,
        visible=regressing,
    )
    add(
        "squares",
        "S&quares",
        partial(toggle_style, "squares"),
        icon="square",
        tip=(
            "Draw each residual as a square. Least squares makes their total area as small as it"
            " can be"
        ),
        checked=lambda: style() == "squares",
        visible=lambda: view().residuals and view().squares,
    )
    add(
        "sticks",
        "&Sticks",
        partial(toggle_style, "sticks"),
        icon="line-segment",
        tip="Draw each residual as a stick from its point to the line",
        checked=lambda: style() == "sticks",
        visible=lambda: view().residuals,
    )
    switch(
        "bands",
        "Ba&nds",
        icon="rows",
        tip="95% bands: the inner for the mean, the outer for one new point",
        visible=lambda: (
            "intervals" in workspace.analysis.offers
            and not workspace.display.look.against_predicted
        ),
    )
    add(
        "against_predicted",
        "Actual vs &predicted",
        lambda: workspace.look(against_predicted=not workspace.display.look.against_predicted),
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
    switch(
        "best",
        "&Best line",
        icon="trend-up",
        ink="fit",
        tip="Hide the best line and its numbers, to guess first",
        visible=lambda: view().plain or not workspace.display.best,
    )
    switch(
        "mean",
        "&Mean",
        icon="minus",
        ink="mean",
        tip="Show the line of the mean with its squares, which R² compares the best line's with",
        visible=lambda: view().plain,
    )
    add(
        "my_line",
        "My &line",
        my_line,
        icon="hand-pointing",
        ink="mine",
        tip=(
            "Drag a line of your own by its handles, or move it with Up and Down; with Shift they"
            " tilt it"
        ),
        checked=lambda: "mine" in workspace.display.lines,
        visible=lambda: view().plain or "curve" in workspace.analysis.offers,
    )


def add_playback_commands(actions: Actions, workspace: Workspace) -> None:
    playback = workspace.playback
    add = partial(actions.add, local=True, enabled=lambda: workspace.player.available)
    play = add(
        "play",
        "Play",
        lambda: workspace.player.when_ready(playback.toggle),
        "Space",
        "play-fill",
        "descent",
        tip="Play or pause",
    )
    add("step", "Step", lambda: workspace.player.when_ready(playback.step), "Right", "caret-right")
    add(
        "step_back",
        "Step back",
        playback.step_back,
        "Left",
        "caret-left",
        enabled=lambda: playback.frames,
    )
    add(
        "reset",
        "Reset",
        lambda: workspace.player.reset(),
        icon="skip-back",
        enabled=lambda: playback.frames,
    )

    def follow() -> None:
        if play.text() != (text := "Pause" if playback.playing else "Play"):
            play.setText(text)
            actions.set_icon("play", f"{text.lower()}-fill", "descent")

    playback.changed.connect(follow)
