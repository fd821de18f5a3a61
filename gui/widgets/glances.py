"""Columns at a glance: as cards to choose a response from, and as a list with their strengths."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from gui import theme
from gui.theme import Ink
from gui.widgets import controls
from gui.widgets.sheets import LEFT, RIGHT
from model.core.translation import _, ngettext
from model.results.overview import BARS, KINDS, Glance

Index = QModelIndex | QPersistentModelIndex
HOVERED = QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus


def write(
    painter: QPainter, box: QRect, text: str, ink: Ink, side: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(theme.current().colour(ink))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
    painter.drawText(box, side, shown)


def missing_text(glance: Glance) -> str:
    return ngettext("{n:,} missing", "{n:,} missing", glance.missing).format(n=glance.missing)


class Cards(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        controls.having(self, accessibleName=_("Columns"), objectName="paper", mouseTracking=True)
        self.glances: tuple[Glance, ...] = ()
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setMovement(QListWidget.Movement.Static)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setUniformItemSizes(True)
        self.setSpacing(4)
        self.setItemDelegate(_CardPainter(self))

    def show_glances(self, glances: tuple[Glance, ...]) -> None:
        self.glances = glances
        self.clear()
        for glance in glances:
            item = QListWidgetItem(glance.name, self)
            item.setToolTip(controls.tooltip(glance.name))


class _CardPainter(QStyledItemDelegate):
    def __init__(self, cards: Cards) -> None:
        super().__init__(cards)
        self._cards = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = option.fontMetrics.height()
        return QSize(line * 10, line * 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        glance, colours, line = (
            self._cards.glances[index.row()],
            theme.current(),
            option.fontMetrics.height(),
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colours.pen("accent" if option.state & HOVERED else "border"))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        room = option.rect.adjusted(8, 5, -8, -5)
        top, foot = (
            QRect(room.left(), y, room.width(), line) for y in (room.top(), room.bottom() - line)
        )
        painter.setFont(theme.font(0.95, bold=True))
        write(painter, top, glance.name, "text" if glance.is_usable else "muted")
        painter.setFont(theme.font(0.85))
        levels = ngettext("{n:,} level", "{n:,} levels", glance.distinct).format(n=glance.distinct)
        about = levels if glance.kind == "text" or glance.distinct == 2 else KINDS[glance.kind]
        unusable = _("constant") if glance.distinct < 2 else _("identifier")
        write(painter, foot, about if glance.is_usable else unusable, "muted")
        write(painter, foot, missing_text(glance) if glance.missing else "", "warning", RIGHT)
        width, tallest = (
            room.width() / max(len(glance.bars), BARS // 3),
            foot.top() - top.bottom() - 8,
        )
        ink: Ink = "faded" if not glance.is_usable else 2 if glance.kind == "text" else "data"
        for place, share in enumerate(glance.bars):
            height = max(share * tallest, 1.0) if share else 0.0
            bar = QRectF(room.left() + place * width, foot.top() - 3 - height, width - 1, height)
            painter.fillRect(bar, colours.colour(ink, 0.8))
        painter.restore()
