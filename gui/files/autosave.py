"""Keeps unsaved work aside against a crash, and finds the work that earlier crashes left."""

import uuid
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QSettings, QStandardPaths, QTimer

from gui.files.opening import Files
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from model.core.translation import _

if TYPE_CHECKING:
    from model.files.autosave import Autosave

DELAY = 1000  # milliseconds from an edit to its being kept


def _home() -> Path:
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(str(QSettings().value("recovery_folder", Path(usual) / "recovery")))


class Claim:
    """A folder of kept work, locked so that no other running copy takes it for abandoned."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the death of its owner frees it
        self.held = self._lock.tryLock(0)

    @cached_property
    def work(self) -> "Autosave":
        from model.files.autosave import Autosave

        return Autosave(self.folder)

    def release(self, remove: bool) -> None:
        if remove:
            self.work.remove()
        self._lock.unlock()


def last_kept(folder: Path) -> float:
    return max((file.stat().st_mtime for file in folder.glob("[!.]*.leastwise")), default=0.0)


def claim_abandoned() -> Claim | None:
    """The newest work that no running copy holds."""
    folders = [folder for folder in _home().glob("*") if folder.is_dir()]
    for claim in map(Claim, sorted(folders, reverse=True, key=last_kept)):
        if claim.held and last_kept(claim.folder):
            return claim
        if claim.held:
            claim.release(remove=True)
    return None


class Autosaver(QObject):
    def __init__(self, parent: QObject, workspace: Workspace, files: Files) -> None:
        super().__init__(parent)
        self._workspace, self._files = workspace, files
        self._own: Claim | None = None
        self._recovered: list[Claim] = []  # removed once their work is safe in our own folder
        self.lane = Lane(self, waits=False)
        self.lane.refused.connect(
            lambda text: workspace.say(
                _("Unsaved work can't be kept against a crash. {text}").format(text=text)
            )
        )
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self.keep)
        workspace.document_changed.connect(self._keep_soon)
        workspace.display_changed.connect(self._keep_soon)
        workspace.unsaved_changed.connect(self._keep_soon)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.lane.busy

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def keep(self) -> None:
        if not self._files.modified:
            if self._own:
                self.lane.submit(self._own.work.empty, lambda _result: None, queue=True)
            return
        if not self._own:
            folder = _home() / uuid.uuid4().hex
            try:
                folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                claim = Claim(folder)
                folder.mkdir(mode=0o700)
            except OSError as error:
                self.lane.refused.emit(f"{error.strerror}: {folder.parent}")
                return
            self._own = claim
        work = partial(self._own.work.keep, self._workspace.document, self._workspace.kept_display)
        self.lane.submit(work, lambda _result: self._forget_recovered(), queue=True)

    def take_over(self, recovered: Claim) -> None:
        self._recovered.append(recovered)
        self.keep()

    def _forget_recovered(self) -> None:
        while self._recovered:
            self._recovered.pop().release(remove=True)

    def finish(self) -> None:
        """The window is closing by consent."""
        self._timer.stop()
        self.lane.cancel()
        self._forget_recovered()
        if self._own:
            self._own.release(remove=True)
        self._own = None
