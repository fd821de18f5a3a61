"""Many shapes at once, from arrays."""

from functools import lru_cache
from typing import Literal

import numpy as np
from pyqtgraph import functions
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPixmap, QPolygonF

from gui.plots.frame import FAR, Frame
from gui.theme import Ink, Theme
from model.core.arrays import Array, Floats, Ids, Mask

Marker = Literal["dot", "hollow", "diamond", "triangle", "ring", "hoop"]
VECTOR_SHADES = 64


def draw_rects(painter: QPainter, x: Floats, y: Floats, width: Floats, height: Floats) -> None:
    if len(x):
        rects = _primitives(QRectF, x, y, width, height)
        painter.drawRects(*rects.drawargs())


def draw_lines(painter: QPainter, x1: Floats, y1: Floats, x2: Floats, y2: Floats) -> None:
    if len(x1):
        lines = _primitives(QLineF, x1, y1, x2, y2)
        painter.drawLines(*lines.drawargs())


def _primitives(kind: type, *fields: Floats | float) -> PrimitiveArray:
    made = PrimitiveArray(kind, len(fields))
    made.resize(np.size(fields[0]))
    array = made.ndarray()
    for place, field in enumerate(fields):
        array[:, place] = field
    return made


def polygon(x: Floats, y: Floats) -> QPolygonF:
    made: QPolygonF = functions.create_qpolygonf(len(x))
    if len(x):
        functions.ndarray_from_qpolygonf(made)[:] = np.column_stack([x, y]).clip(-FAR, FAR)
    return made


def draw_path(painter: QPainter, frame: Frame, x: Floats, y: Floats) -> None:
    """A line through pixel positions, broken where they are not finite."""
    finite = np.isfinite(x) & np.isfinite(y)
    x, y = (np.where(finite, values, 0).clip(-FAR, FAR) for values in (x, y))
    if frame.medium == "screen" and len(x) > 2 and painter.pen().style() == Qt.PenStyle.SolidLine:
        # A wide antialiased line that crosses itself is many times faster drawn in pieces.
        joined = finite[:-1] & finite[1:]
        pen = painter.pen()
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(pen)
        draw_lines(painter, x[:-1][joined], y[:-1][joined], x[1:][joined], y[1:][joined])
        return
    for run in unbroken(finite):
        painter.drawPolyline(polygon(x[run], y[run]))


def unbroken(present: Mask) -> list[Ids]:
    """The runs of neighbouring places where something is present."""
    places = np.flatnonzero(present)
    return [run for run in np.split(places, np.flatnonzero(np.diff(places) > 1) + 1) if len(run)]


def draw_markers(
    painter: QPainter,
    frame: Frame,
    x: Floats,
    y: Floats,
    marker: Marker,
    ink: Ink,
    radius: float,
    opacity: float = 1.0,
) -> None:
    radius *= frame.theme.weight**0.7
    seen = (x > -radius) & (x < frame.width + radius) & (y > -radius) & (y < frame.height + radius)
    x, y = x[seen], y[seen]
    if frame.medium != "screen" or len(x) < 50:
        _dress(painter, frame.theme, marker, ink, radius, opacity)
        for across, down in zip(x.tolist(), y.tolist(), strict=True):
            _draw_marker(painter, QPointF(across, down), marker, radius)
        return
    ratio = painter.device().devicePixelRatioF()
    sprite = _sprite(frame.theme, marker, ink, radius, opacity, ratio)
    side = sprite.width()
    fragments = _primitives(
        QPainter.PixmapFragment, x, y, 0, 0, side, side, 1 / ratio, 1 / ratio, 0, 1
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]
    painter.restore()


def _dress(
    painter: QPainter, theme: Theme, marker: Marker, ink: Ink, radius: float, opacity: float
) -> None:
    if marker in ("hollow", "ring", "hoop"):
        painter.setPen(theme.pen(ink, 2.0 if marker == "ring" else 1.4, opacity))
        painter.setBrush(theme.colour("paper") if marker == "hollow" else Qt.BrushStyle.NoBrush)
    else:
        painter.setPen(
            theme.pen("paper", radius / 5 / theme.weight, opacity)
            if radius > 2.5
            else Qt.PenStyle.NoPen
        )
        painter.setBrush(theme.colour(ink, opacity))


def _draw_marker(painter: QPainter, centre: QPointF, marker: Marker, radius: float) -> None:
    corners = {
        "diamond": [(0, -1.4), (1.4, 0), (0, 1.4), (-1.4, 0)],
        "triangle": [(0, -1.4), (1.3, 0.9), (-1.3, 0.9)],
    }.get(marker)
    if corners:
        painter.drawPolygon([centre + QPointF(x, y) * radius for x, y in corners])
    else:
        painter.drawEllipse(centre, radius, radius)


@lru_cache(maxsize=128)
def _sprite(
    theme: Theme, marker: Marker, ink: Ink, radius: float, opacity: float, ratio: float
) -> QPixmap:
    side = 2 * round((1.4 * radius + 1.5) * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        _dress(painter, theme, marker, ink, radius, opacity)
        _draw_marker(painter, QPointF(), marker, radius)
    return sprite


def tinted(opacities: Array, colour: QColor) -> QImage:
    """An image of one colour, from a grid of opacities between 0 and 255."""
    pixels = _shades(colour.rgb()).take(opacities)
    image: QImage = functions.ndarray_to_qimage(pixels, QImage.Format.Format_ARGB32_Premultiplied)
    return image


@lru_cache(maxsize=32)
def _shades(rgb: int) -> Array:
    alpha = np.arange(256, dtype=np.uint32)
    shades: Array = alpha << 24
    for shift in (16, 8, 0):
        shades |= ((rgb >> shift & 255) * alpha // 255) << shift
    return shades


def draw_shading(
    painter: QPainter, frame: Frame, target: QRectF, opacities: Array, colour: QColor
) -> None:
    """A grid of opacities in one colour. In a vector file it is shapes, not a bitmap."""
    if frame.medium != "vector":
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, frame.medium == "image")
        painter.drawImage(target, tinted(opacities, colour))
        return
    height, width = opacities.shape
    levels = np.ceil(opacities * (VECTOR_SHADES / 255)).astype(int)
    starts = np.ones(levels.shape, bool)
    starts[:, 1:] = levels[:, 1:] != levels[:, :-1]
    flat = np.flatnonzero(starts)
    lengths, of_run = np.diff(flat, append=levels.size), levels.flat[flat]
    painter.save()
    painter.translate(target.topLeft())
    painter.scale(target.width() / width, target.height() / height)
    for level in np.unique(of_run[of_run > 0]).tolist():
        path = QPainterPath()
        for start, length in zip(
            flat[of_run == level].tolist(), lengths[of_run == level].tolist(), strict=True
        ):
            path.addRect(start % width, start // width, length, 1)
        shade = QColor(colour)
        shade.setAlphaF((level - 0.5) / VECTOR_SHADES)
        painter.fillPath(path, shade)
    painter.restore()


def outlined(points: list[Floats], offsets: list[Array]) -> QPainterPath:
    """Filled contours as a path: each is some rings, of which all but the first are holes."""
    path = QPainterPath()
    for corners, starts in zip(points, offsets, strict=True):
        for ring in np.split(corners, starts[1:-1]):
            path.addPolygon(polygon(*ring.T))
    return path
