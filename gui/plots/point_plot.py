"""A plot whose points are the table's rows: they can be hovered, selected and excluded."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu

from gui.plots.area import Gesture
from gui.plots.binning import MOST_MARKERS, Binned, gather, needs_binning
from gui.plots.figure import Figure
from gui.plots.frame import Layer
from gui.plots.layers import Box, Cloud, Rings
from gui.plots.plot import Plot
from gui.plots.words import Card
from gui.state import row_commands
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from model.core.arrays import NO_IDS, thinned
from model.core.translation import _
from model.views.view import NO_POINTS, Axis, View

REST_MILLISECONDS = 120


class PointPlot(Plot):
    def __init__(self, workspace: Workspace, name: str, text_scale: float = 1.0) -> None:
        self.workspace = workspace
        self.view = View(Axis(""), Axis(""), NO_POINTS)
        self._crowd: Binned | None = None
        self._box: QRectF | None = None
        self._selected = NO_IDS
        self._rest: QTimer | None = None
        super().__init__(name, text_scale)
        self.lane = Lane(self)
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self._sharpen)
        workspace.opened.connect(self.restore_legend)
        workspace.selection_changed.connect(self._find_selected)
        workspace.hover_changed.connect(self.refresh_overlay)

    def restore_legend(self) -> None:
        self.move_legend(None)

    def compose(self, cloud: Cloud) -> Figure:
        raise NotImplementedError

    def show_view(self, view: View) -> None:
        # On the same axes, a large table's last picture stays until the next is ready.
        if not (self._crowd and self._crowd.ranges and view.has_axes_of(self.view)):
            self._crowd = gather(NO_POINTS, self.frame)
        self.view = view
        self.refresh()
        self._sharpen()
        self._find_selected()

    def refresh(self) -> None:
        self.show_figure(self.compose(Cloud(self.view.points, self._crowd)))

    def follow_move(self) -> None:
        super().follow_move()
        self._sharpen_at_rest()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._sharpen_at_rest()

    def _sharpen_at_rest(self) -> None:
        if self._rest and needs_binning(self.view.points):
            self._rest.start()

    def _sharpen(self) -> None:
        work = partial(gather, self.view.points, self.frame)
        if needs_binning(self.view.points):
            self.lane.submit(work, self._take_crowd, queue=self.workspace.dragging)
        else:
            self.lane.cancel()
            self._take_crowd(work())

    def _take_crowd(self, binned: Binned) -> None:
        self._crowd = binned
        self.refresh()

    def row_at(self, position: QPointF) -> int | None:
        place = self._crowd.nearest(self.frame, position) if self._crowd else None
        return None if place is None or not self._crowd else int(self._crowd.points.ids[place])

    def _find_selected(self) -> None:
        self._selected = self.view.points.places(thinned(self.workspace.selection, MOST_MARKERS))
        self.refresh_overlay()

    def refresh_overlay(self) -> None:
        points, row = self.view.points, self.workspace.hovered
        layers: list[Layer] = (
            [Rings(points, self._selected, "selection")] if len(self._selected) else []
        )
        for place in points.places(np.array([] if row is None else [row], np.int64)).tolist():
            layers += self.highlight(place)
            if self.underMouse():
                layers.append(self.card(place))
        self.show_overlay(*layers, *([Box(self._box)] if self._box else []))

    def highlight(self, place: int) -> list[Layer]:
        return [Rings(self.view.points, np.array([place]), "text")]

    def card(self, place: int) -> Card:
        points = self.view.points
        return Card(float(points.x[place]), float(points.y[place]), tuple(self.facts(place)))

    def facts(self, place: int) -> list[tuple[str, str]]:
        view, points = self.view, self.view.points
        x = view.x_axis.value(float(points.x[place]))
        y = view.y_axis.of_point(float(points.y[place]))
        group = (
            [] if points.groups is None else [(_("group"), view.group_names[points.groups[place]])]
        )
        row = (_("row"), f"{points.ids[place] + 1:,}")
        return [
            row,
            *group,
            (view.x_axis.title, view.x_axis.text(x)),
            (view.y_axis.title, view.y_axis.text(y)),
        ]

    def hover(self, position: QPointF | None) -> None:
        row = None if position is None else self.row_at(position)
        self.workspace.hover(row)
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor
        )

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        row, workspace = self.row_at(position), self.workspace
        rows = NO_IDS if row is None else np.array([row])
        if modifiers & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
            gesture = self._boxing(position, bool(modifiers & Qt.KeyboardModifier.ControlModifier))
            gesture.click = lambda _at: workspace.select(np.setxor1d(workspace.selection, rows))
            return gesture
        gesture = super().gesture_at(position, modifiers)
        gesture.click = lambda _at: workspace.select(rows)
        return gesture

    def _boxing(self, start: QPointF, adding: bool) -> Gesture:
        def stretch(to: QPointF | None) -> None:
            self._box = None if to is None else QRectF(start, to).normalized()
            self.refresh_overlay()

        def drop(to: QPointF) -> None:
            x0, y0 = self.frame.data(start)
            x1, y1 = self.frame.data(to)
            points = self.view.points
            rows = points.ids[points.within((x0, x1), (y0, y1))]
            stretch(None)
            self.workspace.select(np.union1d(rows, self.workspace.selection) if adding else rows)

        return Gesture(drag=stretch, drop=drop, cancel=partial(stretch, None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            if not self.cancel_gesture():
                event.setAccepted(len(self.workspace.selection) > 0)  # or else it is the window's
                self.workspace.select(NO_IDS)
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.workspace.select(self.view.points.ids)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.cancel_gesture()
            row_commands.delete(self.workspace)
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu, position: QPointF) -> None:
        row = self.row_at(position)
        if row is not None and row not in self.workspace.selection:
            self.workspace.select(np.array([row]))
        if len(self.workspace.selection):
            row_commands.fill_menu(menu, self.workspace)
            menu.addSeparator()
        super().fill_menu(menu, position)
