"""An example's lesson: a sentence at a time, and a Next that sets the window up for it."""

from dataclasses import replace

from PySide6.QtCore import Qt

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.arrays import NO_IDS
from model.core.translation import _


class LessonStrip(controls.Words):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("lesson")
        self.hide()
        self._workspace = workspace
        self.place = 0
        self._waiting = False  # for the fit, before the rest can be set up
        self.count = controls.label(muted=True)
        self.back = controls.IconButton("caret-left", _("Back"), "muted")
        self.back.clicked.connect(lambda: self.go_to(self.place - 1))
        self.next = controls.button(_("Next"), lambda: self.go_to(self.place + 1))
        self.leave = controls.IconButton("x", _("Close the lesson"), "muted")
        self.leave.clicked.connect(self.hide)
        for button in (self.back, self.next, self.leave):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that Space still plays
            button.setToolTip(button.text())
        layout = controls.row(self.text, self.back, self.count, self.next, self.leave, gap=4)
        layout.setStretch(0, 1)
        layout.setContentsMargins(theme.MARGIN + 4, 0, 4, 0)
        self.setLayout(layout)
        workspace.opened.connect(self._begin)
        workspace.analysis_changed.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def _begin(self) -> None:
        self.setVisible(self._workspace.demo.example is not None)
        self._say(0)

    def _say(self, place: int) -> None:
        example = self._workspace.demo.example
        self._waiting = example is not None
        if example:
            self.place, last = place, len(example.steps) - 1
            self.text.setText(example.steps[place].text)
            self.count.setText(f"{place + 1}/{last + 1}")
            self.back.setEnabled(place > 0)
            self.next.setEnabled(place < last)

    def go_to(self, place: int) -> None:
        """Whatever was changed meanwhile is put back, as a step that can be undone."""
        workspace, example = self._workspace, self._workspace.demo.example
        if not example or not 0 <= place < len(example.steps):
            return
        self._say(place)
        workspace.display = replace(workspace.display, look=example.steps[place].display.look)
        if workspace.document is example.documents[place]:
            workspace.refit()
        else:
            workspace.edit(_("lesson step"), example.documents[place])

    def _finish(self) -> None:
        workspace, example = self._workspace, self._workspace.demo.example
        if not (self._waiting and example) or workspace.out_of_date:
            return
        self._waiting, step = False, example.steps[self.place]
        workspace.select(NO_IDS)
        workspace.change_display(**vars(step.display))
        workspace.descent.set_up(step.display.descents)
        workspace.tab_asked.emit(step.tab)
        if step.plays:
            workspace.player.when_ready(workspace.player.playback.play)
