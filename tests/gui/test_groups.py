import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from model.document.switching import with_method
from model.methods.registry import METHODS
from tests.driver import LEFT, PLAIN
from tests.model.test_classes import blobs, outcomes, texts
from tests.model.test_structure import scores


def load(app, write, columns):
    app.open(write(pd.DataFrame(columns).to_csv(index=False)))


def test_pick_a_class_click_points_and_the_regions_follow(app):
    app.add((1, 1), (2, 3))
    app.choose(app.window.model.method, "Linear SVC")
    app.choose(app.window.model.pen, "B (new)")
    app.add((7, 7), (8, 5))
    assert app.column("class") == ["A", "A", "B", "B"]

    def winner():
        return app.canvas.view.regions(np.array([6.0]), np.array([5.0])).argmax()

    assert winner() == 1
    app.drag((2, 3), (7, 4.5))
    app.key(Qt.Key.Key_1)
    app.add((6, 5.5), (6.5, 5), (5.5, 4.5), (6, 4))
    assert winner() == 0
    colour = app.canvas.viewport().grab().toImage().pixelColor(app.at(0.5, 5))
    assert colour.blue() > colour.red() + 10


def test_learning_row_by_row_says_why(app, write):
    load(app, write, blobs(2))
    app.choose(app.window.model.method, "Passive-aggressive")
    tab = app.tab("Steps")
    app.do("step")
    assert "boundary moves" in tab.words.text() and len(app.playback.frames[0].rows) == 1


def test_comparing_five_and_selecting_the_confused_rows(app, write):
    load(app, write, blobs(2))
    app.choose(app.window.model.method, "Naive Bayes")
    assert [row[0] for row in app.tab("Compare five").table.texts()[-2:]] == [
        "Logistic classifier",
        "Always “A”",
    ]
    table = app.tab("Confusion").table
    QTest.mouseClick(
        table, LEFT, PLAIN, QPoint(table.width() - 4, (table.fontMetrics().height() + 5) * 2 + 5)
    )
    kinds = np.array(app.column("kind"))[app.workspace.selection]
    assert set(kinds) == {"B"} and len(kinds) == int(table.texts()[2][2])


def test_a_text_classifier_saved_reopened_and_tried(app, write, answer, tmp_path):
    load(app, write, texts())
    assert "feijão" in app.tab("Terms").table.texts()[1][1]
    answer(tmp_path / "m.json")
    app.do("export_model")
    app.open(tmp_path / "m.json")
    tab = app.tab("Predict")
    app.enter(tab.fields["text"], "muito vento, pouco sol, algum sal")
    prediction, terms = (view.texts() for view in tab.answers.views)
    assert prediction[1] == ["kind", "tempo"] and {row[0] for row in terms[1:]} == {
        "vento",
        "sol",
        "sal",
    }


def test_the_s_curve_and_its_descent(app, write):
    load(app, write, outcomes(0))
    app.choose(app.window.model.method, "Logistic regression")
    app.playback.speed = 100
    app.do("play")
    app.wait(lambda: app.playback.ended)
    app.window.grab()
    assert app.equation.startswith("log odds(y = yes)") and "best fit" in app.notice


def test_k_means_on_clicked_points_plays_and_becomes_a_column(app):
    app.add((1, 1), (2, 1), (8, 8), (9, 8), (5, 1), (5, 2))
    app.choose(app.window.model.method, "k-means clusters")
    app.do("step")
    assert "joins its nearest centre" in app.tab("Steps").words.text()
    app.do("keep_columns")
    assert app.column("cluster") == ["1", "1", "3", "3", "2", "2"]


@pytest.mark.parametrize("source", ["blank", "points", "table"])
def test_every_method_and_every_tab_draws_one_after_the_other(app, write, source):
    if source == "points":
        app.add((1, 1), (2, 3), (4, 3), (7, 8), (9, 7))
    if source == "table":
        load(app, write, {"g": ["u", "v"] * 20, **scores(n=40)})
    for method in [*METHODS.values(), METHODS["ols"]]:
        if method.listed_as:
            app.workspace.edit("", with_method(app.workspace.document, method))
            app.settle()
        else:
            app.choose(app.window.model.method, method.label)
        for place, title in enumerate(app.window.tabs.pages):
            if app.window.tabs.isTabVisible(place):
                app.tab(title)
                app.window.grab()
        assert source != "table" or app.workspace.analysis.model or "be a count" in app.notice


def test_a_reopened_filter_opens_ready_to_predict_and_survives_a_slip(app, answer, tmp_path):
    app.do("example_9")
    answer(tmp_path / "spam.json")
    app.do("export_model")
    app.open(tmp_path / "spam.json")
    assert app.window.tabs.current.title == "Predict"
    equation = app.equation
    app.choose(app.window.model.method, "Linear SVC")
    app.do("undo")
    assert app.equation == equation and app.workspace.analysis.model


def test_space_plays_once_the_steps_tab_is_clicked(app):
    app.add((1, 1), (2, 1), (8, 8), (9, 8), (5, 1), (1, 9))
    app.choose(app.window.model.method, "k-means clusters")
    app.window.activateWindow()
    app.window.model.method.setFocus()
    app.tab("Steps")
    app.key(Qt.Key.Key_Space, widget=QApplication.focusWidget())
    assert app.playback.playing
