"""Small widgets and layouts that panels and dialogs share. All of them show text as plain text."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QLocale, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QWidget,
)

from gui import theme
from gui.widgets.roomy_line import RoomyLine
from model.core.text.phrases import left_to_right

Q = TypeVar("Q", bound=QObject)
STRETCH = None
Item = QWidget | QLayout | None


def having(widget: Q, **properties: object) -> Q:
    """Set Qt properties. PySide's constructors take them too, but its stubs know only a few."""
    for name, value in properties.items():
        known = widget.setProperty(name, value)
        assert known, name
    return widget


def decimal_mark() -> str:
    return "," if QLocale().decimalPoint() == "," else "."


def finish_typing(window: QWidget) -> None:
    """A cell or a field that is still being typed in takes its text, as when the focus moves on."""
    if isinstance(field := window.focusWidget(), QLineEdit):
        view = viewport.parent() if (viewport := field.parent()) else None
        if isinstance(view, QAbstractItemView):
            view.commitData(field)
            view.closeEditor(field, QAbstractItemDelegate.EndEditHint.NoHint)
        elif field.isModified():
            field.editingFinished.emit()
    elif isinstance(field, RoomyLine):
        field.editingFinished.emit()


def tooltip(text: str) -> str:
    """Qt would take any tooltip that looks like markup for markup."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def mnemonic_free(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str = "", muted: bool = False, wrap: bool = False, bold: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("muted", muted)
    if bold:
        made.setFont(theme.font(bold=True))
    if wrap:
        made.setMinimumWidth(1)
    return made


def button(text: str, clicked: Callable[[], Any], tip: str = "") -> QPushButton:
    made = having(QPushButton(text, autoDefault=False), toolTip=tooltip(tip))
    made.clicked.connect(lambda: clicked())
    return made


def menu(parent: QWidget, title: str = "") -> QMenu:
    made = QMenu(title, parent)
    made.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)  # the click that closes it does no more
    return made


def pop_up(made: QMenu, position: QPoint) -> None:
    made.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    made.popup(position)


def show_beside(popup: QWidget, anchor: QWidget) -> None:
    """Under the anchor if there is room, and otherwise above it."""
    popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
    popup.adjustSize()
    room = anchor.screen().availableGeometry()
    at = anchor.mapToGlobal(QPoint(0, anchor.height()))
    top = (
        at.y()
        if at.y() + popup.height() <= room.bottom()
        else at.y() - anchor.height() - popup.height()
    )
    popup.move(min(at.x(), room.right() - popup.width()), max(top, room.top()))
    popup.show()


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet selects by."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)
        widget.update()


def row(*items: Item, margin: int = 0, gap: int = theme.GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, margin, gap)


def column(*items: Item, margin: int = 0, gap: int = theme.GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, margin, gap)


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], margin: int, gap: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch()
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def form(fields: Mapping[str, QWidget | QLayout], least: int = 0) -> QFormLayout:
    """`least` is the labels' width in characters, for forms that must line up."""
    layout = QFormLayout(horizontalSpacing=theme.GAP, verticalSpacing=5)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        caption = label(name.strip(), muted=True)
        caption.setMinimumWidth(caption.fontMetrics().horizontalAdvance("0") * least)
        layout.addRow(caption, field)
        if isinstance(field, QWidget) and not field.accessibleName():
            field.setAccessibleName(name)
    return layout


def splitter(orientation: Qt.Orientation, *parts: QWidget, growing: int = 0) -> QSplitter:
    made = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for place, part in enumerate(parts):
        made.addWidget(part)
        made.setStretchFactor(place, int(place == growing))
    return made


def holding(layout: QLayout, name: str = "") -> QWidget:
    widget = having(QWidget(), objectName=name)
    widget.setLayout(layout)
    return widget


def dialog_buttons(dialog: QDialog, accept: str) -> QDialogButtonBox:
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    # Or Cancel would take over the Enter key, once it had had the focus.
    box.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
    box.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


class Caption(QLabel):
    """Text that never pushes the layout about: it shrinks, wraps to its height, and is elided."""

    def __init__(
        self, scale: float = 1.0, bold: bool = False, lines: int = 1, ink: str = "text"
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.ink, self.lines = ink, lines
        self.shorter = ""  # to show instead, where the text can't be made to fit
        self._scale, self._bold = scale, bold
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        margins = self.contentsMargins()
        text = round(QFontMetrics(theme.font()).lineSpacing() * self._scale * self.lines)
        return QSize(0, text + 2 + margins.top() + margins.bottom())

    def setFixedWidth(self, width: int) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        super().setFixedWidth(width)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()))
        return super().event(event)

    def fitted(self) -> tuple[str, QFont]:
        """What it paints, and in what."""
        room, wrap = self.contentsRect(), Qt.TextFlag.TextWordWrap
        scales = dict.fromkeys((self._scale, (self._scale + 1) / 2, 1.0, 0.88))
        for text in map(left_to_right, filter(None, (self.text(), self.shorter))):
            for scale in scales:
                metrics = QFontMetrics(font := theme.font(scale, self._bold))
                needed = metrics.boundingRect(room, wrap if scale <= 1 else 0, text)
                if needed.width() <= room.width() and needed.height() <= room.height():
                    return text, font
        metrics = QFontMetrics(font := theme.font(min(scales), self._bold))
        lines = max(1, room.height() // metrics.height())
        most = room.width() * lines - 60 * (lines - 1)
        text = left_to_right(self.shorter or self.text())
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, most), font

    def paintEvent(self, event: QPaintEvent) -> None:
        text, font = self.fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(theme.current().colour(self.ink if self.isEnabled() else "muted"))
            painter.drawText(self.contentsRect(), self.alignment() | Qt.TextFlag.TextWordWrap, text)


class Words(QFrame):
    """A strip with a caption. Its height is fixed, so that nothing moves as the text changes."""

    def __init__(self, name: str) -> None:
        super().__init__()
        having(self, objectName=name)
        self.text = Caption(lines=2)

    def hold_lines(self, lines: int) -> None:
        self.text.lines = lines
        self.text.updateGeometry()
        self.setFixedHeight(self.text.sizeHint().height() + 4)


def paragraph(lines: int) -> Caption:
    """For the words that go with a plot."""
    made = Caption(lines=lines)
    made.setContentsMargins(theme.MARGIN, 6, theme.MARGIN, 2)
    made.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    return made


class Choice(QComboBox):
    """A list of values. `chosen` is emitted only when the user chooses."""

    chosen = Signal(object)

    def __init__(self, options: dict[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=6)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[Any, str] = {}
        self.activated.connect(self._announce)
        self.offer(options or {})

    def offer(self, options: dict[Any, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = options
            self.clear()
            self.addItems(list(options.values()))

    def offer_groups(self, options: dict[Any, tuple[str, str]]) -> None:
        """Each option has a group's name and its own. The groups' names can't be chosen."""
        flat: dict[Any, str] = {}
        for key, (group, name) in options.items():
            flat.setdefault((group,), group)
            flat[key] = name
        self.offer(flat)
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for place, key in enumerate(flat):
            if key not in options:
                model.item(place).setEnabled(False)
                model.item(place).setFont(theme.font(0.9, bold=True))

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def set_value(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options).index(value) if value in self._options else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 520))
        self.view().window().setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the model

    def _announce(self) -> None:
        self.chosen.emit(self.value)


class IconButton(QToolButton):
    """A button whose icon follows the theme."""

    def __init__(self, icon: str, name: str, ink: str = "text") -> None:
        super().__init__()
        self._icon, self._ink = icon, ink
        self.setText(name)
        self.setAccessibleName(name)
        self.setMinimumSize(self.iconSize() * 1.5)
        self.set_icon(icon)

    def set_icon(self, icon: str) -> None:
        self._icon = icon
        self.setIcon(theme.icon(icon, self._ink))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.set_icon(self._icon)
        super().changeEvent(event)


class Disclosure(QToolButton):
    """Shows and hides another widget."""

    def __init__(self, text: str, contents: QWidget) -> None:
        super().__init__()
        having(self, objectName="disclosure", checkable=True, accessibleName=text)
        self.toggled.connect(contents.setVisible)
        self.toggled.connect(lambda shown: self.setText(f"{text} {'▾' if shown else '›'}"))
        self.toggled.emit(False)
