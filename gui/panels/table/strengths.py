"""A wide table's columns, by their strength against the response. Click to plot, tick to add."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QShowEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
)

from gui import theme
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.glances import HOVERED, Index, missing_text, write
from gui.widgets.sheets import RIGHT
from model.core.expressions.tree import names_in
from model.core.translation import _
from model.document import modelling
from model.results.overview import Glance, Overview, costs_of_dropping
from model.results.regression import Regression

TICK = 30  # pixels from the left, within which a click is on the tick


class Strengths(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        controls.having(
            self, accessibleName=_("Columns"), mouseTracking=True, uniformItemSizes=True
        )
        self.workspace = workspace
        self.glances: list[Glance] = []
        self.costs: dict[str, float] = {}
        self._ranked: tuple[object, object] | None = None
        self.ranking, self.costing = Lane(self, waits=False), Lane(self, waits=False)
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_RowPainter(self))
        workspace.analysis_changed.connect(self._follow)
        workspace.opened.connect(self._forget)

    def _forget(self) -> None:
        self.ranking.cancel()
        self._ranked, self.glances = None, []
        self.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        analysis = self.workspace.analysis
        if not self.isVisible() or analysis.hurried:
            return
        document, spec = analysis.document, analysis.spec
        response = next(iter(names_in(spec.response)), None) if spec.response else None
        asked = response, spec.exposure or spec.trials, document.filters
        if not (self._ranked and self._ranked[0] is document.table and self._ranked[1] == asked):
            self._ranked = document.table, asked
            self.ranking.submit(lambda: Overview.of(document, *asked[:2]), self._list)
        self._take_costs({})
        self.costing.cancel()
        if isinstance(analysis, Regression):
            self.costing.submit(lambda: costs_of_dropping(analysis), self._take_costs)

    def _list(self, overview: Overview) -> None:
        self.glances = [each for each in overview.ranked if each.name != overview.response]
        self.clear()
        for glance in self.glances:
            QListWidgetItem(glance.name, self)
        self._take_costs(self.costs)

    def _take_costs(self, costs: dict[str, float]) -> None:
        self.costs = costs
        for place, glance in enumerate(self.glances):
            lines = [glance.name, missing_text(glance)]
            if glance.strength is not None:
                lines.append(
                    _("Alone it explains {share} of the variance.").format(
                        share=f"{glance.strength:.0%}"
                    )
                )
            if glance.name in costs:
                lines.append(
                    _("Dropping it from the model would cost {share}.").format(
                        share=f"{costs[glance.name]:.1%}"
                    )
                )
            self.item(place).setToolTip(controls.tooltip("\n".join(lines)))
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (
            item := self.itemAt(event.position().toPoint())
        ) and event.button() == Qt.MouseButton.LeftButton:
            (self._tick if event.position().x() < TICK else self._plot)(item.text())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys: dict[int, object] = {Qt.Key.Key_Space: self._tick, Qt.Key.Key_Return: self._plot}
        if callable(act := keys.get(event.key())) and (item := self.currentItem()):
            act(item.text())
        else:
            super().keyPressEvent(event)

    def _tick(self, name: str) -> None:
        document = self.workspace.document
        if name in document.table.names:
            spec = modelling.with_ticked(document, name, name not in document.spec.explanatory)
            self.workspace.change_spec(_("choose predictors"), spec=spec)

    def _plot(self, name: str) -> None:
        """It takes the place of a single predictor. A model of several is never thrown away."""
        document, chosen = self.workspace.document, self.workspace.document.spec.explanatory
        if name not in document.table.names:
            return
        if len(chosen) < 2:
            self.workspace.change_spec(
                _("choose predictor"), spec=modelling.with_only(document, name)
            )
            return
        if name not in chosen:
            self._tick(name)
        self.workspace.change_look(along=name)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: Strengths) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, option.fontMetrics.height() + 13)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, colours, box = self._view, theme.current(), option.rect
        glance, slicer = view.glances[index.row()], view.workspace.analysis.slicer
        is_drawn = slicer and slicer.along == glance.name
        if is_drawn or option.state & HOVERED:
            painter.fillRect(box, colours.colour("accent", 0.14 if is_drawn else 0.06))
        tick = QStyleOptionButton()
        tick.initFrom(view)
        is_chosen = glance.name in view.workspace.document.spec.explanatory
        tick.state = QStyle.StateFlag.State_Enabled | (
            QStyle.StateFlag.State_On if is_chosen else QStyle.StateFlag.State_Off
        )
        tick.rect = QRect(theme.MARGIN - 2, box.center().y() - 7, 14, 14)
        view.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, tick, painter)
        room, cost = box.adjusted(TICK, 2, -8, -9), view.costs.get(glance.name)
        share = glance.strength if cost is None else cost
        said = (
            ""
            if share is None
            else f"{share:.0%}"
            if cost is None
            else f"−{cost:.{int(cost < 0.1)}%}"
        )
        write(painter, room, said, "muted" if cost is None else "fit", RIGHT)
        names = room.adjusted(0, 0, -option.fontMetrics.horizontalAdvance(f"{said} "), 0)
        write(painter, names, glance.name, "text" if glance.is_usable else "muted")
        parts: tuple[tuple[float | None, theme.Ink, float], ...] = (
            (1.0, "border", 0.6),
            (glance.strength, "data", 1 if cost is None else 0.3),
            (cost, "fit", 1),
        )
        for length, ink, opacity in parts if share is not None else ():
            painter.fillRect(
                room.left(),
                room.bottom() + 2,
                round(room.width() * min(length or 0, 1)),
                4,
                colours.colour(ink, opacity),
            )
