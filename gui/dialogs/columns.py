"""Small dialogs that make one edit: name a column, compute one, or filter by one."""

from collections.abc import Callable

from PySide6.QtWidgets import QCompleter, QDialog, QLayout, QLineEdit, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import thinned
from model.core.expressions.parser import Mistake
from model.core.expressions.tree import source
from model.core.notices import Refusal
from model.data.arrangement import TESTS
from model.document import edits
from model.document.document import Document


class EditDialog(QDialog):
    """It stays open, with the reason, while its edit is refused."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        title: str,
        fields: dict[str, QWidget | QLayout],
        change: Callable[[Document], Document],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.fields, self._workspace, self._change = fields, workspace, change
        self.problem = controls.label(wrap=True)
        self.problem.setProperty("warning", True)
        self.setLayout(
            controls.column(
                controls.form(fields),
                self.problem,
                controls.dialog_buttons(self, title.split()[0]),
                margin=theme.MARGIN,
            )
        )
        self.setMinimumWidth(420)

    def accept(self) -> None:
        try:
            document = self._change(self._workspace.document)
        except Refusal as refusal:
            self.problem.setText(str(refusal))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
            if isinstance(refusal, Mistake) and isinstance(
                field := self.fields["Expression"], QLineEdit
            ):
                field.setFocus()
                field.setSelection(refusal.start, refusal.stop - refusal.start)
            return
        self._workspace.edit(self.windowTitle().lower(), document)
        super().accept()

    def ask(self) -> None:
        self.exec()
        self.deleteLater()


def ask_new_column(parent: QWidget, workspace: Workspace) -> None:
    name = QLineEdit(placeholderText=f"Column {len(workspace.document.table.columns) + 1}")
    EditDialog(
        parent,
        workspace,
        "Add column",
        {"Name": name},
        lambda d: edits.add_column(d, name.text().strip() or name.placeholderText()),
    ).ask()


def ask_rename(parent: QWidget, workspace: Workspace, column: str) -> None:
    name = QLineEdit(column)
    name.selectAll()
    EditDialog(
        parent,
        workspace,
        "Rename column",
        {"Name": name},
        lambda d: edits.rename_column(d, column, name.text()),
    ).ask()


def ask_computed(parent: QWidget, workspace: Workspace, column: str | None = None) -> None:
    table = workspace.document.table
    known = table[column].expression if column else None
    example = next((c.name for c in table.columns if c.kind == "number"), "x")
    expression = QLineEdit(
        source(known) if known else "", placeholderText=f"such as log({example}) or 1/{example}"
    )
    name = QLineEdit(column or "", placeholderText="the same as the expression")
    fields: dict[str, QWidget | QLayout] = {"Expression": expression, "Name": name}
    EditDialog(
        parent,
        workspace,
        "Compute column",
        fields,
        lambda d: edits.compute_column(d, name.text().strip(), expression.text(), column),
    ).ask()


def ask_filter(parent: QWidget, workspace: Workspace, first: str) -> None:
    table = workspace.document.table
    column = controls.Choice({name: name for name in table.names})
    test = controls.Choice()
    value = QLineEdit()

    def follow(name: str) -> None:
        is_text = table[name].kind == "text"
        test.offer(
            {t: t for t in TESTS if (t in ("=", "≠", "contains") if is_text else t != "contains")}
        )
        words = sorted(filter(None, set(thinned(table.values(name), 20_000)))) if is_text else []
        value.setCompleter(
            controls.having(
                QCompleter(words[:1000], value),
                completionMode=QCompleter.CompletionMode.InlineCompletion,
            )
        )
        value.setPlaceholderText(f"such as {words[0]}" if words else "")

    column.chosen.connect(follow)
    column.set_value(first)
    follow(first)
    fields: dict[str, QWidget | QLayout] = {"Keep rows where": column, "Test": test, "Value": value}
    dialog = EditDialog(
        parent,
        workspace,
        "Filter rows",
        fields,
        lambda d: edits.add_filter(
            d, column.value, test.value, value.text(), controls.decimal_mark()
        ),
    )
    value.setFocus()
    dialog.ask()
