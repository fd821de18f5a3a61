"""Keeps a descent ready for the present fit, and hands it to the playback."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from gui.state.jobs import Lane
from gui.state.playback import Playback
from gui.state.throttle import Throttle
from model.core.arrays import Floats
from model.core.translation import _
from model.descent.objective import Objective
from model.descent.optimisers import OPTIMISERS
from model.descent.race import MOST_RUNS, Contest, Course, Race, Start, descent_of
from model.fitting.model import ParametricModel
from model.results.analysis import Analysis
from model.views.descent import DescentOptions
from model.views.display import Display
from model.views.view import Line

UNSCALED_STEPS = 1000  # enough to see the crawl, and quick enough to follow a drag


class Descent(QObject):
    configured = Signal()

    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent)
        # Several make a race; the controls set the first.
        self.entrants: tuple[DescentOptions, ...] = (DescentOptions(),)
        self.lane = Lane(self, _("Running the descent"))
        self.playback = playback
        self._rerun = Throttle(self, self._catch_up)
        self._course: Course | None = None
        self._start: Start | None = None
        self._my_line: Line | tuple[float, ...] | None = None
        self._watched, self._has_solver = True, False
        self._current = False  # whether the playback holds the run for the present fit

    @property
    def available(self) -> bool:
        return self._course is not None

    @property
    def settings(self) -> DescentOptions:
        return self.entrants[0]

    @property
    def _usual(self) -> DescentOptions:
        return DescentOptions("solver") if self._has_solver else DescentOptions()

    @property
    def race(self) -> Race | None:
        return trace if isinstance(trace := self.playback.trace, Race) else None

    @property
    def chosen(self) -> tuple[DescentOptions, ...]:
        """The entrants, unless they are the usual one."""
        return () if self.entrants == (self._usual,) else self.entrants

    def watch(self, watched: bool) -> None:
        """While no one is looking, runs are not worked out until they are played."""
        self._watched = watched
        self._catch_up()

    def _catch_up(self) -> None:
        if self._watched and not self._current and not self.lane.busy:
            self.reset()

    def follow(self, analysis: Analysis, display: Display) -> None:
        """An edit during a run carries on from the present line."""
        my_line = display.my_values or display.my_line
        before = self._course.analysis if self._course else None
        same = (
            before and before.document is analysis.document and before.hurried == analysis.hurried
        )
        if same and my_line == self._my_line:
            return
        if my_line != self._my_line or not before or before.spec != analysis.spec:
            self._start = None
        carrying = before and before.spec == analysis.spec and my_line == self._my_line
        self._my_line = my_line
        if not (descending := descent_of(analysis)):
            self._course = None
            self.lane.cancel()
            if self.race:
                self.playback.load(None)
            return
        if not same:
            self._course = Course(analysis)
        has_solver = bool(descending.solver)
        if has_solver != self._has_solver:
            self._has_solver = has_solver
            self.entrants = (self._usual,)
        if "absolute" not in descending.losses:
            self.entrants = tuple(replace(each, loss="squared") for each in self.entrants)
        playback, race = self.playback, self.race
        if carrying and race and len(race.runs) == 1 and playback.frames and not playback.ended:
            frame = playback.frames[0]
            start = _at(frame.model)
            self._prepare(
                lambda course: course.race(self.entrants, start, race.steps_before + frame.step),
                started=True,
            )
        else:
            self.playback.rewind()
            self.lane.cancel()
            self._current = False
            self._rerun.request()

    def configure(self, play: bool = False, **changes: Any) -> None:
        """The loss and the scaling are shared by a whole race; anything else sets its first run."""
        if changes.get("scaling") == "none" and self.settings.steps is None:
            changes["steps"] = UNSCALED_STEPS
        if {"optimiser", "loss"} & set(changes):
            changes = {"rate": None, "decay": None, **changes}  # these mean something else now
        shared = {key: value for key, value in changes.items() if key in ("loss", "scaling")}
        first, *others = self.entrants
        self.entrants = replace(first, **changes), *(replace(each, **shared) for each in others)
        self.configured.emit()
        self.reset(self.playback.play if play or self.playback.playing else None)

    def enter_rival(self) -> None:
        """Keep a run with the present settings, to race against what they are changed to."""
        if self._course and len(self.entrants) < MOST_RUNS:
            first = replace(
                self.settings,
                scaling=self.settings.scaling or self._course.uneven_scaling(self.settings),
            )
            self.entrants = first, first, *self.entrants[1:]
            self.reset()

    def restore(self, chosen: tuple[DescentOptions, ...], has_solver: bool) -> None:
        """For another document."""
        self._has_solver, self._start = has_solver, None
        known = [each for each in chosen if each.optimiser in (*OPTIMISERS, self._usual.optimiser)]
        self.entrants = tuple(known[:MOST_RUNS]) or (self._usual,)

    def end_race(self) -> None:
        self.entrants = (replace(self._usual, loss=self.settings.loss),)
        self.reset()

    def hold(self, contest: Contest) -> None:
        loss, start = self.settings.loss, self._chosen_start()
        self.playback.rewind()
        self._current = False
        self._prepare(
            lambda course: course.race(course.contest(contest, loss), start), self.playback.play
        )

    def start_at(self, objective: Objective, offset: Floats) -> None:
        self._start = _at(objective.model_at(offset))
        self._prepare(
            lambda course: course.race(self.entrants, self._start), started=True, queue=True
        )

    def set_up(self, entrants: tuple[DescentOptions, ...]) -> None:
        """Afresh, as a lesson asks."""
        self.restore(entrants, self._has_solver)
        self.playback.rewind()
        self.reset()

    def forget_start(self) -> None:
        self._start = None
        self.reset()

    def reset(self, then: Callable[[], None] | None = None) -> None:
        if not self._course:
            return
        self.playback.rewind()
        self._current = False
        if self._course.analysis.hurried and not then:
            return  # a drag has better uses for its frame; the release brings the run up to date
        if self._watched or then:
            entrants, start = self.entrants, self._chosen_start()
            self._prepare(lambda course: course.race(entrants, start), then)
        else:
            self.lane.cancel()

    def when_ready(self, then: Callable[[], None]) -> None:
        if self._course and not self._current:
            self.reset(then)
        else:
            then()

    def _chosen_start(self) -> Start | None:
        line, course = self._my_line, self._course
        if self._start or not line or not course:
            return self._start
        if isinstance(line, tuple):
            model = course.analysis.with_values(line)
            return _at(model) if model else None
        return lambda objective: objective.offset_of(
            lambda rows: line(course.analysis.slicer.positions(rows))
        )

    def _prepare(
        self,
        make: Callable[[Course], Race],
        then: Callable[[], None] | None = None,
        started: bool = False,
        queue: bool = False,
    ) -> None:
        course = self._course
        if not course:
            return

        def done(race: Race) -> None:
            self._current = True
            if not queue:
                self.entrants = tuple(run.asked for run in race.runs)
            self.playback.load(race, started)
            if then:
                then()

        self.lane.submit(lambda: make(course), done, queue)


def _at(model: ParametricModel) -> Start:
    return lambda objective: objective.offset_of_model(model)
