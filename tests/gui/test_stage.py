"""Where things stand on the stage, in a lecture and out of it, and that no word is cut."""

import re
from collections import Counter

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QWidget
from pytest import approx

from gui import theme
from gui.widgets.controls import Caption
from model.examples.catalogue import EXAMPLES
from tests.driver import LEFT, PLAIN
from tests.helpers import CUSTOMERS

POINTS = (1, 2.4), (2, 1.9), (3.1, 4.4), (4, 3.3), (5.2, 6.3), (6.3, 5), (7.4, 7.9), (8.8, 7.2)


def box(app, widget):
    return widget.rect().translated(widget.mapTo(app.window, QPoint()))


def present(app):
    app.key(Qt.Key.Key_F5)
    assert app.window.isFullScreen()
    app.window.showNormal()  # off screen, the screen has a size of its own
    app.window.resize(1280, 720)
    app.settle()


def cut(app):
    shown = (each for each in app.window.stage.findChildren(Caption) if each.isVisible())
    return [each.text() for each in shown if each.fitted()[0].endswith("…")]


def test_loss_and_surface_stand_beside_the_canvas_over_one_bar(app):
    app.add(*POINTS)
    tab = app.window.tabs.descent
    canvas, loss, surface, bar = (
        box(app, each) for each in (app.canvas, tab.curve, tab.surface, app.window.stage.bar)
    )
    assert app.window.findChild(QWidget, "surface") is tab.surface
    assert (
        canvas.right() < loss.left()
        and loss.bottom() < surface.top() < surface.bottom() < bar.top()
    )
    assert surface.width() == surface.height() and canvas.width() > 1.5 * surface.width()
    assert tab.surface.frame.width == tab.surface.frame.height >= 220
    places = [box(app, plot).topLeft() for plot in app.tab("Diagnostics").plots]
    assert len({at.x() for at in places}) == len({at.y() for at in places}) == 2


def test_present_leaves_the_stage_alone_and_escape_brings_the_rest_back(app):
    app.add(*POINTS)
    window, usual = app.window, (app.canvas.frame, QApplication.font().pointSizeF())
    present(app)
    assert not any(
        w.isVisible() for w in (window.table, window.side, window.menuBar(), window.status)
    )
    assert window.tabs.descent.surface.frame.height >= 380
    assert (
        QApplication.font().pointSizeF() > 1.5 * usual[1]
        and theme.current().pen("fit").widthF() > 1.5
    )
    assert window.sums.isVisible() and window.sums.sums == approx(
        {"fit": window.results.sums.split[1]}
    )
    app.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert len(app.column("x")) == 7
    app.click(2, 1.9)
    app.key(Qt.Key.Key_Escape)
    assert window.presenter.active and not len(app.workspace.selection)
    app.key(Qt.Key.Key_Escape)
    window.resize(1280, 720)
    app.settle()
    assert window.table.isVisible() and window.menuBar().isVisible() and not window.sums.isVisible()
    assert (app.canvas.frame, QApplication.font().pointSizeF()) == (usual[0], approx(usual[1]))


@pytest.mark.parametrize("presenting", [False, True])
def test_every_step_of_every_lesson_sets_the_window_up_and_fits_in_it(app, presenting):
    if presenting:
        present(app)
    for example in EXAMPLES:
        app.example(example.title)
        for place, step in enumerate(example.steps):
            if place:
                app.key(Qt.Key.Key_PageDown)
            assert app.window.lesson.text.text() == step.text
            assert app.workspace.document is example.documents[place]
            assert app.window.tabs.current.key == step.tab.partition("/")[0]
            assert app.workspace.display.my_line == step.display.my_line
            assert app.workspace.player.playback.playing or not step.plays
            assert not cut(app) and app.window.size().toTuple() == (1280, 720)
        assert not app.window.lesson.next.isEnabled() and not app.window.files.modified
        assert app.window.status.source.text() == example.credit


def test_one_can_wander_off_from_a_lesson_and_what_next_puts_back_can_be_undone(app):
    app.example("Over-fitting")
    app.type_cell(0, 1, "9")
    app.push(app.window.lesson.next)
    assert app.column("y")[0] != 9 and app.workspace.document.spec.degree("x") == 2
    app.do("undo")
    assert app.column("y")[0] == 9
    app.push(app.window.lesson.leave)
    assert not app.window.lesson.isVisible()


def test_this_step_takes_no_room_from_the_surface(app):
    app.example("Rates and scaling")
    tab = app.window.tabs.descent
    assert tab.sheet.isVisible() and tab.surface.frame.height >= 220
    assert tab.sheet.height() < 5 * (tab.sheet.fontMetrics().height() + 5)


def test_the_panes_come_back_after_larger_text(app):
    app.add(*POINTS)
    before = box(app, app.window.stage)
    app.do("large_text")
    assert app.window.table.width() >= 165
    app.do("large_text")
    assert box(app, app.window.stage) == before


def test_tab_selects_the_next_number_of_my_line(app):
    app.add(*POINTS)
    app.do("my_line")
    fields = app.window.results.mine
    fields.intercept.setFocus()
    fields.intercept.selectAll()
    QTest.keyClicks(fields.intercept, "8\t")
    app.settle()
    QTest.keyClicks(QApplication.focusWidget(), "-1\r")
    assert app.workspace.display.my_line(np.array([0.0, 2])) == approx([8, 6])


def test_a_plot_or_a_tab_takes_the_whole_stage_and_comes_back(app):
    app.add(*POINTS)
    surface, stage = app.window.tabs.descent.surface, app.window.stage
    before = box(app, surface)
    surface.enlarge_asked.emit()
    app.settle()
    assert surface.width() == stage.width() and surface.frame.height > 400
    app.key(Qt.Key.Key_Escape, widget=surface)
    assert box(app, surface) == before
    for title in ("Summary", "Diagnostics"):
        tab = app.tab(title)
        app.push(stage.enlarge)
        assert not app.canvas.isVisible() and tab.width() == stage.width() and tab.height() > 500
        app.push(stage.enlarge)
        assert app.canvas.isVisible()


def test_the_rate_slider_is_logarithmic_and_marks_where_runs_begin_to_diverge(app):
    app.add(*POINTS)
    rate = app.window.tabs.descent.rate
    slider, places = rate.slider, [rate.slider.place_of(each) for each in (0.01, 0.1, 1)]
    assert slider.limit == approx(2) and np.diff(places, 2) == approx(0, abs=1e-9)
    for beyond, status in ((-4, "converged"), (4, "diverged")):
        handle = QPoint(round(slider.place_of(app.workspace.descent.race.runs[0].rate)), 9)
        QTest.mousePress(slider, LEFT, PLAIN, handle)
        QTest.mouseMove(slider, to := QPoint(round(slider.place_of(2)) + beyond, 9))
        QTest.mouseRelease(slider, LEFT, PLAIN, to)
        app.settle()
        run = app.workspace.descent.race.runs[0]
        assert (run.status, run.rate) == (status, float(rate.field.text()))


@pytest.mark.parametrize("ending", ["\r ", " "])
def test_space_plays_after_a_rate_is_typed(app, ending):
    app.add(*POINTS)
    app.window.tabs.descent.rate.field.setFocus()
    for key in f"0.3{ending}":
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return if key == "\r" else key)
    app.settle()
    assert app.playback.playing and app.playback.trace.runs[0].rate == 0.3


def test_it_says_when_steps_are_skipped_and_when_an_axis_is_logarithmic(app):
    app.add(*POINTS)
    tab, place = app.window.tabs.descent, app.window.stage.transport.place
    app.do("step")
    assert place.text() == f"1 of {app.playback.trace.last_step}"
    app.enter(tab.rate.field, "0.001")
    app.playback.seek(2000)
    app.do("play")
    speed = app.playback.trace.pace.speed_at(2000)
    assert int(re.fullmatch(r"(\d+) steps a frame", place.text())[1]) == approx(speed / 66, rel=0.3)
    assert tab.curve.figure.x_axis.log and tab.curve.figure.x_axis.title == "step (log scale)"
    app.do("reset")
    app.enter(tab.rate.field, "2.3")
    app.playback.seek(6)
    app.settle()
    figure = tab.curve.figure
    rise = np.diff(tab.curve.frame.down(figure.layers[0].y[:7]))
    assert figure.y_axis.title.endswith("log scale") and (rise < -3).all()


def test_a_click_that_slips_still_adds_its_point(app):
    app.press(3, 3)
    app.move(to := app.at(3, 3) + QPoint(4, 4))
    app.release(to)
    assert app.column("x") == approx([3], abs=0.15) and app.canvas.frame.ranges[0] == (0, 10)


def test_the_keyboard_gives_the_canvas_a_ring(app):
    plain = app.canvas.grab().toImage().pixelColor(1, 50)
    app.table.setFocus()
    app.canvas.setFocus(Qt.FocusReason.TabFocusReason)
    assert (
        app.canvas.grab().toImage().pixelColor(1, 50) == theme.current().colour("accent") != plain
    )


def test_no_menu_repeats_an_accelerator(app):
    for menu in (app.window.menuBar(), *app.window.findChildren(QMenu)):
        letters = [m[1].lower() for a in menu.actions() if (m := re.search(r"&(\w)", a.text()))]
        assert [letter for letter, n in Counter(letters).items() if n > 1] == [], menu.actions()[
            0
        ].text()


def test_the_file_after_a_mistyped_formula_is_not_greyed_out(app, write):
    app.add(*POINTS)
    app.push(app.window.model.disclosure)
    app.enter(app.window.model.options.formula, "y ~ (")
    app.wait(lambda: not app.window.results.isEnabled())
    app.window.files.may_discard = lambda: True
    app.open(write(CUSTOMERS))
    assert app.window.results.isEnabled() and not app.canvas.property("stale")


@pytest.mark.parametrize("extra", ["", ",more,and more,yet more"])
def test_no_number_in_the_table_is_cut(app, write, extra):
    header, *rows = CUSTOMERS.splitlines()
    tail = ",123456.789" * extra.count(",")
    app.open(write("\n".join([header + extra, *(row + tail for row in rows)])))
    app.type_cell(0, 1, "1234567.25")
    table, room = app.table, app.table.viewport().width()
    for place in range(table.cells.columnCount()):
        left, width = table.columnViewportPosition(place), table.columnWidth(place)
        needed = max(
            table.fontMetrics().horizontalAdvance(table.cells.shown(r, place)[0]) for r in range(4)
        )
        assert width >= needed + 12 and not left < room < left + width


def test_a_long_name_stands_above_its_numbers_and_a_long_equation_gives_way(app, write):
    name = "concentration of the dissolved oxygen in the upper layer, mean"
    app.open(write(f'"{name}",y\n1,2\n2,3\n3,5\n4,4\n'))
    sheet, short = app.sheets[0], 3 * (app.sheets[0].fontMetrics().height() + 5)
    assert sheet.height() >= short + 2 * sheet.fontMetrics().height()
    assert sheet.tip_at(3, sheet.height() - 5) == name
    app.window.files.may_discard = lambda: True
    app.example("Anscombe's four")
    app.tab("Descent")
    assert app.window.findChild(QLabel, "equation").fitted()[0] == "y ~ x + set + x:set"


def test_the_working_has_room_for_each_formula(app):
    app.add(*POINTS)
    for label in app.tab("Working").steps.values():
        assert label.height() >= label.heightForWidth(label.width())


def test_the_hover_card_keeps_clear_of_its_point_and_its_square(app):
    app.add(*POINTS, (4.5, 9.5))
    for place in range(9):
        card, frame = app.canvas.card(place), app.canvas.frame
        where = card.box(frame, QFontMetricsF(theme.font()))
        assert not where.contains(frame.point(card.x, card.y))
        assert not where.intersects(card.avoid(frame))
        assert frame.rect.translated(-frame.rect.topLeft()).contains(where)


def test_the_statistics_are_behind_a_disclosure_that_stays_as_it_was_left(app):
    app.add(*POINTS)
    panel = app.window.results
    tops = [box(app, w).top() for w in (panel.sentence, panel.sheets, panel.sums, panel.statistics)]
    assert tops == sorted(tops) and [row[0] for row in panel.statistics.texts()[1:]] == [
        "R²",
        "RMSE",
    ]
    app.push(panel.disclosure)
    assert len(panel.statistics.texts()) == 8
    assert type(panel)(app.workspace, print).disclosure.isChecked()


def test_among_many_points_squares_come_on_for_a_descent_or_on_request(app):
    app.do("generate")
    app.enter(app.window.tabs.current.fields["rows"], "400")
    assert (
        app.workspace.scene.residuals == "none" and not app.window.commands["squares"].isChecked()
    )
    app.do("step")
    assert app.workspace.scene.residuals == "squares"
    app.do("reset")
    app.do("squares")
    assert app.workspace.scene.residuals == "squares"
