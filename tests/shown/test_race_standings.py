"""A race's table and verdict, against its own plots and against steps taken by hand."""

import numpy as np
import pandas as pd
from pytest import approx

from tests.shown.asking import grid, heights, layers, legend, titles
from tests.shown.samples import sig
from tests.shown.test_descent import ByHand

CLICKED = pd.DataFrame(
    {"dose": [1, 2, 3.1, 4, 5.2, 6.3, 7.4, 8.8], "gain": [2.4, 1.9, 4.4, 3.3, 6.3, 5, 7.9, 7.2]}
)
EYE = 0.004  # of the response's range


def race(app, text):
    tab = app.tab("Descent")
    menu = tab.races.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    app.settle()
    app.playback.seek(10**6)
    app.choose(tab.reading, "Race table")
    curves = {curve.ink: curve for curve in layers(tab.curve.figure, "Path")}
    assert titles(tab.curve.figure) == ("step (log scale)", "loss above the least, log scale")
    return grid(tab.sheet), {n: curves.get(ink) for n, ink in legend(app.canvas.figure).items()}


def steps_by_hand(design, y, rate):
    """Until the line is within a pixel or two of the best one."""
    best = design @ np.linalg.lstsq(design, y)[0]
    place = np.array([y.min(), 0.0])
    for step in range(10_000):
        if np.mean((design @ place - best) ** 2) <= (EYE * np.ptp(y)) ** 2:
            return step
        place -= rate * (design @ place - y) @ design / len(y)
    return None


def test_three_rates(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    table, curves = race(app, "A rate too small")
    right, small, large = table.labels
    rates = [table.row(label)["Rate"] for label in (small, right, large)]
    assert rates == sorted(rates) and right == f"Rate {sig(rates[1])}"
    finish = (EYE * np.ptp(trial.gain)) ** 2 / 2
    assert 10 ** heights(app.window.tabs.descent.curve.figure, [1])[0] == approx(finish)
    ends = [10 ** curves[label].y[[0, -1]] for label in (right, small, large)]
    hand = ByHand(trial)
    assert ends[0][0] == approx(hand.loss(hand.path(0, 0)[0]) - hand.loss(hand.best))
    assert ends[0][1] <= finish < ends[1][1] < ends[1][0] < ends[2][1]
    near = np.argmax(10 ** curves[right].y <= finish)
    assert table.rows[right][1:] == [near, near] and 10 ** curves[right].x[-1] == approx(near)
    assert table.row(small)["Steps"] == "more than 1,000"
    assert table.row(large)["Steps"] == f"diverged at {len(curves[large].y) - 2}"
    assert app.notice == (
        f"Steps to the best fit: {near} for “{right}”. “{small}” was still short of the best fit at"
        f" step 1,000. “{large}” diverged."
    )


def test_four_optimisers_are_listed_in_the_order_of_their_finish(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    table, curves = race(app, "Race four")
    for label in table.labels:
        assert table.row(label)["Steps"] == round(10 ** curves[label].x[-1])
    row = table.row("Mini-batch")
    assert row["Passes"] == approx(row["Steps"] * (len(trial) // 8) / len(trial))
    order = sorted(table.labels, key=lambda label: table.row(label)["Steps"])
    times = ", ".join(f"{table.row(label)['Steps']:,.0f} for “{label}”" for label in order)
    thrifty = min(order, key=lambda label: table.row(label)["Passes"])
    more = f" “{thrifty}” needed the fewest passes over the data." * (thrifty != order[0])
    assert app.notice.startswith(f"Steps to the best fit: {times}.{more} The bowl was made long")


def test_on_clicked_points_both_scalings_arrive_and_the_scaled_run_is_always_ahead(app, fit):
    fit(CLICKED, "gain ~ dose").show(app)
    table, curves = race(app, "With and without")
    hand, plain = ByHand(CLICKED), np.c_[np.ones(8), CLICKED.dose]
    slow = steps_by_hand(plain, hand.y, table.row("Not scaled")["Rate"])
    quick = steps_by_hand(hand.design, hand.y, table.row("Scaled")["Rate"])
    assert app.notice == (
        f"Steps to the best fit: {quick} for “Scaled”, {slow} for “Not scaled”. Scaling made it"
        f" {slow / quick:.0f} times as quick."
    )
    assert (curves["Scaled"].y[1 : quick + 1] < curves["Not scaled"].y[1 : quick + 1]).all()


def test_it_says_when_scaling_made_no_difference(app, fit):
    fit(CLICKED.assign(dose=(CLICKED.dose - 4.7) / 2.4), "gain ~ dose").show(app)
    race(app, "With and without")
    assert app.notice.endswith("Scaling made no real difference here.")
