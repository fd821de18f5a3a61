"""What is shown of a descent, against the textbook's steps taken by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel
from pytest import approx
from sklearn import metrics

from tests.driver import axis_labels
from tests.shown.asking import ahead, grid, heights, layers, legend, points, titles
from tests.shown.notation import worked_out
from tests.shown.samples import number, sig

NAMES = ["height at mean dose", "slope"]


class ByHand:
    """Half the mean squared error of a line, over a standardised dose."""

    def __init__(self, rows):
        self.rows, self.y = rows, rows.gain.to_numpy()
        self.design = self.columns(rows.dose)
        self.best = np.linalg.lstsq(self.design, self.y)[0]

    def columns(self, dose):
        z = (np.asarray(dose) - self.rows.dose.mean()) / self.rows.dose.std(ddof=0)
        return np.c_[np.ones(len(z)), z]

    def loss(self, places, rows=None):
        rows = self.rows if rows is None else rows
        return np.mean((places @ self.columns(rows.dose).T - rows.gain.to_numpy()) ** 2, -1) / 2

    def gradient(self, place):
        return (self.design @ place - self.y) @ self.design / len(self.y)

    def plain(self, places):
        """As intercepts and slopes."""
        at_zero, at_one = (places @ self.columns([0, 1]).T).T
        return np.array([at_zero, at_one - at_zero]).T

    def path(self, rate, steps):
        places = [np.array([self.y.min(), 0])]
        for _ in range(steps):
            places.append(places[-1] - rate * self.gradient(places[-1]))
        return np.array(places)


def descending(app, rate="0.3", steps=3):
    tab = app.tab("Descent")
    app.enter(tab.rate.field, rate)
    for _ in range(steps):
        app.do("step")
    assert app.playback.position == steps
    return tab


def test_the_plots_of_a_run(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, hand = descending(app), ByHand(trial)
    path, least = hand.path(0.3, 3), hand.loss(hand.best)
    figure = tab.curve.figure
    (curve,) = layers(figure, "Path")
    assert titles(figure) == ("step", "loss (½ MSE)") and list(curve.x) == [0, 1, 2, 3, 3]
    assert curve.y == approx(hand.loss(path[[0, 1, 2, 3, 3]]))
    assert heights(figure, [1])[0] == approx([least])

    figure = tab.surface.figure
    (trail,), (arrow,), (minimum, *_) = (layers(figure, k) for k in ("Path", "Arrow", "Marks"))
    sd = trial.dose.std(ddof=0)
    assert (figure.x_axis.unit, figure.y_axis.unit) == approx((1, 1 / sd))
    for text, at in axis_labels(tab.surface, "left"):
        place = tab.surface.frame.data(tab.surface.inner(at))[1]
        assert place / sd == approx(number(text), abs=2 * tab.surface.frame.pixel[1] / sd)
    assert np.c_[ahead(figure)[0].x, ahead(figure)[0].y][:9] == approx(hand.path(0.3, 8))
    assert list(titles(figure)) == NAMES and np.c_[trail.x, trail.y][:4] == approx(path)
    assert [*minimum.x, *minimum.y] == approx(hand.best)
    assert np.array([arrow.start, arrow.end]) == approx(hand.path(0.3, 4)[3:])
    levels = hand.loss(layers(figure, "Contours")[0].rings)
    assert np.ptp(levels, axis=1) == approx(0, abs=1e-8) and (np.diff(levels[:, 0]) < 0).all()
    assert approx(hand.loss(path[0])) in list(levels[:, 0])

    app.choose(tab.reading, "Coefficients")
    traces = {trace.ink: trace.y[:4] for trace in layers(tab.curve.figure, "Path")}
    drawn = [traces[legend(tab.curve.figure)[name]] for name in ("intercept", "slope")]
    assert np.transpose(drawn) == approx(hand.plain(path))

    figure, fitted = app.canvas.figure, hand.design @ path[3]
    assert heights(figure, trial.dose, legend(figure)["Descent"])[0] == approx(fitted)
    assert worked_out(app.equation[7:], {"dose": trial.dose.to_numpy()}) == approx(fitted, abs=0.1)
    assert "step 3" in [label.text() for label in app.window.headline.findChildren(QLabel)]
    assert grid(app.sheets[1]).title == "At step 3"
    assert grid(app.sheets[1]).values == approx(
        {
            "r": None,
            "R²": metrics.r2_score(hand.y, fitted),
            "MAE": metrics.mean_absolute_error(hand.y, fitted),
            "Median AE": metrics.median_absolute_error(hand.y, fitted),
            "MSE": metrics.mean_squared_error(hand.y, fitted),
            "RMSE": metrics.root_mean_squared_error(hand.y, fitted),
            "S": None,
        }
    )
    assert app.window.results.sums.sums == approx(
        {"descent": np.square(hand.y - fitted).sum(), "fit": 2 * len(trial) * least}
    )


def test_this_step_follows_its_rule_and_can_be_found_in_the_equation(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, hand = descending(app, steps=2), ByHand(trial)
    app.choose(tab.reading, "This step")
    centred = np.c_[np.ones(len(trial)), trial.dose - trial.dose.mean()]

    def columns():
        app.settle()
        table = grid(tab.sheet)
        return {label.lower(): np.array(table.column(label)[:2]) for label in table.columns}

    def gradient(place, rows=slice(None)):
        return (centred @ place - hand.y)[rows] @ centred[rows] / len(hand.y[rows])

    def rule():
        return tab.rule.text().partition(". Scaling gives")[0]

    table, shown, path = grid(tab.sheet), columns(), hand.path(0.3, 3)
    now, after = path[2:] / [1, trial.dose.std(ddof=0)]
    assert (table.title, table.labels) == ("Step 2 to 3", [*NAMES, "and so intercept"])
    assert np.array([shown[name] for name in ("now", "gradient", "move", "next")]) == approx(
        np.array([now, gradient(now), after - now, after])
    )
    assert worked_out(rule().removeprefix("next = "), shown) == approx(after)
    intercepts = hand.plain(path[2:])[:, 0]
    assert [table.row(table.labels[2])[name] for name in ("Now", "Next")] == approx(intercepts)
    before = app.equation
    said = tab.rule.text().splitlines()[1]
    app.do("step")
    assert said == f"So {before} becomes {app.equation}."

    for name in ("Momentum", "Adam"):
        app.push(tab.more)
        app.choose(tab.settings.choices["optimiser"], name)
        tab.settings.hide()
        app.playback.seek(1)
        before = columns()
        app.playback.seek(2)
        shown = columns()
        (first, second), slope = rule().split(";  next = "), gradient(shown["now"])
        assert shown["gradient"] == approx(slope) and shown["now"] == approx(before["next"])
        if name == "Momentum":
            names = {"β": 0.9, "v": before["v"], "gradient": slope}
            assert worked_out(first.removeprefix("v = "), names) == approx(shown["v"])
        else:
            assert shown["m"] == approx(0.9 * before["m"] + 0.1 * slope)
            assert shown["v"] == approx(0.999 * before["v"] + 0.001 * slope**2)
            shown |= {"m̂": shown["m"] / (1 - 0.9**3), "v̂": shown["v"] / (1 - 0.999**3)}
        assert worked_out(second, shown) == approx(shown["next"])

    decay = tab.settings.numbers["decay"]
    app.push(tab.more)
    app.choose(tab.settings.choices["optimiser"], "Mini-batch")
    app.enter(tab.settings.numbers["batch"], "6")
    app.enter(decay, "0.5")
    tab.settings.hide()
    app.enter(tab.rate.field, "0.3")
    app.playback.seek(3)
    shown, fading = columns(), re.search(r"step t is (.*)\.<", decay.toolTip())[1]
    assert shown["rate"][0] == approx(worked_out(fading, {"rate": 0.3, "decay": 0.5, "t": 3}))
    ringed = layers(app.canvas.figure, "Rings")[0].places
    assert len(ringed) == 6 and shown["gradient"] == approx(gradient(shown["now"], ringed))
    shown["gradient of a few rows"] = shown["gradient"]
    assert worked_out(rule().removeprefix("next = "), shown) == approx(shown["next"])


def test_between_two_steps_the_line_glides_and_the_numbers_stay_those_of_the_step(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, hand = descending(app, "2.2", 4), ByHand(trial)
    path, at_the_step = hand.path(2.2, 5), (app.equation, app.metrics, app.window.results.sums.sums)
    app.playback.seek(4.5)
    assert (app.equation, app.metrics, app.window.results.sums.sums) == at_the_step
    line = heights(app.canvas.figure, trial.dose, "descent")[0]
    assert line == approx(hand.design @ path[4:].mean(axis=0))
    assert layers(tab.curve.figure, "Path")[0].y[-1] == approx(np.log10(hand.loss(path[4:])).mean())


def test_with_dates_this_step_has_the_equations_own_height(app, fit, trial):
    when = pd.Timestamp("2024-03-01") + pd.to_timedelta((trial.dose * 30).round(), "D")
    fit(trial.assign(when=when), "gain ~ when").show(app)
    tab = descending(app)
    app.choose(tab.reading, "This step")
    table = grid(tab.sheet)
    assert table.labels == ["height at mean when", "slope", f"and so At {app.equation[-11:-1]}"]
    assert table.cells[2][0] == approx(number(app.equation.split()[2]), abs=0.06)


def test_the_test_loss_and_the_table_beside_scikit_learn(app, fit, trial):
    figure = fit(trial, "gain ~ dose", "--test", 0.3).show(app).figure
    train, test = trial[points(figure).fitted], trial[~points(figure).fitted]
    tab, hand = descending(app), ByHand(train)
    figure, path = tab.curve.figure, hand.path(0.3, 3)
    curves = {curve.ink: curve.y[:4] for curve in layers(figure, "Path")}
    assert curves[legend(figure)["training rows"]] == approx(hand.loss(path))
    assert curves[legend(figure)["test rows"]] == approx(hand.loss(path, test))
    app.choose(tab.reading, "vs scikit-learn")
    table = grid(tab.sheet)
    for way in table.columns:
        a, b, *_ = cells = table.column(way)
        shown, fitted = dict(zip(table.labels, cells, strict=True)), a + b * test.dose
        exact = approx(np.polyfit(train.dose, train.gain, 1))
        assert ([b, a] == exact) == (way != "SGDRegressor")
        assert [shown[f"{name}, test"] for name in ("MAE", "RMSE", "Median AE", "R²")] == approx(
            [
                metrics.mean_absolute_error(test.gain, fitted),
                metrics.root_mean_squared_error(test.gain, fitted),
                metrics.median_absolute_error(test.gain, fitted),
                metrics.r2_score(test.gain, fitted),
            ]
        )


def test_verdicts_give_the_steps_the_rate_and_the_stable_limit(fit, trial, tmp_path):
    ours = fit(trial, "gain ~ dose", "--rate", 0.5, "--trace", tmp_path / "steps.csv")
    steps = pd.read_csv(tmp_path / "steps.csv").step.max()
    hand = ByHand(trial)
    # Within a twentieth of a standard error, no digit that is shown still moves.
    gaps = np.linalg.norm(hand.path(0.5, steps) - hand.best, axis=1)
    there = np.argmax(gaps < (2 * hand.loss(hand.best) / len(trial)) ** 0.5 / 20)
    assert ours.notices["converged"] == f"The descent reached the best fit in {there} steps."
    assert [ours.json["descent"][key] for key in ("steps", "rate")] == [steps, 0.5]

    design = np.c_[np.ones(len(trial)), trial.dose]
    limit = 2 / np.linalg.eigvalsh(design.T @ design / len(trial)).max()
    said = fit(trial, "gain ~ dose", "--no-scale", "--rate", 0.5).notices["diverged"]
    assert (
        "at rate 0.5 each step overshoots" in said and f"below {sig(limit, 3)} are stable" in said
    )
    assert number(re.search(r"such as (.*)\.$", said)[1]) < limit

    slow = fit(trial, "gain ~ dose", "--rate", 0.001, "--steps", 7)
    assert slow.notices["out-of-steps"] == (
        "The descent has not converged after 7 steps: the rate 0.001 is too small to get there."
    )
    line = hand.columns([0, 1]) @ hand.path(0.001, 7)[-1]
    assert slow.json["descent"]["status"] == "out_of_steps"
    assert slow.json["descent"]["estimates"] == approx([line[0], line[1] - line[0]])
    assert (
        "without scaling"
        in fit(trial, "gain ~ heat", "--no-scale", "--steps", 7).notices["out-of-steps"]
    )


@pytest.mark.parametrize("loss", ["squared", "absolute", "log", "ridge", "batches"])
def test_each_exported_step_has_the_loss_of_its_own_coefficients(fit, trial, tmp_path, loss):
    options = {
        "squared": ["--weights", "w"],
        "absolute": ["--loss", "absolute"],
        "log": ["--method", "logistic"],
        "ridge": ["--method", "ridge", "--penalty", 0.4],
        "batches": ["--descent", "minibatch", "--batch", 9],
    }[loss]
    formula = "cured ~ dose" if loss == "log" else "gain ~ dose"
    fit(trial, formula, *options, "--steps", 6, "--trace", tmp_path / "steps.csv")
    steps = pd.read_csv(tmp_path / "steps.csv")
    assert list(steps.passes) == list(steps.step * (9 / 36 if loss == "batches" else 1))
    for shown, a, b in steps.iloc[:, 3:].to_numpy():
        line = a + b * trial.dose
        misses = trial.gain - line
        expected = {
            "squared": np.average(misses**2, weights=trial.w) / 2,
            "absolute": np.abs(misses).mean(),
            "log": np.mean(np.logaddexp(0, line) - line * (trial.cured == "yes")),
            "ridge": np.mean(misses**2) / 2 + 0.4 * b**2 * trial.dose.var(ddof=0) / 2,
            "batches": np.mean(misses**2) / 2,
        }
        assert shown == approx(expected[loss])


def test_the_axes_name_the_loss_and_the_coordinates_that_are_drawn(app, fit, trial):
    fit(trial, "cured ~ dose", "--method", "logistic").show(app)
    tab = descending(app, steps=2)
    chances = heights(app.canvas.figure, trial.dose, "descent")[0]
    assert titles(tab.curve.figure) == ("step", "log loss")
    assert layers(tab.curve.figure, "Path")[0].y[-1] == approx(
        metrics.log_loss(trial.cured == "yes", chances)
    )

    fit(trial, "gain ~ dose").show(app)
    app.push(app.tab("Descent").more)
    app.choose(tab.settings.choices["scaling"], "not scaled")
    app.choose(tab.settings.choices["loss"], "absolute")
    tab.settings.hide()
    app.enter(tab.rate.field, "0.1")
    app.playback.seek(2)
    app.settle()
    (trail,) = layers(tab.surface.figure, "Path")
    assert titles(tab.surface.figure) == ("intercept", "slope")
    assert titles(tab.curve.figure) == ("step", "loss (MAE)")
    assert layers(tab.curve.figure, "Path")[0].y[-1] == approx(
        np.abs(trial.gain - trail.x[-1] - trail.y[-1] * trial.dose).mean()
    )


def test_each_coefficients_trace_ends_where_the_descent_stands(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab = descending(app)
    app.choose(tab.reading, "Coefficients")
    figure = tab.curve.figure
    hand = ByHand(trial)
    ends = {trace.ink: trace.y[-1] for trace in layers(figure, "Path")}
    assert [ends[legend(figure)[name]] for name in ("intercept", "slope")] == approx(
        hand.plain(hand.path(0.3, 3)[3])
    )
