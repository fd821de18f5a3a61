"""One line of text that wraps, so that all of it can be seen, and that completes names."""

import re
from collections.abc import Callable

from PySide6.QtCore import QMimeData, QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent, QShowEvent, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from model.core.expressions.tree import quoted

MOST_LINES = 8
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


class RoomyLine(QPlainTextEdit):
    editingFinished = Signal()

    def __init__(self, names: Callable[[], list[str]]) -> None:
        super().__init__(tabChangesFocus=True)
        self._names, self._fitting = names, QStringListModel(self)
        self.completer = QCompleter(self._fitting, self)
        self.completer.setWidget(self)
        self.completer.activated.connect(self._complete)
        self.document().setDocumentMargin(2)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.textChanged.connect(self._take_height)
        self._take_height()

    def text(self) -> str:
        return self.toPlainText()

    def point_at(self, start: int, stop: int) -> None:
        cursor, text = self.textCursor(), self.text()
        for place, mode in (
            (start, QTextCursor.MoveMode.MoveAnchor),
            (stop, QTextCursor.MoveMode.KeepAnchor),
        ):
            cursor.setPosition(_units(text[:place]), mode)
        self.setTextCursor(cursor)

    def _take_height(self, least: int = 0) -> None:
        self.ensurePolished()
        metrics, margins = self.fontMetrics(), self.contentsMargins()
        room = QRect(0, 0, self.width() - margins.left() - margins.right() - 6, 0)
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.text()).height()
        lines = (
            min(max(round(needed / metrics.lineSpacing()), 1), MOST_LINES)
            if self.isVisible()
            else 1
        )
        self.setFixedHeight(
            max(lines * (metrics.height() + 1) + margins.top() + margins.bottom() + 5, least)
        )

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._take_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """It only grows here, or it and the panel's scroll bar could chase each other for ever."""
        super().resizeEvent(event)
        if self.isVisible():
            self._take_height(self.height())

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.editingFinished.emit()

    def focusNextPrevChild(self, next: bool) -> bool:
        """While names are offered, Tab takes one."""
        popup = self.completer.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, before = self.completer.popup(), self.text()
        assert popup
        if popup.isVisible() and event.key() in (*ENTER, Qt.Key.Key_Tab):
            chosen = popup.currentIndex().data()
            popup.hide()
            if chosen or event.key() not in ENTER:
                self._complete(chosen or self._fitting.stringList()[0])
                return
        if event.key() in ENTER:
            self.editingFinished.emit()
            return
        super().keyPressEvent(event)
        if self.text() != before:
            self._offer()

    @property
    def _begun(self) -> str:
        """The name that is being typed."""
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        found = re.search(r"`[^`]*$" if before.count("`") % 2 else r"\b\w+$", before)
        return found[0] if found else ""

    def _offer(self) -> None:
        begun = self._begun.lstrip("`").casefold()
        fitting = (
            [name for name in self._names() if begun in name.casefold()] if len(begun) > 1 else []
        )
        fitting.sort(key=lambda name: not name.casefold().startswith(begun))
        self._fitting.setStringList(fitting)
        if fitting and begun not in map(str.casefold, fitting):
            self.completer.complete()
        elif popup := self.completer.popup():
            popup.hide()

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - _units(self._begun), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(quoted(name))


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
