"""Shows a table of results, and copies it at full precision."""

import bisect
import html
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from PySide6.QtCore import QEvent, QMimeData, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from gui import theme
from gui.widgets import controls
from model.core.notices import Undefined
from model.core.text.guarding import guarded
from model.core.text.numbers import exact, rounded
from model.core.translation import _
from model.files.tables import delimited
from model.views.sheet import Entry, Estimated, Interval, Sheet, Uncertain

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
WRAPPED = Qt.TextFlag.TextWrapAnywhere
MOST_GAP = 22  # characters


class SheetView(QWidget):
    """Painted directly, as it changes on every frame of a drag or a descent."""

    row_clicked = Signal(int)
    cell_clicked = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.marked: int | None = None
        self._texts: list[list[str]] | None = None
        self._laid_out: tuple[list[int], list[int]] | None = None
        self.sheet: Sheet | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_sheet(self, sheet: Sheet | None) -> None:
        if sheet is not self.sheet:
            self.sheet, self._texts, self._laid_out = sheet, None, None
            self.setAccessibleName(sheet.title or _("Estimates") if sheet else "")
        self.setVisible(sheet is not None)
        self._take_height()
        self.update()

    def _take_height(self) -> None:
        if self.sheet and (height := self._layout[1][-1] + 2) != self.maximumHeight():
            self.setMaximumHeight(height)
            self.updateGeometry()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._laid_out = None
        self._take_height()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._laid_out = None
            self._take_height()

    @property
    def _layout(self) -> tuple[list[int], list[int]]:
        """The edges of the columns and of the lines. A name with no room goes above its row."""
        if not self._laid_out:
            texts, metrics, height = self.texts(), self.fontMetrics(), self._row_height
            edges, tops = self._edges(texts), [0]
            for name, *cells in texts:
                room = edges[1] if any(cells) else self.width()
                above = 0
                if len(name) * metrics.height() > room and metrics.horizontalAdvance(name) > room:
                    whole = metrics.boundingRect(QRect(0, 0, self.width(), 0), WRAPPED, name)
                    above = (
                        min(whole.height(), 4 * metrics.height()) - height * (not any(cells)) + 2
                    )
                tops.append(tops[-1] + height + max(above, 0))
            self._laid_out = edges, tops
        return self._laid_out

    def _line_at(self, y: int) -> int:
        """Counted from the headings, as 0."""
        return bisect.bisect_right(self._layout[1], y) - 1

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 5

    def sizeHint(self) -> QSize:
        return QSize(200, self.maximumHeight() if self.sheet else 0)

    def texts(self) -> list[list[str]]:
        """What is shown, a list for each row, with the headings first."""
        assert self.sheet
        if self._texts:
            return self._texts
        sheet = self.sheet
        width = len(sheet.rows[0][1]) if sheet.rows else 0
        headings = [sheet.title, *([column.label for column in sheet.columns] or [""] * width)]
        self._texts = [
            headings,
            *([name.label, *map(sheet.text, entries)] for name, entries in sheet.rows),
        ]
        return self._texts

    def _edges(self, texts: list[list[str]]) -> list[int]:
        """Numbers get the room that they need, and the names what is left."""
        measure = self.fontMetrics().horizontalAdvance
        columns = list(zip(*texts, strict=True))
        widths = [
            max(map(measure, (*sorted(column, key=len)[-8:], column[0]))) + 10
            for column in columns[1:]
        ]
        names = measure(max(columns[0], key=len)) + 14
        if self.sheet and self.sheet.prose:
            return [0, names, self.width()]
        spare = max(self.width() - names - sum(widths), 0) // max(len(widths), 1)
        widths = [width + min(spare, 24) for width in widths]
        # Across a wide gap the eye would lose the line between a name and its numbers.
        gap = measure("0" * MOST_GAP)
        edges = [min(self.width(), max(names + gap + sum(widths), 2 * gap))]
        for width in reversed(widths):
            edges.insert(0, edges[0] - width)
        return [0, *edges]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.sheet:
            return
        colours, height, texts = theme.current(), self._row_height, self.texts()
        edges, tops = self._layout
        with QPainter(self) as painter:
            rule = colours.colour("accent" if self.hasFocus() else "border")
            painter.fillRect(0, tops[1], edges[-1], 1, rule)
            last = min(self._line_at(event.rect().bottom()) + 1, len(texts))
            for line in range(max(self._line_at(event.rect().top()) - 1, 0), last):
                top = tops[line + 1] - height + 2 * bool(line)
                painter.setPen(colours.colour("text" if line and self.isEnabled() else "muted"))
                if line - 1 == self.marked:
                    painter.fillRect(0, top, edges[-1], height, colours.colour("accent", 0.12))
                name, *cells = texts[line]
                above = tops[line + 1] - tops[line] - height
                room = QRect(
                    0, top - above, self.width(), above + height * (not (above and any(cells)))
                )
                painter.drawText(room, LEFT | WRAPPED, name)
                for place, (cell, left, right) in enumerate(
                    zip(cells, edges[1:], edges[2:], strict=False)
                ):
                    box = QRect(left, top, right - left, height)
                    if (
                        line
                        and place < self.sheet.heat
                        and isinstance(size := self.sheet.rows[line - 1][1][place], float)
                    ):
                        painter.fillRect(
                            box.adjusted(8, 0, 4, -1),
                            colours.colour("data" if size > 0 else "fit", min(abs(size), 1) * 0.6),
                        )
                    if self.sheet.prose:
                        cell = painter.fontMetrics().elidedText(
                            cell, Qt.TextElideMode.ElideRight, box.width()
                        )
                    painter.drawText(box, LEFT if self.sheet.prose else RIGHT, cell)

    def _column_at(self, x: int) -> int:
        return min(sum(x >= edge for edge in self._layout[0][1:]), len(self.texts()[0]) - 1) - 1

    def tip_at(self, x: int, y: int) -> str:
        if not self.sheet or (line := self._line_at(y) - 1) >= len(self.sheet.rows):
            return ""
        place = self._column_at(x)
        tips = [self.sheet.columns[place].tooltip] if place >= 0 and self.sheet.columns else []
        if line >= 0:
            name, entries = self.sheet.rows[line]
            entry = entries[place] if place >= 0 else None
            tips.insert(0, name.tooltip or name.label)
            if isinstance(entry, Undefined):
                tips.insert(0, entry.reason)
            elif isinstance(entry, Uncertain):
                tips.insert(0, rounded(entry, 9))
            elif isinstance(entry, Estimated):
                tips.insert(0, _("Estimated from a sample of the rows while the line moves."))
        return "\n\n".join(filter(None, tips))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            QToolTip.showText(
                event.globalPos(), controls.tooltip(self.tip_at(event.x(), event.y())), self
            )
            return True
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            if event.type() == QEvent.Type.KeyPress:
                self.copy()
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._line_at(int(event.position().y())) - 1 if self.sheet else -1
        if (
            self.sheet
            and 0 <= row < len(self.sheet.rows)
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self.row_clicked.emit(row)
            if (place := self._column_at(int(event.position().x()))) >= 0:
                self.cell_clicked.emit(row, place)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = controls.menu(self)
        menu.addAction(_("Copy table"), self.copy)
        controls.pop_up(menu, event.globalPos())

    def copy(self) -> None:
        if self.sheet:
            copy_rows(_in_full(self.sheet, self.texts()[0]))


class SheetStack(QWidget):
    """Any number of sheets, one under or beside the other."""

    def __init__(self, side_by_side: bool = False) -> None:
        super().__init__()
        self.views: list[SheetView] = []
        self._box = controls.row(gap=32) if side_by_side else controls.column(gap=10)
        self._stretch = int(side_by_side)  # in a column it would claim the panel's spare height
        self.setLayout(self._box)

    def show_sheets(self, sheets: list[Sheet]) -> None:
        while len(self.views) < len(sheets):
            self.views.append(SheetView())
            self._box.addWidget(self.views[-1], self._stretch, Qt.AlignmentFlag.AlignTop)
        for view, sheet in zip_longest(self.views, sheets):
            view.show_sheet(sheet)


def _in_full(sheet: Sheet, headings: list[str]) -> list[list[str]]:
    """An interval takes two cells, so that both are numbers."""
    paired = {j for _name, own in sheet.rows for j, e in enumerate(own) if isinstance(e, Interval)}

    def cells(entries: Iterable[Entry]) -> Iterator[str]:
        for place, entry in enumerate(entries):
            both = entry if isinstance(entry, Interval) else (entry, "")
            for each in both[: 1 + (place in paired)]:
                value = each.value if isinstance(each, Estimated) else each
                yield (
                    guarded(value)
                    if isinstance(value, str)
                    else exact(value, controls.decimal_mark())
                )

    rows = ((name.label, entries) for name, entries in sheet.rows)
    return [[guarded(name), *cells(own)] for name, own in ((headings[0], headings[1:]), *rows)]


def copy_rows(rows: list[list[str]]) -> None:
    """As tab-separated text for a spreadsheet, and as a table for a document."""
    data = QMimeData()
    data.setText(delimited(rows, "\t"))
    if len(rows) <= 2000:
        lines = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
        data.setHtml(
            '<meta charset="utf-8"><table>'
            + "".join(f"<tr>{line}</tr>" for line in lines)
            + "</table>"
        )
    QApplication.clipboard().setMimeData(data)
