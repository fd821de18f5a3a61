"""Lets one widget cover another's whole room for a while."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from gui.widgets import controls


class Spotlight(QWidget):
    def __init__(self, covered: QWidget, parent: QWidget) -> None:
        super().__init__(parent)
        controls.having(self, objectName="paper", visible=False)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._covered, self._box = covered, controls.column()
        self._lit: tuple[QWidget, QWidget] | None = None  # and what holds its place meanwhile
        self.setLayout(self._box)
        covered.installEventFilter(self)

    def toggle(self, widget: QWidget) -> None:
        was_lit = self._lit and self._lit[0] is widget
        self.release()
        if was_lit:
            return
        self._lit = widget, QWidget(sizePolicy=widget.sizePolicy())
        _replace(*self._lit)
        self.setGeometry(self._covered.geometry())
        self._box.addWidget(widget)
        widget.setProperty("enlarged", True)
        widget.show()
        self.show()
        self.raise_()

    def release(self) -> None:
        if self._lit:
            (widget, holder), self._lit = self._lit, None
            _replace(holder, widget)
            holder.deleteLater()
            widget.setProperty("enlarged", False)
            widget.show()
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self.setGeometry(self._covered.geometry())
        return False


def _replace(old: QWidget, new: QWidget) -> None:
    parent = old.parentWidget()
    layout = parent.layout() if parent else None
    assert layout
    layout.replaceWidget(old, new)
