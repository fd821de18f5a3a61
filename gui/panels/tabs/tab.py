"""What the tabs share."""

from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QStackedLayout, QWidget

from gui import theme
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.results.analysis import Analysis
from model.results.result import Result

STALE_AFTER = 250  # milliseconds


class Tab(QWidget):
    """It works out its contents in the background, and only while it can be seen."""

    key = title = ""
    shows: type[Result] = Result  # it applies to the methods that give this kind of result
    needs_rows = True  # which a model that was opened alone lacks
    needs_model = True
    follows_drags = True
    changes_model = False  # whether its controls do, or else it only shows results
    absent = _("This appears once there is a fit.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.lane = Lane(self, _("Working out {title}").format(title=self.title))
        self.lane.refused.connect(self.explain)
        self.lane.cancelled.connect(self._say_cancelled)
        self.corner: QWidget | None = None  # controls that stand beside the tabs' names
        self._shown: Analysis | None = None
        self._reason = controls.label(self.absent, muted=True, wrap=True)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._reason)
        workspace.analysis_changed.connect(self.refresh)
        self._slow = QTimer(self, singleShot=True, interval=STALE_AFTER)
        self._slow.timeout.connect(self._say_working)

    def applies(self) -> bool:
        analysis = self.workspace.analysis
        is_alone = analysis.model and not analysis.training
        return issubclass(analysis.method.result, self.shows) and not (self.needs_rows and is_alone)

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
        if (analysis.model or not self.needs_model) and self.applies():
            self.lane.submit(lambda: self.work(analysis), self._take, queue=self.workspace.dragging)
            if self.lane.busy:
                self._slow.start()
        else:
            self.lane.cancel()
            self.explain(self.absent)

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
