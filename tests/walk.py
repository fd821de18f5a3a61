"""A seeded random walk over the real window. `python -m tests.walk ACTIONS SEED` is the soak."""

import gc
import io
import os
import random
import shlex
import sys
import tempfile
import threading
import traceback
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QMessageBox, QSlider
from pytest import approx

import main
from gui.dialogs import paths
from gui.panels.model.columns import ColumnPicker
from gui.plots.effect_plots import HandlePlot
from gui.plots.plot import Plot
from gui.state.jobs import Lane
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.document import edits
from model.examples.catalogue import EXAMPLES
from model.export.command import command, needs_project, project_name
from model.export.discretion import as_shown
from model.files.project import save_project
from model.files.tables import write_csv
from model.fitting.formula import formula_text
from model.methods.starting import explaining
from model.reading.read import read_table
from model.results.analysing import analyse
from model.views.display import Display
from tests.driver import CONTROL, PLAIN, SHIFT, Driver, isolate

COMMANDS = (
    "undo undo redo edit_points select_all exclude delete add_row sort_up sort_down unsort"
    " fitted_columns keep_columns show_all log_x log_y squares sticks bands against_predicted best"
    " mean my_line play step step step_back reset copy_formula copy_latex export_code export_fit"
)
TYPED = ("", "0", "1", "3", "-2.5", "0.2", "1e12", "1e-9", "word", "2021-03-04")
TABLE = "day;dose;group;size\n" + "".join(
    f"2021-03-{n + 1:02};{n % 7},5;{'abc'[n % 3]};{n * n % 17 if n != 5 else ''}\n"
    for n in range(28)
)


PASTED = ("7", "+ve", "1\t2\n3\t5\n4\t9\n", '"open\nquote\n', "a\tb\n1\t2\n2\t5\n4\t6\n", "ND\n007")
NAMES = ("x", "y", "tau", "a", "k", "dose", "size", "log", "N·m", "body mass (g)", "a-b", "@1")


def estimates(analysis):
    return [value for _, value in getattr(analysis.model, "estimates", ())]


class Walk:
    def __init__(self, app, folder, seed):
        self.app, self.folder, self.rng = app, folder, random.Random(seed)
        self.log = []
        (folder / "table.csv").write_text(TABLE)
        app.window.files.may_discard = lambda: True
        app.workspace.opened.connect(self._note_start)
        self._note_start()

    def run(self, actions):
        weights = {
            self.click: 14, self.drag: 8, self.type_cell: 6, self.command: 26, self.choose: 18,
            self.adjust: 8, self.tab: 10, self.open: 3, self.interrupt: 2, self.save: 2,
            self.undo_all: 1, self.paste: 3, self.change_column: 4, self.read_again: 2,
            self.reproduce: 3, self.teach: 8, self.explain: 12,
        }  # fmt: skip

        def ask_to_write(parent, title, stem, *suffixes):
            return self.folder / f"out.{self.rng.choice(suffixes)}"

        with mock.patch.object(paths, "ask_to_write", ask_to_write):
            for action in self.rng.choices(list(weights), list(weights.values()), k=actions):
                self.log = [*self.log[-12:], (action.__name__, action())]
                self.app.settle()
                self.check()
        self.undo_all()

    def check(self):
        app, workspace = self.app, self.app.workspace
        for box in app.window.findChildren(QMessageBox):
            box.accept()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        app.window.activateWindow()  # with no window manager, a popup never hands the focus back
        QApplication.processEvents()
        shown = workspace.analysis
        fresh = analyse(workspace.document, workspace.display.look)
        assert shown.document is workspace.document, self.log
        said = [
            (r.equation, r.remark) if (r := a.result) else ("", a.reason) for a in (shown, fresh)
        ]
        assert said[0] == said[1], self.log
        assert app.table.cells.ids.tolist() == workspace.document.shown_rows().tolist(), self.log
        if workspace.display.best and not app.playback.frames:
            assert app.equation == said[1][0], self.log

    def _note_start(self):
        self.start = self.app.workspace.document

    def _spot(self):
        points = self.app.canvas.view.points
        if len(points) and self.rng.random() < 0.5:
            place = self.rng.randrange(len(points))
            spot = points.x[place], points.y[place]
            if all(
                r[0] < v < r[1] for v, r in zip(spot, self.app.canvas.frame.ranges, strict=True)
            ):
                return spot
        return tuple(self.rng.uniform(*span) for span in self.app.canvas.frame.ranges)

    def _live(self, kind):
        return [w for w in self.app.window.findChildren(kind) if w.isVisible() and w.isEnabled()]

    def click(self):
        self.app.click(*self._spot())

    def drag(self):
        self.app.drag(self._spot(), self._spot(), self.rng.choice([PLAIN, PLAIN, SHIFT]))

    def type_cell(self):
        cells, text = self.app.table.cells, self.rng.choice(TYPED)
        index = cells.index(*map(self.rng.randrange, (cells.rowCount(), cells.columnCount())))
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            self.app.type_cell(index.row(), index.column(), text)
        return text

    def command(self):
        action = self.app.window.commands[name := self.rng.choice(COMMANDS.split())]
        if action.isEnabled() and action.isVisible():
            action.trigger()
        return name

    def choose(self):
        choice = self.rng.choice([*self._live(controls.Choice), self.app.window.model.method])
        if isinstance(picker := choice.parent(), ColumnPicker) and picker.add.isVisible():
            self.app.push(picker.add)
            picker.list.setCurrentRow(row := self.rng.randrange(picker.list.count()))
            self.app.key(Qt.Key.Key_Return, widget=picker.list)
            picker.list.window().close()
            return "tick", row
        options = [n for n in range(choice.count()) if choice.model().item(n).isEnabled()]
        if options:
            self.app.choose(choice, text := choice.itemText(self.rng.choice(options)))
            return choice.accessibleName(), text
        return None

    def adjust(self):
        kinds = NumberField, QCheckBox, QSlider, controls.Disclosure
        widgets = [widget for kind in kinds for widget in self._live(kind)]
        if not widgets:
            return None
        widget, text = self.rng.choice(widgets), self.rng.choice(TYPED)
        name = widget.accessibleName()
        if isinstance(widget, NumberField):
            self.app.enter(widget, text)
        elif isinstance(widget, QSlider):
            self.app.key(self.rng.choice([Qt.Key.Key_PageUp, Qt.Key.Key_PageDown]), widget=widget)
        else:
            self.app.key(Qt.Key.Key_Space, widget=widget)
        return name, text

    def tab(self):
        tabs = self.app.window.tabs
        tabs.open(key := self.rng.choice([key for key in tabs.pages if tabs.offers(key)]))
        return key

    def teach(self):
        """Press one of the stage's own buttons, or enlarge a plot."""
        window = self.app.window
        buttons = (
            window.lesson.next,
            window.lesson.back,
            window.stage.enlarge,
            window.tabs.pages["sampling"].again,
            *window.tabs.pages["residuals"].ways.values(),
        )
        widget = self.rng.choice([*(b for b in buttons if b.isVisible()), *self._live(Plot), None])
        if isinstance(widget, Plot):
            widget.enlarge_asked.emit()
        elif widget:
            widget.click()
        self.app.settle()
        window.grab()
        window.stage.come_back()
        return widget and widget.accessibleName()

    def explain(self):
        """Choose a response, click or tick a listed column, or drag in a plot with a handle."""
        app, rng = self.app, self.rng
        document, table = app.workspace.document, app.window.table
        table.sides.setCurrentIndex(0)
        app.settle()
        if plots := self._live(HandlePlot):
            plot = rng.choice(plots)
            ends = ([rng.uniform(*span) for span in plot.frame.ranges] for _end in range(2))
            app.drag(*ends, plot=plot)
        elif (
            table.strengths.isVisible()
            and (count := table.strengths.count())
            and rng.random() < 0.7
        ):
            table.strengths.setCurrentRow(rng.randrange(count))
            app.key(rng.choice([Qt.Key.Key_Space, Qt.Key.Key_Return]), widget=table.strengths)
        else:
            app.workspace.attempt(
                "", partial(explaining, response=rng.choice(document.table.names))
            )
        app.window.grab()
        table.sides.setCurrentIndex(1)
        return formula_text(app.workspace.document.spec)

    def open(self):
        names = [f"example_{n}" for n in range(len(EXAMPLES))] + ["new", "generate", "table"] * 2
        name = self.rng.choice(names)
        self.app.open(self.folder / "table.csv") if name == "table" else self.app.do(name)
        return name

    def interrupt(self):
        """Cancel whatever a command starts, as the status bar's button does."""
        name = self.command()
        for lane in self.app.window.findChildren(Lane):
            if lane.busy and lane is not self.app.workspace.lane:
                lane.interrupt()
        return name

    def paste(self):
        """Into the table; or on the canvas, where a table is a new document and a word nothing."""
        text, before = self.rng.choice(PASTED), self.app.workspace.document
        QApplication.clipboard().setText(text)
        if self.rng.random() < 0.7:
            cells = self.app.table.cells
            self.app.click_cell(*map(self.rng.randrange, (cells.rowCount(), cells.columnCount())))
            self.app.key(Qt.Key.Key_V, CONTROL, self.app.table)
        else:
            self.app.key(Qt.Key.Key_V, CONTROL)
            assert self.app.workspace.document is before or not self.app.window.files.path
        return text

    def change_column(self):
        workspace = self.app.workspace
        name, new = self.rng.choice(workspace.document.table.names), self.rng.choice(NAMES)
        if self.rng.random() < 0.4:
            workspace.delete_column(name, anyway=self.rng.random() < 0.5)
            return "delete", name
        before = estimates(workspace.analysis)
        if workspace.attempt("rename", lambda document: edits.rename_column(document, name, new)):
            self.app.settle()
            assert estimates(workspace.analysis) == approx(before, rel=1e-4, abs=1e-9), self.log
        return name, new

    def read_again(self):
        """Half of the time, the file's rows have been shuffled meanwhile."""
        receipt = self.app.workspace.document.receipt
        if not receipt or receipt.name != "table.csv" or not self.app.window.files.source:
            return self.app.open(self.folder / "table.csv")
        header, *rows = (self.folder / "table.csv").read_text().splitlines(keepends=True)
        if shuffled := self.rng.random() < 0.5:
            self.rng.shuffle(rows)
            (self.folder / "table.csv").write_text("".join([header, *rows]))
        self.app.window.files.reread(receipt.asked)
        self.app.settle()
        document = self.app.workspace.document
        assert not shuffled or not (len(document.altered()) or document.excluded.patches), self.log
        return shuffled

    def reproduce(self):
        """Run the command that a report would give."""
        analysis = self.app.workspace.analysis
        document, receipt = analysis.document, analysis.document.receipt
        if not (analysis.model and analysis.training):
            return None
        if (
            not needs_project(analysis)
            and receipt.stamp != read_table(self.folder / receipt.name)[1].stamp
        ):
            return None  # the file has changed since
        save_project(self.folder / project_name(document), as_shown(document), Display())
        line, said = command(analysis), io.StringIO()
        with chdir(self.folder), redirect_stdout(said), redirect_stderr(said):
            status = main.main(shlex.split(line)[1:])
        # A summary can be refused where the fit is not, as cross-validation needs more rows.
        expected = analysis.equation if not status else "Cross-validation needs"
        assert expected in said.getvalue(), (line, said.getvalue()[:300], self.log)
        return line

    def save(self):
        def state():
            document, file = self.app.workspace.document, io.BytesIO()
            write_csv(file, document.table, document.shown_rows())
            descents = self.app.workspace.kept_display.descents
            analysis = self.app.workspace.analysis
            said = analysis.reason or analysis.equation
            return file.getvalue(), document.specs, said, descents

        before = state()
        self.app.do("save_as")
        self.app.open(self.folder / "out.leastwise")
        assert state() == before and not self.app.window.files.modified, self.log

    def undo_all(self):
        while self.app.workspace.history.canUndo():
            self.app.window.commands["undo"].trigger()
        self.app.settle()
        assert self.app.workspace.document is self.start, self.log


def soak(actions, seed):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    gc.disable()  # as in the app, only the GUI thread may collect
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        isolate(folder)
        walk = Walk(app := Driver(), Path(folder), seed)

        def note(_, error, __):
            faults.append(error)
            print(*traceback.format_exception(error), walk.log, file=sys.stderr)

        sys.excepthook = note
        for done in range(0, actions, 250):
            walk.run(250)
            gc.collect()
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{done + 250:>6} actions: {pages / 256:.0f} MB, {threading.active_count()}"
                " threads,"
                f" {len(QApplication.allWidgets())} widgets, {len(faults)} errors",
                flush=True,
            )
        app.close()
    return len(faults)


if __name__ == "__main__":
    sys.exit(soak(*map(int, sys.argv[1:])))
