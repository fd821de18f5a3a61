"""The one place where these tests reach behind the command line and the widgets."""

from dataclasses import dataclass
from functools import cached_property
from unittest.mock import patch

import numpy as np

from gui.files import drawing
from gui.plots.small_figures import side_figures


def ask(result, folder, *arguments):
    """Asks for a plot too, and keeps what would have been drawn."""
    with (
        patch.object(drawing, "save_plot", wraps=drawing.save_plot) as plotting,
        patch.object(drawing, "save_figure") as saving,
    ):
        json = result(*arguments, "--plot", folder / "plot.png")
    return Answer(json, saving.call_args.args[0], plotting.call_args.args[0])


@dataclass
class Answer:
    json: dict
    figure: object
    _analysis: object

    @cached_property
    def summary(self):
        return [Grid(sheet) for sheet in self._analysis.sheets]

    def sheet(self, title):
        """Of several with one title, the last."""
        return {grid.title: grid for grid in self.summary}[title]

    @cached_property
    def plots(self):
        return {figure.title: figure for figure in side_figures(self._analysis)}

    @property
    def notices(self):
        return {notice["code"]: notice["text"] for notice in self.json["notices"]}

    def show(self, app):
        app.workspace.open(self._analysis, type(app.workspace.display)())
        app.settle()
        return self


class Grid:
    """A table of results by its labels. A cell with no number or words is None."""

    def __init__(self, sheet):
        self.title = sheet.title
        self.columns = [heading.label for heading in sheet.columns]
        self.labels = [heading.label for heading, _ in sheet.rows]
        self.cells = [[_plain(entry) for entry in entries] for _, entries in sheet.rows]
        self.rows = dict(zip(self.labels, self.cells, strict=True))
        headings = [*sheet.columns, *(heading for heading, _ in sheet.rows)]
        self.tips = {heading.label: heading.tooltip for heading in headings}

    def row(self, label):
        return dict(zip(self.columns, self.rows[label], strict=True))

    def column(self, label):
        return [cells[self.columns.index(label)] for cells in self.cells]

    @property
    def values(self):
        return {label: cells[0] for label, cells in self.rows.items()}


def _plain(entry):
    return entry if isinstance(entry, float | int | str | tuple) and entry != "" else None


def grid(view):
    return Grid(view.sheet)


def grids(stack):
    return [grid(view) for view in stack.views if view.isVisible()]


def layers(figure, kind):
    """Of the backdrop's paths, which are what a run has yet to do, ask `ahead`."""
    behind = [each for each in _backdrop(figure) if kind != "Path"]
    return [layer for layer in (*behind, *figure.layers) if type(layer).__name__ == kind]


def ahead(figure):
    return [layer for layer in _backdrop(figure) if type(layer).__name__ == "Path"]


def _backdrop(figure):
    return [layer for each in figure.backdrop for layer in getattr(each, "layers", [each])]


def points(figure):
    (dots,) = layers(figure, "Dots")
    return dots.cloud.points


def heights(figure, x, ink=None):
    """Each drawn curve at these places; with `ink`, only those of that colour."""
    drawn = [graph for graph in layers(figure, "Graph") if ink in (None, graph.ink)]
    return np.array([graph.curve(np.asarray(x, float), graph.group) for graph in drawn])


def bands(figure, x):
    """For each group: the inner band's low and high ends, then the outer's."""
    return np.array(
        [each.band(np.asarray(x, float), each.group) for each in layers(figure, "Bands")]
    )


def titles(figure):
    return figure.x_axis.title, figure.y_axis.title


def legend(figure):
    return {key.name: key.ink for key in figure.legend}


def notes(figure):
    return [note.text for note in layers(figure, "Note")]
