import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from tests.driver import LEFT, PLAIN
from tests.helpers import estimates
from tests.model.test_regression import data


@pytest.fixture
def app(app, write):
    app.open(write(pd.DataFrame(data(0)).to_csv(index=False)))
    app.push(app.window.model.disclosure)
    return app


def tick(app, name):
    picker = app.window.model.predictors
    app.push(picker.add)
    (item,) = picker.list.findItems(name, Qt.MatchFlag.MatchExactly)
    QTest.mouseClick(picker.list.viewport(), LEFT, PLAIN, picker.list.visualItemRect(item).center())
    QApplication.activePopupWidget().close()
    app.settle()


def test_ticks_and_the_formula_stay_in_step(app):
    options = app.window.model.options
    tick(app, "b")
    assert (
        options.formula.text() == "y ~ a + b" and "adjusted for b" in app.canvas.figure.y_axis.title
    )
    app.enter(options.formula, "y ~ a*g + log(w)")
    assert app.window.model.predictors.chosen == ["a", "g", "w"] and app.canvas.view.lines == 3
    tick(app, "g")
    assert options.formula.text() == "y ~ a + log(w)"
    assert not app.window.commands["edit_points"].isEnabled()
    app.do("against_predicted")
    assert app.canvas.figure.x_axis.title == "predicted y"


def test_a_mistake_is_pointed_at_and_the_last_fit_stays_marked(app):
    formula, before = app.window.model.options.formula, app.equation
    app.enter(formula, "y ~ aa + b")
    assert formula.textCursor().selectedText() == "aa" and "nearest is “a”" in app.notice
    app.wait(lambda: not app.window.results.isEnabled())
    assert app.equation == before
    app.enter(formula, "y ~ b")
    assert app.window.results.isEnabled() and app.equation.endswith("× b")


def test_raising_the_degree_shows_over_fitting(app):
    options = app.window.model.options
    app.choose(options.declared.fields["test"], "30%")
    app.choose(options.declared.fields["folds"], "5-fold")
    first = app.sheets[1].sheet.rows[-1][1]
    app.key(Qt.Key.Key_End, widget=options.degree)
    train, test, validated = app.sheets[1].sheet.rows[-1][1]
    assert "¹⁵" in app.equation and train < first[0] and test > first[1] and validated > first[2]


def test_weights_bands_and_colours_draw(app):
    app.choose(app.window.model.options.weights, "SD in w")
    app.choose(app.window.model.colour, "g")
    app.push(app.window.model.separate)
    app.do("bands")
    app.window.grab()
    assert app.window.model.options.formula.text() == "y ~ a + g + a:g"
    assert np.diff(app.canvas.view.points.bars, axis=0)[0] == approx(2 * data(0)["w"])
    assert [type(layer).__name__ for layer in app.canvas.figure.layers].count("Bands") == 3


def test_diagnostics_are_linked_and_follow_a_drag(app):
    plot = app.tab("Diagnostics").plots[0]
    worst = int(plot.view.points.y.argmax())
    app.click(plot.view.points.x[worst], plot.view.points.y[worst], plot=plot)
    assert app.workspace.selection.tolist() == [worst] and app.table.currentIndex().row() == worst
    app.do("edit_points")
    x, y = app.column("a")[worst], app.column("y")[worst]
    app.press(x, y)
    app.move((x, y - 6))
    app.settle()
    assert (
        plot.view.points.y[worst] == approx(app.workspace.analysis.fit.residuals[worst])
        and plot.view.points.y.argmax() != worst
    )
    app.release((x, y - 6))


def test_the_penalty_slider(app):
    app.enter(app.window.model.options.formula, "y ~ a + b + w")
    app.choose(app.window.model.method, "Lasso")
    tab = app.tab("Penalty")
    assert tab.automatic.isChecked() and len(app.sheets[0].texts()[0]) == 2
    app.key(Qt.Key.Key_End, widget=tab.slider)
    assert (
        estimates(app.workspace.analysis)[1:] == approx([0, 0, 0], abs=0.01)
        and not tab.automatic.isChecked()
    )


def test_pinning_and_comparing(app):
    tab = app.tab("Compare")
    app.push(tab.pin)
    tick(app, "b")
    (_, first), (_, second) = tab.table.sheet.rows
    assert second[2] > first[2] and second[-2] < first[-2]
    assert ("Model 1", 6, "dashes") in app.canvas.figure.legend
    app.choose(tab.active, "Model 1")
    assert app.window.model.predictors.chosen == ["a"]


def test_predicting_both_ways_and_from_a_saved_model(app, answer, tmp_path):
    a, b = estimates(app.workspace.analysis)
    answer(tmp_path / "m.json")
    app.do("export_model")
    app.do("new")
    app.open(tmp_path / "m.json")
    tab = app.tab("Predict")
    assert not app.column("a") and app.canvas.view.curve
    app.enter(tab.fields["a"], "40")
    assert (
        tab.answers.views[0].sheet.rows[0][1][0] == approx(a + 40 * b)
        and "extrapolation" in tab.word.text()
    )
    app.choose(tab.direction, "a from y (calibration)")
    app.enter(tab.fields["y"], "22 24")
    assert tab.answers.views[0].sheet.rows[0][1][0] == approx((23 - a) / b)


def test_predicting_a_table(app, answer, write, tmp_path):
    answer(write("a\n1\n2\n", "new.csv"), lambda dialog: dialog.accept(), tmp_path / "out.csv")
    app.push(app.tab("Predict").open)
    app.wait(lambda: (tmp_path / "out.csv").exists() and not QApplication.activeModalWidget())
    a, b = estimates(app.workspace.analysis)
    assert pd.read_csv(tmp_path / "out.csv").predicted.tolist() == approx([a + b, a + 2 * b])


def test_the_summary_and_the_working(app):
    app.push(app.window.results.disclosure)
    app.push(app.window.results.full)
    assert [view.sheet.title for view in app.window.tabs.current.tables.views] == [
        "Coefficients",
        "ANOVA (type II)",
    ]
    assert (
        app.tab("Working")
        .steps["Slope"]
        .text()
        .endswith(f"{estimates(app.workspace.analysis)[1]:.6g}")
    )
