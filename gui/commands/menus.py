"""Where the commands stand in the menus and the toolbar."""

from itertools import takewhile

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QMainWindow,
    QMenu,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from gui.commands.actions import Actions
from gui.commands.welcome import EXAMPLE_NAMES
from gui.widgets import controls
from model.core.translation import _

# "-" is a separator.
EXPORTS = (
    "export_report export_everything with_notes - export_plot copy_plot - export_model export_code"
    " copy_formula copy_latex - export_table export_fit export_animation export_steps"
)
TABLE = (
    "add_row add_column compute - filter sort_up sort_down unsort - fitted_columns keep_columns"
    " test_file receipt"
)
VIEW = (
    "show_all x_axis y_axis - log_x log_y - squares sticks bands against_predicted -"
    " best mean my_line - present table_panel side_panel tabs_panel - system light dark large_text"
)
MENUS = (
    (_("&File"), "new open recent paste_table - save save_as - export - quit"),
    (_("&Edit"), "undo redo - cut copy paste - edit_points select_all exclude delete clear"),
    (_("&Table"), TABLE),
    (_("&View"), VIEW),
    (_("&Play"), "play step step_back reset"),
    (_("E&xamples"), f"{EXAMPLE_NAMES} - generate"),
    (_("&Help"), "manual shortcuts - about"),
)
TOOLBAR = (
    "open undo redo - edit_points show_all - squares sticks bands against_predicted - best mean"
    " my_line"
)
TRANSPORT = "reset step_back play step"


def fill(target: QMenu | QToolBar, actions: Actions, names: str) -> None:
    for name in names.split():
        if name == "-":
            target.addSeparator()
        else:
            target.addAction(actions[name])


def build_bars(window: QMainWindow, actions: Actions) -> None:
    for title, names in MENUS:
        menu = controls.menu(window, title)
        fill(menu, actions, names)
        window.menuBar().addMenu(menu)
    toolbar = controls.having(
        QToolBar(_("Tools"), window, movable=False, iconSize=QSize(17, 17)), objectName="tools"
    )
    toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    toolbar.toggleViewAction().setVisible(False)
    fill(toolbar, actions, TOOLBAR)
    for name in ("undo", "redo"):
        toolbar.widgetForAction(actions[name]).setProperty(
            "toolButtonStyle", Qt.ToolButtonStyle.ToolButtonIconOnly
        )
    tools = toolbar.actions()
    for place, separator in enumerate(tools):
        if separator.isSeparator():
            group = list(takewhile(lambda tool: not tool.isSeparator(), tools[place + 1 :]))
            actions.show_with(separator, group)
    spacer = QWidget()
    spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    toolbar.addWidget(spacer)
    toolbar.addAction(actions["present"])
    export = controls.IconButton("export", _("Export"))
    export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    export.setMenu(controls.menu(window))
    fill(export.menu(), actions, EXPORTS)
    toolbar.addWidget(export)
    window.addToolBar(toolbar)
