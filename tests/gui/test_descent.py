import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolTip
from pytest import approx

from tests.helpers import CUSTOMERS

EXACT = "spend = 27107.9 + 450.839 × age"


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
    return app.workspace.analysis.section.curve_of(app.playback.frames[0].model)(
        np.array([25.0, 45.0]), 0
    )


def test_it_plays_to_the_exact_line(app):
    play_to_the_end(app)
    assert app.equation == EXACT and "reached the exact fit" in app.notice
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
    app.key(Qt.Key.Key_End, widget=app.window.tabs.descent.transport.scrubber)
    assert app.playback.ended
    app.key(Qt.Key.Key_Home, widget=app.window.tabs.descent.transport.scrubber)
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
    app.enter(app.window.tabs.descent.settings.numbers["rate"], "2,5")
    frame = app.canvas.frame
    play_to_the_end(app)
    assert "diverged" in app.notice and app.canvas.frame == frame
    app.push(app.window.notices.remedy)
    play_to_the_end(app)
    assert app.equation == EXACT


def test_without_scaling_it_crawls_and_says_so(app):
    app.choose(app.window.tabs.descent.settings.choices["scaling"], "not scaled")
    play_to_the_end(app)
    assert "not converged" in app.notice and app.equation != EXACT
    assert app.window.tabs.descent.surface.figure.y_axis.title == "slope"


@pytest.mark.parametrize("text", ["0", "-1", "fast", "inf"])
def test_a_bad_rate_is_refused_where_it_is_typed(app, text):
    app.enter(app.window.tabs.descent.settings.numbers["rate"], text)
    assert (
        app.window.tabs.descent.settings.numbers["rate"].property("refused")
        and app.playback.trace.runs[0].rate == 0.1
    )
    QToolTip.hideText()
    app.wait(lambda: not QToolTip.isVisible())
