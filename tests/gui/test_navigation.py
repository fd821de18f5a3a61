"""Panning, zooming, and dragging the legend and the handles."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from gui.plots.export import Page, image_of
from gui.theme import LIGHT
from model.document import edits
from tests.driver import LEFT, PLAIN, SHIFT, axis_labels

POINTS = (2, 2), (4, 6), (6, 4), (8, 8)


def ranges(app):
    return np.array(app.canvas.getViewBox().viewRange())


def pull(app, start, by, release=True):
    QTest.mousePress(app.canvas.viewport(), LEFT, PLAIN, start)
    app.move(start + by / 2)
    app.move(start + by)
    if release:
        app.release(start + by)


def choose_from_menu(app, text):
    at = app.at(5, 1)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
    QTest.mousePress(app.canvas.viewport(), Qt.MouseButton.RightButton, PLAIN, at)
    QApplication.sendEvent(app.canvas.viewport(), event)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
    QTest.mouseRelease(app.window, Qt.MouseButton.RightButton)
    app.settle()


@pytest.fixture
def legend(app):
    app.add(*POINTS)
    app.do("mean")
    return app.canvas.chart.legend


def middle(item):
    return item.sceneBoundingRect().center().toPoint()


def test_the_view_box_owns_the_ranges(app):
    app.canvas.getViewBox().setRange(xRange=(100, 200), yRange=(-1, 1), padding=0)
    assert app.canvas.frame.ranges == app.canvas.figure.ranges == ((100, 200), (-1, 1))
    assert all(100 <= float(text) <= 200 for text, _ in axis_labels(app.canvas, "bottom"))
    app.click(150, 0.5)
    assert app.column("x") == approx([150], abs=0.5)
    assert app.canvas.frame.ranges == ((100, 200), (-1, 1))


def test_the_wheel_zooms_about_the_pointer(app):
    app.wheel(app.at(2, 6), up=120)
    assert ranges(app) == approx(np.array([[0.3, 8.8], [0.9, 9.4]]), abs=0.02)
    assert np.array(app.workspace.display.ranges) == approx(ranges(app))


@pytest.mark.parametrize(("which", "outside"), [(0, QPoint(0, 12)), (1, QPoint(-12, 0))])
def test_over_an_axis_only_that_axis_zooms_and_pans(app, which, outside):
    at = app.at(*[(5, 0), (0, 5)][which]) + outside
    app.wheel(at, up=120)
    assert ranges(app)[which] == approx([0.75, 9.25], abs=0.02)
    moved = 40 * app.canvas.frame.pixel[which]
    pull(app, at, QPoint(-40, 40))
    assert ranges(app)[which] == approx(np.array([0.75, 9.25]) + moved, abs=0.02)
    assert ranges(app)[1 - which].tolist() == [0, 10]


@pytest.mark.parametrize(
    ("turn", "pixels"),
    [
        ({"across": -120}, 40),
        ({"across": 30, "up": 4, "pixels": (15, 2)}, -15),
        ({"up": -120, "modifiers": SHIFT}, 40),
    ],
)
def test_scrolling_sideways_pans(app, turn, pixels):
    moved = pixels * app.canvas.frame.pixel[0]
    app.wheel(app.at(5, 5), **turn)
    assert ranges(app) == approx(np.array([[moved, 10 + moved], [0, 10]]))


def test_a_pinch_zooms_about_the_fingers(app):
    app.pinch(app.at(2, 6), 1.0)
    assert ranges(app) == approx(np.array([[1, 6], [3, 8]]), abs=0.03)
    app.pinch(app.at(2, 6), -0.5)
    assert ranges(app) == approx(np.array([[0, 10], [0, 10]]), abs=0.06)


def test_escape_undoes_a_pan_and_forgets_a_press(app):
    pull(app, app.at(5, 5), QPoint(60, 30), release=False)
    assert ranges(app)[0, 0] < -0.5
    app.key(Qt.Key.Key_Escape)
    app.move((9, 9))
    app.release((9, 9))
    app.press(3, 3)
    app.key(Qt.Key.Key_Escape)
    app.release((3, 3))
    assert (ranges(app).tolist(), app.column("x")) == ([[0, 10], [0, 10]], [])


def test_a_click_that_slips_adds_its_point_even_after_a_menu(app):
    choose_from_menu(app, "Show all")
    pull(app, app.at(3, 7), QPoint(2, 2))
    assert app.column("x") + app.column("y") == approx([3, 7], abs=0.03)


@pytest.mark.parametrize(("start", "step"), [(1e15, 64), (0, 1e-15), (0, 1e200), (-2e15, 64)])
def test_gestures_work_at_extreme_ranges(app, start, step):
    app.canvas.move_to(((start, start + 10 * step),) * 2)
    app.canvas.grab()
    spot = start + 4 * step
    before = app.at(spot, spot)
    pull(app, before, QPoint(50, 20))
    assert (app.at(spot, spot) - before - QPoint(50, 20)).manhattanLength() <= 1
    app.wheel(app.at(spot, spot), up=120)
    assert np.diff(ranges(app)).ravel() / step == approx([8.5, 8.5], rel=0.01)


@pytest.mark.parametrize("turn", [120_000, -120_000])
def test_zooming_without_end_stays_drawable(app, turn):
    app.add(*POINTS)
    for _ in range(6):
        app.wheel(app.at(5, 5) if turn > 0 else QPoint(200, 100), up=turn)
        app.canvas.grab()
    assert np.isfinite(ranges(app)).all() and (np.diff(ranges(app)) > 0).all()


def test_a_handle_follows_the_view_and_can_be_dragged_near_1e15(app, write):
    app.open(write("x,y\n" + "\n".join(f"{10**15 + 100 * x},{y}" for x, y in POINTS)))
    app.do("my_line")
    app.wheel(app.at(1e15 + 500, 5), up=-120)
    line, handle = app.workspace.display.my_line, app.canvas.handles[1]
    assert (middle(handle) - app.at(line.x2, line.y2)).manhattanLength() <= 1
    to = app.at(1e15 + 700, 7)
    pull(app, middle(handle), to - middle(handle))
    line = app.workspace.display.my_line
    assert (line.x2 - 1e15, line.y2) == approx((700, 7), rel=0.01)
    assert (middle(handle) - to).manhattanLength() <= 1


def test_a_click_on_a_handle_or_the_legend_adds_no_point(app, legend):
    app.do("my_line")
    for item in (legend, *app.canvas.handles):
        QTest.mouseClick(app.canvas.viewport(), LEFT, PLAIN, middle(item))
    app.settle()
    assert len(app.column("x")) == 4


def test_the_legend_is_dragged_and_stays_through_edits(app, legend):
    home, before = middle(legend), ranges(app).tolist()
    pull(app, home, QPoint(200, 90))
    app.add((9, 1))
    assert (middle(legend), ranges(app).tolist()) == (home + QPoint(200, 90), before)
    pull(app, middle(legend), QPoint(-50, 30), release=False)
    app.key(Qt.Key.Key_Escape)
    app.release(home)
    assert middle(legend) == home + QPoint(200, 90)
    choose_from_menu(app, "Put the legend back")
    assert middle(legend) == home


def test_the_legend_stays_within_the_plot_and_is_exported_where_it_is(app, legend):
    def ink_in_the_corner():
        image = image_of(app.canvas.figure, Page(dpi=192))
        return any(
            image.pixelColor(x, y) == LIGHT.colour("fit")
            for x in range(image.width() * 3 // 4, image.width())
            for y in range(image.height() * 3 // 4, image.height())
        )

    assert not ink_in_the_corner()
    pull(app, middle(legend), QPoint(3000, 3000))
    app.window.resize(1100, 800)
    app.settle()
    gap = app.canvas.frame.rect.bottomRight() - legend.sceneBoundingRect().bottomRight()
    assert gap.manhattanLength() < 1 and ink_in_the_corner()


def test_another_table_starts_with_the_legend_in_its_corner(app, legend, write):
    pull(app, middle(legend), QPoint(200, 90))
    assert app.canvas.figure.legend_at
    app.window.files.may_discard = lambda: True
    app.open(write("x,y\n1,2\n2,3\n3,5"))
    assert app.canvas.figure.legend_at is None


def test_a_project_reopens_with_the_legend_where_it_was(app, legend, answer, tmp_path):
    pull(app, middle(legend), QPoint(200, 90))
    left_at, shares = middle(legend), app.canvas.figure.legend_at
    answer(tmp_path / "work")
    app.do("save")
    app.do("new")
    assert app.canvas.figure.legend_at is None
    app.open(tmp_path / "work.leastwise")
    assert shares and (middle(legend), app.canvas.figure.legend_at) == (left_at, shares)
    choose_from_menu(app, "Put the legend back")
    assert app.workspace.kept_display.legend_at is None


def test_a_point_under_the_legend_is_dragged_instead(app, legend):
    home = middle(legend)
    x, y = app.canvas.frame.data(app.canvas.inner(QPointF(home)))
    app.drag((2, 2), (x, y))
    assert middle(legend) == home
    app.drag((x, y), (1, 1))
    assert app.column("y")[0] == approx(1, abs=0.06) and middle(legend) == home


def test_an_error_in_a_gesture_is_not_swallowed(app, monkeypatch):
    told = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_: told.append(kind))
    monkeypatch.setattr(edits, "place_point", lambda *_: 1 / 0)
    app.click(5, 5)
    assert told == [ZeroDivisionError]


def test_each_change_repaints_the_canvas_once(app, legend):
    paints = []
    app.canvas.setFocus()
    app.canvas.scene().sigPrepareForPaint.connect(lambda: paints.append(1))
    QTest.mousePress(app.canvas.viewport(), LEFT, PLAIN, middle(legend))
    for change in (
        lambda: app.move((5, 5)),
        lambda: app.key(Qt.Key.Key_Plus),
        lambda: app.workspace.hover(1),
    ):
        QTest.qWait(20)
        paints.clear()
        change()
        QTest.qWait(20)
        assert paints == [1]
