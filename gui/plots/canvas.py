"""The main plot: points are clicked into it and dragged, and "My line" is moved by its handles."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from gui.plots.area import Gesture
from gui.plots.figure import Figure, Key, Shares
from gui.plots.fit_figure import all_of, including, scene_figure
from gui.plots.frame import Layer, Ranges, holds
from gui.plots.items import HandleItem, is_under
from gui.plots.layers import Cloud, Graph, Marks
from gui.plots.point_plot import PointPlot
from gui.plots.residuals import LitResidual
from gui.plots.words import Card, Invitation
from gui.state.workspace import Workspace
from model.core.arrays import Floats
from model.core.notices import Notice, Remedy
from model.core.text.numbers import rounded
from model.core.translation import _
from model.descent.scene import LINE_NAMES
from model.document import edits, modelling
from model.views.annotations import Guide
from model.views.view import EXCLUDED, Line

LOCKED = Notice(
    "info",
    "locked",
    _("These are measured data, so clicks and drags leave them as they are."),
    remedy=Remedy(_("Edit points"), "display", {"edit_points": True}),
)
RETURNING = Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason
EMPTY = Invitation(
    _("Click anywhere to add points"),
    _("or drop a table here, paste cells, or pick an example"),
)


class Canvas(PointPlot):
    axis_asked = Signal(int)  # 0 for x, 1 for y

    def __init__(self, workspace: Workspace) -> None:
        # Where the dragged point is, ahead of the fit.
        self._held: tuple[Floats, Floats] | None = None
        self._ringed = False
        self._widened = False  # to show a prediction
        super().__init__(workspace, _("Canvas"))
        self.setObjectName("canvas")
        self.handles = [HandleItem(self.area, partial(self._moving_handle, end)) for end in (0, 1)]
        self.chart.legend.gives_way = self._can_drag_point
        workspace.analysis_changed.connect(self._follow_analysis)
        workspace.display_changed.connect(self._follow_display)
        workspace.playback.moved.connect(self.refresh)
        workspace.playback.changed.connect(self.refresh_overlay)
        workspace.annotation_changed.connect(self._follow_annotation)
        self._follow_analysis()

    @property
    def _editing(self) -> bool:
        return self.workspace.display.edit_points and self.view.editable

    def _can_drag_point(self, position: QPointF) -> bool:
        return self._editing and self.row_at(position) is not None

    def _follow_analysis(self) -> None:
        workspace, view = self.workspace, self.workspace.analysis.view
        ranges = workspace.display.ranges
        if ranges is None or self._has_left_view(ranges):
            workspace.note_ranges(all_of(view))
        self.show_view(view)

    def _has_left_view(self, ranges: Ranges) -> bool:
        """Whether an edit, such as typing, put a point out of sight while all were in it."""
        before, after = self.view.points, self.workspace.analysis.view.points

        def fits(extent: Ranges | None) -> bool:
            return not extent or holds(ranges, extent)

        same = self.view.has_axes_of(self.workspace.analysis.view)
        return same and self._held is None and fits(before.extent) and not fits(after.extent)

    def _follow_display(self) -> None:
        if self.view is not self.workspace.analysis.view:
            return  # the analysis is announced next
        if self.workspace.display.ranges is None:
            self.show_all()
        self.refresh()
        self.refresh_overlay()
        if self.workspace.display.ranges != self.figure.ranges:
            self.move_to(self.figure.ranges)

    def _follow_annotation(self) -> None:
        """A prediction beyond the view is brought into it, unless the data would be lost."""
        guide, whole = self.workspace.annotation, all_of(self.view)
        self.refresh()
        if isinstance(guide, Guide) and not self.area.gesture:
            wanted = including(whole, guide)
            if wanted and (self._widened or not holds(self.figure.ranges, guide.extent)):
                self.move_to(wanted)
                self._widened = wanted != whole
        elif self._widened:
            self._widened = False
            self.show_all()

    def refresh(self) -> None:
        super().refresh()
        line = self.workspace.display.my_line
        if not (self.view.plain and "mine" in self.workspace.scene.curves):
            line = None
        self.handles[0].stand_at((line.x1, line.y1) if line else None)
        self.handles[1].stand_at((line.x2, line.y2) if line else None)

    def compose(self, cloud: Cloud) -> Figure:
        workspace = self.workspace
        scene, simulation = workspace.scene, workspace.demo.simulation
        figure = scene_figure(scene, cloud, workspace.display.ranges or all_of(self.view))
        resampled = scene.ghosts and not scene.ghosts.of_truth
        if (
            not len(self.view.points)
            and not workspace.display.my_line
            and not workspace.analysis.model
        ):
            hint = (
                EMPTY
                if self._editing
                else Invitation(_("Nothing to draw"), workspace.analysis.reason)
            )
            figure = replace(figure, layers=(hint,), bare=not self.view.x_axis.title)
        elif not len(self.view.points) and not (
            self.view.curve or self.view.regions or self.view.arrows or workspace.display.my_line
        ):
            figure = replace(
                figure,
                layers=(Invitation(_("A saved model"), _("Try it in the Predict tab.")),),
                bare=True,
            )
        elif simulation and simulation.can_be_drawn_on(workspace.analysis) and not resampled:
            earlier = () if scene.ghosts else simulation.ghosts
            ghosts = (Graph(ghost, "fit", width=1.2, opacity=0.5) for ghost in earlier)
            truth = Graph(simulation.truth, "text", dashed=True, width=1.6)
            legend = (
                *(figure.legend or (Key(LINE_NAMES["fit"], "fit"),)),
                Key(_("The truth"), "text", "dashes"),
            )
            figure = replace(figure, layers=(*ghosts, *figure.layers, truth), legend=legend)
        return figure

    def follow_move(self) -> None:
        super().follow_move()
        self.workspace.note_ranges(self.area.asked)
        self._moved = False  # the workspace remembers it

    def move_legend(self, to: Shares | None) -> None:
        super().move_legend(to)
        self.workspace.note_legend(to)

    def restore_legend(self) -> None:
        self.move_legend(self.workspace.display.legend_at)

    def show_all(self) -> None:
        self.move_to(all_of(self.view))

    def highlight(self, place: int) -> list[Layer]:
        workspace = self.workspace
        if self._held and workspace.out_of_date:
            return [Marks(*self._held, "selection")]
        lit = self._lit(place)
        return [*([lit] if lit else []), *super().highlight(place)]

    def _lit(self, place: int) -> LitResidual | None:
        scene, points = self.workspace.scene, self.view.points
        owner, curve = scene.owner, scene.curves.get(scene.owner or "fit")
        drawn = scene.residuals != "none" and self.view.residuals
        if not (owner and curve and drawn) or points.roles[place] & EXCLUDED:
            return None
        ink = owner if points.fitted[place] else "test"
        lit = LitResidual(points, place, curve, ink, scene.residuals == "squares")
        return None if self.workspace.playback.playing else lit

    def card(self, place: int) -> Card:
        lit = self._lit(place)
        return replace(super().card(place), avoid=lit.rect if lit else None)

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawForeground(painter, rect)
        if self.hasFocus() and self._ringed:
            painter.setPen(QPen(self.area.theme.colour("accent"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(QRectF(0, 0, self.width(), self.height()).adjusted(1, 1, -1, -1))

    def take_keys(self) -> None:
        """So that Space plays. The user did not come by keyboard, so there is no ring."""
        self.setFocus(Qt.FocusReason.MouseFocusReason)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() not in RETURNING:
            self._ringed = event.reason() != Qt.FocusReason.MouseFocusReason
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def refresh_overlay(self) -> None:
        if self.workspace.scene.moves_points or (
            self.workspace.steps.available and self.workspace.playback.on_the_way
        ):
            self.show_overlay()  # the points are not where the view has them
        else:
            super().refresh_overlay()

    def facts(self, place: int) -> list[tuple[str, str]]:
        facts, view = super().facts(place), self.view
        if miss := self.workspace.scene.miss(place):
            facts.append(
                (_("predicted") if view.plain else _("on the line"), view.y_axis.text(miss[0]))
            )
            facts.append((_("residual"), rounded(miss[1])))
        return facts

    def hover(self, position: QPointF | None) -> None:
        super().hover(position)
        view, text = self.view, ""
        if position is not None:
            x, y = self._values_at(position)
            text = _("x {x}    y {y}").format(x=view.x_axis.text(x, 15), y=view.y_axis.text(y, 15))
            on_point = self.workspace.hovered is not None
            grips = *self.handles, self.chart.legend
            if any(is_under(grip, position) for grip in grips) or (on_point and self._editing):
                self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
            elif self._editing:
                self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.workspace.pointer_moved.emit(text)

    def _values_at(self, position: QPointF) -> tuple[float, float]:
        (x, y), (across, up) = self.frame.data(position), self.frame.pixel
        return self.view.x_axis.rounded(x, across), self.view.y_axis.rounded(y, up)

    def _within(self, position: QPointF) -> QPointF:
        frame = self.frame
        return QPointF(
            min(max(position.x(), 1), frame.width - 1), min(max(position.y(), 1), frame.height - 1)
        )

    def gesture_at(self, position: QPointF, modifiers: Qt.KeyboardModifier) -> Gesture:
        gesture = super().gesture_at(position, modifiers)
        if modifiers & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
            return gesture
        row = self.row_at(position)
        if row is not None and self._editing:
            return replace(self._moving_point(row, position), click=gesture.click)
        on_legend = is_under(self.chart.legend, position)
        if row is None and not on_legend and not len(self.workspace.selection):
            gesture.click = self._add_point
        return gesture

    def _add_point(self, position: QPointF) -> None:
        workspace = self.workspace
        if self._editing:
            x, y = self._values_at(self._within(position))
            document, view = workspace.document, self.view
            pen = modelling.pen_in_use(document, view, workspace.display.pen) if view.pen else None
            workspace.edit(_("add point"), edits.place_point(document, view, None, x, y, pen))
        elif self.view.editable:
            workspace.say(LOCKED)

    def _moving_point(self, row: int, pressed: QPointF) -> Gesture:
        workspace, view, start = self.workspace, self.view, self.workspace.document
        place = view.points.places(np.array([row]))[0]
        was = float(view.points.x[place]), float(view.points.y[place])
        axes = zip((view.x_axis, view.y_axis), was, strict=True)
        cells = [
            at if axis.ends else float(start.table.values(axis.column or "", np.array([row]))[0])
            for axis, at in axes
        ]
        grip = self.frame.point(*was) - pressed

        def drag(to: QPointF) -> None:
            x, y = self._values_at(self._within(to + grip))
            # A drag straight up keeps x as it was, to the last digit; and likewise across.
            x = cells[0] if to.x() == pressed.x() else x
            y = cells[1] if to.y() == pressed.y() else y
            self._held = view.x_axis.position(np.array([x])), view.y_axis.position(np.array([y]))
            workspace.hover(row)
            workspace.preview(edits.place_point(start, view, row, x, y))
            self.refresh_overlay()

        def drop(to: QPointF) -> None:
            if workspace.dragging:
                workspace.edit(_("move point"), workspace.document)
            self._held = None

        def cancel() -> None:
            workspace.cancel_preview()
            self._held = None

        return Gesture(drag=drag, drop=drop, cancel=cancel)

    def _moving_handle(self, handle: int, pressed: QPointF) -> Gesture:
        line = self.workspace.display.my_line
        assert line

        def drag(to: QPointF) -> None:
            x, y = self.frame.data(self._within(to))
            apart = 12 * self.frame.pixel[0]  # so that the line never stands upright
            moved = (
                Line(min(x, line.x2 - apart), y, line.x2, line.y2)
                if handle == 0
                else Line(line.x1, line.y1, max(x, line.x1 + apart), y)
            )
            self.workspace.change_display(my_line=moved, owner="mine")

        return Gesture(drag=drag, cancel=lambda: self.workspace.change_display(my_line=line))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = self.inner(event.position())
        if at.x() < 0 or at.y() > self.frame.height:
            self.axis_asked.emit(int(at.x() < 0))
        elif self.row_at(at) is None and not self.workspace.out_of_date:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.view.pen and event.text() in list("123456789"):
            pens = modelling.pens(self.workspace.document, self.view)
            self.workspace.change_display(pen=pens[min(int(event.text()), len(pens)) - 1])
            return
        line = self.workspace.display.my_line
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if not line or not direction:
            super().keyPressEvent(event)
            return
        rise = 3 * direction * self.frame.pixel[1]
        tilting = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        moved = replace(line, y1=line.y1 + (-rise if tilting else rise), y2=line.y2 + rise)
        self.workspace.change_display(my_line=moved, owner="mine")
