"""The controls of a method's tab show the model's settings, and change the ones that they name."""

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSlider
from pytest import approx

from tests.shown.asking import grid, heights
from tests.shown.results import analysed
from tests.shown.samples import blobs

X = np.arange(1, 13.0)
LINE = pd.DataFrame({"x": X, "y": 5 - 2 * X + np.resize([0.2, -0.1, -0.3, 0.1], 12)})


def opened(app, analysis, tab):
    app.workspace.open(analysis, type(app.workspace.display)())
    app.settle()
    return app.tab(tab)


def test_a_parameters_fields_bound_fix_and_free_it(app):
    tab = opened(app, analysed(LINE, "y ~ x", curve="a + b*x", bound={"b": (-9, 7)}), "Parameters")
    a, b = tab.rows.values()
    under = {heading: cell.value for cell, heading, _ in b.cells if heading.startswith("At ")}
    assert under == {"At least": -9, "At most": 7} and tab.release.isVisible()

    def holds(slope):
        shown = a.value.value, b.value.value
        return shown == approx((np.mean(LINE.y - slope * X), slope), abs=2e-3)

    app.enter(b.low, "-1.5")
    assert holds(-1.5) and (b.low.value, b.high.value) == (-1.5, 7)
    app.push(tab.release)
    assert holds(np.polyfit(X, LINE.y, 1)[0]) and not tab.release.isVisible()
    app.enter(b.high, "-2.5")
    assert holds(-2.5) and (b.low.value, b.high.value) == (None, -2.5)
    app.push(b.fixed)
    assert holds(-2.5) and b.fixed.isChecked() and not b.slider.isEnabled()
    app.enter(b.value, "-3")
    assert holds(-3) and a.slider.isEnabled() and not a.fixed.isChecked()


def test_a_parameters_slider_and_its_number_move_my_curve_together(app):
    tab = opened(app, analysed(LINE, "y ~ x", curve="a + b*x"), "Parameters")
    (slope, intercept), (a, b) = np.polyfit(X, LINE.y, 1), tab.rows.values()
    assert (a.slider.value(), b.slider.value()) == (0, 0) and not tab.refit.isVisible()
    b.slider.triggerAction(QAbstractSlider.SliderAction.SliderToMaximum)
    app.settle()
    # At its end, the slider moves the curve by as much as the data's own range.
    reach = np.ptp(LINE.y) / X.max()
    assert (a.value.value, b.value.value) == approx((intercept, slope + reach), abs=2e-3)
    assert heights(app.canvas.figure, X, "mine")[0] == approx(intercept + (slope + reach) * X)
    for share, place in ((-0.5, -0.5), (3, 1), (-3, -1)):
        app.enter(b.value, str(slope + share * reach))
        assert (a.slider.value(), b.slider.value()) == (0, place * b.slider.maximum())
    app.push(tab.refit)
    starts = [each.start for each in app.workspace.document.spec.options.parameters]
    assert starts == approx([intercept, slope - 3 * reach], abs=2e-3)


def test_the_penaltys_slider_field_and_box_agree(app, trial):
    tab = opened(app, analysed(trial, "gain ~ dose + heat", method="lasso"), "Penalty")
    path = app.workspace.analysis.fit.path
    assert tab.automatic.isChecked() and tab.value.value == approx(path.chosen, rel=5e-4)
    app.push(tab.automatic)
    assert app.workspace.document.spec.options.penalty == path.chosen
    # The lasso drops its last term once the penalty is the largest covariance with the response.
    greatest = trial[["dose", "heat"]].corrwith(trial.gain).abs().max() * trial.gain.std(ddof=0)
    app.key(Qt.Key.Key_End, widget=tab.slider)
    assert tab.value.value == approx(greatest, rel=5e-3) and not tab.automatic.isChecked()
    app.key(Qt.Key.Key_Home, widget=tab.slider)
    assert tab.value.value == approx(path.penalties.min(), rel=5e-3) and tab.slider.value() == 0
    app.enter(tab.value, str(np.sort(path.penalties)[20]))
    assert tab.slider.value() == 20
    app.push(tab.automatic)
    assert tab.value.value == approx(path.chosen, rel=5e-4)
    assert [plot.figure.title for plot in (tab.paths, tab.errors)] == [
        plot.accessibleName() for plot in (tab.paths, tab.errors)
    ]


def test_a_classifiers_tables_choose_the_method_and_the_rows_that_are_clicked(app):
    frame = blobs((14, 9), 1.5, ("ash", "elm"))
    tab = opened(app, analysed(frame, "tree ~ girth + height", method="naive-bayes"), "five")
    for row, label in ((1, "Linear SVC"), (5, "Linear SVC")):
        tab.table.row_clicked.emit(row)
        app.settle()
        assert grid(tab.table).labels[tab.table.marked] == label
        assert app.workspace.analysis.method.label == label
    tab = app.tab("Confusion")
    assert all(plot.figure.title == plot.accessibleName() for plot in tab.plots)
    table = grid(tab.table)
    for true, predicted in np.ndindex(2, 2):
        tab.table.cell_clicked.emit(true, predicted)
        chosen = list(frame.tree[app.workspace.selection])
        assert chosen == [table.labels[true]] * int(table.cells[true][predicted])
    assert not app.window.tabs.pages["terms"].applies()
