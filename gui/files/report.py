"""A report with its plots drawn, and everything at once in a folder."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gui.files.typesetting import pdf_of
from gui.plots.export import Page, encoded, save_figure
from gui.plots.figure import Figure
from gui.plots.small_figures import side_figures
from model.core import progress
from model.core.notices import Refusal
from model.core.translation import _
from model.export.code import FORMS
from model.export.command import project_name
from model.export.discretion import as_shown
from model.export.report import Picture, Report
from model.export.workbook import save_workbook
from model.files.project import save_project
from model.files.saved_model import save_model
from model.files.tables import SHEET_ROWS, save_table
from model.files.writing import filling, replacing
from model.views.display import Display

MAIN, SIDE = Page(6.5, 4.0, 220), Page(3.2, 2.3, 220, 8.0)


def save_report(path: Path, report: Report, main: Figure) -> None:
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        save_workbook(path, report)
        return
    if suffix not in (".html", ".pdf"):
        raise Refusal(
            _("{name} must end in .html, .pdf or .xlsx to be saved as a report.").format(
                name=path.name
            )
        )
    _save_pages(path, report, _pictures(main, side_figures(report.analysis)))


def save_everything(path: Path, report: Report, main: Figure, display: Display, page: Page) -> None:
    analysis, document = report.analysis, report.analysis.document
    assert analysis.model
    report = replace(report, saved_as=project_name(document))
    with filling(path) as folder:
        handed_on = document if report.with_notes else as_shown(document)
        save_project(folder / project_name(document), handed_on, display)
        save_model(folder / "model.json", analysis)
        table, rows = analysis.table_with_fit, document.shown_rows()
        save_table(folder / "fitted.csv", table, rows, document.decimal_mark)
        sides = side_figures(analysis)
        pictures = _pictures(main, sides)
        for name in ("report.html", "report.pdf"):
            _save_pages(folder / name, report, pictures)
        if document.table.size < SHEET_ROWS:
            save_workbook(folder / "report.xlsx", report)
        for suffix, write in FORMS.items():
            with suppress(Refusal):  # not every form can hold every model
                text = write(analysis.model)
                (folder / f"model{suffix}").write_text(text, encoding="utf-8")
        for figure in (main, *sides):
            name = "plot" if figure is main else re.sub(r"\W+", "-", figure.title.lower())
            for suffix in ("png", "svg"):
                progress.report()
                save_figure(figure, folder / f"{name}.{suffix}", page)


def _save_pages(path: Path, report: Report, pictures: list[Picture]) -> None:
    paper = path.suffix.lower() == ".pdf"
    page = report.html(pictures[0], pictures[1:], paper)
    data = pdf_of(page, report.title) if paper else page.encode()
    progress.report()
    with replacing(path) as temporary:
        temporary.write_bytes(data)


def _pictures(main: Figure, sides: list[Figure]) -> list[Picture]:
    first = _picture(main.title, replace(main, title=""), MAIN)
    return [first, *(_picture(figure.title, figure, SIDE) for figure in sides)]


def _picture(title: str, figure: Figure, page: Page) -> Picture:
    progress.report()
    return Picture(title, encoded(figure, page, "png"))
