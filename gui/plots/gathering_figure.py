"""Where gathered residuals come to rest, with the lengths and areas that they make named."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from gui import theme
from gui.plots import shapes
from gui.plots.figure import Figure
from gui.plots.frame import Frame, Layer, Ranges, padded
from gui.plots.layers import Arrow, Path
from gui.plots.words import Label
from gui.theme import Ink
from model.core.arrays import Floats
from model.core.text.numbers import grouped, rounded
from model.core.translation import _
from model.descent.gathering import DOWN, MOST_MOVED, UP, Gathering
from model.views.view import Axis

STICK = 7.0  # pixels wide


def in_pixels(edges: Floats, frame: Frame) -> Floats:
    """From left, bottom, right and top in the data, to left, top, right and bottom on screen."""
    left, bottom, right, top = edges
    return np.array([frame.across(left), frame.down(top), frame.across(right), frame.down(bottom)])


def draw_pieces(
    painter: QPainter, colours: theme.Theme, edges: Floats, ink: Ink, fill: float, thick: float = 0
) -> None:
    """Squares with so much of their usual fill; or sticks, which are `thick`."""
    left, top, right, bottom = edges
    if thick:
        half = thick * colours.weight / 2
        gap = np.minimum((bottom - top) / 8, 0.7)  # so that neighbours can be told apart
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.colour(ink, fill))
        shapes.draw_rects(
            painter, left - half, top + gap, 2 * half + 0 * left, bottom - top - 2 * gap
        )
        return
    crowd = min(1.0, (8 / max(len(left), 1)) ** 0.6)
    painter.setPen(colours.pen(ink, 1, theme.SQUARE_EDGE * crowd**0.5 * min(max(fill, 0.5), 1)))
    painter.setBrush(colours.colour(ink, theme.SQUARE_FILL * fill * crowd))
    shapes.draw_rects(painter, left, top, right - left, bottom - top)


@dataclass(frozen=True, eq=False)
class Resting:
    edges: Floats
    ink: Ink
    fill: float = 1.0
    thick: float = 0.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        edges = in_pixels(self.edges, frame)
        draw_pieces(painter, frame.theme, edges, self.ink, self.fill, self.thick)


def gathering_figure(gathering: Gathering, response: str, arrived: bool) -> Figure:
    """Until they have `arrived`, it holds only the room for them."""
    is_chain = gathering.way in ("signed", "unsigned")
    ranges, layers = (_chains if is_chain else _squares)(gathering)
    up = Axis(_("length, in {response}").format(response=response))
    across = Axis("", levels=_columns(gathering)) if is_chain else up
    shown = tuple(layers) if arrived else ()
    return Figure(
        across,
        up,
        ranges,
        shown,
        title=gathering.words,
        same_scale=not is_chain,
        square=not is_chain,
    )


def _columns(gathering: Gathering) -> tuple[str, ...]:
    if gathering.way == "signed":
        return _("above"), _("below")
    return _("as they are"), _("evened")


def _squares(gathering: Gathering) -> tuple[Ranges, list[Layer]]:
    side, whole = gathering.mse**0.5, gathering.mean_mse**0.5
    layers: list[Layer] = []
    for pieces in gathering.pieces:
        if gathering.way == "squares":
            layers.append(Resting(pieces.stages[0], pieces.owner, 0.0))
        average = pieces.stages[1][:, :1]
        layers += [Resting(average, pieces.owner, 1.8), Resting(average, pieces.owner, 1.0)]
    if gathering.way == "squares":
        top = min(float(gathering.pieces[0].stages[0].max()), 3 * side)
        layers += [
            Path(np.array([0, side, side]), np.array([side, side, 0]), gathering.owner, 2.2),
            Label(side / 2, side, _("RMSE {value}").format(value=rounded(side, 3)), "above"),
            Label(side / 2, side / 2, _("MSE\n{value}").format(value=grouped(side**2, 3)), "on"),
        ]
    else:
        top = max(side, whole)
        share = 1 - gathering.mse / gathering.mean_mse if gathering.mean_mse else np.nan
        left = _("{share:.1%} is left").format(share=1 - share)
        layers.append(Label(side, side / 2, left, "right" if side < 0.6 * top else "left"))
        if share > 0:
            gone = _("{share:.1%} is gone: R²").format(share=share)
            layers.append(Label(whole / 2, whole, gone, "above"))
    return ((0.0, 1.12 * top), (0.0, 1.12 * top)), layers


def _chains(gathering: Gathering) -> tuple[Ranges, list[Layer]]:
    pieces, ink, n = gathering.pieces[0], gathering.owner, gathering.n
    above, total = gathering.above, gathering.total

    def stick(x: float, bottom: float, top: float, own: Ink = ink, wider: float = 1.0) -> Layer:
        return Resting(np.array([[x], [bottom], [x], [top]]), own, 1.0, STICK * wider)

    few: list[Layer] = [Resting(pieces.stages[0], ink, 1.0, STICK)] if n <= MOST_MOVED else []
    if gathering.way == "signed":
        end = gathering.balance
        layers = [
            *(few or [stick(UP, 0, above), stick(DOWN, end, above)]),
            Path(np.array([UP, DOWN]), np.full(2, above), "muted", 1.0, dashed=True),
            Arrow((UP - 0.2, 0.3 * above), (UP - 0.2, 0.7 * above), "muted"),
            Arrow(
                (DOWN + 0.2, above - 0.3 * (above - end)),
                (DOWN + 0.2, above - 0.7 * (above - end)),
                "muted",
            ),
            Label(UP, above, "+" + rounded(above, 3), "above"),
            Label(DOWN, above, rounded(-gathering.below, 3), "above"),
            Label(DOWN, end, _("sum {value}").format(value=rounded(end, 3)), "below"),
        ]
        return ((-0.6, 1.6), padded((min(end, 0.0), above), 0.1)), layers
    cuts, level = np.linspace(0, total, min(n, MOST_MOVED) + 1), np.full(min(n, MOST_MOVED), DOWN)
    evened = Resting(np.array([level, cuts[:-1], level, cuts[1:]]), ink, 0.55, STICK)
    (low, high), mae = gathering.median_span, total / n
    layers = [
        *(few or [stick(UP, 0, total)]),
        evened if few else stick(DOWN, 0, total),
        stick(UP, low, high, "text", 0.35),
        stick(DOWN, total - mae, total, "text", 0.35),
        Label(UP, total, _("sum {value}").format(value=rounded(total, 3)), "above"),
        Label(
            UP, (low + high) / 2, _("median\n{value}").format(value=rounded(gathering.median, 3))
        ),
        Label(DOWN, total - mae / 2, _("MAE\n{value}").format(value=rounded(mae, 3))),
    ]
    return ((-0.5, 1.8), (0.0, 1.1 * total)), layers
