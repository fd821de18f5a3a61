"""Picks one column from a list, or ticks several."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from gui.widgets import controls
from model.core.translation import _, ngettext

SEVERAL = object()
SEARCHABLE = 12


class ColumnPicker(QWidget):
    replaced = Signal(object)
    ticked = Signal(str, bool)

    def __init__(self, name: str, tick_several: str) -> None:
        super().__init__()
        self.choice = controls.having(_Summary(self), accessibleName=name)
        self.choice.chosen.connect(self._replace)
        self.add = controls.having(
            controls.IconButton("plus", tick_several), toolTip=_("Tick several")
        )
        self.add.clicked.connect(self.show_list)
        layout = controls.row(self.choice, self.add, gap=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.chosen: list[str] = []
        self._offered: list[str] = []
        self._popup = QFrame(self, Qt.WindowType.Popup)
        self._popup.setObjectName("popup")
        self.search = controls.having(
            QLineEdit(), placeholderText=_("Find a column"), clearButtonEnabled=True
        )
        self.search.textChanged.connect(self._filter)
        self.list = controls.having(
            QListWidget(),
            accessibleName=name,
            horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOff,
        )
        self.list.itemPressed.connect(self._toggle)
        self.list.itemActivated.connect(self._toggle_by_key)
        self.search.returnPressed.connect(self._toggle_first)
        self._popup.setLayout(controls.column(self.search, self.list, margin=4, gap=4))

    def show_columns(self, offered: list[str], chosen: list[str]) -> None:
        if (offered, chosen) == (self._offered, self.chosen):
            return
        if offered != self._offered:
            self.list.clear()
            self.list.addItems(offered)
        self._offered, self.chosen = offered, chosen
        for item in self._items():
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setCheckState(
                Qt.CheckState.Checked if item.text() in chosen else Qt.CheckState.Unchecked
            )
        summary = ", ".join(chosen)
        if len(summary) >= 15:
            summary = ngettext("{n} column", "{n} columns", len(chosen)).format(n=len(chosen))
        self.choice.offer(
            {SEVERAL: summary} if len(chosen) > 1 else {name: name for name in offered}
        )
        self.choice.set_value(SEVERAL if len(chosen) > 1 else next(iter(chosen), None))
        self.choice.setToolTip(controls.tooltip(", ".join(chosen)))
        self.add.setVisible(len(offered) > 2)

    def show_list(self) -> None:
        self.search.clear()
        self.search.setVisible(len(self._offered) > SEARCHABLE)
        rows = min(len(self._offered), 14)
        self.list.setFixedSize(max(self.width() + 40, 220), self.list.sizeHintForRow(0) * rows + 10)
        controls.show_beside(self._popup, self)
        (self.list if self.search.isHidden() else self.search).setFocus()

    def _replace(self, name: object) -> None:
        if name is not SEVERAL:
            self.replaced.emit(name)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    def _filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text().casefold())

    def _toggle(self, item: QListWidgetItem) -> None:
        self.ticked.emit(item.text(), item.text() not in self.chosen)

    def _toggle_by_key(self, item: QListWidgetItem) -> None:
        if not self.list.underMouse():
            self._toggle(item)

    def _toggle_first(self) -> None:
        if item := next((item for item in self._items() if not item.isHidden()), None):
            self._toggle(item)
            self.search.selectAll()


class _Summary(controls.Choice):
    def __init__(self, picker: ColumnPicker) -> None:
        super().__init__()
        self._picker = picker

    def showPopup(self) -> None:
        if len(self._picker.chosen) > 1:
            self._picker.show_list()
        else:
            super().showPopup()
