"""A model asked about typed values: forwards, or backwards from readings of the response."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.core.expressions.tree import names_in
from model.core.notices import Refusal, Undefined, Value
from model.core.text.numbers import cell_text
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.cells import Cells
from model.data.table import Column, Table
from model.fitting.model import Model, ParametricModel
from model.fitting.rows import read_columns
from model.results.analysis import Analysis
from model.results.calibration import Calibration, Crossing, recovery
from model.results.prediction import (
    Predictions,
    matching,
    one_row_sheet,
    predict,
)
from model.views.annotations import Guide
from model.views.sheet import Heading, Sheet
from model.views.view import Axis, Range

TYPE_ONE = {
    "number": _("Type a number for {name}."),
    "date": _("Type a date for {name}."),
    "time": _("Type a time for {name}."),
}


class Answer(NamedTuple):
    sheets: list[Sheet]
    word: str = ""
    guide: Guide | None = None


def _read(analysis: Analysis, name: str, texts: list[str], decimal_mark: str) -> Column:
    from model.reading.typed import read_typed

    assert analysis.model
    column = Column.blank(name, analysis.model.inputs[name].kind)
    values = read_typed(texts, column, decimal_mark, analysis.document.receipt)
    if column.kind != "text" and (None in values or not values):
        raise Refusal(TYPE_ONE[column.kind].format(name=name))
    return Column(name, column.kind, Cells(np.array(values, column.cells.base.dtype)))


def _row(analysis: Analysis, typed: dict[str, str], decimal_mark: str) -> Table:
    return Table(tuple(_read(analysis, name, [typed[name]], decimal_mark) for name in typed), 1)


def forwards(analysis: Analysis, typed: dict[str, str], decimal_mark: str) -> Answer:
    from model.reading.dates import reads_two_ways

    model, table = analysis.model, _row(analysis, typed, decimal_mark)
    assert model
    if model.reads_text:
        return (
            _deciding_terms(model, table) if typed[model.spec.predictors[0]].strip() else Answer([])
        )
    found = predict(model, table, typed=True)
    said = [
        _("{typed} is read as {date}.").format(
            typed=text.strip(), date=cell_text(table.values(name)[0], "date")
        )
        for name, text in typed.items()
        if table[name].kind == "date" and reads_two_ways(text)
    ]
    said += [notice.text for notice in found.notices]
    return Answer([one_row_sheet(model, found)], " ".join(said), _guide(analysis, table, found))


def _guide(analysis: Analysis, row: Table, found: Predictions) -> Guide | None:
    slicer, view = analysis.slicer, analysis.view
    if not (slicer and slicer.along and view.curve):
        return None
    first = {key: values[:1] for key, values in found.columns.items() if values.dtype != object}
    if exposure := analysis.spec.exposure:
        sizes = read_columns(row, names_in(exposure))
        first = {key: slicer.rates(values, sizes) for key, values in first.items()}
    y, given = float(view.y_axis.position(first["value"])[0]), row.values(slicer.along)
    if slicer.against_predicted:
        x = y
    elif levels := view.x_axis.levels:
        level = cell_text(given[0], row[slicer.along].kind)
        x = float(levels.index(level)) if level in levels else np.nan
    else:
        x = float(view.x_axis.position(given)[0])

    def interval(kind: str) -> Range | None:
        ends = [first.get(f"{kind}_{end}", [np.nan])[0] for end in ("low", "high")]
        return _span(view.y_axis, ends)

    label = view.y_axis.text(float(first["value"][0]), 4)
    return Guide(x, y, label, interval("ci"), interval("pi")) if np.isfinite(x + y) else None


def _span(axis: Axis, ends: Sequence[Value]) -> Range | None:
    known = np.array([np.nan if isinstance(end, Undefined) else end for end in ends])
    low, high = axis.position(known, floor=True).tolist()
    return (low, high) if np.isfinite(known).all() else None


def _deciding_terms(model: Model, table: Table) -> Answer:
    found = predict(model, table)
    evidence = model.evidence(matching(model, table, table.names))
    rows = tuple((Heading(term), (share,)) for term, share in evidence[:12])
    if not rows:
        return Answer([one_row_sheet(model, found)], _("None of these terms was seen in training."))
    verdict = shortened(found.columns["value"][0], 20)
    heading = Heading(
        _("For {verdict}").format(verdict=verdict),
        _("A term that speaks against the class is negative."),
    )
    deciding = Sheet(_("Deciding terms"), (heading,), rows, decimals=2)
    return Answer([one_row_sheet(model, found), deciding])


def backwards(analysis: Analysis, typed: dict[str, str], decimal_mark: str) -> Answer:
    model, ((response, text), *levels) = analysis.model, typed.items()
    assert isinstance(model, ParametricModel)
    # A bare comma is a decimal mark, unless each reading has a point of its own.
    texts = re.split(r"[,;]?\s+|;" + "|," * (text.count(".") > 1), text.strip())
    readings = _read(analysis, response, texts, decimal_mark).cells.base.tolist()
    table = _row(analysis, dict(levels), decimal_mark)
    calibration = Calibration(model, matching(model, table, table.names))
    solutions = calibration.solve(readings)
    sheet, word = calibration.report(readings, solutions)
    standards = (
        recovery(model, analysis.training) if analysis.training and not analysis.hurried else None
    )
    guide = _read_back(analysis, solutions[0]) if solutions else None
    return Answer([each for each in (sheet, standards) if each], word, guide)


def _read_back(analysis: Analysis, found: Crossing) -> Guide | None:
    view = analysis.view
    if not analysis.slicer or analysis.slicer.against_predicted or view.x_axis.levels:
        return None
    x = float(view.x_axis.position(np.array([found.x]))[0])
    y = float(view.y_axis.position(np.array([found.height]))[0])
    ends = _span(view.x_axis, (found.low, found.high))
    label = view.x_axis.text(found.x, 4)
    return Guide(x, y, label, None, ends, backwards=True) if np.isfinite(x + y) else None
