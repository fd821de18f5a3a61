"""What can be done to the selected rows, from a plot, the table or the menu."""

from PySide6.QtWidgets import QMenu

from gui.state.workspace import Workspace
from model.core.text.phrases import count
from model.document import edits


def delete(workspace: Workspace) -> None:
    rows = workspace.selection
    if len(rows):
        workspace.edit(
            f"delete {count(len(rows), 'row')}", edits.delete_rows(workspace.document, rows)
        )


def all_excluded(workspace: Workspace) -> bool:
    return bool(
        len(workspace.selection) and workspace.document.excluded.take(workspace.selection).all()
    )


def toggle_excluded(workspace: Workspace) -> None:
    rows, exclude = workspace.selection, not all_excluded(workspace)
    if len(rows):
        label = f"{'exclude' if exclude else 'include'} {count(len(rows), 'row')}"
        workspace.edit(label, workspace.document.excluding(rows, exclude))


def fill_menu(menu: QMenu, workspace: Workspace) -> None:
    rows = count(len(workspace.selection), "row")
    text = (
        f"Include {rows} in the fit" if all_excluded(workspace) else f"Exclude {rows} from the fit"
    )
    menu.addAction(text, lambda: toggle_excluded(workspace))
    menu.addAction(f"Delete {rows}", lambda: delete(workspace))
