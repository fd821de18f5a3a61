"""The line that offers work back after a crash. It is hidden when there is none."""

import datetime

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFrame

from gui import theme
from gui.files.autosave import Autosaver, Claim, claim_abandoned, last_kept
from gui.files.opening import Files
from gui.widgets import controls
from model.core.notices import Refusal
from model.core.translation import _


class Recovery(QFrame):
    def __init__(self, files: Files, autosaver: Autosaver) -> None:
        super().__init__()
        controls.having(self, objectName="notice")
        self.setProperty("level", "warning")
        self._files, self._autosaver = files, autosaver
        self._offered: Claim | None = None
        self._discarded: list[Claim] = []  # they are deleted only when the window closes
        self.text = controls.Caption(lines=2)
        self.undo = controls.button(_("Undo discard"), self._undo)
        self.recover = controls.button(_("Recover"), self._recover)
        self.discard = controls.button(_("Discard"), self._discard)
        layout = controls.row(self.text, self.undo, self.recover, self.discard)
        layout.setStretch(0, 1)
        layout.setContentsMargins(theme.MARGIN, 2, theme.MARGIN, 2)
        self.setLayout(layout)
        self._offer(claim_abandoned(), just_discarded=False)

    def finish(self) -> None:
        """The window is closing. An unanswered offer waits for next time."""
        while self._discarded:
            self._discarded.pop().release(remove=True)
        if self._offered:
            self._offered.release(remove=False)
        self._offered = None

    def _offer(self, claim: Claim | None, just_discarded: bool) -> None:
        self._offered = claim
        if claim:
            self.text.setText(
                _("Leastwise closed with unsaved work: {work}.").format(work=_described(claim))
            )
        elif just_discarded:
            self.text.setText(_("Discarded {work}.").format(work=_described(self._discarded[-1])))
        self.undo.setVisible(bool(self._discarded))
        self.recover.setVisible(bool(claim))
        self.discard.setText(_("Discard") if claim else _("Close"))
        self.setHidden(not claim and not just_discarded)

    def _pause(self) -> None:
        """The second half of a double-click must not answer the next offer."""
        self.setEnabled(False)
        QTimer.singleShot(QApplication.doubleClickInterval(), self, lambda: self.setEnabled(True))

    def _recover(self) -> None:
        claim = self._offered
        assert claim

        def recovered() -> None:
            self._autosaver.take_over(claim)
            self._offer(claim_abandoned(), just_discarded=False)

        self._pause()
        self._files.load(claim.work.recover, None, recovered, unsaved=True)

    def _discard(self) -> None:
        if not self._offered:
            self.hide()
            return
        self._pause()
        self._discarded.append(self._offered)
        self._offer(claim_abandoned(), just_discarded=True)

    def _undo(self) -> None:
        self._pause()
        if self._offered:
            self._offered.release(remove=False)
        self._offer(self._discarded.pop(), just_discarded=False)


def _described(claim: Claim) -> str:
    when = datetime.datetime.fromtimestamp(last_kept(claim.folder))
    try:
        what = claim.work.description()
    except Refusal:
        what = _("a file that seems damaged")
    return _("{work}, from {when}").format(work=what, when=f"{when:%Y-%m-%d %H:%M}")
