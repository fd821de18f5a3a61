"""Every label on an axis reads back as the place where it stands, whatever the span."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from gui.plots.ticks import ticks
from model.views.view import Axis
from tests.shown.samples import number


def marked(axis, middles, widths):
    """For seeded spans: the positions, their labels, and a hundredth of a pixel or so."""
    rng = np.random.default_rng(2)
    for _ in range(300):
        width, most = 10 ** rng.uniform(*widths), int(rng.integers(3, 12))
        low = middles(rng, width) - width / 2
        marks, slack = ticks(axis, (low, low + width), most), width * 1e-5
        assert 2 <= len(marks) <= 2 * most + 1, (low, width, most)
        places, labels = zip(*marks, strict=True)
        assert low - slack <= places[0] and places[-1] <= low + width + slack
        assert (np.diff(places) > 0).all()
        yield list(places), labels, slack


def seconds(clock):
    hours, minutes, rest = map(float, clock.lstrip("-").split(":"))
    assert minutes < 60 and rest < 60
    return (3600 * hours + 60 * minutes + rest) * (-1 if clock.startswith("-") else 1)


@pytest.mark.parametrize("offset", [1, 1e3, 1e7])
def test_numbers_of_either_sign_are_evenly_spaced_by_ones_twos_or_fives(offset):
    spans = marked(Axis("x"), lambda rng, width: rng.uniform(-1, 1) * width * offset, (-12, 14))
    for places, labels, slack in spans:
        assert [number(text) for text in labels] == approx(places, abs=slack, rel=0)
        assert not any("-" in text or text == "−0" for text in labels)
        steps = np.diff(places)
        assert steps == approx(steps[0], abs=slack, rel=0)
        assert f"{steps[0]:.2e}"[:4] in ("1.00", "2.00", "5.00")


def test_a_count_is_marked_only_at_whole_numbers():
    spans = marked(Axis("k", whole=True), lambda rng, width: width / 2 + rng.random(), (0.35, 3))
    for places, labels, _ in spans:
        assert [int(text) for text in labels] == places


@pytest.mark.parametrize("widths", [(-4, 0), (0, 0.7), (0.7, 2.3)])
def test_a_logarithmic_axis_is_labelled_in_the_datas_units(widths):
    for places, labels, slack in marked(
        Axis("x", log=True), lambda rng, _: rng.uniform(-12, 12), widths
    ):
        assert np.log10([number(text) for text in labels]) == approx(places, abs=slack, rel=0)


@pytest.mark.parametrize(
    ("span", "most", "labels"),
    [
        ((-0.1, 1.8), 6, "1 2 5 10 20 50"),
        ((-1.1, 1.8), 6, "0.1 0.3 1 3 10 30"),
        ((2.9, 7.1), 6, "1000 10000 100000 1e6 1e7"),
        ((-6.5, 4.5), 4, "1e−6 0.001 1 1000"),
    ],
)
def test_decades_are_divided_as_far_as_there_is_room(span, most, labels):
    assert [text for _, text in ticks(Axis("x", log=True), span, most)] == labels.split()


def test_times_from_milliseconds_to_weeks_and_before_zero():
    spans = marked(Axis("t", "time"), lambda rng, width: rng.uniform(-2, 2) * width, (-7, 2))
    for places, labels, slack in spans:
        assert [seconds(text) / 86_400 for text in labels] == approx(places, abs=slack, rel=0)


@pytest.mark.parametrize("widths", [(-5, 0), (0, 2), (2, 4.8)])
def test_dates_from_seconds_to_centuries_either_side_of_1970(widths):
    spans = marked(Axis("when", "date"), lambda rng, _: rng.uniform(-30_000, 30_000), widths)
    for places, labels, slack in spans:
        day, named = None, []
        for text in labels:
            if text[2] != ":":
                day = text[:10]
            moment = pd.Timestamp(f"{day} {text}" if text[2] == ":" else text)
            named.append(moment.timestamp() / 86_400)
        assert named == approx(places, abs=slack, rel=0)


@pytest.mark.parametrize("span", [(-0.6, 59.4), (10.2, 14), (7, 40.5)])
def test_categories_keep_their_own_names_when_thinned_or_scrolled(span):
    marks = ticks(Axis("site", "text", levels=tuple(f"s{n}" for n in range(60))), span, 5)
    assert 4 <= len(marks) <= 10 and marks[0][0] == np.ceil(span[0]) and marks[-1][0] <= span[1]
    assert all(text == f"s{place:.0f}" for place, text in marks)
