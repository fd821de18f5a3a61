"""A figure as pyqtgraph items. The window shows one of these, and every export renders one."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest

import pyqtgraph as pg
from PySide6.QtCore import QSizeF, Signal
from PySide6.QtGui import QFont

from gui.plots.area import PlotArea
from gui.plots.axes import BottomAxis, LeftAxis
from gui.plots.figure import NOTHING, PAD, Figure
from gui.plots.frame import Layer, Medium
from gui.plots.items import BackdropItem, LayerItem
from gui.plots.legend import FigureLegend
from gui.theme import Theme


class LayerStack:
    """Items for some layers, at one depth. They are reused, as each frame brings new layers."""

    def __init__(self, area: PlotArea, kind: type[LayerItem], depth: float) -> None:
        self._area, self._kind, self._depth = area, kind, depth
        self._items: list[LayerItem] = []

    def show_layers(self, layers: tuple[Layer, ...]) -> None:
        while len(self._items) < len(layers):
            self._items.append(self._kind(self._area))
            self._items[-1].setZValue(self._depth)
        for item, layer in zip_longest(self._items, layers):
            if item.layer is not layer:
                item.show_layer(layer)


class Chart(pg.PlotItem):  # type: ignore[misc]
    moved = Signal()  # to other ranges than its figure's

    def __init__(self) -> None:
        area = PlotArea()
        across, up = BottomAxis(area), LeftAxis(area)
        super().__init__(viewBox=area, axisItems={"bottom": across, "left": up}, enableMenu=False)
        self.area, self.x_axis, self.y_axis = area, across, up
        self.figure = NOTHING
        self.legend = FigureLegend(area)
        self.overlay = LayerStack(area, LayerItem, 2)
        self._layers = LayerStack(area, LayerItem, 0)
        self._backdrop = LayerStack(area, BackdropItem, -1)
        self._room = QSizeF(150, 110)
        self._arranged_for: object = None
        self._busy = False
        self.hideButtons()
        for axis in (across, up):
            axis.setZValue(area.zValue() - 1)  # the grid lies under the data
            axis.restyle()
        area.sigRangeChanged.connect(self._follow_range)

    def prepare(self, room: QSizeF, theme: Theme, font: QFont, medium: Medium) -> None:
        """Say where it is to be drawn."""
        area = self.area
        restyled = (theme, font, medium) != (area.theme, area.lettering, area.medium)
        if restyled:
            area.theme, area.lettering, area.medium = theme, font, medium
            self.x_axis.restyle()
            self.y_axis.restyle()
        if restyled or room != self._room:
            self._room = room
            self._arrange()

    def show_figure(self, figure: Figure) -> None:
        self.figure = figure
        with self._arranging():
            self.area.setAspectLocked(figure.same_scale)
            self.area.set_ranges(figure.ranges)
        self._backdrop.show_layers(figure.backdrop)
        self._layers.show_layers(figure.layers)
        self._arrange()

    @contextmanager
    def _arranging(self) -> Iterator[None]:
        """Meanwhile, a change of range is the chart's own doing and needs no answer."""
        self._busy = True
        try:
            yield
        finally:
            self._busy = False

    def _follow_range(self) -> None:
        if not self._busy:
            self._arrange()
            self.moved.emit()

    def _arrange(self) -> None:
        figure, area = self.figure, self.area
        axes = figure.x_axis, figure.y_axis, figure.bare, figure.same_scale, figure.square
        if (wanted := (axes, area.asked, self._room, area.lettering)) != self._arranged_for:
            self._arranged_for = wanted
            with self._arranging():
                self._arrange_axes()
        self.legend.show_for(figure)

    def _arrange_axes(self) -> None:
        across, up, room, bare = self.x_axis, self.y_axis, self._room, self.figure.bare
        across.axis, up.axis = self.figure.x_axis, self.figure.y_axis
        top, right = (0, 0) if bare else (round(up.metrics.height() / 2), round(2.5 * PAD))
        below = across.make_room(room.width(), room.height())
        marks = up.choose_marks(self.area.asked[1], max(room.height() - top - below, 10))
        across.setVisible(not bare)
        up.setVisible(not bare)
        across.setHeight(below)
        up.setWidth(left := up.make_room(marks, room.width()))
        foot = 0
        if self.figure.square:
            spare = round((room.height() - top - below) - (room.width() - left - right))
            foot = max(spare, 0) // 3
            top, right = top + max(spare, 0) - foot, right + max(-spare, 0)
        self.layout.setContentsMargins(0, top, right, foot)
        self.resize(room)
        self.layout.activate()
        frame = self.area.frame
        for axis, span, length in zip(
            (across, up), frame.ranges, (frame.width, frame.height), strict=True
        ):
            axis.mark(axis.choose_marks(span, length), span)
