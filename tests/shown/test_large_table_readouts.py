"""What is worked out from a sample says so, and is near the answer for all the rows."""

import numpy as np
import pandas as pd
from pytest import approx

from tests.shown.asking import grid, heights, legend
from tests.shown.samples import number


def test_a_steps_errors_are_marked_where_they_are_estimates(app, fit):
    rng, x = np.random.default_rng(1), np.linspace(0, 10, 120_000).round(4)
    y = (3 - 2 * x + rng.normal(0, 1, len(x))).round(3)
    fit(pd.DataFrame({"x": x, "y": y}), "y ~ x").show(app)
    app.enter(app.tab("Descent").rate.field, "0.3")
    app.do("step")
    figure, view = app.canvas.figure, app.sheets[1]
    misses = y - heights(figure, x, legend(figure)["Descent"])[0]
    exact = grid(view).values
    assert [exact["MSE"], exact["RMSE"] ** 2] == approx([np.mean(misses**2)] * 2)
    assert exact["R²"] == approx(1 - np.mean(misses**2) / y.var())
    texts = {heading.label: view.sheet.text(cells[0]) for heading, cells in view.sheet.rows}
    for label, average in {"MAE": np.mean, "Median AE": np.median}.items():
        mark, value = texts[label].split()
        assert mark == "≈" and number(value) == approx(average(np.abs(misses)), rel=0.03)


def test_suggest_says_how_many_rows_it_ranked_on(app, ask, monkeypatch):
    monkeypatch.setattr("model.methods.curve.suggest.MOST_ROWS", 1_000)
    rng, x = np.random.default_rng(1), np.linspace(1, 30, 1_050).round(4)
    y = (2 + 3 * np.log(x) + rng.normal(0, 0.3, len(x))).round(3)
    ask("fit", pd.DataFrame({"x": x, "y": y}), "--curve", "logarithm").show(app)
    table = grid(app.tab("Suggest").table)
    misses = y - np.polyval(np.polyfit(np.log(x), y, 1), np.log(x))
    row = table.row("Logarithm")
    assert table.title == "Curve, on 1,000 rows"
    assert row["R²"] == approx(1 - misses.var() / y.var(), abs=3e-3)
    assert row["AICc"] == approx(1_000 * (np.log(2 * np.pi * misses.var()) + 1) + 6, rel=0.06)
