"""Small dialogs that make one edit: name a column, compute one, or filter by one."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import thinned
from model.core.expressions.parser import Mistake
from model.core.expressions.tree import source
from model.core.notices import Refusal
from model.core.translation import _
from model.data.arrangement import TESTS
from model.document import edits
from model.document.document import Document

TEST_NAMES = {"contains": _("contains")}  # the others are signs


class Wording(NamedTuple):
    title: str
    button: str
    undo: str


class EditDialog(QDialog):
    """It stays open, with the reason, while its edit is refused."""

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        wording: Wording,
        fields: Mapping[str, tuple[str, QWidget]],
        change: Callable[[Document], Document],
    ) -> None:
        """`fields` gives each field's label and widget, by key."""
        super().__init__(parent)
        self.setWindowTitle(wording.title)
        self.fields = {key: field for key, (_label, field) in fields.items()}
        self._workspace, self._change, self._undo = workspace, change, wording.undo
        self.problem = controls.label(wrap=True)
        self.problem.setProperty("warning", True)
        self.setLayout(
            controls.column(
                controls.form(dict(fields.values())),
                self.problem,
                controls.dialog_buttons(self, wording.button),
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
                field := self.fields.get("expression"), QLineEdit
            ):
                field.setFocus()
                field.setSelection(refusal.start, refusal.stop - refusal.start)
            return
        self._workspace.edit(self._undo, document)
        super().accept()

    def ask(self) -> None:
        self.exec()
        self.deleteLater()


def ask_new_column(parent: QWidget, workspace: Workspace) -> None:
    name = QLineEdit(
        placeholderText=_("Column {number}").format(
            number=len(workspace.document.table.columns) + 1
        )
    )
    EditDialog(
        parent,
        workspace,
        Wording(_("Add column"), _("Add"), _("add column")),
        {"name": (_("Name"), name)},
        lambda d: edits.add_column(d, name.text().strip() or name.placeholderText()),
    ).ask()


def ask_rename(parent: QWidget, workspace: Workspace, column: str) -> None:
    name = QLineEdit(column)
    name.selectAll()
    EditDialog(
        parent,
        workspace,
        Wording(_("Rename column"), _("Rename"), _("rename column")),
        {"name": (_("Name"), name)},
        lambda d: edits.rename_column(d, column, name.text()),
    ).ask()


def ask_computed(parent: QWidget, workspace: Workspace, column: str | None = None) -> None:
    table = workspace.document.table
    known = table[column].expression if column else None
    example = next((c.name for c in table.columns if c.kind == "number"), "x")
    expression = QLineEdit(
        source(known) if known else "",
        placeholderText=_("such as log({example}) or 1/{example}").format(example=example),
    )
    name = QLineEdit(column or "", placeholderText=_("the same as the expression"))
    fields = {"expression": (_("Expression"), expression), "name": (_("Name"), name)}
    EditDialog(
        parent,
        workspace,
        Wording(_("Compute column"), _("Compute"), _("compute column")),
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
            {
                t: TEST_NAMES.get(t, t)
                for t in TESTS
                if (t in ("=", "≠", "contains") if is_text else t != "contains")
            }
        )
        words = sorted(filter(None, set(thinned(table.values(name), 20_000)))) if is_text else []
        value.setCompleter(
            controls.having(
                QCompleter(words[:1000], value),
                completionMode=QCompleter.CompletionMode.InlineCompletion,
            )
        )
        value.setPlaceholderText(_("such as {example}").format(example=words[0]) if words else "")

    column.chosen.connect(follow)
    column.set_value(first)
    follow(first)
    fields = {
        "column": (_("Keep rows where"), column),
        "test": (_("Test"), test),
        "value": (_("Value"), value),
    }
    dialog = EditDialog(
        parent,
        workspace,
        Wording(_("Filter rows"), _("Filter"), _("filter rows")),
        fields,
        lambda d: edits.add_filter(
            d, column.value, test.value, value.text(), controls.decimal_mark()
        ),
    )
    value.setFocus()
    dialog.ask()
