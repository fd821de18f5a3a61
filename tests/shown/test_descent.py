"""What is shown of a descent, against the textbook's steps taken by hand."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel
from pytest import approx
from sklearn import metrics

from tests.shown.asking import grid, heights, layers, legend, points, titles
from tests.shown.notation import worked_out
from tests.shown.samples import number, sig

NAMES = ["height at mean dose", "slope per SD"]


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

    def path(self, rate, steps):
        places = [np.array([self.y.min(), 0])]
        for _ in range(steps):
            places.append(places[-1] - rate * self.gradient(places[-1]))
        return np.array(places)


def descending(app, rate="0.3", steps=3):
    tab = app.tab("Descent")
    app.enter(tab.settings.numbers["rate"], rate)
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
    (trail,), (arrow,), minimum = (
        layers(figure, "Path"),
        layers(figure, "Arrow"),
        figure.backdrop[1],
    )
    assert list(titles(figure)) == NAMES and np.c_[trail.x, trail.y][:4] == approx(path)
    assert [*minimum.x, *minimum.y] == approx(hand.best)
    assert [arrow.x, arrow.y, arrow.dx, arrow.dy] == approx([*path[3], *-hand.gradient(path[3])])
    levels = hand.loss(layers(figure, "Contours")[0].rings)
    assert np.ptp(levels, axis=1) == approx(0, abs=1e-8) and (np.diff(levels[:, 0]) < 0).all()
    assert approx(hand.loss(path[0])) in list(levels[:, 0])

    app.choose(tab.reading, "Coefficients")
    traces = {trace.ink: trace.y[:4] for trace in layers(tab.curve.figure, "Path")}
    assert np.transpose([traces[legend(tab.curve.figure)[name]] for name in NAMES]) == approx(path)

    figure, fitted = app.canvas.figure, hand.design @ path[3]
    assert heights(figure, trial.dose, legend(figure)["Descent"])[0] == approx(fitted)
    assert worked_out(app.equation[7:], {"dose": trial.dose.to_numpy()}) == approx(fitted, rel=1e-5)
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


def test_this_step_follows_the_rule_written_above_it(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, hand = descending(app, steps=2), ByHand(trial)
    app.choose(tab.reading, "This step")

    def columns():
        table = grid(tab.sheet)
        return {label.lower(): np.array(table.column(label)) for label in table.columns}

    table, shown, path = grid(tab.sheet), columns(), hand.path(0.3, 3)
    assert (table.title, table.labels) == ("Step 2 to 3", NAMES)
    assert np.array([shown[name] for name in ("old", "gradient", "move", "new")]) == approx(
        np.array([path[2], hand.gradient(path[2]), path[3] - path[2], path[3]])
    )
    assert worked_out(tab.rule.text().removeprefix("new = "), shown) == approx(path[3])

    for rule in ("Momentum", "Adam"):
        app.choose(tab.settings.choices["optimiser"], rule)
        app.playback.seek(1)
        before = columns()
        app.playback.seek(2)
        shown, (first, second) = columns(), tab.rule.text().split(";  new = ")
        gradient = hand.gradient(shown["old"])
        assert shown["gradient"] == approx(gradient) and shown["old"] == approx(before["new"])
        if rule == "Momentum":
            names = {"β": 0.9, "v": before["v"], "gradient": gradient}
            assert worked_out(first.removeprefix("v = "), names) == approx(shown["v"])
        else:
            assert shown["m"] == approx(0.9 * before["m"] + 0.1 * gradient)
            assert shown["v"] == approx(0.999 * before["v"] + 0.001 * gradient**2)
            shown |= {"m̂": shown["m"] / (1 - 0.9**3), "v̂": shown["v"] / (1 - 0.999**3)}
        assert worked_out(second, shown) == approx(shown["new"])

    decay = tab.settings.numbers["decay"]
    app.choose(tab.settings.choices["optimiser"], "Mini-batch")
    for name, text in {"rate": "0.3", "batch": "6", "decay": "0.5"}.items():
        app.enter(tab.settings.numbers[name], text)
    app.playback.seek(3)
    shown, rule = columns(), re.search(r"step t is (.*)\.<", decay.toolTip())[1]
    assert shown["rate"] == approx(worked_out(rule, {"rate": 0.3, "decay": 0.5, "t": 3}))
    ringed = layers(app.canvas.figure, "Rings")[0].places
    misses = (hand.design @ shown["old"] - hand.y)[ringed]
    assert len(ringed) == 6 and shown["gradient"] == approx(misses @ hand.design[ringed] / 6)
    shown["gradient of a few rows"] = shown["gradient"]
    assert worked_out(tab.rule.text().removeprefix("new = "), shown) == approx(shown["new"])


def test_the_test_loss_and_the_table_beside_scikit_learn(app, fit, trial):
    figure = fit(trial, "gain ~ dose", "--test", 0.3).show(app).figure
    train, test = trial[points(figure).fitted], trial[~points(figure).fitted]
    tab, hand = descending(app), ByHand(train)
    figure, path = tab.curve.figure, hand.path(0.3, 3)
    curves = {curve.ink: curve.y[:4] for curve in layers(figure, "Path")}
    assert curves[legend(figure)["training"]] == approx(hand.loss(path))
    assert curves[legend(figure)["test"]] == approx(hand.loss(path, test))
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


def race(app, lesson):
    tab = app.tab("Descent")
    menu = tab.lessons.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(lesson)).trigger()
    app.settle()
    app.playback.seek(10**6)
    app.choose(tab.reading, "Loss")
    curves = {curve.ink: curve for curve in layers(tab.curve.figure, "Path")}
    app.choose(tab.reading, "Race table")
    return grid(tab.sheet), {
        name: curves.get(ink) for name, ink in legend(app.canvas.figure).items()
    }


def test_a_races_table_and_verdicts_match_its_loss_curves(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    hand = ByHand(trial)
    least = hand.loss(hand.best)
    table, curves = race(app, "A rate too small")
    right, small, large = (
        next(label for label in table.labels if label.endswith(words))
        for words in ("about right", "too small", "too large")
    )
    rates = [table.row(label)["Rate"] for label in (small, right, large)]
    assert rates == sorted(rates) and right == f"Rate {sig(rates[1])}: about right"
    assert curves[right].y[-1] == approx(least) and curves[large].y[-1] > curves[large].y[0]
    assert least * 1.001 < curves[small].y[-1] < curves[small].y[0]
    assert table.row(small)["Stopped at"] == "out of steps at 1,000"
    assert table.row(large)["Stopped at"] == f"diverged at {len(curves[large].y) - 2}"
    distances = np.sqrt(np.abs(curves[right].y - least) / (curves[right].y[0] - least))
    near = np.argmax(distances <= 0.005)
    assert table.rows[right][1:3] == [near, near]
    assert number(table.row(right)["Stopped at"]) == approx(10 ** curves[right].x[-1])
    assert app.notice == (
        f"Only {right} reached the minimum; {small} ran out of steps and {large} diverged."
    )

    table, _ = race(app, "Race four")
    first, thrifty = (
        table.labels[np.nanargmin(np.array(table.column(name), float))]
        for name in ("Steps to near", "Passes")
    )
    assert app.notice.startswith(f"{first} came near the minimum in the fewest steps")
    assert (f"{thrifty} with the fewest passes" in app.notice) == (thrifty != first)
    assert table.row("Mini-batch")["Passes"] < table.row("Mini-batch")["Steps to near"]


def test_verdicts_give_the_steps_the_rate_and_the_stable_limit(fit, trial, tmp_path):
    ours = fit(trial, "gain ~ dose", "--rate", 0.5, "--trace", tmp_path / "steps.csv")
    steps = pd.read_csv(tmp_path / "steps.csv").step.max()
    assert ours.notices["converged"] == f"The descent reached the exact fit in {steps} steps."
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
    hand = ByHand(trial)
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
    app.choose(app.tab("Descent").settings.choices["scaling"], "not scaled")
    app.push(tab.more)
    app.choose(tab.settings.choices["loss"], "absolute")
    tab.settings.more.hide()
    app.enter(tab.settings.numbers["rate"], "0.1")
    app.playback.seek(2)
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
    ends = {trace.ink: trace.y[-1] for trace in layers(figure, "Path")}
    assert [ends[legend(figure)[name]] for name in NAMES] == approx(ByHand(trial).path(0.3, 3)[3])
