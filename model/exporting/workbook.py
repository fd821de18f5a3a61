"""A report as a workbook, with live formulas to predict and calibrate by."""

from typing import Any

from model.exporting.spreadsheet import inverse_formula
from model.files.tables import SHEET_EPOCH
from model.models.base import NumberModel
from model.showing.sheet import number_or_none


def _write_prediction(book: Any, model: NumberModel, text: str) -> None:
    """A live formula beside typical values, to type over and fill down."""
    page, bold = book.add_worksheet("Predict"), book.add_format({"bold": True})
    names = model.spec.predictors
    page.set_column(0, len(names), 20)
    for place, name in enumerate([*names, f"predicted {model.spec.response_label}"]):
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


def _write_calibration(book: Any, model: NumberModel) -> None:
    page = book.add_worksheet("Calibrate")
    bold = book.add_format({"bold": True})
    (name,) = model.spec.predictors
    page.set_column(0, 1, 20)
    page.write_string(0, 0, model.spec.response_label, bold)
    page.write_string(0, 1, name, bold)
    page.write_number(1, 0, float(model.predict(model.held(1, {}), 1)[0]))
    page.write_formula(1, 1, inverse_formula(model), None, model.inputs[name].typical)
