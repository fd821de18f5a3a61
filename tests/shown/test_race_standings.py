"""Each runner's row in a race, against its own loss curve."""

import numpy as np
from pytest import approx

from tests.shown.samples import number
from tests.shown.test_descent import ByHand, race


def test_steps_to_near_are_those_after_which_the_loss_stays_near(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    hand = ByHand(trial)
    least = hand.loss(hand.best)
    table, curves = race(app, "Race four")
    *whole, sampled = table.labels
    assert len(whole) == 3 and sampled == "Mini-batch"
    for label in whole:
        row, steps, losses = table.row(label), np.round(10 ** curves[label].x), curves[label].y
        far = np.flatnonzero(losses - least > 0.005**2 * (losses[0] - least))
        assert row["Steps to near"] == row["Passes"] == steps[far[-1] + 1]
        assert number(row["Stopped at"]) == steps[-1] and losses[-1] == approx(least)
    row, batch = table.row(sampled), len(trial) // 8
    assert row["Passes"] == approx(row["Steps to near"] * batch / len(trial))
