"""The status bar: how the table was read, work in progress, and where the pointer is."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _

PROGRESS_AFTER = 400  # milliseconds
POLL = 100


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, lanes: list[Lane], receipt: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._lanes = workspace, lanes
        self.source = controls.label(muted=True)
        self.source.setMinimumWidth(1)
        self._doing = controls.label(muted=True)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedWidth(120)
        self.cancel = controls.having(QToolButton(), text=_("Cancel"))
        self.cancel.clicked.connect(self._cancel)
        self.work = controls.holding(controls.row(self._doing, self._progress, self.cancel))
        self.work.hide()
        self._pointer = controls.Caption(ink="muted")
        self._pointer.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._pointer.setFixedWidth(300)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.source)
        self.receipt = controls.having(
            QToolButton(),
            text=_("Show"),
            accessibleName=_("Show how the file was read"),
            visible=False,
        )
        self.receipt.clicked.connect(receipt.trigger)
        self.addWidget(self.receipt)
        self.addPermanentWidget(self.work)
        self.addPermanentWidget(self._pointer)
        self.setFixedHeight(self.fontMetrics().height() + 9)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._show_progress)
        for lane in lanes:
            lane.busy_changed.connect(self._follow_work)
        workspace.pointer_moved.connect(self._pointer.setText)
        workspace.document_changed.connect(self._follow_document)

    def announce(self, text: str) -> None:
        self.showMessage(text, 15_000)

    def _follow_document(self) -> None:
        receipt, example = self._workspace.document.receipt, self._workspace.demo.example
        self.clearMessage()
        self.source.setText(receipt.summary if receipt else example.credit if example else "")
        self.receipt.setVisible(receipt is not None)

    def _follow_work(self) -> None:
        if not any(lane.busy for lane in self._lanes):
            self._timer.stop()
            self.work.hide()
        elif not self._timer.isActive():
            self._timer.start(PROGRESS_AFTER)

    def _show_progress(self) -> None:
        lane = next((lane for lane in self._lanes if lane.busy), None)
        if lane and lane.running:
            fraction = lane.running.fraction
            self._doing.setText(_("{doing}…").format(doing=lane.label))
            self._progress.setMaximum(0 if fraction is None else 100)
            self._progress.setValue(round(100 * (fraction or 0)))
            self.work.show()
            self._timer.start(POLL)

    def _cancel(self) -> None:
        for lane in self._lanes:
            lane.interrupt()
