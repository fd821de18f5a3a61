"""The learning rate: a logarithmic slider with the stability limit marked, and a field."""

import math

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle, QStyleOptionSlider, QWidget

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.core.text.numbers import exact, rounded
from model.core.translation import _
from model.descent.optimisers import SOLVER

NOTCHES = 20  # to a decade
TIP = _(
    "Each step is the gradient times this rate. Left empty, one is chosen that is good to watch."
)


class RateSlider(QSlider):
    """Its value is the rate's logarithm, in notches."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        controls.having(
            self,
            accessibleName=_("Rate"),
            pageStep=NOTCHES // 2,
            objectName="rate",
            minimumWidth=60,
        )
        self.limit: float | None = None

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0") * 15, super().sizeHint().height())

    @property
    def rate(self) -> float:
        return float(f"{10 ** (self.sliderPosition() / NOTCHES):.2g}")

    def show_rate(self, rate: float, usual: float, limit: float | None) -> None:
        if self.isSliderDown():
            return
        self.limit = limit
        top = math.log10(limit) + 0.7 if limit else math.log10(usual) + 2
        self.setRange(round((top - 4) * NOTCHES), round(top * NOTCHES))
        self.setValue(min(max(round(math.log10(rate) * NOTCHES), self.minimum()), self.maximum()))
        stable = _("Past the mark, at {limit}, the descent diverges.").format(
            limit=rounded(limit or 0, 3)
        )
        self.setToolTip(controls.tooltip(f"{TIP}\n{stable}" if limit else TIP))
        self.update()

    def place_of(self, rate: float) -> float:
        """Where the middle of the handle stands for a rate."""
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
        handle = self.style().subControlRect(*parts, self).width()
        share = (math.log10(rate) * NOTCHES - self.minimum()) / (self.maximum() - self.minimum())
        return handle / 2 + share * (self.width() - handle)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colours, middle = theme.current(), self.height() / 2
            painter.fillRect(QRectF(0, middle - 2, self.width(), 4), colours.colour("border"))
            if self.limit:
                at, warning = self.place_of(self.limit), colours.colour("warning")
                painter.fillRect(QRectF(at, middle - 2, self.width(), 4), warning)
                painter.fillRect(QRectF(at - 1, middle - 8, 2, 16), warning)
        super().paintEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class RateControl(QWidget):
    finished = Signal()  # with typing, so the keys can go back to the playback

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.slider = RateSlider()
        self.slider.actionTriggered.connect(self._slide)
        self.field = controls.having(
            NumberField(_("Type a number above zero."), lambda rate: rate > 0),
            accessibleName=_("Rate"),
            toolTip=controls.tooltip(TIP),
        )
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.000001") + 14)
        self.field.entered.connect(lambda rate: workspace.descent.configure(rate=rate))
        self.field.returnPressed.connect(self._finish)
        self.field.installEventFilter(self)
        self.setLayout(controls.row(controls.label(_("Rate"), muted=True), self.slider, self.field))
        workspace.playback.changed.connect(self._refresh)

    def _slide(self) -> None:
        self.field.set_value(self.slider.rate)
        self._workspace.descent.configure(rate=self.slider.rate)

    def _finish(self) -> bool:
        if taken := self.field.take():
            self.finished.emit()
        return taken

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """No number has a space in it, so here too that key plays."""
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if not (isinstance(event, QKeyEvent) and is_press and event.key() == Qt.Key.Key_Space):
            return False
        if self._finish():
            self._workspace.descent.when_ready(self._workspace.playback.toggle)
        return True

    def _refresh(self) -> None:
        descent = self._workspace.descent
        if not descent.race:
            return
        run = descent.race.runs[0]
        self.setVisible(run.optimiser is not SOLVER)
        if run.optimiser is not SOLVER:
            self.slider.show_rate(run.rate, run.usual_rate, run.stability_limit)
            self.field.set_value(descent.settings.rate)
            self.field.setPlaceholderText(exact(run.rate, controls.decimal_mark()))
