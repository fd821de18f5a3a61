import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from pytest import approx

from tests.driver import CONTROL, SHIFT
from tests.helpers import CUSTOMERS


@pytest.fixture
def customers(app, write):
    app.open(write(CUSTOMERS))
    yield app
    QApplication.clipboard().clear()


def filling(app, **texts):
    def fill(dialog):
        labelled = {field.accessibleName(): field for field in dialog.fields.values()}
        for name, text in texts.items():
            field = labelled[name.replace("_", " ")]
            app.choose(field, text) if hasattr(field, "chosen") else field.setText(text)
        dialog.accept()

    return fill


def test_sort_filter_and_compute_are_undoable(customers, answer):
    app, start = customers, customers.workspace.document
    app.click_cell(0, 1)
    app.do("sort_down")
    assert app.column("age") == [47, 39, 32, 23]
    answer(filling(app, Keep_rows_where="age", Test=">", Value="30"))
    app.do("filter")
    assert (app.column("age"), app.workspace.analysis.errors.n) == ([47, 39, 32], 3)
    answer(filling(app, Expression="spend / age", Name="rate"))
    app.do("compute")
    assert app.column("rate")[2] == 1250
    app.push(app.window.table.chips.itemAt(0).widget())
    assert len(app.column("age")) == 4
    for _ in range(4):
        app.do("undo")
    assert app.workspace.document is start and app.column("age") == [32, 23, 39, 47]


def test_a_mistake_keeps_the_dialog_open_and_is_pointed_at(customers, answer):
    def mistype(dialog):
        filling(customers, Expression="1/agee")(dialog)
        assert dialog.isVisible() and dialog.fields["expression"].selectedText() == "agee"
        assert "“age”" in dialog.problem.text()
        dialog.reject()

    answer(mistype)
    customers.do("compute")


def test_copy_paste_and_delete(customers):
    app = customers
    app.click_cell(0, 1)
    app.click_cell(1, 2, SHIFT)
    app.key(Qt.Key.Key_C, CONTROL, app.table)
    assert QApplication.clipboard().text() == "32\t40000\n23\t38000\n"
    app.click_cell(3, 1)
    app.key(Qt.Key.Key_V, CONTROL, app.table)
    assert app.column("age") == [32, 23, 39, 32, 23]
    app.click_cell(0, 2)
    app.key(Qt.Key.Key_Delete, widget=app.table)
    assert app.table.cells.shown(0, 2)[0] == "" and len(app.column("age")) == 5
    app.table.selectRow(0)
    app.key(Qt.Key.Key_Delete, widget=app.table)
    assert app.column("age") == [23, 39, 32, 23]


def test_pasted_cells_become_a_table(app):
    QApplication.clipboard().setText("load\tstretch\n1\t2,5\n2\t4,5\n")
    app.key(Qt.Key.Key_V, CONTROL)
    assert app.equation == "stretch = 0.5 + 2 × load" and app.window.isWindowModified()
    QApplication.clipboard().clear()


def test_selection_is_linked_both_ways(customers):
    customers.click_cell(2, 0)
    assert customers.canvas.overlay[0].places.tolist() == [2]
    customers.click(23, 38_000)
    assert customers.table.currentIndex().row() == 1


def test_fitted_columns_follow_and_export(customers, answer, tmp_path):
    app = customers
    app.do("fitted_columns")
    app.type_cell(0, 2, "41000")
    fitted, residual = (
        float(app.table.cells.shown(0, place)[0].replace("−", "-")) for place in (3, 4)
    )
    assert fitted + residual == approx(41_000)
    answer(tmp_path / "fit.csv")
    app.do("export_fit")
    assert (
        (tmp_path / "fit.csv").read_text().startswith("id,age,spend,fitted,residual\n1,32,41000,")
    )


def test_a_header_tells_the_range_and_what_is_missing(app, write):
    app.open(write("<i>x</i>,y\n1,2\n,3\n5,4\n"))
    tip = app.table.cells.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
    assert "&lt;i&gt;x" in tip and "from 1 to 5" in tip and "1 missing" in tip


def test_the_other_reading_is_one_click_away(app, write):
    app.open(write("x;y\n1;1,250\n2;2,250\n"))
    assert app.equation == "y = 0.25 + 1 × x" and "could be 1250" in app.notice
    app.push(app.window.notices.remedy)
    assert (app.equation, app.notice) == ("y = 250 + 1000 × x", "")
    assert app.canvas.frame.ranges[1][1] > 2250


def test_the_receipt_lists_and_overrides(app, write, answer):
    app.open(write("Run 4\nx;y\n1;2\n2;4\n3;9\nTotal;15\n"))

    def override(dialog):
        assert (
            "Row 1 of the file stands above" in dialog.record.toPlainText()
            and "Row 6" in dialog.record.toPlainText()
        )
        app.choose(dialog.preview.cellWidget(0, 0), "text")
        app.push(dialog.totals)
        dialog.accept()

    answer(override)
    app.push(app.window.status.receipt)
    assert app.column("x") == ["1", "2", "3", "Total"]


def test_choosing_another_sheet(app, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        for name, slope in (("First", 2), ("Second", 3)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([("a", name), (2, 2 * slope), (4, 4 * slope)]):
                sheet.write_row(row, 0, cells)
    app.open(tmp_path / "b.xlsx")
    app.choose(app.window.table.sheet, "Second")
    assert app.equation == "Second = 0 + 3 × a"
