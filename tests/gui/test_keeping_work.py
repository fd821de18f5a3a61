"""Nothing that the user made is lost, written over or left looking current."""

import os
import sys
import threading
import zipfile

import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from gui.dialogs import messages
from gui.plots.layers import Path
from gui.state import workspace as workspace_module
from model.core import progress
from model.core.expressions.tree import Name
from model.document import edits
from model.files.autosave import Autosave
from model.files.project import load_project
from model.methods.linear.huber import HUBER
from model.methods.starting import document_of
from model.reading.read import read_pasted
from model.views.display import Display
from tests.driver import CONTROL, LEFT, Driver

Button = QMessageBox.StandardButton
TABLE = "Sent by Ann Smith\nname,x,w,y\nBo,1,1,2\n+ve,2,2,4.5\nDi,3,1,6\nEd,4,3,8.5\nFay,5,1,10\n"


@pytest.fixture
def project(app, write, answer, tmp_path):
    app.open(write(TABLE))
    answer(path := tmp_path / "work.leastwise")
    app.do("save")
    return path


def failure():
    box = QApplication.activeModalWidget()
    text = box.text()
    box.close()
    return text


def press(text):
    return lambda box: next(b for b in box.buttons() if b.text() == text).click()


def test_a_pasted_table_is_a_new_untitled_document(app, project, answer, tmp_path):
    saved = project.read_bytes()
    QApplication.clipboard().setText("a\tb\n1\t2\n2\t5\n3\t7\n")
    app.key(Qt.Key.Key_V, CONTROL)
    assert app.window.windowTitle().startswith("Untitled") and app.window.isWindowModified()
    answer(tmp_path / "other.leastwise")
    app.key(Qt.Key.Key_S, CONTROL)
    assert project.read_bytes() == saved and (tmp_path / "other.leastwise").exists()


@pytest.mark.parametrize("text", ["", "42", "hello", "Dear Ann,\nsee you at noon.\nYours, Bo\n"])
def test_a_clipboard_without_a_table_replaces_nothing(app, project, text):
    before = app.workspace.document
    QApplication.clipboard().setText(text)
    app.key(Qt.Key.Key_V, CONTROL)
    assert app.workspace.document is before and "holds no table" in app.notice


def test_another_table_of_the_file_is_not_saved_over_the_project(app, write, answer, tmp_path):
    app.open(write("x,y\n1,2\n2,4\n3,7\n\nRun 2\nt,v\n1,3\n2,5\n4,8\n"))
    answer(tmp_path / "first.leastwise")
    app.do("save")
    app.choose(app.window.table.part, "Table 2: Run 2")
    assert app.equation.startswith("v = ") and app.window.windowTitle().startswith("t.csv")


def test_looking_at_another_table_is_no_work_but_asks_before_it_drops_any(app, write, answer):
    app.open(write("x,y\n1,2\n2,4\n3,7\n\nRun 2\nt,v\n1,3\n2,5\n4,8\n"))
    app.choose(app.window.table.part, "Table 2: Run 2")
    assert app.equation.startswith("v = ") and not app.window.isWindowModified()
    app.type_cell(0, 1, "4")
    answer(Button.Cancel)
    app.choose(app.window.table.part, "Table 1: x, y")
    assert app.column("v") == [4, 5, 8]


def test_export_never_replaces_the_source_workbook(app, answer, tmp_path):
    with xlsxwriter.Workbook(source := tmp_path / "b.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x", 1, 2])
    before = source.read_bytes()
    app.open(source)
    answer(source, Button.Yes)
    app.do("export_table")
    assert "being read" in failure() and source.read_bytes() == before


def test_a_save_notices_that_another_copy_has_saved(app, project, answer, tmp_path):
    other = Driver()
    other.open(project)
    other.type_cell(0, 3, "3")
    other.do("save")
    other.close()
    theirs = project.read_bytes()
    app.settle()
    app.type_cell(1, 3, "5")
    answer(Button.Cancel)
    app.do("save")
    assert project.read_bytes() == theirs and app.window.isWindowModified()
    answer(press(messages.SAVE_AS), tmp_path / "mine")
    app.do("save")
    assert project.read_bytes() == theirs and not app.window.isWindowModified()
    app.type_cell(1, 3, "6")
    app.do("save")
    assert load_project(tmp_path / "mine.leastwise")[0].table.values("y")[1] == 6


def start_typing(app, text):
    app.click_cell(0, 3)
    app.key(Qt.Key.Key_F2, widget=app.table)
    QApplication.focusWidget().selectAll()
    QTest.keyClicks(QApplication.focusWidget(), text)


def test_a_cell_still_being_typed_is_saved(app, project):
    start_typing(app, "77")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_S, CONTROL)
    app.settle()
    assert load_project(project)[0].table.values("y")[0] == 77


def test_a_cell_still_being_typed_holds_up_a_quit(app, project, answer):
    start_typing(app, "77")
    answer(Button.Cancel)
    assert not app.window.close() and app.column("y")[0] == 77


@pytest.mark.parametrize(("key", "row"), [(Qt.Key.Key_Home, 0), (Qt.Key.Key_Up, 2)])
def test_a_paste_lands_on_the_cursor(app, project, key, row):
    app.click_cell(3, 0)
    app.key(key, CONTROL, app.table)
    QApplication.clipboard().setText("new")
    app.key(Qt.Key.Key_V, CONTROL, app.table)
    assert [place for place, name in enumerate(app.column("name")) if name == "new"] == [row]


def test_copied_text_pastes_as_it_was(app, project):
    app.click_cell(1, 0)
    app.key(Qt.Key.Key_C, CONTROL, app.table)
    app.click_cell(4, 0)
    app.key(Qt.Key.Key_V, CONTROL, app.table)
    assert app.column("name")[4] == "+ve"


def test_a_discard_names_its_work_takes_one_and_can_be_undone(app, tmp_path):
    for age, name in enumerate(["new", "old"]):
        (folder := tmp_path / "recovery" / name).mkdir(parents=True)
        Autosave(folder).keep(document_of(*read_pasted(f"x,{name}\n1,2\n2,5\n")), Display())
        os.utime(folder / "work.leastwise", (1e9 - age, 1e9 - age))
    other = Driver()
    line = other.window.recovery
    try:
        assert "2 rows, new from x" in line.text.text()
        QTest.mouseClick(line.discard, LEFT)
        QTest.mouseDClick(line.discard, LEFT)
        assert "old from x" in line.text.text()
        other.wait(line.isEnabled)
        other.push(line.undo)
        assert "new from x" in line.text.text()
        other.wait(line.isEnabled)
        other.push(line.discard)
    finally:
        other.close()
    assert [folder.name for folder in (tmp_path / "recovery").iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are always text")
def test_a_name_that_is_not_utf_8_is_saved_and_kept(app, write, answer, tmp_path):
    app.open(write(TABLE, os.fsdecode(b"caf\xe9.csv")))
    app.type_cell(0, 3, "3")
    app.window.autosaver.keep()
    app.settle()
    assert list(tmp_path.glob("recovery/*/work.leastwise"))
    answer(tmp_path / "p.leastwise")
    app.do("save")
    assert not app.window.isWindowModified()


def test_readings_and_descent_settings_are_saved(app, project):
    predict = app.tab("Predict")
    app.choose(predict.direction, "x from y (calibration)")
    app.enter(predict.fields["y"], "5.1 5.3")
    assert app.window.isWindowModified()
    descent = app.tab("Descent")
    app.push(descent.more)
    app.choose(descent.settings.choices["optimiser"], "Adam")
    descent.settings.close()
    app.enter(descent.rate.field, "0.03")
    app.do("save")
    app.do("new")
    app.open(project)
    assert app.tab("Predict").fields["y"].text() == "5.1 5.3" and predict.direction.value
    app.tab("Descent")
    settings = app.workspace.descent.race.runs[0].settings
    assert (settings.optimiser, settings.rate, app.window.isWindowModified()) == (
        "adam",
        0.03,
        False,
    )


@pytest.mark.parametrize("change", [edits.pin, lambda document: document.excluding(np.array([0]))])
def test_pins_and_exclusions_on_an_example_are_unsaved_work(app, change):
    app.do("example_0")
    app.choose(app.window.model.method, "Ridge")
    assert not app.window.files.modified
    app.workspace.edit("change", change(app.workspace.document))
    assert app.window.files.modified


@pytest.mark.parametrize(
    ("use", "named"),
    [
        (lambda d: edits.add_filter(d, "w", "<", "3", "."), "the filter w < 3"),
        (lambda d: d.with_spec(weights=Name("w")), "the weights"),
        (lambda d: edits.pin(d, name="Other", response=Name("w")), "the pinned model “Other”"),
    ],
)
def test_a_column_that_is_in_use_out_of_sight_is_not_deleted_silently(app, project, use, named):
    app.workspace.edit("use", use(app.workspace.document))
    app.workspace.delete_column("w")
    assert named in app.notice and "w" in app.workspace.document.table.names
    app.push(app.window.notices.remedy)
    assert "w" not in app.workspace.document.table.names


def test_after_cancel_the_tabs_are_not_live(app, project, monkeypatch):
    def endless(*_):
        while not threading.Event().wait(0.005):
            progress.report()

    summary, predict = app.tab("Summary"), app.tab("Predict")
    with monkeypatch.context() as patch:
        patch.setattr(workspace_module, "analyse", endless)
        app.workspace.change_spec(spec=app.workspace.document.spec.under(HUBER))
        app.wait(app.window.status.work.isVisible)
        app.push(app.window.status.cancel)
    assert not summary.isEnabled() and not predict.isEnabled() and "cancelled" in app.notice
    app.push(app.window.notices.remedy)
    assert predict.isEnabled() and app.workspace.analysis.spec.method is HUBER


@pytest.mark.parametrize("asked", [False, True])
def test_everything_holds_notes_and_deleted_rows_only_if_asked(
    app, project, answer, tmp_path, asked
):
    app.click_cell(2, 0)
    app.do("delete")
    if asked:
        app.do("with_notes")
    answer(tmp_path)
    app.do("export_everything")
    folder = tmp_path / "work-results"
    with zipfile.ZipFile(folder / "t.leastwise") as archive:
        assert (b"Smith" in archive.read("project.json")) == asked
    assert ("Smith" in (folder / "report.html").read_text()) == asked
    assert ("Di" in load_project(folder / "t.leastwise")[0].table.values("name")) == asked


def test_the_lasso_path_has_every_term(app, write):
    values = np.random.default_rng(0).normal(size=(140, 121))
    header = ",".join([*(f"c{n}" for n in range(120)), "y"])
    app.open(write("\n".join([header, *(",".join(map(str, row)) for row in values)])))
    app.choose(app.window.model.method, "Ridge")
    app.push(app.window.model.disclosure)
    app.enter(app.window.model.options.formula, "y ~ .")
    paths = [layer for layer in app.tab("Penalty").paths.figure.layers if isinstance(layer, Path)]
    assert len([path for path in paths if not path.dashed]) == 120
