"""A model asked about typed values: forwards, or backwards from readings of the response."""

import re

import numpy as np

from model.core.notices import Refusal
from model.core.text.numbers import cell_text
from model.core.text.phrases import shortened
from model.core.translation import _
from model.data.cells import Cells
from model.data.table import Column, Table
from model.fitting.model import Model, ParametricModel
from model.results.analysis import Analysis
from model.results.calibration import Calibration, recovery
from model.results.prediction import (
    matching,
    one_row_sheet,
    predict,
)
from model.views.sheet import Heading, Sheet

Answer = tuple[list[Sheet], str]
TYPE_ONE = {
    "number": _("Type a number for {name}."),
    "date": _("Type a date for {name}."),
    "time": _("Type a time for {name}."),
}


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
            _deciding_terms(model, table) if typed[model.spec.predictors[0]].strip() else ([], "")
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
    return [one_row_sheet(model, found)], " ".join(said)


def _deciding_terms(model: Model, table: Table) -> Answer:
    found = predict(model, table)
    evidence = model.evidence(matching(model, table, table.names))
    rows = tuple((Heading(term), (share,)) for term, share in evidence[:12])
    if not rows:
        return [one_row_sheet(model, found)], _("None of these terms was seen in training.")
    verdict = shortened(found.columns["value"][0], 20)
    heading = Heading(
        _("For {verdict}").format(verdict=verdict),
        _("A term that speaks against the class is negative."),
    )
    return [
        one_row_sheet(model, found),
        Sheet(_("Deciding terms"), (heading,), rows, decimals=2),
    ], ""


def backwards(analysis: Analysis, typed: dict[str, str], decimal_mark: str) -> Answer:
    model, ((response, text), *levels) = analysis.model, typed.items()
    assert isinstance(model, ParametricModel)
    # A bare comma is a decimal mark, unless each reading has a point of its own.
    texts = re.split(r"[,;]?\s+|;" + "|," * (text.count(".") > 1), text.strip())
    readings = _read(analysis, response, texts, decimal_mark).cells.base.tolist()
    table = _row(analysis, dict(levels), decimal_mark)
    sheet, word = Calibration(model, matching(model, table, table.names)).report(readings)
    standards = (
        recovery(model, analysis.training) if analysis.training and not analysis.hurried else None
    )
    return [each for each in (sheet, standards) if each], word
