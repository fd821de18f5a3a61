"""From a wide table to a checked model and scored rows, with the mouse."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from gui.dialogs.predictions import PredictionsDialog
from tests.driver import LEFT, PLAIN
from tests.model.test_counts import visits
from tests.model.test_trust import plots


def click_item(app, view, name, across=60, button=LEFT):
    (item,) = view.findItems(name, Qt.MatchFlag.MatchExactly)
    at = view.visualItemRect(item).topLeft() + QPoint(across, 10)
    QTest.mouseClick(view.viewport(), button, PLAIN, at)
    app.settle()
    return at


@pytest.fixture
def explain(app, write):
    def explain(frame, response, *ticked):
        app.open(write(frame.to_csv(index=False)), answer=False)
        assert app.window.tabs.current.key == "overview" and not app.workspace.analysis.model
        click_item(app, app.window.tabs.current.cards, response)
        for name in ticked:
            click_item(app, app.window.table.strengths, name, 12)

    return explain


def test_one_click_fits_the_strongest_and_the_list_plots_and_adds(app, explain):
    explain(frame := plots(), "y")
    listed, workspace = app.window.table.strengths, app.workspace
    assert workspace.document.spec.predictors == ["x"] == [listed.item(0).text()]
    click_item(app, listed, "z")
    assert workspace.document.spec.predictors == ["z"]
    click_item(app, listed, "soil", 12)
    click_item(app, listed, "x")
    assert workspace.document.spec.predictors == ["z", "soil", "x"]
    assert app.canvas.figure.x_axis.title == "x"
    whole, less = (
        smf.ols(text, frame).fit().rsquared for text in ("y ~ z + soil + x", "y ~ z + soil")
    )
    assert f"would cost {whole - less:.1%}" in listed.item(0).toolTip()
    for _step in range(4):
        app.do("undo")
    assert app.window.tabs.current.key == "overview"


def test_a_narrow_table_is_not_asked_about_and_a_last_column_of_two_classes_is_logistic(app, write):
    frame = visits().assign(passed=lambda t: t.won.map({0: "no", 1: "yes"}))
    app.open(write(frame[["x", "z", "count"]].to_csv(index=False)), answer=False)
    assert app.equation.startswith("count =") and app.table.isVisible()
    app.open(write(frame[["x", "passed"]].to_csv(index=False)), answer=False)
    assert app.equation.startswith("log odds(passed = yes) =")


def test_dragging_a_predictor_moves_the_prediction_and_the_other_plots(app, explain):
    explain(frame := plots(), "y", "dose")
    tab, peer = app.tab("Effects"), smf.ols("y ~ x + dose", frame).fit()
    height = sum(tab.plots[0].frame.ranges[1]) / 2
    app.drag((5, height), (8, height), plot=tab.plots[0])
    app.click(2, height, plot=tab.plots[1])
    along, levels = tab.effects.effects
    assert along.at == approx(8, abs=0.05) and levels.said == "dose = mix 100"
    expected = peer.predict(pd.DataFrame({"x": along.at, "dose": levels.axis.levels}))
    assert levels.heights[0] == approx(expected)
    assert float(tab.prediction.text().split()[2].rstrip(",")) == approx(expected[2], abs=0.05)
    app.key(Qt.Key.Key_Left, widget=tab.plots[1])
    assert tab.effects.effects[1].said == "dose = mix 15"
    app.push(tab.typical)
    assert tab.effects.effects[0].at == approx(frame.x.mean())


def test_a_classifier_has_effects_too(app, explain):
    explain(plots(), "dose", "z")
    assert app.window.model.method.currentText() == "Logistic regression"
    effects = app.tab("Effects").effects
    assert effects.effects[0].heights.sum(axis=0) == approx(1) and len(effects.classes) == 3


def test_groups_set_the_reference_and_the_order(app, explain):
    explain(frame := plots(), "y")
    click_item(app, app.window.table.strengths, "dose")
    tab, means = app.tab("Groups"), frame.groupby("dose").y.mean()
    assert tab.sheets.views[0].sheet.values() == approx(means.to_dict())
    app.choose(tab.reference, "mix 100")
    assert app.workspace.analysis.model.estimates[0][1] == approx(means["mix 100"])
    app.choose(tab.order, "By mean")
    assert list(app.canvas.figure.x_axis.levels) == list(means.sort_values().index)


def test_the_threshold_is_dragged_and_a_cells_rows_are_shown_alone(app, explain):
    explain((frame := visits())[["x", "z", "g", "years", "won"]], "won")
    tab, chances = app.tab("Threshold"), smf.logit("won ~ x", frame).fit(disp=0).predict()
    app.drag((0.6, 0.8), (0.15, 0.35), plot=tab.plot)
    threshold = app.workspace.document.spec.options.threshold
    counts = pd.crosstab(frame.won, chances > threshold).to_numpy()
    assert counts[0, 1] / counts[0].sum() == approx(0.15, abs=0.07)
    assert [row[1:] for row in tab.table.texts()[1:]] == counts.astype(str).tolist()
    assert f"finds {counts[1, 1] / counts[1].sum():.0%} of “1”" in tab.words.text()
    tab.table.cell_clicked.emit(0, 1)
    app.settle()
    app.push(app.window.table.alone)
    mistaken = frame.x[(frame.won == 0) & (chances > threshold)].tolist()
    assert app.column("x") == approx(mistaken) and app.workspace.analysis.model.n == len(frame)
    numbers = [app.table.cells.headerData(n, Qt.Orientation.Vertical) for n in range(len(mistaken))]
    assert numbers == [str(row + 1) for row in frame.index[frame.x.isin(mistaken)]]
    app.push(app.window.table.alone)
    app.push(app.window.table.whole)
    assert len(app.column("x")) == len(frame) and app.table.width() > 900


def test_counts_from_the_remedy_to_an_exposure(app, explain):
    explain((frame := visits())[["x", "z", "g", "years", "wide"]], "wide")
    click_item(app, app.window.table.strengths, "x")
    for method in ("poisson", "negative-binomial"):
        remedies = (each.remedy for each in app.workspace.analysis.notices if each.remedy)
        app.workspace.apply_remedy(next(r for r in remedies if r.changes == {"key": method}))
        app.settle()
    app.push(app.window.model.disclosure)
    click_item(app, app.window.table.strengths, "years", 12)
    app.choose(app.window.model.options.roles["exposure"], "years")
    assert app.workspace.document.spec.explanatory == ["x"]
    for _twice in range(2):
        click_item(app, app.window.table.strengths, "years", 12)
    peer = smf.negativebinomial("wide ~ x", frame, exposure=frame.years).fit(disp=0)
    assert app.workspace.analysis.model.plain_coefficients == approx(peer.params[:2], rel=1e-3)
    app.choose(app.window.model.method, "Least squares")
    assert app.workspace.document.spec.predictors == ["x"]


def test_a_spline_and_clusters_are_chosen_and_the_formula_completes_names(app, explain):
    explain(plots().rename(columns={"soil": "kind of soil"}), "y")
    app.push(app.window.model.disclosure)
    options = app.window.model.options
    app.choose(options.bend, "a spline")
    field, height = options.formula, options.formula.height()
    assert field.text() == "y ~ spline(x, 4)"
    app.key(Qt.Key.Key_End, widget=field)
    QTest.keyClicks(field, " + z + dose + soi")
    QTest.keyClick(field.completer.popup(), Qt.Key.Key_Tab)
    app.key(Qt.Key.Key_Return, widget=field)
    assert app.workspace.document.spec.predictors == ["x", "z", "dose", "kind of soil"]
    assert field.height() > height and not field.verticalScrollBar().maximum()
    app.choose(options.roles["cluster"], "dose")
    assert any("clustered by dose" in each.text for each in app.workspace.analysis.notices)


def test_a_columns_menu_takes_the_month(app, explain):
    explain(frame := plots(), "y")

    def choose():
        menu = QApplication.activePopupWidget()
        (action,) = (each for each in menu.actions() if each.text() == "Take the month")
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())

    listed = app.window.table.strengths
    at = click_item(app, listed, "day", button=Qt.MouseButton.RightButton)
    QTimer.singleShot(0, choose)
    listed.customContextMenuRequested.emit(at)
    app.wait(lambda: "month" in app.workspace.analysis.spec.predictors)
    expected = smf.ols("y ~ x + C(day.dt.month)", frame).fit().rsquared
    assert app.workspace.analysis.errors["r2"] == approx(expected)


def test_a_file_with_other_headers_is_matched_up(app, explain, answer, write):
    explain(frame := plots(), "y", "soil")
    new = write("ground,other,amount\nsand,1,2.5\nclay,2,7\n", "new.csv")

    def match(dialog):
        assert [dialog.choices["x"].itemText(n) for n in range(2)] == ["other", "amount"]
        app_choices = (dialog.choices["x"], "amount"), (dialog.choices["soil"], "ground")
        for choice, text in app_choices:
            QTest.keyClicks(choice, text)
        dialog.accept()

    tab = app.tab("Predict")
    answer(new, match)
    app.push(tab.open)
    app.wait(lambda: tab.findChild(PredictionsDialog))
    dialog = tab.findChild(PredictionsDialog)
    found = [float(dialog.preview.item(row, 0).text()) for row in range(2)]
    dialog.reject()
    rows = pd.DataFrame({"x": [2.5, 7], "soil": ["sand", "clay"]})
    assert found == approx(np.array(smf.ols("y ~ x + soil", frame).fit().predict(rows)), rel=1e-5)


def test_models_of_any_kind_stand_in_one_list(app, explain):
    explain(plots(), "y")
    tab = app.tab("Compare")
    app.push(tab.pin)
    app.choose(app.window.model.method, "Naive Bayes")
    tab = app.tab("Compare")
    assert [row[1:3] for row in tab.others.texts()[1:]] == [
        ["Least squares", "120"],
        ["Naive Bayes", "120"],
    ]
    QTest.mouseClick(tab.others, LEFT, PLAIN, QPoint(10, 28))
    app.settle()
    assert app.equation.startswith("y =") and tab.others.texts()[1][1] == "Naive Bayes"


def test_the_formula_comes_to_rest_at_every_length_and_shows_all_of_itself(app, explain):
    explain(plots(), "y", "soil")
    app.push(app.window.model.disclosure)
    field, bar = app.window.model.options.formula, app.window.side.verticalScrollBar()
    for _step in range(4):  # to where one more line brings the panel's scroll bar
        spare = app.window.side.viewport().height() - app.window.side.widget().sizeHint().height()
        app.window.resize(1280, app.window.height() - spare + 5)
        app.settle()
    for length in range(20, 70):
        field.setPlainText("y ~ " + ("ab + c " * 12)[:length])
        seen = set()
        for turn in range(12):
            QApplication.processEvents()
            seen |= {(field.size().toTuple(), bar.isVisible())} if turn > 5 else set()
        assert len(seen) == 1 and not field.verticalScrollBar().maximum(), length
