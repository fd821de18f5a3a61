"""A report as a workbook, with live formulas to predict and calibrate by."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from model.core.notices import Refusal
from model.core.text.numbers import SHEET_EPOCH
from model.core.translation import _
from model.export.report import Report
from model.export.spreadsheet import formula, inverse_formula
from model.files.tables import workbook, write_sheet
from model.fitting.model import ParametricModel
from model.views.sheet import Estimated, number_or_none


def save_workbook(path: Path, report: Report) -> None:
    analysis = report.analysis
    with workbook(path) as book:
        _write_results(report, book)
        write_sheet(book, "Data", analysis.table_with_fit, analysis.document.shown_rows())
        if isinstance(model := analysis.model, ParametricModel):
            with suppress(Refusal):  # too large a model has no formula
                _write_prediction(book, model, formula(model))
            if model.line:
                _write_calibration(book, model)


def _write_results(report: Report, book: Any) -> None:
    page, bold = book.add_worksheet("Results"), book.add_format({"bold": True})
    head = book.add_format({"bold": True, "bottom": 1})
    page.set_column(0, 0, 34)
    page.set_column(1, 12, 14)
    line = 0
    for text in (report.title, report.subtitle, report.analysis.equation, report.analysis.sentence):
        page.write_string(line, 0, text, None if line else bold)
        line += 1
    for sheet in report.sheets:
        line += 1
        for place, text in enumerate([sheet.title, *(c.label for c in sheet.columns)]):
            page.write_string(line, place, text, head)
        for heading, entries in sheet.rows:
            line += 1
            page.write_string(line, 0, heading.label)
            for place, entry in enumerate(entries, 1):
                number = number_or_none(entry.value if isinstance(entry, Estimated) else entry)
                if number is not None:
                    page.write_number(line, place, number)
                elif isinstance(entry, str) and entry:
                    page.write_string(line, place, entry)
        line += 1
    notes = [*(n.text for n in report.notices), *report.data, *report.paragraphs.values()]
    for place, text in enumerate(notes, line + 1):
        page.write_string(place, 0, text)


def _write_prediction(book: Any, model: ParametricModel, text: str) -> None:
    """A live formula beside typical values, to type over and fill down."""
    page, bold = book.add_worksheet("Predict"), book.add_format({"bold": True})
    names = model.spec.predictors
    page.set_column(0, len(names), 20)
    for place, name in enumerate(
        [*names, _("predicted {response_label}").format(response_label=model.spec.response_label)]
    ):
        page.write_string(0, place, name, bold)
    for place, known in enumerate(model.inputs[name] for name in names):
        if isinstance(known.typical, str):
            page.write_string(1, place, known.typical)
        elif known.kind == "date":
            day = book.add_format({"num_format": "yyyy-mm-dd"})
            page.write_number(1, place, known.typical + SHEET_EPOCH, day)
        else:
            page.write_number(1, place, known.typical)
    value = number_or_none(float(model.predict(model.held(1, {}), 1)[0]))
    page.write_formula(1, len(names), text, None, "#N/A" if value is None else value)


def _write_calibration(book: Any, model: ParametricModel) -> None:
    page = book.add_worksheet("Calibrate")
    bold = book.add_format({"bold": True})
    (name,) = model.spec.predictors
    page.set_column(0, 1, 20)
    page.write_string(0, 0, model.spec.response_label, bold)
    page.write_string(0, 1, name, bold)
    page.write_number(1, 0, float(model.predict(model.held(1, {}), 1)[0]))
    page.write_formula(1, 1, inverse_formula(model), None, model.inputs[name].typical)
