import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from tests.driver import CONTROL, LEFT, PLAIN, SHIFT, axis_labels
from tests.helpers import CUSTOMERS, estimates

POINTS = (2, 2), (4, 6), (6, 4), (8, 8)


def follows_the_table(app):
    slope, intercept = np.polyfit(app.column("x"), app.column("y"), 1)
    return (
        estimates(app.workspace.analysis) == approx([intercept, slope])
        and len(said := app.equation.replace("−", "-").split()) == 7
        and float(said[3] + said[4]) == approx(slope, abs=0.01)
    )


def test_clicks_add_rounded_points_and_the_axes_hold_still(app):
    frame = app.canvas.frame
    app.add(*POINTS)
    assert app.column("x") == approx([2, 4, 6, 8], abs=0.03)
    assert all(value == round(value, 2) for value in app.column("y"))
    assert follows_the_table(app)
    assert app.canvas.frame == frame


def test_the_view_box_agrees_with_what_is_drawn(app):
    position = app.canvas.getViewBox().mapSceneToView(app.canvas.mapToScene(app.at(3, 7)))
    assert (position.x(), position.y()) == approx((3, 7), abs=0.05)


def test_a_drag_refits_live_and_is_one_undo_step(app):
    app.add(*POINTS)
    before = app.equation, app.metrics
    app.press(8, 8)
    for y in (7, 5, 1):
        app.move((8, y))
        app.settle()
        assert app.column("y")[3] == approx(y, abs=0.06) and follows_the_table(app)
    assert app.metrics != before[1]
    app.release((8, 1))
    after = app.equation
    app.key(Qt.Key.Key_Z, CONTROL)
    assert (app.equation, app.metrics) == before
    app.do("redo")
    assert app.equation == after


def test_escape_cancels_a_drag(app):
    app.add(*POINTS)
    before = app.equation
    app.press(8, 8)
    app.move((8, 1))
    app.key(Qt.Key.Key_Escape)
    app.release((8, 1))
    assert (app.equation, app.workspace.history.count()) == (before, 4)


def test_a_double_click_adds_one_point(app):
    QTest.mouseDClick(
        app.window.windowHandle(), LEFT, PLAIN, app.canvas.mapTo(app.window, app.at(5, 5))
    )
    app.settle()
    assert len(app.column("x")) == 1


def test_select_delete_and_clear(app):
    app.add(*POINTS)
    app.click(2, 2)
    assert app.workspace.selection.tolist() == [0]
    app.click(9, 1)
    assert (len(app.workspace.selection), len(app.column("x"))) == (0, 4)
    app.drag((3, 9), (7, 1), SHIFT)
    app.key(Qt.Key.Key_Delete)
    assert app.column("x") == approx([2, 8], abs=0.03)
    app.do("clear")
    assert (app.column("x"), app.equation) == ([], "")
    app.do("undo")
    app.do("undo")
    assert len(app.column("x")) == 4


def test_right_click_excludes(app):
    app.add(*POINTS)
    at = app.at(8, 8)
    QApplication.sendEvent(
        app.canvas.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
    )
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(menu.actions()[0]).center())
    app.settle()
    slope = np.polyfit(app.column("x")[:3], app.column("y")[:3], 1)[0]
    assert estimates(app.workspace.analysis)[1] == approx(slope)
    assert "1 row is excluded" in app.notice


def test_hovering_lights_the_row(app):
    app.add(*POINTS)
    app.move((4, 6), Qt.MouseButton.NoButton)
    assert app.workspace.hovered == 1
    assert dict(app.canvas.facts(1)).keys() == {"row", "x", "y", "predicted", "residual"}


def test_pan_and_home(app):
    app.add(*POINTS)
    app.drag((1, 9), (3, 9))
    assert app.canvas.frame.ranges[0] == approx((-2, 8), abs=0.05)
    app.key(Qt.Key.Key_Home)
    (low, high), _ = app.canvas.frame.ranges
    assert 1 < low < 2 and 8 < high < 9 and len(app.column("x")) == 4


def test_stray_gestures_leave_measured_data_alone(app, write):
    app.open(write(CUSTOMERS))
    before = app.workspace.document
    app.drag((32, 40_000), (33, 42_000))
    app.click(30, 45_000)
    assert app.workspace.document is before
    app.push(app.window.notices.remedy)
    app.click(30, 45_000)
    assert np.isnan(app.column("id")[4])
    assert "1 row added or changed" in app.notice and "1 row" in app.canvas.figure.caption
    app.push(app.window.notices.remedy)
    assert app.equation == "spend = 27108 + 451 × age"


def test_typing_into_the_table(app):
    for row, (x, y) in enumerate([("1", "1,000"), ("2", "3000")]):
        app.type_cell(row, 0, x)
        app.type_cell(row, 1, y)
    assert app.equation == "y = −1000 + 2000 × x"
    assert app.canvas.frame.ranges[1][1] > 3000
    app.type_cell(0, 1, "many")
    assert "“many” is not a number" in app.notice and app.column("y") == [1000, 3000]


def test_choosing_columns(app, write):
    app.open(write(CUSTOMERS))
    app.choose(app.window.model.response, "age")
    assert app.equation.startswith("age = ") and app.equation.endswith("× spend")
    assert app.canvas.frame.ranges[1][1] < 100


def test_my_line_with_the_best_hidden(app):
    app.add(*POINTS)
    app.do("best")
    app.do("my_line")
    line = app.workspace.display.my_line
    app.drag((line.x2, line.y2), (8, 9))
    line = app.workspace.display.my_line
    x = np.array(app.column("x"))
    y = np.array(app.column("y"))
    assert line.y2 == approx(9, abs=0.05)
    assert app.window.results.sums.sums == approx({"mine": np.sum((y - line(x)) ** 2)})
    assert len(app.sheets) == 1 and not follows_the_table(app)
    app.push(app.window.results.reveal)
    app.do("mean")
    assert app.window.results.sums.sums["mean"] == approx(np.sum((y - y.mean()) ** 2))
    assert app.workspace.owner == "mean" and follows_the_table(app)


@pytest.mark.parametrize("size", [(1280, 720), (1100, 900)])
def test_squares_are_square_on_screen(app, size):
    app.window.resize(*size)
    app.do("tabs_panel")
    app.settle()
    app.add((2, 2), (5, 8), (8, 2))
    image, top = app.canvas.viewport().grab().toImage(), app.at(5, 8)
    side = app.at(5, 4).y() - top.y()

    def tinted(dx, dy):
        colour = image.pixelColor(top + QPoint(dx, dy))
        return colour.red() - colour.blue() > 15

    across = [dx for dx in range(-2 * side, 2 * side) if tinted(dx, 20)]
    assert len(across) == approx(side, abs=3)


def test_a_lone_outlier_among_many_is_seen_and_can_be_clicked(app, write):
    rows = np.vstack([np.random.default_rng(0).normal(size=(20_000, 2)), [9, -9]])
    app.open(write("x,y\n" + "\n".join(f"{x},{y}" for x, y in rows)))
    colour = app.canvas.viewport().grab().toImage().pixelColor(app.at(9, -9))
    assert colour.blue() - colour.red() > 30
    app.click(9, -9)
    assert app.workspace.selection.tolist() == [20_000]
    assert (
        app.table.viewport()
        .rect()
        .contains(app.table.visualRect(app.table.cells.index(20_000, 0)).center())
    )


@pytest.mark.parametrize(
    "rows",
    [
        "1,1",
        "1,1\n1,2",
        "1,7\n2,7\n3,7",
        "1,inf\n2,\n3,4\n5,6",
        "1700000000,1\n1700000001,3\n1700000002,4",
        "1e-12,2e-12\n2e-12,1e-12\n4e-12,5e-12",
        "1e12,1e12\n2e12,4e12\n3e12,3e12",
        "2020-01-01,1\n2020-03-01,2\n2021-01-01,4",
        "10:00,1\n10:30,3\n11:45,4",
    ],
)
def test_awkward_data_draws_and_plays(app, write, rows):
    app.open(write("x,y\n" + rows))
    app.do("mean")
    app.do("my_line")
    if app.playback.trace:
        app.do("step")
    app.window.grab()
    labels = axis_labels(app.canvas, "bottom")
    shown = str([app.equation, app.metrics, app.sheets[0].texts(), labels])
    assert "nan" not in shown and len(labels) > 1


def test_double_clicking_an_axis_sets_its_name_and_range(app, answer):
    app.add(*POINTS)

    def fill(dialog):
        dialog.name.setText("<b>load</b>")
        dialog.high.setText("20")
        dialog.accept()

    answer(fill)
    QTest.mouseDClick(app.canvas.viewport(), LEFT, PLAIN, app.at(5, 0) + QPoint(0, 12))
    app.settle()
    assert app.equation.endswith("× <b>load</b>") and app.canvas.frame.ranges[0] == (0, 20)
