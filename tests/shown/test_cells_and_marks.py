"""A table's cells as shown and as edited, an axis's marks, and a zoomed cloud's points."""

from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt

from gui.plots.binning import gather
from gui.plots.frame import Frame
from gui.plots.ticks import ticks
from model.views.view import EXCLUDED, Axis, Points
from tests.shown.results import analysed

FRAME = Frame(((0, 40), (0, 10)), 400, 100, Mock(), "image")


def test_a_cell_is_rounded_only_if_long_and_is_edited_in_full(app):
    values = [-1234.5678, 1234.567891, 1.5e-7, *range(4, 21)]
    frame = pd.DataFrame(
        {"x": values, "y": range(20), "day": pd.date_range("2021-03-01", periods=20)}
    )
    app.workspace.open(analysed(frame, "y ~ x"), type(app.workspace.display)())
    app.settle()
    cells, role = app.table.cells, Qt.ItemDataRole
    shown = [cells.data(cells.index(row, 0)) for row in range(21)]
    assert shown == ["−1234.5678", "1234.568", "1.5e−7", *map(str, range(4, 21)), ""]
    assert cells.data(cells.index(17, 2)) == "2021-03-18"
    edited = [cells.data(cells.index(row, 0), role.EditRole) for row in range(21)]
    assert [*map(float, edited[:-1]), edited[-1]] == [*values, ""]
    numbers = [cells.headerData(row, Qt.Orientation.Vertical) for row in (0, 19, 20)]
    assert numbers == ["1", "20", "+"]
    cells.setData(cells.index(20, 0), "7")
    app.settle()
    assert app.column("x") == [*values, 7] and cells.rowCount() == 22
    removed = []
    cells.rowsRemoved.connect(lambda _parent, *ends: removed.append(ends))
    app.workspace.history.undo()
    app.settle()
    assert removed == [(21, 21)] and app.table.verticalHeader().count() == 21


def labels(kind, low, high, most=5):
    return [text for _, text in ticks(Axis("", kind), (low, high), most)]


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((-1000.21, -0.1), ["−1000", "−500"]),
        ((-1000.22, -1000.02), ["−1000.2", "−1000.15", "−1000.1", "−1000.05"]),
        ((-4.5e6, 0.1), ["−4e6", "−3e6", "−2e6", "−1e6", "0"]),
        ((0, 4.5e8), ["0", "1e8", "2e8", "3e8", "4e8"]),
        ((1.005e8, 1.045e8), ["1.01e8", "1.02e8", "1.03e8", "1.04e8"]),
        ((0, 4.5e5), ["0", "100000", "200000", "300000", "400000"]),
    ],
)
def test_labels_have_the_digits_that_tell_them_apart(span, expected):
    assert labels("number", *span) == expected


@pytest.mark.parametrize(
    "seconds", [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200]
)
def test_a_clock_is_marked_at_each_of_its_round_steps(seconds):
    marks = labels("time", 0, 4.9 * seconds / 86400)
    assert [pd.Timedelta(mark).total_seconds() for mark in marks] == [n * seconds for n in range(5)]


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (9, ["1970-01-01", "1970-01-03"]),
        (12, ["1970-01-01", "1970-01-08"]),
        (40, ["1970-01-01", "1970-01-15"]),
        (75, ["1970-01", "1970-02"]),
        (250, ["1970-01", "1970-03"]),
        (800, ["1970-01", "1970-07"]),
        (400, ["1970-01", "1970-04"]),
        (1500, ["1970", "1971"]),
        (30_000, ["1980", "2000"]),
        (70_000, ["2000", "2050"]),
    ],
)
def test_dates_are_marked_by_days_weeks_months_and_round_years(days, first):
    assert labels("date", 0, days)[:2] == first


@pytest.mark.parametrize(("whole", "first"), [(True, []), (False, ["0.1"])])
def test_a_logarithmic_count_starts_at_one(whole, first):
    marks = ticks(Axis("", log=True, whole=whole), (-1.1, 2.1), 5)
    assert [text for _, text in marks] == [*first, "1", "10", "100"]


def cloud(x, y, roles=0):
    return Points(np.arange(len(x)), x, y, np.zeros(len(x), np.uint8) | roles)


def test_zoomed_in_a_large_cloud_has_markers_for_just_the_points_in_the_frame():
    x, y = np.random.default_rng(0).uniform(-30, 70, (2, 6000))
    binned = gather(cloud(x, y), FRAME)
    inside = (x > 0) & (x < 40) & (y > 0) & (y < 10)
    assert list(binned.singles) == list(np.flatnonzero(inside)) and not binned.shading
    assert sum(source.counts.sum() for source in binned.sources) == pytest.approx(6000)


def test_in_a_dense_cloud_the_pointer_finds_the_nearest_point_and_excluded_ones_keep_markers():
    x, y = np.random.default_rng(0).uniform(0, 5, (2, 4000))
    x[0], y[0] = 30.05, 7.95
    binned = gather(cloud(x, y, np.isin(range(4000), [3, 9]) * np.uint8(EXCLUDED)), FRAME)
    assert list(binned.singles) == [3, 9]
    found = [
        binned.nearest(FRAME, QPointF(*at)) for at in ((305, 24), (295, 16), (307, 27), (200, 20))
    ]
    assert found == [0, 0, None, None]
