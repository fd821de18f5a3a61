"""The commands of the playback bar."""

from collections.abc import Callable
from functools import partial

from gui.commands.actions import Actions
from gui.state.playback import Playback
from gui.state.workspace import Workspace
from model.core.translation import _


def add_playback_commands(actions: Actions, workspace: Workspace) -> None:
    def when_ready(act: Callable[[Playback], None]) -> Callable[[], None]:
        return lambda: workspace.player.when_ready(partial(act, workspace.player.playback))

    def started() -> bool:
        return bool(workspace.player.playback.frames)

    add = partial(actions.add, local=True, enabled=lambda: workspace.player.available)
    toggle, tip = when_ready(Playback.toggle), _("Play or pause")
    play = add("play", _("Play"), toggle, "Space", "play-fill", "descent", tip=tip)
    add("step", _("Step"), when_ready(Playback.step), "Right", "caret-right")
    back = when_ready(Playback.step_back)
    add("step_back", _("Step back"), back, "Left", "caret-left", enabled=started)
    add("reset", _("Reset"), lambda: workspace.player.reset(), icon="skip-back", enabled=started)
    was_playing = False

    def follow() -> None:
        nonlocal was_playing
        if workspace.player.playback.playing != was_playing:
            was_playing = not was_playing
            play.setText(_("Pause") if was_playing else _("Play"))
            actions.set_icon("play", "pause-fill" if was_playing else "play-fill", "descent")

    workspace.player_changed.connect(follow)
