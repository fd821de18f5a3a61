"""What is said of the table: its counts, its columns, how it was read, and its numbers."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from pytest import approx
from scipy import stats

from tests.driver import CONTROL
from tests.gui.test_table import filling
from tests.shown.samples import page

FILE = (
    "town;day;rain;flow\n"
    "Århus;25/03/2024;1,5;10\n"
    "Malmö;26/03/2024;;14\n"
    "Århus;27/03/2024;-2,25;9\n"
    "Växjö;02/04/2024;7;21\n"
    "Malmö;03/04/2024;4;16\n"
)


def header(app, place, role=Qt.ItemDataRole.DisplayRole):
    return app.table.cells.headerData(place, Qt.Orientation.Horizontal, role)


def cells(app, place):
    model = app.table.cells
    return [model.index(row, place).data() for row in range(len(model.ids))]


def test_a_header_describes_its_column_and_the_status_line_the_file(app, write):
    app.open(write(FILE))
    tips = [header(app, place, Qt.ItemDataRole.ToolTipRole) for place in range(3)]
    assert ">town\nText, 3 different values\n0 missing<" in tips[0]
    assert ">day\nDates from 2024-03-25 to 2024-04-03\n0 missing<" in tips[1]
    assert ">rain\nNumbers from −2.25 to 7\n1 missing<" in tips[2]
    assert cells(app, 2) == ["1.5", "", "−2.25", "7", "4"]
    assert app.table.cells.headerData(2, Qt.Orientation.Vertical) == "3"
    assert app.window.status.source.text() == (
        "Read t.csv with semicolon as separator, decimal commas."
    )


def test_the_receipt_in_a_report_tells_each_choice_and_each_row_left_out(result, write, tmp_path):
    book, path = tmp_path / "r.xlsx", write(FILE + "Total;;10,25;70\n")
    found = result("fit", path, "-y", "flow", "-x", "rain", "--report", book)
    lines = page(book, "Results", None)[0].dropna()
    (receipt,) = [line for line in lines if line.startswith("t.csv.")]
    for choice in ("separator: semicolon", "mark: comma", "header: row 1", "dates: day first"):
        assert choice in receipt
    said = " ".join(notice["text"] for notice in found["notices"])
    assert "; 1 row is not data." in said and "Row 7 of the file" in said
    assert found["n"] == 4


def test_counts_follow_selecting_excluding_editing_and_filtering(app, answer, fit, trial):
    rows = trial[["dose", "gain"]]
    fit(rows, "gain ~ dose").show(app)
    size = app.window.table.size_line
    assert size.text() == "36 rows"
    app.workspace.select(np.array([1, 4, 6]))
    assert size.text() == "36 rows, 3 selected"
    app.do("exclude")
    app.workspace.select(np.array([8, 9]))
    app.do("delete")
    app.type_cell(0, 1, "30")
    assert app.canvas.figure.caption == (
        "3 rows are excluded from the fit. 1 row added or changed and 2 rows deleted by hand."
    )
    rows = rows.drop([8, 9]).assign(gain=rows.gain.mask(rows.index == 0, 30))
    used = rows.drop([1, 4, 6])
    fitted = np.polyval(np.polyfit(used.dose, used.gain, 1), rows.dose)
    app.do("fitted_columns")
    shown = {header(app, place): cells(app, place) for place in (2, 3, 4)}
    for name, values in {"fitted": fitted, "residual": rows.gain - fitted}.items():
        assert [float(cell.replace("−", "-")) for cell in shown[name]] == approx(list(values))
    assert shown["role"] == ["fit" if row in used.index else "excluded" for row in rows.index]

    answer(filling(app, Keep_rows_where="dose", Test=">", Value="4"))
    app.do("filter")
    assert size.text().startswith(f"{(rows.dose > 4).sum()} of 34 rows")
    assert app.canvas.figure.caption.endswith("Only rows where dose > 4 are used.")


@pytest.mark.parametrize(
    ("slope", "written"),
    [
        (2 / 3, "0.666667"),
        (-1234.5678, "−1234.57"),
        (98765432.1, "98765432"),
        (0.00012345678, "0.000123457"),
        (-0.000012345678, "−1.23457e−5"),
        (2.5e15, "2.5e15"),
        (1500, "1500"),
    ],
)
def test_numbers_are_rounded_and_never_cut(command, saved, slope, written):
    x = np.array([1.0, 2, 4])
    out = command("fit", saved(pd.DataFrame({"x": x, "y": slope * x})), "--no-intercept")[1]
    assert ["x", written] in [line.split()[:2] for line in out.splitlines()]


def test_a_copied_table_has_every_digit_under_the_same_headings(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    app.key(Qt.Key.Key_C, CONTROL, app.sheets[0])
    heading, *rows = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    estimates, covariance = np.polyfit(trial.dose, trial.gain, 1, cov=True)
    margin = stats.t.ppf(0.975, len(trial) - 2) * covariance[0, 0] ** 0.5
    assert heading[1:] == ["Estimate", "95% interval", ""] and rows[1][0] == "dose"
    assert [float(cell) for cell in rows[1][1:]] == approx(
        estimates[0] + np.array([0, -1, 1]) * margin, rel=1e-10
    )
