"""Taking results out of the window."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from gui.dialogs import messages, paths
from gui.dialogs.export_plot import ExportPlotDialog
from gui.files.opening import Files
from gui.plots.export import Page, image_of, save_figure
from gui.plots.figure import NOTHING, Figure
from gui.plots.fit_figure import plain_figure
from gui.plots.plot import Plot
from gui.state.jobs import Lane
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.text.names import file_name
from model.core.text.phrases import listing
from model.core.translation import _
from model.export.steps import save_steps
from model.files.saved_model import save_model
from model.files.tables import save_table
from model.fitting.model import Model
from model.views.display import Display

if TYPE_CHECKING:
    from model.export.report import Report


class Exports(QObject):
    done = Signal(str)

    def __init__(self, window: QWidget, workspace: Workspace, files: Files) -> None:
        super().__init__(window)
        self._window, self._workspace, self._files = window, workspace, files
        self._page = Page()
        self.with_notes = False  # it is asked for anew with each document
        workspace.opened.connect(partial(setattr, self, "with_notes", False))
        self.lane = Lane(self, _("Exporting"), waits=False)  # plots need the GUI thread free
        self.lane.refused.connect(partial(messages.tell_failure, window))

    def _write(
        self,
        kind: str,
        title: str,
        suffixes: tuple[str, ...],
        write: Callable[[Path], None],
        ending: str = "",
    ) -> None:
        """The suggested name closes with `ending`, or else with `kind`."""

        def checked(path: Path) -> None:
            self._files.check_target(path, kind)
            write(path)

        stem = f"{self._files.stem}-{(ending or kind).lower().replace(' ', '-')}"
        if "py" in suffixes:  # a name that Python can import
            stem = re.sub(r"\W+|^(?=\d)", "_", stem)
        if path := paths.ask_to_write(self._window, title, stem, *suffixes):
            self._submit(path, checked)

    def _submit(self, path: Path, write: Callable[[Path], None]) -> None:
        self.lane.wait()
        self.lane.submit(
            partial(write, path),
            lambda _result: self.done.emit(_("Saved {name}.").format(name=file_name(path))),
            queue=True,
        )

    def model(self) -> None:
        current = self._workspace.current_analysis()
        self._write("model", _("Export model"), ("json",), lambda path: save_model(path, current()))

    def code(self) -> None:
        from model.export.code import save_code

        model = self._model()
        self._write(
            "code", _("Export code"), ("py", "tex", "txt"), lambda path: save_code(path, model())
        )

    def copy_code(self, form: Literal["formula", "latex"]) -> None:
        from model.export.latex import latex
        from model.export.spreadsheet import formula

        model, mark = self._model(), controls.decimal_mark()
        predictors = listing(self._workspace.document.spec.predictors)
        said = _("Copied a formula that reads {predictors} from row 2, starting at A2.").format(
            predictors=predictors
        )

        def copied(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.done.emit(said if form == "formula" else _("Copied the equation as LaTeX."))

        self.lane.submit(
            lambda: formula(model(), mark) if form == "formula" else latex(model()), copied, True
        )

    def _model(self) -> Callable[[], Model]:
        current = self._workspace.current_analysis()

        def model() -> Model:
            return current().require_result().model

        return model

    def _reported(self) -> "Callable[[], tuple[Report, Figure]]":
        """A report is of the exact fit and every point, wherever the playback and the view are."""
        from model.export.report import Report

        current, shown = self._workspace.current_analysis(), self._workspace.display
        display = Display(shown.residuals, shown.look, shown.bands)
        with_notes, saved_as = self.with_notes, self._files.saved_as

        def reported() -> tuple[Report, Figure]:
            report = Report(current().require_result(), with_notes=with_notes, saved_as=saved_as)
            return report, plain_figure(report.analysis, display)

        return reported

    def report(self) -> None:
        from gui.files.report import save_report

        reported = self._reported()
        self._write(
            "report",
            _("Export report"),
            ("pdf", "html", "xlsx"),
            lambda path: save_report(path, *reported()),
        )

    def everything(self) -> None:
        from gui.files.report import save_everything

        reported = self._reported()
        display = self._workspace.kept_display
        page = self._page
        if path := paths.ask_for_new_folder(self._window, f"{self._files.stem}-results"):
            self._submit(path, lambda path: save_everything(path, *reported(), display, page))

    def animation(self, canvas: Plot) -> None:
        from gui.plots.animation import save_animation

        workspace = self._workspace
        if race := workspace.descent.race:
            save = partial(
                save_animation,
                analysis=workspace.analysis,
                display=workspace.display,
                race=race,
                ranges=canvas.frame.ranges,
                legend_at=canvas.figure.legend_at,
            )
            self._write("animation", _("Export descent"), ("gif",), save, "descent")

    def steps(self) -> None:
        if race := self._workspace.descent.race:
            self._write("steps", _("Export steps"), ("csv",), partial(save_steps, race=race))

    def table(self, with_fit: bool) -> None:
        current, document = self._workspace.current_analysis(), self._workspace.document

        def write(path: Path) -> None:
            save_table(
                path,
                current().table_with_fit if with_fit else document.table,
                document.shown_rows(),
                document.decimal_mark,
            )

        title = _("Export fit") if with_fit else _("Export table")
        self._write("table", title, ("csv", "xlsx"), write, "fit" if with_fit else "table")

    def plot(self, first: Plot) -> None:
        plots = [
            plot
            for plot in self._window.findChildren(Plot)
            if plot.isVisible() and plot.figure is not NOTHING
        ]
        plots = list(dict.fromkeys([first, *plots]))
        figures = [(plot.accessibleName(), plot.figure) for plot in plots]
        dialog = ExportPlotDialog(self._window, figures, self._page)
        if dialog.exec():
            self._page = dialog.page
            chosen = plots[dialog.plot.value]
            ending = "plot" if chosen.objectName() == "canvas" else chosen.accessibleName()
            save = partial(save_figure, dialog.figure, page=dialog.page)
            self._write("plot", _("Export plot"), (dialog.format.value,), save, ending)
        dialog.deleteLater()

    def copy_plot(self, plot: Plot) -> None:
        def copied(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self.done.emit(_("Copied the plot."))

        self.lane.submit(partial(image_of, plot.figure, self._page), copied, queue=True)
