"""What can be done to the selected rows, from a plot, the table or the menu."""

from PySide6.QtWidgets import QMenu

from gui.state.workspace import Workspace
from model.core.translation import ngettext
from model.document import edits


def delete(workspace: Workspace) -> None:
    rows = workspace.selection
    if len(rows):
        label = ngettext("delete {n:,} row", "delete {n:,} rows", len(rows)).format(n=len(rows))
        workspace.edit(label, edits.delete_rows(workspace.document, rows))


def all_excluded(workspace: Workspace) -> bool:
    return bool(
        len(workspace.selection) and workspace.document.excluded.take(workspace.selection).all()
    )


def toggle_excluded(workspace: Workspace) -> None:
    rows, exclude = workspace.selection, not all_excluded(workspace)
    if n := len(rows):
        label = (
            ngettext("exclude {n:,} row", "exclude {n:,} rows", n).format(n=n)
            if exclude
            else ngettext("include {n:,} row", "include {n:,} rows", n).format(n=n)
        )
        workspace.edit(label, workspace.document.excluding(rows, exclude))


def fill_menu(menu: QMenu, workspace: Workspace) -> None:
    n = len(workspace.selection)
    text = (
        ngettext("Include {n:,} row in the fit", "Include {n:,} rows in the fit", n).format(n=n)
        if all_excluded(workspace)
        else ngettext(
            "Exclude {n:,} row from the fit", "Exclude {n:,} rows from the fit", n
        ).format(n=n)
    )
    menu.addAction(text, lambda: toggle_excluded(workspace))
    deleting = ngettext("Delete {n:,} row", "Delete {n:,} rows", n).format(n=n)
    menu.addAction(deleting, lambda: delete(workspace))
