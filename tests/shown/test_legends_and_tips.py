"""Legends, cards, tooltips and a saved model's notes say what is so."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import leastwise
from model.data.describing import describe
from model.document import edits
from tests.shown.results import analysed

X = np.arange(1.0, 21)
LINE = pd.DataFrame({"x": X, "y": 2 * X + np.sin(X * X)})


def test_the_fainter_band_is_keyed_as_the_wider_one(app, write):
    app.open(write(LINE.to_csv(index=False)))
    app.do("bands")
    marks = {key.name: key.mark for key in app.canvas.figure.legend}
    assert (marks["Mean, 95%"], marks["One new row, 95%"]) == ("band", "faint band")
    (inner, _), (outer, _) = app.canvas.view.band(np.array([10.0]), 0)
    picture, middle = app.canvas.grab().toImage(), app.canvas.view.curve(np.array([10.0]), 0)[0]
    near, far = (
        picture.pixelColor(app.at(10.5, 1 + y)) for y in (middle, (inner[0] + outer[0]) / 2)
    )
    assert outer < inner and near.lightness() < far.lightness()


def test_a_card_keeps_its_rows_number_when_earlier_rows_are_gone(app, write):
    app.open(write(LINE.assign(y=LINE.y.mask(X < 3)).to_csv(index=False)))
    assert dict(app.canvas.card(0).lines)["row"] == "3"


def test_a_columns_range_and_gaps_leave_out_deleted_rows():
    document = analysed(LINE.assign(y=LINE.y.mask(X < 3)), "y ~ x").document
    table = edits.delete_rows(document, np.array([0, 19])).table
    assert describe(table, "x").splitlines()[1:] == ["Numbers from 2 to 19", "0 missing"]
    assert describe(table, "y").endswith("\n1 missing")


def test_the_rates_tooltip_gives_the_limit(app, write):
    app.open(write(LINE.to_csv(index=False)))
    # Standardised, the bowl has a curvature of 1 in every direction.
    said = re.search(r"Past the mark, at ([\d.]+),", app.tab("Descent").rate.slider.toolTip())
    assert float(said[1]) == approx(2)


def test_a_saved_model_lists_the_rows_that_it_was_trained_on(tmp_path):
    fitted = leastwise.fit(LINE, "y ~ x", test=0.4)
    fitted.save(path := tmp_path / "m.json")
    spans = (
        part.split("-")
        for part in json.loads(path.read_text("utf-8"))["trained_on"]["rows"].split(",")
    )
    rows = [row - 1 for ends in spans for row in range(int(ends[0]), int(ends[-1]) + 1)]
    assert 5 < len(rows) < 16
    assert fitted.terms["estimate"].tolist() == approx(np.polyfit(X[rows], LINE.y[rows], 1)[::-1])


@pytest.mark.parametrize("place", range(13))
def test_one_point_off_a_perfect_line_is_no_growing_spread(place):
    x = np.arange(13.0)
    notices = analysed(
        pd.DataFrame({"x": x, "y": 3 + 0.75 * x + 2 * (x == place)}), "y ~ x"
    ).notices
    assert not any("grows with" in each.text for each in notices)
