"""A figure on white paper: as an image, or as a true vector file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from gui.plots.figure import PAD, Axes, Figure
from gui.plots.frame import Frame
from gui.theme import LIGHT
from model.core.notices import Refusal
from model.core.text.phrases import left_to_right
from model.files.writing import replacing

FORMATS = ("png", "svg", "pdf")
UNITS_AN_INCH = 96  # figures are laid out in these, whatever they are drawn on
MOST_PIXELS = 200_000_000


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
    def pixels(self) -> QSize:
        return QSize(round(self.width * self.dpi), round(self.height * self.dpi))


def save_figure(figure: Figure, path: Path, page: Page) -> None:
    format = path.suffix.lower().lstrip(".")
    if format not in FORMATS:
        raise Refusal(f"{path.name} must end in .png, .svg or .pdf to be saved as a plot.")
    data = encoded(figure, page, format)
    with replacing(path) as temporary:
        temporary.write_bytes(data)


def encoded(figure: Figure, page: Page, format: str) -> bytes:
    buffer = open_buffer()
    if format == "png":
        image_of(figure, page).save(buffer, "PNG")  # type: ignore[call-overload]
    elif format == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, can't clip
        svg.setOutputDevice(buffer)
        svg.setResolution(UNITS_AN_INCH)
        svg.setSize(page.size.toSize())
        svg.setViewBox(QRectF(0, 0, page.size.width(), page.size.height()))
        svg.setTitle(figure.title)
        svg.setDescription(figure.caption)
        with QPainter(svg) as painter:
            paint_page(painter, figure, page, "vector")
    else:
        size = QPageSize(
            QSizeF(page.width, page.height),
            QPageSize.Unit.Inch,
            "",
            QPageSize.SizeMatchPolicy.ExactMatch,
        )
        pdf = pdf_writer(buffer, figure.title, size, QMarginsF())
        with QPainter(pdf) as painter:
            paint_page(painter, figure, page, "vector")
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
            "That image would have more than 200 million pixels; lower its size or its DPI."
        )
    image = QImage(page.pixels, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(page.dpi / UNITS_AN_INCH, page.dpi / UNITS_AN_INCH)
        paint_page(painter, figure, page, "image")
    image.setDotsPerMeterX(round(page.dpi / 0.0254))
    image.setDotsPerMeterY(round(page.dpi / 0.0254))
    return image


def paint_page(
    painter: QPainter, figure: Figure, page: Page, medium: Literal["image", "vector"]
) -> None:
    width, height = page.size.width(), page.size.height()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(0, 0, width, height), LIGHT.colour("paper"))
    font = print_font(page.points)
    top, bottom = float(PAD), height
    wrapped = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
    for text, text_font, ink in (
        (figure.title, print_font(page.points * 1.1), "text"),
        (figure.caption, font, "muted"),
    ):
        if text:
            room = QRectF(2 * PAD, 0, width - 4 * PAD, height / 3)
            room.setHeight(
                min(QFontMetricsF(text_font).boundingRect(room, wrapped, text).height(), height / 3)
            )
            room.moveTop(top if ink == "text" else bottom - room.height() - PAD)
            top, bottom = (room.bottom(), bottom) if ink == "text" else (top, room.top())
            painter.setFont(text_font)
            painter.setPen(LIGHT.colour(ink))
            painter.drawText(room, wrapped, left_to_right(text))
    axes = Axes.fitted(
        figure, Frame(figure.ranges, width, bottom - top, LIGHT, medium, 0, round(top)), font
    )
    axes.paint(painter)
    axes.paint_layers(
        painter, (*figure.backdrop, *figure.layers), figure.legend, figure.legend_right
    )


def print_font(points: float) -> QFont:
    font = QApplication.font()
    font.setPixelSize(max(round(points * UNITS_AN_INCH / 72), 1))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
