"""A figure on white paper: as an image, or as a true vector file.

Any thread may ask. The caller bins the points and compresses the image, which is the slow part,
and the GUI thread renders the chart.
"""

import atexit
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from gui.plots.binning import needs_binning
from gui.plots.chart import Chart
from gui.plots.figure import PAD, Figure
from gui.plots.frame import Frame, Medium
from gui.plots.gui_thread import on_gui_thread
from gui.plots.layers import Dots
from gui.theme import LIGHT
from model.core import progress
from model.core.notices import Refusal
from model.core.text.phrases import left_to_right
from model.core.translation import _
from model.files.writing import replacing

FORMATS = ("png", "svg", "pdf")
UNITS_AN_INCH = 96  # figures are laid out in these, whatever they are drawn on
MOST_PIXELS = 200_000_000
STRIP_PIXELS = 4_000_000  # a larger image is rendered in strips, and the window lives between them
WRAPPED = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Page:
    width: float = 6.5  # inches
    height: float = 4.25
    dpi: int = 300
    points: float = 9.0  # the size of the text

    @property
    def size(self) -> QSizeF:
        return QSizeF(self.width, self.height) * UNITS_AN_INCH

    @property
    def title_font(self) -> QFont:
        return print_font(self.points * 1.1)

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.width * self.dpi), round(self.height * self.dpi))


def save_figure(figure: Figure, path: Path, page: Page) -> None:
    format = path.suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise Refusal(
            _("{name} must end in .png, .svg or .pdf to be saved as a plot.").format(name=path.name)
        )
    data = encoded(figure, page, format)
    with replacing(path) as temporary:
        temporary.write_bytes(data)


def encoded(figure: Figure, page: Page, format: str) -> bytes:
    if format != "png":
        _bin_points(figure, page, "vector")
        return on_gui_thread(partial(_vector_file, figure, page, format))
    buffer = open_buffer()
    image_of(figure, page).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def _vector_file(figure: Figure, page: Page, format: str) -> bytes:
    buffer = open_buffer()
    if format == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, can't clip
        svg.setOutputDevice(buffer)
        svg.setResolution(UNITS_AN_INCH)
        svg.setSize(page.size.toSize())
        svg.setViewBox(QRectF(0, 0, page.size.width(), page.size.height()))
        svg.setTitle(figure.title)
        svg.setDescription(figure.caption)
        with QPainter(svg) as painter:
            _paint_page(painter, figure, page, "vector")
    else:
        size = QPageSize(
            QSizeF(page.width, page.height),
            QPageSize.Unit.Inch,
            "",
            QPageSize.SizeMatchPolicy.ExactMatch,
        )
        pdf = pdf_writer(buffer, figure.title, size, QMarginsF())
        with QPainter(pdf) as painter:
            _paint_page(painter, figure, page, "vector")
    return bytes(buffer.data().data())


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def pdf_writer(buffer: QBuffer, title: str, size: QPageSize, millimetres: QMarginsF) -> QPdfWriter:
    pdf = QPdfWriter(buffer)
    pdf.setResolution(UNITS_AN_INCH)
    pdf.setPageSize(size)
    pdf.setPageMargins(millimetres, QPageLayout.Unit.Millimeter)
    pdf.setTitle(title)
    pdf.setCreator("Leastwise")
    return pdf


def image_of(figure: Figure, page: Page) -> QImage:
    if page.pixels.width() * page.pixels.height() > MOST_PIXELS:
        raise Refusal(
            _("That image would have more than 200 million pixels; lower its size or its DPI.")
        )
    _bin_points(figure, page, "image")
    image = QImage(page.pixels, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    rows = max(STRIP_PIXELS // image.width(), 1)

    def paint_strip(top: int) -> None:
        with QPainter(image) as painter:
            painter.setClipRect(0, top, image.width(), rows)
            painter.scale(page.dpi / UNITS_AN_INCH, page.dpi / UNITS_AN_INCH)
            _paint_page(painter, figure, page, "image")

    for top in range(0, image.height(), rows):
        progress.report()
        on_gui_thread(partial(paint_strip, top))
    image.setDotsPerMeterX(round(page.dpi / 0.0254))
    image.setDotsPerMeterY(round(page.dpi / 0.0254))
    return image


def _bin_points(figure: Figure, page: Page, medium: Medium) -> None:
    """Clouds keep their bins, so the GUI thread will find them ready."""

    def measure() -> Frame:
        with _charted(figure, page, medium) as chart:
            return chart.area.frame

    clouds = [layer.cloud for layer in figure.layers if isinstance(layer, Dots)]
    for cloud in clouds:
        if needs_binning(cloud.points):
            cloud.binned(on_gui_thread(measure))


def _paint_page(painter: QPainter, figure: Figure, page: Page, medium: Medium) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(QPointF(), page.size), LIGHT.colour("paper"))
    title, middle, caption = _rooms(figure, page)
    for text, room, font, ink in (
        (figure.title, title, page.title_font, "text"),
        (figure.caption, caption, print_font(page.points), "muted"),
    ):
        if text:
            painter.setFont(font)
            painter.setPen(LIGHT.colour(ink))
            painter.drawText(room, WRAPPED, left_to_right(text))
    with _charted(figure, page, medium) as chart:
        chart.scene().render(painter, middle, QRectF(QPointF(), middle.size()))


def _rooms(figure: Figure, page: Page) -> tuple[QRectF, QRectF, QRectF]:
    """For the title, the chart and the caption."""
    width, height = page.size.width(), page.size.height()

    def room_for(text: str, font: QFont) -> QRectF:
        most = QRectF(2 * PAD, PAD, width - 4 * PAD, height / 3)
        needed = QFontMetricsF(font).boundingRect(most, WRAPPED, text).height() if text else 0
        return QRectF(most.topLeft(), QSizeF(most.width(), min(needed, most.height())))

    title = room_for(figure.title, page.title_font)
    caption = room_for(figure.caption, print_font(page.points))
    caption.moveBottom(height - PAD if figure.caption else height)
    top = round(title.bottom())
    return title, QRectF(0, top, width, round(caption.top()) - top), caption


@contextmanager
def _charted(figure: Figure, page: Page, medium: Medium) -> Iterator[Chart]:
    chart = _paper_chart(QApplication.instance())
    chart.prepare(_rooms(figure, page)[1].size(), LIGHT, print_font(page.points), medium)
    chart.show_figure(figure)
    try:
        yield chart
    finally:
        chart.show_figure(replace(figure, layers=(), backdrop=()))  # lets go of the data


@lru_cache(1)
def _paper_chart(application: object) -> Chart:
    """One serves every export, as an animation would otherwise build hundreds. It ends with Qt."""
    chart, scene = Chart(), pg.GraphicsScene()
    scene.setItemIndexMethod(scene.ItemIndexMethod.NoIndex)
    scene.addItem(chart)
    atexit.register(shiboken6.delete, scene)  # while Qt is still there
    return chart


def print_font(points: float) -> QFont:
    font = QApplication.font()
    font.setPixelSize(max(round(points * UNITS_AN_INCH / 72), 1))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
