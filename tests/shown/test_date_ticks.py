"""The labels along an axis of dates, from weeks to decades."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.driver import axis_labels


@pytest.mark.parametrize("days", [40, 150, 400, 700, 1100, 1600, 3000, 12_000])
def test_each_label_stands_where_the_day_month_or_year_that_it_names_begins(app, fit, days):
    when = pd.Timestamp("2019-02-10") + pd.to_timedelta(np.linspace(0, days, 6).round(), "D")
    fit(pd.DataFrame({"when": when, "level": [3, 5, 4, 7, 9, 8]}), "level ~ when").show(app)
    labels = axis_labels(app.canvas, "bottom")
    named = [(pd.Timestamp(text) - pd.Timestamp("1970-01-01")).days for text, _ in labels]
    assert len(labels) >= 2
    assert [at.x() for _, at in labels] == approx([app.at(day, 5).x() for day in named], abs=2)
