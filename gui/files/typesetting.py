"""HTML, broken into numbered A4 pages of a PDF."""

from PySide6.QtCore import QEventLoop, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QPageSize,
    QPainter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)

from gui.plots.export import open_buffer, pdf_writer, print_font
from gui.theme import LIGHT
from model.core.translation import _

FOOTER = 30
NEW_PAGE = QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore


def pdf_of(html: str, title: str) -> bytes:
    buffer = open_buffer()
    pdf = pdf_writer(buffer, title, QPageSize(QPageSize.PageSizeId.A4), QMarginsF(21, 20, 21, 12))
    width, height = pdf.width(), pdf.height() - FOOTER
    _loop = QEventLoop()  # gives a worker thread the timers that Qt's layout expects
    document = QTextDocument()
    document.documentLayout().setPaintDevice(pdf)
    document.setDefaultFont(print_font(9))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(html)
    document.setPageSize(QSizeF(width, height))
    _keep_together(document, height)
    with QPainter(pdf) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(pages := document.pageCount()):
            if page:
                pdf.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            painter.setFont(print_font(8))
            painter.setPen(LIGHT.colour("muted"))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            painter.drawText(
                QRectF(0, height, width, FOOTER),
                corner,
                _("{page} of {pages}").format(page=page + 1, pages=pages),
            )
    return bytes(buffer.data().data())


def _keep_together(document: QTextDocument, height: float) -> None:
    """Start a new page rather than split a short table, or part a heading from what it heads."""
    layout, block = document.documentLayout(), document.begin()

    def is_split(top: float, bottom: float) -> bool:
        return top // height != bottom // height and bottom - top < height * 0.6

    while block.isValid():
        table: QTextTable | None = QTextCursor(block).currentTable()
        if table:
            box, style = layout.frameBoundingRect(table), table.format()
            if is_split(box.top(), box.bottom()):
                style.setPageBreakPolicy(NEW_PAGE)
                table.setFormat(style)
            block = table.lastCursorPosition().block()
        elif block.blockFormat().headingLevel():
            headed: QTextTable | None = QTextCursor(block.next()).currentTable()
            top = layout.blockBoundingRect(block).top()
            size = layout.frameBoundingRect(headed).height() if headed else 0
            if is_split(top, top + 60 + min(size, height * 0.48)):
                heading = block.blockFormat()
                heading.setPageBreakPolicy(NEW_PAGE)
                QTextCursor(block).setBlockFormat(heading)
        block = block.next()
