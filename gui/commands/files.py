"""Opening, saving and exporting."""

from functools import partial

from gui.commands.actions import Actions, Key
from gui.commands.menus import EXPORTS, fill
from gui.files.exports import Exports
from gui.files.opening import Files
from gui.plots.canvas import Canvas
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.phrases import shortened
from model.core.translation import _
from model.export.discretion import has_more_than_shown


def add_file_commands(
    actions: Actions, workspace: Workspace, files: Files, exports: Exports, canvas: Canvas
) -> None:
    add = actions.add

    def has_points() -> bool:
        return bool(len(workspace.analysis.view.points) or workspace.analysis.model)

    add("new", _("&New"), files.new, Key.New)
    add("open", _("&Open…"), files.choose, Key.Open, "folder-open", tip=_("Open a table"))
    add("paste_table", _("Paste as new ta&ble"), files.paste_table, "Ctrl+Shift+V")
    add("save", _("&Save project"), files.save, Key.Save)
    add("save_as", _("Save project &as…"), files.save_as, [Key.SaveAs, "Ctrl+Shift+S"])
    add(
        "receipt",
        _("How the file was &read…"),
        files.show_receipt,
        enabled=lambda: workspace.document.receipt,
    )
    recent = controls.menu(canvas)
    add("recent", _("Open &recent"), lambda: None).setMenu(recent)

    def list_recent() -> None:
        recent.clear()
        for path in files.recent():
            recent.addAction(
                controls.mnemonic_free(f"{path.name}  –  {shortened(path.parent.name, 30)}"),
                partial(files.open, path),
            )

        if recent.isEmpty():
            recent.addAction(_("None yet")).setEnabled(False)

    recent.aboutToShow.connect(list_recent)
    add(
        "export_plot",
        _("Export &plot…"),
        partial(exports.plot, canvas),
        "Ctrl+E",
        enabled=has_points,
    )
    add(
        "copy_plot",
        _("&Copy plot"),
        partial(exports.copy_plot, canvas),
        "Ctrl+Shift+C",
        enabled=has_points,
    )
    add("export_table", _("Export &table…"), partial(exports.table, False))
    add(
        "export_fit",
        _("Export table with &fitted values…"),
        partial(exports.table, True),
        enabled=lambda: workspace.analysis.model,
    )
    for name, text, export in (
        ("animation", _("Export descent as &GIF…"), partial(exports.animation, canvas)),
        ("steps", _("Export descent &steps…"), exports.steps),
    ):
        add(
            f"export_{name}",
            text,
            partial(workspace.descent.when_ready, export),
            visible=lambda: workspace.descent.available,
        )

    def has_model() -> bool:
        return workspace.analysis.model is not None

    def has_fit() -> bool:
        return has_model() and workspace.analysis.training is not None

    def has_equation() -> bool:
        return bool((model := workspace.analysis.model) and model.has_expression)

    def has_code() -> bool:
        return bool((model := workspace.analysis.model) and model.has_code)

    add("export_model", _("Export &model…"), exports.model, enabled=has_model)
    add("export_code", _("Export model as c&ode…"), exports.code, enabled=has_code)
    add("export_report", _("Export &report…"), exports.report, "Ctrl+R", enabled=has_fit)
    add("export_everything", _("Export &everything…"), exports.everything, enabled=has_fit)
    add(
        "with_notes",
        _("Include the file's &notes and deleted rows"),
        lambda: setattr(exports, "with_notes", not exports.with_notes),
        checked=lambda: exports.with_notes,
        visible=lambda: has_more_than_shown(workspace.document),
    )
    add(
        "copy_formula",
        _("Copy as spreadsheet form&ula"),
        partial(exports.copy_code, "formula"),
        visible=has_equation,
    )
    add(
        "copy_latex", _("Copy as &LaTeX"), partial(exports.copy_code, "latex"), visible=has_equation
    )
    add("export", _("&Export"), lambda: None).setMenu(all_exports := controls.menu(canvas))
    fill(all_exports, actions, EXPORTS)
