"""The commands of the Examples and Help menus."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gui.commands.actions import Actions, Key
from gui.dialogs import help
from gui.files.opening import Files
from gui.state.workspace import Demo, Workspace
from model.core.translation import _
from model.examples.catalogue import EXAMPLES
from model.examples.example import Example
from model.examples.generator import Recipe, Simulation
from model.views.display import Display

EXAMPLE_NAMES = " ".join(f"example_{place}" for place in range(len(EXAMPLES)))


def add_welcome_commands(
    actions: Actions, workspace: Workspace, files: Files, window: QWidget
) -> None:
    def open_example(example: Example) -> None:
        files.load(example.opened, None, demo=Demo(example.title, example))

    def generate() -> None:
        files.load(
            lambda: (Recipe().document(), Display()),
            None,
            partial(workspace.tab_asked.emit, "generator"),
            Demo(_("Generated data"), simulation=Simulation(Recipe())),
        )

    workspace.example_asked.connect(open_example)
    for name, example in zip(EXAMPLE_NAMES.split(), EXAMPLES, strict=True):
        actions.add(name, example.title, partial(open_example, example))
    actions.add("generate", _("&Generate data"), generate)
    actions.add("manual", _("&Manual"), partial(help.show_manual, window), [Key.HelpContents, "F1"])
    actions.add(
        "shortcuts",
        _("&Shortcuts"),
        lambda: help.show_shortcuts(window, window.findChildren(QAction)),
        "Ctrl+/",
    )
    actions.add("about", _("&About Leastwise"), partial(help.show_about, window))
