import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QMessageBox
from pytest import approx

from tests.driver import CONTROL, LEFT, PLAIN
from tests.helpers import CUSTOMERS

Button = QMessageBox.StandardButton
EXACT = "spend = 27108 + 451 × age"


def test_opening_from_the_menu(app, write, answer):
    answer(write("age\tspend\n32\t40,000\n23\t38,000\n39\t46,000\n47\t48,000\n", "t.tsv"))
    app.do("open")
    assert app.equation == EXACT


def test_opening_by_a_drop(app, write):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(write(CUSTOMERS))])
    QApplication.sendEvent(
        app.window, QDragEnterEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    )
    QApplication.sendEvent(
        app.window, QDropEvent(QPointF(600, 300), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
    )
    app.wait(lambda: app.equation == EXACT)


def test_an_unreadable_file_leaves_the_work_alone(app, write):
    app.add((1, 1), (2, 3))
    before = app.workspace.document
    app.open(write("", "empty.csv"))
    box = QApplication.activeModalWidget()
    assert "empty.csv" in box.text() and app.workspace.document is before
    box.close()


def test_closing_with_unsaved_points_asks(app, answer):
    app.add((1, 1), (2, 3))
    answer(Button.Cancel)
    assert not app.window.close()
    answer(Button.Discard)
    assert app.window.close()


def test_the_points_save_as_csv(app, answer, tmp_path):
    app.add((1, 1), (2, 3))
    answer(tmp_path / "points")
    app.do("export_table")
    assert np.loadtxt(tmp_path / "points.csv", delimiter=",", skiprows=1).T.tolist() == [
        app.column("x"),
        app.column("y"),
    ]


def test_the_model_exports_as_the_exact_fit_even_during_a_run(app, write, answer, result, tmp_path):
    app.open(write(CUSTOMERS))
    app.do("step")
    answer(tmp_path / "m.json")
    app.do("export_model")
    assert json.loads((tmp_path / "m.json").read_text(encoding="utf-8"))["equation"] == EXACT
    predicted = result("predict", tmp_path / "m.json", write("age\n0\n", "new.csv"))
    assert predicted["predictions"][0]["value"] == approx(27107.91366906)


def export(app, answer, path, plot="Canvas", **fields):
    def fill(dialog):
        app.choose(dialog.plot, plot)
        app.choose(dialog.format, path.suffix[1:].upper())
        app.choose(dialog.unit, "inches")
        for name, text in fields.items():
            getattr(dialog, name).selectAll()
            getattr(dialog, name).insert(text)
        dialog.accept()

    answer(fill, path)
    app.do("export_plot")
    return path.read_bytes()


def test_a_png_has_the_chosen_size_and_is_on_white_in_the_dark_theme(app, write, answer, tmp_path):
    app.open(write(CUSTOMERS))
    app.do("dark")
    image = QImage.fromData(
        export(app, answer, tmp_path / "p.png", width_field="4", height_field="3", dpi="150")
    )
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (600, 450, 150)
    assert image.pixelColor(2, 2).name() == "#ffffff"


@pytest.mark.parametrize(("rows", "plot"), [(5, "Canvas"), (20_000, "Canvas"), (5, "Loss surface")])
def test_svg_and_pdf_are_true_vectors(app, write, answer, tmp_path, rows, plot):
    y = np.random.default_rng(0).normal(size=rows)
    app.open(write("<time>,a&b\n" + "\n".join(f"{1_700_000_000 + i},{v}" for i, v in enumerate(y))))
    svg = ElementTree.fromstring(export(app, answer, tmp_path / "p.svg", plot))
    assert "image" not in {element.tag.partition("}")[2] for element in svg.iter()}
    texts = [element.text for element in svg.iter() if element.tag.endswith("text")]
    assert ({"<time>", "a&b"} if plot == "Canvas" else {"height at mean <time>"}) <= set(texts)
    assert b"/Subtype /Image" not in export(app, answer, tmp_path / "p.pdf", plot)


def test_the_plot_and_the_tables_copy(app, write):
    app.open(write(CUSTOMERS))
    app.do("copy_plot")
    assert QApplication.clipboard().image().width() == 1950
    app.key(Qt.Key.Key_C, CONTROL, app.sheets[0])
    assert "age\t450.83932853717" in QApplication.clipboard().text()
    QApplication.clipboard().clear()


def test_every_statistic_explains_itself(app, write):
    app.open(write("x,y\n1,1\n2,3\n"))
    sheet = app.sheets[1]
    app.settle()
    height = sheet.height() // 8
    tips = [sheet.tip_at(sheet.width() - 3, height * row + height // 2) for row in range(1, 8)]
    assert all("\n" in tip and "y" in tip for tip in tips)
    assert app.metrics["S"] == "–" and tips[-1].startswith("There are only as many rows")
