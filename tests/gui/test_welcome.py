"""The examples, the generator, the help, and what leaves the window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QMessageBox, QTextBrowser

from gui.dialogs.help import PAGES
from gui.dialogs.messages import tell_unexpected
from gui.state.workspace import Demo
from resources import DOCS


def open_example(app, title):
    (thumbnail,) = (t for t in app.tab("Examples").thumbnails if t.text() == title)
    app.push(thumbnail)


def test_a_thumbnail_opens_the_worked_example_ready_to_play(app):
    open_example(app, "A first line")
    assert app.equation == "spend = 27108 + 451 × age"
    assert app.window.tabs.current.title == "Descent"
    app.do("step")
    assert app.playback.frames


def test_drawing_again_leaves_ghosts_whose_spread_is_the_standard_error(app):
    app.do("generate")
    tab = app.window.tabs.current
    for _ in range(40):
        app.push(tab.again)
    x, simulation = np.array(app.column("x")), app.workspace.demo.simulation
    assert len(simulation.ghosts) == 40
    assert np.std(simulation.slopes) == pytest.approx(((x - x.mean()) ** 2).sum() ** -0.5, rel=0.3)
    app.do("undo")
    assert len(app.workspace.demo.simulation.ghosts) == 39
    app.enter(tab.fields["noise"], "0")
    assert app.equation == "y = 2 + 0.6 × x" and not app.workspace.demo.simulation.ghosts


def test_everything_goes_into_one_new_folder(app, answer, tmp_path, result):
    open_example(app, "Leverage")
    app.workspace.select(np.array([11]))
    app.do("exclude")
    answer(tmp_path)
    app.do("export_everything")
    folder = tmp_path / "untitled-results"
    names = {path.name for path in folder.iterdir()}
    assert {"report.pdf", "report.xlsx", "model.py", "model.tex", "plot.svg", "fitted.csv"} <= names
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "1 row is excluded from the fit (row 12)." in page
    assert "leastwise fit data.leastwise" in page
    assert result("fit", folder / "data.leastwise")["equation"] == app.equation
    assert not list(tmp_path.glob(".*"))


def test_the_formula_is_copied(app):
    open_example(app, "A perfect line")
    app.do("copy_formula")
    assert QApplication.clipboard().text() == "=IF(ISNUMBER(A2),3+0.75*A2,NA())"


def test_a_preset_and_a_title_reach_the_file(app, answer, tmp_path):
    def choose(dialog):
        app.choose(dialog.preset, "Column of a paper")
        app.choose(dialog.format, "SVG")
        dialog.words["title"].selectAll()
        QTest.keyClicks(dialog.words["title"], "<b>Growth</b>")
        dialog.accept()

    open_example(app, "A perfect line")
    answer(choose, tmp_path / "p.svg")
    app.do("export_plot")
    text = (tmp_path / "p.svg").read_text(encoding="utf-8")
    assert "&lt;b&gt;Growth&lt;/b&gt;" in text
    assert float(re.search(r'width="([\d.]+)mm"', text)[1]) == pytest.approx(85, abs=0.3)


def test_the_manual_has_every_page_and_every_link_leads_somewhere(app):
    assert {path.stem for path in DOCS.glob("*.md")} == set(PAGES)
    for path in (*DOCS.glob("*.md"), DOCS.parent / "README.md"):
        for link in re.findall(r"\]\(([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / link).exists(), (path, link)
    app.do("manual")
    reader = app.window.findChild(QTextBrowser)
    QTest.keyClick(reader.parent().findChild(QListWidget), Qt.Key.Key_Down)
    assert reader.toPlainText().startswith("Data")


def test_larger_text_comes_and_goes(app):
    usual = app.table.font().pointSizeF()
    app.do("large_text")
    assert app.table.font().pointSizeF() > usual * 1.2
    app.do("large_text")
    assert app.table.font().pointSizeF() == pytest.approx(usual)


def test_an_unexpected_error_is_shown_once_and_the_work_is_kept(app):
    app.add((1, 1), (2, 3))
    for _ in range(2):
        tell_unexpected(app.window, ZeroDivisionError("<b>oh</b>"))
    (box,) = app.window.findChildren(QMessageBox)
    assert "ZeroDivisionError: <b>oh</b>" in box.detailedText()
    box.accept()
    assert len(app.column("x")) == 2


def test_an_example_starts_afresh(app):
    open_example(app, "Rates and scaling")
    app.workspace.descent.configure(scaling="none")
    app.choose(app.window.model.method, "Ridge")
    app.example("Leverage")  # with no question about saving
    assert app.workspace.descent.settings.scaling is None


def test_a_reading_with_a_decimal_comma_is_one_reading(app):
    open_example(app, "A perfect line")
    tab = app.tab("Predict")
    app.choose(tab.direction, tab.direction.itemText(1))
    app.enter(tab.fields["weight (kg)"], "4,5")
    assert "2" in [cell for row in tab.answers.views[0].texts() for cell in row]


def test_tab_goes_from_the_canvas_to_the_model(app):
    open_example(app, "A first line")
    seen = set()
    for _ in range(40):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        seen.add(QApplication.focusWidget())
    assert {app.canvas, app.table, app.window.model.response, app.window.model.method} <= seen


@pytest.mark.parametrize("start", ["example_0", "generate"])
def test_a_table_pasted_over_a_demonstration_is_the_users_own(app, start):
    app.do(start)
    assert not app.window.files.modified
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t5\n3\t7\n")
    app.do("paste_table")
    assert app.window.files.modified and app.workspace.demo == Demo()
