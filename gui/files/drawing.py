"""The command line's exports that are drawn."""

from pathlib import Path

from gui.files import report
from gui.plots import animation
from gui.plots.export import Page, save_figure
from gui.plots.fit_figure import all_of, plain_figure
from model.descent.race import Race
from model.export.report import Report
from model.results.analysis import Analysis
from model.views.display import Display


def save_plot(analysis: Analysis, path: Path) -> None:
    save_figure(plain_figure(analysis, Display()), path, Page())


def save_animation(analysis: Analysis, race: Race, path: Path) -> None:
    animation.save_animation(path, analysis, Display(), race, all_of(analysis.view))


def save_report(path: Path, content: Report) -> None:
    report.save_report(path, content, plain_figure(content.analysis, Display()))
