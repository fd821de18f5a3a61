"""Independent answers, and short ways to ask for ours."""

from fractions import Fraction

import numpy as np

from model.core.text.numbers import cell_text
from model.data.receipt import ReadOptions
from model.data.table import Table
from model.document.document import Document
from model.fitting.formula import with_formula
from model.fitting.spec import Spec
from model.methods.registry import METHODS
from model.reading.read import read_pasted
from model.results.analysing import analyse

CUSTOMERS = 'id,age,spend\n1,32,"40,000"\n2,23,"38,000"\n3,39,"46,000"\n4,47,"48,000"\n'


def spec_of(*columns, method="ols", **settings):
    return Spec.of(METHODS[method], *columns, **settings)


def line_through(x, y, **settings):
    return analyse(Document(Table.of({"x": x, "y": y}), (spec_of("y", "x", **settings),)))


def estimates(analysis):
    return [estimate for _, estimate in analysis.model.estimates]


def warnings(result):
    return [notice["text"] for notice in result["notices"] if notice["level"] == "warning"]


def exact_least_squares(columns, y):
    """The normal equations, solved in fractions."""
    columns = [[Fraction(value) for value in column] for column in [*columns, y]]
    rows = [[sum(p * q for p, q in zip(a, b, strict=True)) for b in columns] for a in columns[:-1]]
    for place, pivot in enumerate(rows):
        pivot[:] = [value / pivot[place] for value in pivot]
        for row in rows:
            if row is not pivot:
                row[:] = [value - row[place] * p for value, p in zip(row, pivot, strict=True)]
    return [float(row[-1]) for row in rows]


def fitted(columns, formula, **settings):
    table = Table.of({name: np.array(values) for name, values in columns.items()})
    return analyse(Document(table, (with_formula(spec_of(**settings), formula, table),)))


def contents(table):
    def cell(value, kind):
        if value is None or value != value:
            return None
        return cell_text(value, kind) if kind in ("date", "time") else value

    return {
        c.name: [cell(value, c.kind) for value in table.values(c.name).tolist()]
        for c in table.columns
    }


def read(text, **options):
    table, receipt = read_pasted(text, ReadOptions(**options))
    return contents(table), [notice.code for notice in receipt.notices if notice.level == "warning"]
