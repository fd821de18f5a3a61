import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from pytest import approx

from tests.driver import LEFT, PLAIN
from tests.helpers import estimates

X = np.linspace(0.5, 10, 20)


@pytest.fixture
def app(app, write):
    rows = (
        f"{x},{'ab'[i % 2]},{(4 + 2 * (i % 2)) * x / (2 + x) + 0.02 * (-1) ** (i // 2)}"
        for i, x in enumerate(X)
    )
    app.open(write("conc,state,rate\n" + "\n".join(rows)))
    app.choose(app.window.model.method, "Non-linear curve")
    app.choose(app.window.model.curve.library, "Michaelis-Menten")
    return app


def test_a_curve_for_each_group_without_typing_a_number_and_back(app):
    app.choose(app.window.model.colour, "state")
    app.push(app.window.model.separate)
    assert estimates(app.workspace.analysis) == approx([4, 2, 6, 2], rel=0.02)
    tab = app.tab("Predict")
    app.choose(tab.direction, "conc from rate (calibration)")
    app.choose(tab.fields["state"], "b")
    app.enter(tab.fields["rate"], "3")
    assert tab.answers.views[0].sheet.rows[0][1][0] == approx(2, rel=0.02)


def test_a_slider_moves_my_curve_and_its_squares_then_fixes_it(app):
    tab, (top, _) = app.tab("Parameters"), estimates(app.workspace.analysis)
    app.key(Qt.Key.Key_PageUp, widget=tab.rows["Km"].slider)
    half = app.workspace.display.my_values[1]
    assert app.workspace.owner == "mine"
    assert app.window.results.sums.sums["mine"] == approx(
        np.sum((app.column("rate") - top * X / (half + X)) ** 2)
    )
    app.push(tab.rows["Km"].fixed)
    assert app.workspace.analysis.model.fixed == approx({"Km": half}, rel=1e-3)


def test_typing_an_equation_and_dragging_a_point(app):
    app.enter(app.window.model.curve.equation, "a*conc^b")
    app.do("edit_points")
    before, y = estimates(app.workspace.analysis), app.column("rate")[19]
    app.press(10, y)
    app.move((10, y - 2))
    app.settle()
    during = estimates(app.workspace.analysis)
    app.release((10, y - 2))
    assert during[1] < before[1] and during == approx(estimates(app.workspace.analysis), rel=1e-5)


def test_a_suggestion_is_one_click_from_being_fitted(app):
    app.push(app.window.model.curve.suggest)
    table = app.window.tabs.current.table
    QTest.mouseClick(table, LEFT, PLAIN, QPoint(20, (table.fontMetrics().height() + 5) * 3 + 5))
    app.settle()
    assert app.window.model.curve.library.currentText() == table.texts()[3][0]


def test_the_solver_plays_on_the_surface(app):
    app.playback.speed = 100
    app.do("play")
    app.wait(lambda: app.playback.ended)
    app.push(app.window.tabs.descent.tilt)
    app.window.grab()
    assert "reached the best fit" in app.notice and app.playback.trace.runs[0].label == "The solver"
