"""What the tabs share."""

from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QStackedLayout, QWidget

from gui import theme
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.analysis import Analysis
from model.results.result import Result
from model.views.annotations import Annotation

STALE_AFTER = 250  # milliseconds
USUAL_SHARE, WIDE_SHARE = 0.36, 0.54
LEAST_WIDTH = 312  # pixels, at the usual size of text


class Tab(QWidget):
    """It works out its contents in the background, and only while it can be seen."""

    plot_made = Signal(object)  # after the window was built
    key = title = ""
    shows: type[Result] = Result  # it applies to the methods that give this kind of result
    needs_rows = True  # which a model that was opened alone lacks
    needs_model = True
    follows_drags = True
    changes_model = False  # whether its controls do, or else it only shows results
    share = 0.0  # of the stage's width, for plots that stand beside the canvas; sheets go beneath
    tallness = 0.36  # of the stage's height, for those
    spoils = True  # whether it would give the best fit away while that is hidden
    plays = False  # whether the playback bar goes with it
    absent = _("This appears once there is a fit.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.lane = Lane(self, _("Working out {title}").format(title=self.title))
        self.lane.refused.connect(self.explain)
        self.lane.cancelled.connect(self._say_cancelled)
        self.bar: QWidget | None = None  # its controls in the bar under the stage
        self.beneath: QWidget | None = None  # a sheet that goes with its plots
        self._shown: Analysis | None = None
        self._reason = controls.label(self.absent, muted=True, wrap=True)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._reason.setMargin(theme.MARGIN)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._reason)
        workspace.analysis_changed.connect(self.refresh)
        self._withheld = False
        workspace.display_changed.connect(self._follow_hiding)
        self._slow = QTimer(self, singleShot=True, interval=STALE_AFTER)
        self._slow.timeout.connect(self._say_working)

    def applies(self) -> bool:
        analysis = self.workspace.analysis
        is_alone = analysis.model and not analysis.training
        return issubclass(analysis.method.result, self.shows) and not (self.needs_rows and is_alone)

    def width_in(self, room: QSize) -> int:
        """That suits its plots, on a stage of this size."""
        tall = (room.height() - 150) * self.share / USUAL_SHARE
        return round(max(min(room.width() * self.share, tall), LEAST_WIDTH * theme.text_scale()))

    def choose(self, choice: str) -> None:
        """One of its own ways of showing things, as a lesson asks."""

    def hold(self, contents: QLayout | QWidget) -> None:
        self._pages.addWidget(
            contents if isinstance(contents, QWidget) else controls.holding(contents)
        )

    def explain(self, reason: str | None) -> None:
        """Show why there are no contents; or, with None, the contents."""
        self._reason.setText(reason or self.absent)
        self._pages.setCurrentIndex(int(reason is None))

    def work(self, analysis: Any) -> Any:
        """Runs off the GUI thread. None means that there is nothing to show."""
        return analysis

    def present(self, result: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        analysis = self.workspace.analysis
        if (
            not self.isVisible()
            or analysis is self._shown
            or (analysis.hurried and not self.follows_drags)
        ):
            return
        self._shown = analysis
        self._withheld = self.spoils and self.workspace.scene.hides_fit
        if self._withheld:
            self.lane.cancel()
            self.explain(_("This would give the best fit away, so it waits until that is shown."))
            self.workspace.annotate(None)
        elif (analysis.model or not self.needs_model) and self.applies():
            self.lane.submit(lambda: self.work(analysis), self._take, queue=self.workspace.dragging)
            if self.lane.busy:
                self._slow.start()
        else:
            self.lane.cancel()
            self.explain(self.absent)

    def work_again(self) -> None:
        self._shown = None
        self.refresh()

    def _follow_hiding(self) -> None:
        if self.spoils and self._withheld != self.workspace.scene.hides_fit:
            self.work_again()

    def _say_working(self) -> None:
        """What is out of date must not look current."""
        if self.lane.busy and not self.workspace.dragging:
            self.explain(_("Working…"))

    def _say_cancelled(self) -> None:
        self._shown = None
        self.explain(_("This was cancelled. It is worked out again when the tab is next opened."))

    def _take(self, result: Any) -> None:
        self.explain(self.absent if result is None else None)
        if result is not None:
            self.present(result)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


def scrolling(contents: QLayout) -> QScrollArea:
    contents.setContentsMargins(theme.MARGIN, 6, theme.MARGIN, 6)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(controls.holding(contents, "paper"))
    return area


class PlayingTab(Tab):
    """One with something of its own to play, and to draw on the canvas, while it is open."""

    share, plays = USUAL_SHARE, True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.player = workspace.new_player()
        self.playback = self.player.playback
        self._autoplay = False
        self.playback.moved.connect(self.follow_frame)
        workspace.opened.connect(lambda: self.playback.load(None))

    def follow_frame(self) -> None:
        raise NotImplementedError

    def start_again(self) -> None:
        """For a change of its own controls: it is worked out afresh, and played."""
        self._shown, self._autoplay = None, True
        self.playback.rewind()
        self.refresh()

    def present(self, trace: Any) -> None:
        self.playback.swap(trace)
        if self._autoplay:
            self._autoplay = False
            self.playback.play()

    def explain(self, reason: str | None) -> None:
        super().explain(reason)
        if reason:
            self.playback.load(None)

    def annotate(self, annotation: Annotation | None) -> None:
        if self.isVisible():
            self.workspace.annotate(annotation)

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.lead_with(self.player)
        self._shown = None
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as it is when the window is minimised
            self.lane.cancel()
            self.workspace.lead_with(None)
            self.workspace.annotate(None)
