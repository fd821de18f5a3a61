"""The open document, its history, and its latest analysis. Every panel talks to this."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from gui.state.descent import Descent
from gui.state.jobs import Lane
from gui.state.playback import Playback, Player
from gui.state.steps import StepPlayer
from model.core.arrays import NO_IDS, Ids
from model.core.notices import Notice, Refusal, Remedy
from model.core.text.phrases import listing
from model.core.translation import _
from model.descent.race import descent_of
from model.descent.scene import Scene
from model.document import edits
from model.document.document import Document
from model.document.switching import with_method
from model.document.test_files import without_test_files
from model.examples.example import Example
from model.examples.generator import Simulation
from model.methods.curve.result import FittedCurve
from model.methods.registry import METHODS
from model.methods.starting import blank_document
from model.results.analysing import analyse
from model.results.analysis import Analysis
from model.views.annotations import Annotation, Squares
from model.views.display import Display, Owner
from model.views.view import Range


@dataclass(frozen=True)
class Demo:
    """What goes with a table that is not the user's own."""

    title: str = ""
    example: Example | None = None
    simulation: Simulation | None = None  # if it was generated


NO_DEMO = Demo()


CHANGE_MODEL = _("change model")


class Workspace(QObject):
    opened = Signal()  # a different document altogether
    document_changed = Signal()
    analysis_changed = Signal()
    display_changed = Signal()
    selection_changed = Signal()
    hover_changed = Signal()
    message_changed = Signal()
    unsaved_changed = Signal()  # something that is saved has changed, or has just been saved
    reread_asked = Signal(object)
    pointer_moved = Signal(str)
    tab_asked = Signal(str)
    example_asked = Signal(object)
    test_file_asked = Signal()
    annotation_changed = Signal()
    played = Signal()  # the player has moved
    player_changed = Signal()  # it is another, or has started or stopped

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = blank_document()
        self.analysis: Analysis = analyse(self.document)
        self.display = Display()
        self.selection: Ids = NO_IDS
        self.hovered: int | None = None
        self.message: Notice | None = None  # about the last gesture, rather than the data
        self.held_back = False  # something typed has a mistake, so the last good fit is shown
        self.demo = NO_DEMO
        self.source_file: Path | None = None  # that the table was read from; nothing may replace it
        self.history = QUndoStack(self)
        self.playback = Playback(self)
        self.descent = Descent(self, self.playback)
        self.steps = StepPlayer(self, self.playback)
        self.annotation: Annotation | None = None
        self._scene: tuple[tuple[object, ...], Scene] | None = None
        self._lead: Player | None = None
        self._relay(self.playback)
        self.lane = Lane(self, _("Fitting"))
        self.errand = Lane(self, _("Working"))
        for lane in (self.lane, self.errand, self.descent.lane, self.steps.lane):
            lane.refused.connect(self.say)
        self._before_drag: Document | None = None
        self.history.cleanChanged.connect(self.unsaved_changed)
        self.descent.configured.connect(self.unsaved_changed)
        self.lane.cancelled.connect(self._say_cancelled)

    def open(self, analysis: Analysis, display: Display, demo: Demo = NO_DEMO) -> None:
        self.lane.cancel()
        self.errand.cancel()
        self.playback.load(None)
        self.history.clear()
        self.document, self.analysis, self.display = analysis.document, analysis, display
        self.held_back, self.demo = False, demo
        descending = descent_of(analysis)
        self.descent.restore(display.descents, bool(descending and descending.solver))
        self.selection, self.hovered, self.message, self._before_drag = NO_IDS, None, None, None
        self.opened.emit()
        self.document_changed.emit()
        self.display_changed.emit()
        self.selection_changed.emit()
        self._adopt(analysis)
        self.message_changed.emit()

    def edit(self, label: str, document: Document, demo: Demo | None = None) -> None:
        """The one way in which a document changes: as one step of undo."""
        before, self._before_drag = self._before_drag or self.document, None
        going_back = partial(self._go_to, before, self.demo)
        going_on = partial(self._go_to, document, demo or self.demo)
        self.history.push(_UndoStep(label, going_on, going_back))  # which takes the step, too

    def _go_to(self, document: Document, demo: Demo) -> None:
        self.demo = demo
        self.set_document(document)

    def simulate(self, simulation: Simulation, same_model: bool) -> None:
        def done(document: Document) -> None:
            if same_model and set(self.document.spec.columns) <= set(document.table.names):
                document = document.with_spec(self.document.spec)
            else:
                self.change_display(ranges=None)
            self.edit(_("draw data"), document, replace(self.demo, simulation=simulation))

        self.errand.submit(simulation.recipe.document, done)

    def attempt(self, label: str, change: Callable[[Document], Document]) -> bool:
        """Make an edit, or say why it can't be made."""
        try:
            document = change(self.document)
        except Refusal as refusal:
            self.say(str(refusal))
            return False
        self.edit(label, document)
        return True

    def attempt_in_background(self, label: str, change: Callable[[Document], Document]) -> None:
        start = self.document

        def done(document: Document) -> None:
            if self.document is start:
                self.edit(label, document)
            else:
                self.attempt_in_background(label, change)

        self.errand.submit(lambda: change(start), done)

    def preview(self, document: Document) -> None:
        """Show a stage of a drag, which `edit` or `cancel_preview` ends."""
        self._before_drag = self._before_drag or self.document
        self.set_document(document, dragging=True)

    def cancel_preview(self) -> None:
        if before := self._before_drag:
            self._before_drag = None
            self.set_document(before)

    @property
    def dragging(self) -> bool:
        return self._before_drag is not None

    def change_spec(self, label: str = CHANGE_MODEL, **changes: Any) -> None:
        changed = self.document.with_spec(**changes)
        if changed.spec != self.document.spec:
            self.edit(label, changed)

    def set_document(self, document: Document, dragging: bool = False) -> None:
        if not dragging:
            self._before_drag = None
        same_rows = document.shows_rows_of(replace(self.document, order=document.order))
        self.document, self.held_back = document, False
        self.say(None)
        self.document_changed.emit()
        if len(self.selection) and not same_rows:
            alive = self.selection[self.selection < document.table.size]
            self.select(alive[document.in_play()[alive]])
        self.refit()

    def hold_back(self, mistake: str | None) -> None:
        self.held_back = mistake is not None
        self.say(mistake)
        self.lane.busy_changed.emit()

    def _say_cancelled(self) -> None:
        if self.out_of_date:
            text = _("The fit was cancelled, so the results are those from before the last change.")
            self.say(Notice("warning", "cancelled", text, remedy=Remedy(_("Fit now"), "refit")))

    def delete_column(self, name: str, anyway: bool = False) -> None:
        """What depends on it out of sight is named first."""
        if anyway or not (uses := edits.uses_of(self.document, name)):
            self.attempt(_("delete column"), partial(edits.delete_column, name=name))
            return
        text = _("“{name}” was not deleted, as that would change {uses}.").format(
            name=name, uses=listing(uses)
        )
        remedy = Remedy(_("Delete anyway"), "column", {"name": name})
        self.say(Notice("warning", "column-in-use", text, remedy=remedy))

    def refit(self) -> None:
        current, display = self.current_analysis(self.dragging), self.display
        self.lane.submit(lambda: current().prepared(display), self._adopt, queue=self.dragging)

    def current_analysis(self, hurried: bool = False) -> Callable[[], Analysis]:
        """Work that gives the analysis of the document as it is now, though the screen may lag."""
        document, look, shown = self.document, self.display.look, self.analysis
        if shown.document is document and not shown.hurried:
            return lambda: shown if shown.look == look else shown.looking(look)
        return partial(analyse, document, look, shown if hurried else None)

    def change_look(self, **changes: Any) -> None:
        self.display = replace(self.display, look=replace(self.display.look, **changes))
        self.refit()

    def _adopt(self, analysis: Analysis) -> None:
        before, after = self.analysis.view, analysis.view
        old, new = self.analysis.document, analysis.document
        if old.spec != new.spec:
            self.playback.load(None)  # no panel may see one model's frames beside another's fit
        self.analysis = analysis
        if not isinstance(self.annotation, Squares):
            self.annotation = None  # it was worked out from the last fit
        other_table = (old.receipt and old.receipt.used) is not (new.receipt and new.receipt.used)
        if other_table or not (before.has_axes_of(after) or new.is_renamed(old)):
            self.display = replace(self.display, ranges=None, my_line=None, my_values=None)
            self.display_changed.emit()
        elif old.spec != new.spec and (self.display.my_values or isinstance(analysis, FittedCurve)):
            self.display = replace(self.display, my_values=None, my_line=None)
            self.display_changed.emit()
        self.steps.follow(analysis)
        self.descent.follow(analysis, self.display)
        self.analysis_changed.emit()

    @property
    def scene(self) -> Scene:
        playback = self.playback
        arrived = not playback.on_the_way
        moment = playback.trace, playback.frames, arrived
        parts = self.analysis, self.display, self.owner, *moment, self.annotation
        # Every panel asks, so what one has worked out is kept for the next.
        if not self._scene or not all(map(operator.is_, parts, self._scene[0])):
            self._scene = parts, Scene(*parts)
        return self._scene[1]

    def annotate(self, annotation: Annotation | None) -> None:
        if annotation != self.annotation:
            self.annotation = annotation
            self.annotation_changed.emit()

    def note_ranges(self, ranges: tuple[Range, Range]) -> None:
        """Where the canvas is looking, which is saved but concerns no other panel."""
        self.display = replace(self.display, ranges=ranges)

    def note_legend(self, at: tuple[float, float] | None) -> None:
        """Where the canvas has its legend, which is saved but concerns no other panel."""
        self.display = replace(self.display, legend_at=at)

    def note_typed(self, calibrating: bool, typed: Mapping[str, str]) -> None:
        """What stands in the Predict tab, which is saved but concerns no other panel."""
        self.display = replace(self.display, calibrating=calibrating, typed=typed)
        self.unsaved_changed.emit()

    @property
    def kept_display(self) -> Display:
        """As it is saved."""
        return replace(self.display, descents=self.descent.chosen)

    @property
    def player(self) -> Descent | Player:
        """The open tab's, if it has one; or else whichever shows the method at work."""
        return self._lead or (self.steps if self.steps.available else self.descent)

    def new_player(self) -> Player:
        self._relay(playback := Playback(self))
        return Player(playback)

    def lead_with(self, player: Player | None) -> None:
        if player is not self._lead:
            self.player.playback.rewind()
            self._lead = player
            self.player_changed.emit()
            self.played.emit()

    def _relay(self, playback: Playback) -> None:
        playback.moved.connect(self.played)
        playback.changed.connect(self.player_changed)

    @property
    def out_of_date(self) -> bool:
        return self.analysis.document is not self.document

    @property
    def owner(self) -> Owner | None:
        """The one line whose residuals are drawn."""
        if self.playback.frames:
            return "descent"
        lines = [
            line
            for line in self.display.lines
            if line == "fit"
            or self.analysis.view.plain
            or (line == "mine" and self.display.my_values)
        ]
        return self.display.owner if self.display.owner in lines else next(reversed(lines), None)

    def change_display(self, **changes: Any) -> None:
        before, self.display = self.display, replace(self.display, **changes)
        if "owner" in changes:
            self.playback.rewind()
        self.descent.follow(self.analysis, self.display)
        if self.display != before:
            self.display_changed.emit()

    def select(self, ids: Ids) -> None:
        if not np.array_equal(ids, self.selection):
            self.selection = ids
            self.selection_changed.emit()

    def hover(self, row: int | None) -> None:
        if row != self.hovered:
            self.hovered = row
            self.hover_changed.emit()

    def say(self, message: Notice | str | None) -> None:
        if message or self.message:
            self.message = (
                Notice("warning", "gesture", message) if isinstance(message, str) else message
            )
            self.message_changed.emit()

    def apply_remedy(self, remedy: Remedy) -> None:
        self.say(None)
        match remedy.target:
            case "spec":
                self.change_spec(remedy.label, **remedy.changes)
            case "pin":
                self.edit(remedy.label, edits.pin(self.document, **remedy.changes))
                self.tab_asked.emit("compare")
            case "display":
                self.change_display(**remedy.changes)
            case "descent":
                self.descent.configure(play=True, **remedy.changes)
            case "edits":
                self.edit(_("revert edits"), self.document.reverted())
            case "column":
                self.delete_column(remedy.changes["name"], anyway=True)
            case "levels":
                self.edit(_("merge levels"), edits.merge_levels(self.document, **remedy.changes))
            case "test-files":
                self.edit(remedy.label, without_test_files(self.document))
            case "method":
                self.edit(remedy.label, with_method(self.document, METHODS[remedy.changes["key"]]))
            case "refit":
                self.refit()
            case "reading" if self.document.receipt:
                self.reread_asked.emit(replace(self.document.receipt.asked, **remedy.changes))


class _UndoStep(QUndoCommand):
    def __init__(self, label: str, forwards: Callable[[], None], back: Callable[[], None]) -> None:
        super().__init__(label)
        self._forwards, self._back = forwards, back

    def redo(self) -> None:
        self._forwards()

    def undo(self) -> None:
        self._back()
