import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolTip
from pytest import approx

from tests.helpers import CUSTOMERS

EXACT = "spend = 27108 + 451 × age"


@pytest.fixture
def app(app, write):
    app.open(write(CUSTOMERS))
    return app


def play_to_the_end(app):
    app.playback.speed = 100
    if not app.playback.playing:
        app.do("play")
    app.wait(lambda: app.playback.ended)


def heights(app):
    return app.workspace.analysis.slicer.curve_of(app.playback.frames[0].model)(
        np.array([25.0, 45.0]), 0
    )


def test_it_plays_to_the_exact_line(app):
    play_to_the_end(app)
    assert app.equation == EXACT and "reached the best fit" in app.notice
    assert not app.playback.playing and app.metrics["S"] == "1489"


def test_keys_step_and_the_errors_follow_the_line(app):
    app.key(Qt.Key.Key_Right)
    app.key(Qt.Key.Key_Right)
    app.key(Qt.Key.Key_Left)
    age, spend = np.array(app.column("age")), np.array(app.column("spend"))
    z, misses = (age - age.mean()) / age.std(), spend - spend.min()
    residuals = misses - 0.1 * misses.mean() - 0.1 * (misses * z).mean() * z
    assert app.playback.frames[0].step == 1 and app.equation != EXACT
    assert float(app.metrics["RMSE"]) == approx(np.sqrt(np.mean(residuals**2)), rel=1e-3)
    assert float(app.metrics["MAE"]) == approx(np.abs(residuals).mean(), rel=1e-3)
    assert app.sheets[0].texts()[1][2] == "–"
    app.key(Qt.Key.Key_Space)
    assert app.playback.playing
    app.do("reset")
    assert app.equation == EXACT and not app.playback.playing


def test_scrubbing(app):
    app.key(Qt.Key.Key_End, widget=app.window.stage.transport.scrubber)
    assert app.playback.ended
    app.key(Qt.Key.Key_Home, widget=app.window.stage.transport.scrubber)
    assert app.playback.frames[0].step == 0


def test_it_starts_from_my_line(app):
    app.do("my_line")
    app.key(Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    app.do("step")
    app.do("step_back")
    assert heights(app) == approx(app.workspace.display.my_line(np.array([25.0, 45.0])))


def test_an_edit_carries_on_from_the_present_line(app):
    for _ in range(5):
        app.do("step")
    before = heights(app)
    app.type_cell(0, 2, "60000")
    assert heights(app) == approx(before) and app.playback.trace.steps_before == 5
    play_to_the_end(app)
    assert heights(app) == approx(
        np.polyval(np.polyfit(app.column("age"), app.column("spend"), 1), [25, 45])
    )


def test_divergence_offers_a_rate_that_works(app):
    app.enter(app.window.tabs.descent.rate.field, "2,5")
    frame = app.canvas.frame
    play_to_the_end(app)
    assert "diverged" in app.notice and app.canvas.frame == frame
    app.push(app.window.notices.remedy)
    play_to_the_end(app)
    assert app.equation == EXACT


def test_without_scaling_it_crawls_and_says_so(app):
    app.push(app.window.tabs.descent.more)
    app.choose(app.window.tabs.descent.settings.choices["scaling"], "not scaled")
    app.window.tabs.descent.settings.close()
    play_to_the_end(app)
    assert "not converged" in app.notice and app.equation != EXACT
    assert app.window.tabs.descent.surface.figure.y_axis.title == "slope"


@pytest.mark.parametrize("text", ["0", "-1", "fast", "inf"])
def test_a_bad_rate_is_refused_where_it_is_typed(app, text):
    app.enter(app.window.tabs.descent.rate.field, text)
    assert (
        app.window.tabs.descent.rate.field.property("refused")
        and app.playback.trace.runs[0].rate == 0.1
    )
    QToolTip.hideText()
    app.wait(lambda: not QToolTip.isVisible())


def teach(app, text):
    menu = app.window.tabs.descent.races.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    app.settle()


def test_a_race_has_a_colour_for_each_run_and_a_table(app):
    tab = app.window.tabs.descent
    teach(app, "Race four")
    assert app.playback.playing and len({key.ink for key in app.canvas.figure.legend}) == 5
    play_to_the_end(app)
    app.choose(tab.reading, "Race table")
    assert [row[0] for row in tab.sheet.texts()[1:]] == ["Batch", "Momentum", "Adam", "Mini-batch"]
    teach(app, "End the race")
    assert len(app.playback.trace.runs) == 1


def test_a_click_on_the_surface_chooses_the_start(app):
    surface = app.window.tabs.descent.surface
    app.click(45_000, 1_000, plot=surface)
    age = np.array(app.column("age"))
    assert heights(app) == approx(
        45_000 + 1_000 * (np.array([25, 45]) - age.mean()) / age.std(), abs=300
    )


def test_the_bowl_turns(app):
    tab = app.window.tabs.descent
    app.push(tab.tilt)
    before = tab.surface.grab().toImage()
    app.drag((0, 0), (0.8, 0), plot=tab.surface)
    assert tab.surface.grab().toImage() != before and not app.playback.frames


def test_the_batch_lights_up_and_the_absolute_loss_has_sticks(app):
    settings = app.window.tabs.descent.settings
    app.push(app.window.tabs.descent.more)
    app.choose(settings.choices["optimiser"], "Stochastic")
    app.choose(settings.choices["loss"], "absolute")
    settings.close()
    app.do("step")
    layers = {type(layer).__name__: layer for layer in app.canvas.figure.layers}
    assert len(layers["Rings"].places) == 1 and not layers["Residuals"].squares


def test_with_several_predictors_each_square_stays_a_true_residual(app):
    app.push(app.window.model.disclosure)
    app.enter(app.window.model.options.formula, "spend ~ age + id")
    for reading in ("Coefficients", "This step", "vs scikit-learn"):
        app.choose(app.window.tabs.descent.reading, reading)
        app.do("step")
        app.window.grab()
    squares = next(
        layer for layer in app.canvas.figure.layers if type(layer).__name__ == "Residuals"
    )
    points = squares.cloud.points
    assert np.mean((points.y - squares.curve(points.x, 0)) ** 2) / 2 == approx(
        app.playback.frames[0].loss
    )


def test_changing_things_during_a_run_is_safe(app):
    app.do("play")
    app.tab("Diagnostics")
    app.type_cell(1, 1, "20")
    assert app.playback.playing
    app.choose(app.window.model.method, "Huber (for outliers)")
    assert not app.playback.playing and not app.window.commands["play"].isEnabled()
    app.do("undo")
    app.do("play")
    assert app.playback.playing


def test_changing_the_predictor_during_a_run_drops_the_run(app):
    app.do("step")
    app.choose(app.window.model.predictors.choice, "id")
    assert not app.playback.frames and app.equation.endswith("id")
