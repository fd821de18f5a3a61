"""The window's small readouts: the hover card, the status line, the headline and the sums."""

import re
from unittest.mock import patch

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLabel
from pytest import approx
from scipy import stats

from tests.driver import SHIFT
from tests.shown import samples
from tests.shown.asking import grid, heights, layers, legend, points
from tests.shown.notation import worked_out
from tests.shown.samples import number, sig

# By hand: y = 2.2 + 0.6 x, with a total of 6 about the mean of 4, of which 2.4 is left.
WORKED = pd.DataFrame({"hours": [1, 2, 3, 4, 5], "mark": [2, 4, 5, 4, 5]})
LINES = {"Mean": "mean", "My line": "mine", "Best fit": "fit"}


def card(app, row, plot=None):
    plot = plot or app.canvas
    drawn = points(plot.figure)
    plot.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    app.move((drawn.x[row], drawn.y[row]), Qt.MouseButton.NoButton, plot)
    (shown,) = [layer for layer in plot.overlay if type(layer).__name__ == "Card"]
    return dict(shown.lines)


def texts(widget):
    return [label.text() for label in widget.findChildren(QLabel) if label.text()]


def painted(widget):
    """The words that a widget paints, and the width of each bar by its top."""
    words, bars = [], {}

    class Recorder(QPainter):
        def drawText(self, box, alignment, text):
            words.append(text)

        def fillRect(self, box, colour):
            bars.setdefault(box.top(), []).append(box.width() / widget.width())

    with patch(f"{type(widget).__module__}.QPainter", Recorder):
        widget.grab()
    return [word for word in words if word], list(bars.values())


def test_the_hover_card_and_the_pointers_place(app, fit, trial):
    fit(WORKED, "mark ~ hours").show(app)
    assert card(app, 3) == {
        "row": "4",
        "hours": "4",
        "mark": "4",
        "predicted": "4.6",
        "residual": "−0.6",
    }
    app.move((1.5, 4.5), Qt.MouseButton.NoButton)
    place = re.search(r"x (\S+) +y (\S+)", " ".join(texts(app.window.status)))
    assert [number(text) for text in place.groups()] == approx([1.5, 4.5], abs=0.03)
    app.do("log_y")
    assert [card(app, 2)[name] for name in ("mark", "on the line", "residual")] == ["5", "4", "1"]

    fit(trial, "gain ~ dose * site").show(app)
    row = trial[trial.site == "west"].gain.idxmin()
    own, (dose, gain) = trial[trial.site == "west"], trial.loc[row, ["dose", "gain"]]
    fitted = np.polyval(np.polyfit(own.dose, own.gain, 1), dose)
    assert card(app, row) == {
        "row": str(row + 1),
        "group": "west",
        "dose": sig(dose, 6),
        "gain": sig(gain, 6),
        "predicted": sig(fitted, 6),
        "residual": sig(gain - fitted),
    }


def test_the_hover_card_of_a_yes_or_no_row_gives_its_own_value(app, fit):
    frame = samples.trial(50)
    fit(frame, "cured ~ dose", "--method", "logistic").show(app)
    shown = card(app, int(frame.dose.idxmax()))
    assert shown.get("chance of cured = yes", "1") in ("0", "1")


def test_the_sums_the_headline_and_my_line(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    chart, x, y = app.window.results.sums, WORKED.hours.to_numpy(float), WORKED.mark.to_numpy()
    assert texts(app.window.headline) == ["mark = 2.20 + 0.60 × hours", "R² 0.600"]
    words, bars = painted(chart)
    assert words == ["Sum of squares", "total 6", "explained 60.0%", "residual 40.0%", "3.6", "2.4"]
    assert bars[0][0] == approx(0.6)
    names = {"y": y, "ȳ": 4, "ŷ": 2.2 + 0.6 * x}
    left, right = re.search(r"(Σ.*) = (.*)", chart.toolTip()).groups()
    assert [worked_out(left, names), worked_out(right, names)] == approx([6, 6])

    app.do("mean")
    app.do("my_line")
    app.key(Qt.Key.Key_Up, SHIFT)
    figure = app.canvas.figure
    line = {name: heights(figure, x, ink)[0] for name, ink in LINES.items()}
    assert [legend(figure)[name] for name in ("Mean", "My line")] == ["mean", "mine"]
    mine = np.square(y - line["My line"]).sum()
    assert line["Mean"] == approx(4) and line["Best fit"] == approx(names["ŷ"])
    assert layers(figure, "Residuals")[0].curve(x, 0) == approx(line["My line"])
    words, bars = painted(chart)
    assert words[1:] == ["Mean", "6", "My line", sig(mine), "Best fit", "2.4"]
    assert [bar[1] for bar in bars] == approx(np.array([6, mine, 2.4]) / max(6, mine))

    app.do("best")
    left, right = app.equation.split(" = ")
    assert left == "mark" and worked_out(right, {"hours": x}) == approx(line["My line"], abs=0.015)
    assert "Best fit" not in painted(chart)[0] and grid(app.sheets[0]).columns == ["My line"]


def test_the_legend_and_the_sums_give_the_best_fit_one_name(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    app.do("mean")
    assert list(legend(app.canvas.figure)) == ["Mean", "Best fit"]


def test_the_sums_count_each_row_by_its_weight(app, fit, trial):
    fit(trial, "gain ~ dose", "--weights", "w").show(app)
    app.do("mean")
    app.do("my_line")
    app.key(Qt.Key.Key_Up, SHIFT)
    figure, words = app.canvas.figure, painted(app.window.results.sums)[0]
    assert heights(figure, [0], "mean")[0] == approx([np.average(trial.gain, weights=trial.w)])
    for name, ink in LINES.items():
        squares = trial.w @ (trial.gain - heights(figure, trial.dose, ink)[0]) ** 2
        assert words[words.index(name) + 1] == sig(squares)


def test_the_working_of_an_example_done_by_hand(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    tab = app.tab("Working")
    assert {name: label.text() for name, label in tab.steps.items()} == {
        "Names": "x is hours, y is mark, n = 5",
        "Means": "x̄ = Σx / n = 15 / 5 = 3\nȳ = Σy / n = 20 / 5 = 4",
        "Normal equations": "n a + Σx b = Σy:   5 a + 15 b = 20\n"
        "Σx a + Σx² b = Σxy:   15 a + 55 b = 66",
        "Slope": "b = Σ(x − x̄)(y − ȳ) / Σ(x − x̄)² = 6 / 10 = 0.6",
        "Intercept": "a = ȳ − b x̄ = 4 − 0.6 × 3 = 2.2",
        "Sums of squares": "total = Σ(y − ȳ)² = 6\nresidual = Σ(y − ŷ)² = 2.4\n"
        "explained = total − residual = 3.6",
        "S": f"√(residual / (n − 2)) = √(2.4 / 3) = {sig(0.8**0.5, 6)}",
        "R²": "explained / total = 3.6 / 6 = 0.6",
    }
    assert grid(tab.table).labels == [*"12345", "Σ"]


def test_every_line_of_a_weighted_working_is_true(app, fit, trial):
    rows = trial[:8].assign(dose=-trial.dose)
    fit(rows, "gain ~ dose", "--weights", "w").show(app)
    tab = app.tab("Working")
    x, y, w = (rows[name].to_numpy() for name in ("dose", "gain", "w"))
    b, a = np.polyfit(x, y, 1, w=w**0.5)
    names = {"x": x, "y": y, "w": w, "a": a, "b": b, "ŷ": a + b * x, "n": 8}
    names |= {"x̄": np.average(x, weights=w), "ȳ": np.average(y, weights=w)}
    total, left = w @ (y - names["ȳ"]) ** 2, w @ (y - names["ŷ"]) ** 2
    names |= {"total": total, "residual": left, "explained": total - left}
    steps = [label.text() for name, label in tab.steps.items() if name != "Names"]
    for line in "\n".join(steps).splitlines():
        first, *others = (worked_out(side, names) for side in re.split(" = |: +", line))
        assert others == approx([first] * len(others), rel=1e-4), line
    table = grid(tab.table)
    for heading in table.columns:
        *cells, summed = table.column(heading)
        assert cells == approx(worked_out(heading, names)), heading
        assert summed is None if heading in ("x − x̄", "y − ȳ") else summed == approx(sum(cells))


def test_the_generator_reports_the_spread_of_its_own_draws(app):
    app.do("generate")
    tab, draws = app.tab("Generator"), [stats.linregress(app.column("x"), app.column("y"))]
    for _ in range(3):
        app.push(tab.again)
        draws.append(stats.linregress(app.column("x"), app.column("y")))
    assert tab.words.text() == (
        "Over 4 draws, the coefficient of x had a standard deviation of"
        f" {sig(np.std([each.slope for each in draws], ddof=1), 2)}. From this draw alone, its"
        f" standard error is {sig(draws[-1].stderr, 2)}."
    )
    app.enter(tab.fields["noise"], "0")
    figure = app.canvas.figure
    truth = heights(figure, app.column("x"), legend(figure)["The truth"])[0]
    assert truth == approx(app.column("y"))


def test_a_long_list_of_terms_counts_the_rest_and_a_dash_says_why(app, fit, trial):
    trial["plot"] = [f"p{row % 15:02}" for row in trial.index]
    fit(trial, "gain ~ plot").show(app)
    *listed, last = grid(app.sheets[0]).labels
    assert last == f"and {15 - len(listed)} more, in the Summary tab"
    fit(WORKED[:2], "mark ~ hours").show(app)
    view = app.sheets[1]
    tip = view.tip_at(view.width() - 1, view.sizeHint().height() - 8)
    assert app.metrics["S"] == "–" and "as many rows as terms" in tip
