"""The commands of the Examples and Help menus."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gui.commands.actions import Actions, Key
from gui.dialogs import help
from gui.files.opening import Files
from gui.state.workspace import Workspace
from model.examples.catalogue import EXAMPLES, Example
from model.examples.generator import Recipe, Simulation
from model.notices import Notice
from model.showing.display import Display

EXAMPLE_NAMES = " ".join(f"example_{place}" for place in range(len(EXAMPLES)))


def add_welcome_commands(
    actions: Actions, workspace: Workspace, files: Files, window: QWidget
) -> None:
    def open_example(example: Example) -> None:
        hint = Notice("info", "example", f"{example.hint} {example.credit}")

        def begin() -> None:
            workspace.hint = hint
            workspace.say(hint)
            workspace.tab_asked.emit(example.tab)

        files.load(example.opened, None, begin)

    def generate() -> None:
        def begin() -> None:
            workspace.simulation = Simulation(Recipe())
            workspace.analysis_changed.emit()
            workspace.tab_asked.emit("Generator")

        files.load(lambda: (Recipe().document(), Display()), None, begin)

    workspace.example_asked.connect(open_example)
    for name, example in zip(EXAMPLE_NAMES.split(), EXAMPLES, strict=True):
        actions.add(name, example.title, partial(open_example, example))
    actions.add("generate", "&Generate data", generate)
    actions.add("manual", "&Manual", partial(help.show_manual, window), [Key.HelpContents, "F1"])
    actions.add(
        "shortcuts",
        "&Shortcuts",
        lambda: help.show_shortcuts(window, window.findChildren(QAction)),
        "Ctrl+/",
    )
    actions.add("about", "&About Leastwise", partial(help.show_about, window))
