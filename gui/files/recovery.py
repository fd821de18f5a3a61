"""Keeps unsaved work aside, and offers it back after a crash."""

import datetime
import uuid
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QSettings, QStandardPaths, QTimer
from PySide6.QtWidgets import QFrame

from gui import theme
from gui.files.opening import Files
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls

if TYPE_CHECKING:
    from model.files.safekeeping import Safe

DELAY = 1000  # milliseconds from an edit to its being kept


def _home() -> Path:
    usual = (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
        / "recovery"
    )
    return Path(str(QSettings().value("recovery_folder", usual)))


class _Claim:
    """A folder of kept work, locked so that no other running copy takes it for abandoned."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its owner frees it
        self.held = self._lock.tryLock(0)
        self._safe: Safe | None = None

    @property
    def safe(self) -> "Safe":
        from model.files.safekeeping import Safe

        self._safe = self._safe or Safe(self.folder)
        return self._safe

    def release(self, remove: bool) -> None:
        if remove:
            self.safe.remove()
        self._lock.unlock()


class Recovery(QFrame):
    """The line that makes the offer. It is hidden when there is none."""

    def __init__(self, workspace: Workspace, files: Files) -> None:
        super().__init__()
        controls.having(self, objectName="notice")
        self.setProperty("level", "warning")
        self._workspace, self._files = workspace, files
        self._own: _Claim | None = None
        self._offered: _Claim | None = None
        self._recovered: list[_Claim] = []  # removed once their work is safe in our own folder
        self.lane = Lane(self, waits=False)
        self.lane.refused.connect(
            lambda text: workspace.say(f"Unsaved work can't be kept against a crash. {text}")
        )
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.keep)
        workspace.document_changed.connect(self._keep_soon)
        workspace.display_changed.connect(self._keep_soon)
        workspace.history.cleanChanged.connect(self._keep_soon)

        self._text = controls.Line()
        self.recover = controls.button("Recover", self._recover)
        self.discard = controls.button("Discard", self._discard)
        layout = controls.row(self._text, self.recover, self.discard)
        layout.setStretch(0, 1)
        layout.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 4)
        self.setLayout(layout)
        self._offer()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if not self._files.modified:
            if self._own:
                self.lane.submit(self._own.safe.empty, lambda _: None, queue=True)
            return
        if not self._own:
            folder = _home() / uuid.uuid4().hex
            try:
                folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                claim = _Claim(folder)
                folder.mkdir(mode=0o700)
            except OSError as error:
                self.lane.refused.emit(f"{error.strerror}: {folder.parent}")
                return
            self._own = claim
        work = partial(self._own.safe.keep, self._workspace.document, self._workspace.display)
        self.lane.submit(work, lambda _: self._forget_recovered(), queue=True)

    def _forget_recovered(self) -> None:
        while self._recovered:
            self._recovered.pop().release(remove=True)

    def finish(self) -> None:
        """The window is closing by consent. An unanswered offer waits for next time."""
        self._timer.stop()
        self.lane.cancel()
        self._forget_recovered()
        for claim in filter(None, (self._own, self._offered)):
            claim.release(remove=claim is self._own)
        self._own = self._offered = None

    def _offer(self) -> None:
        self._offered = None
        folders = [folder for folder in _home().glob("*") if folder.is_dir()]
        for claim in map(_Claim, sorted(folders, reverse=True, key=_last_kept)):
            if claim.held and _last_kept(claim.folder):
                self._offered = claim
                when = datetime.datetime.fromtimestamp(_last_kept(claim.folder))
                self._text.setText(
                    f"Leastwise closed with unsaved work, from {when:%Y-%m-%d %H:%M}."
                )
                break
            if claim.held:
                claim.release(remove=True)
        self.setHidden(self._offered is None)

    def _recover(self) -> None:
        claim = self._offered
        assert claim

        def recovered() -> None:
            self._recovered.append(claim)
            self._workspace.history.resetClean()
            self.keep()
            self._offer()

        self._files.load(claim.safe.recover, None, recovered)

    def _discard(self) -> None:
        if self._offered:
            self._offered.release(remove=True)
        self._offer()


def _last_kept(folder: Path) -> float:
    return max((file.stat().st_mtime for file in folder.glob("[!.]*.leastwise")), default=0.0)
