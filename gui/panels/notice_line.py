"""The line under the canvas, where problems appear with their rows and their remedy."""

from PySide6.QtWidgets import QLabel

from gui import theme
from gui.state.throttle import Throttle
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.notices import Notice
from model.core.translation import _


class NoticeLine(controls.Words):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("notice")
        self._workspace = workspace
        self._notices: list[Notice] = []
        self._place = 0
        self._icon = QLabel()
        self.rows = controls.button(_("Show rows"), self._select_rows)
        self.remedy = controls.button("", self._apply)
        self._next = controls.button("", self._turn, _("Show the next notice"))
        layout = controls.row(self._icon, self.text, self.rows, self.remedy, self._next)
        layout.setStretch(1, 1)
        layout.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, 0)
        self.setLayout(layout)
        self._throttle = Throttle(self, self._gather)
        for signal in (
            workspace.analysis_changed,
            workspace.message_changed,
            workspace.playback.changed,
        ):
            signal.connect(self._throttle.request)
        self._show()

    def _gather(self) -> None:
        notices = _most_urgent_first(self._workspace)
        changed = notices != self._notices
        self._notices = notices
        if changed:
            self._place = 0
            self._show()

    def _show(self) -> None:
        notice = self._notices[self._place] if self._notices else None
        warning = bool(notice and notice.level == "warning")
        controls.restyle(self, "level", "warning" if warning else "info")
        self.text.ink = "text" if warning else "muted"
        self.text.setText(notice.text if notice else "")
        self._icon.setVisible(bool(notice))
        if notice:
            icon = theme.icon("warning", "warning") if warning else theme.icon("info", "muted")
            self._icon.setPixmap(icon.pixmap(18, 18))
        self.rows.setVisible(bool(notice and len(notice.rows)))
        self.remedy.setVisible(bool(notice and notice.remedy))
        self.remedy.setText(
            controls.mnemonic_free(notice.remedy.label) if notice and notice.remedy else ""
        )
        self._next.setVisible(len(self._notices) > 1)
        self._next.setText(
            _("{place} of {total} ›").format(place=self._place + 1, total=len(self._notices))
        )

    def _turn(self) -> None:
        self._place = (self._place + 1) % len(self._notices)
        self._show()

    def _select_rows(self) -> None:
        self._workspace.select(self._notices[self._place].rows)

    def _apply(self) -> None:
        if remedy := self._notices[self._place].remedy:
            self._workspace.apply_remedy(remedy)


def _most_urgent_first(workspace: Workspace) -> list[Notice]:
    playback, receipt = workspace.playback, workspace.document.receipt
    found = workspace.analysis.notices
    warnings = [notice for notice in found if notice.level == "warning"]
    doubts_of_input = [
        each
        for each in warnings
        if each.code == "misspelt" or (receipt and each in receipt.notices)
    ]
    outcome = playback.trace.notice if playback.trace and playback.ended else None
    ranked = workspace.message, *doubts_of_input, outcome, *warnings, *found
    return list({id(notice): notice for notice in ranked if notice}.values())
