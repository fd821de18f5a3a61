"""Numbers, dates and times as text read back as what they were."""

from datetime import datetime, timedelta

import numpy as np
from pytest import approx

from model.core.text.numbers import date_text, exact, rounded, time_text
from tests.shown.samples import number, sig


def test_numbers_of_any_size_and_sign():
    rng = np.random.default_rng(4)
    for value in (rng.choice([-1, 1], 600) * 10 ** rng.uniform(-14, 14, 600)).tolist():
        assert float(exact(value, ",").replace(",", ".")) == value
        for digits in (2, 4, 6):
            text = rounded(value, digits)
            assert number(text) == approx(value, rel=5 * 10.0**-digits, abs=0)
            assert text == sig(value, digits) if abs(value) < 1e10 else "e" in text


def test_the_ends_of_the_number_line():
    values = -0.0, -np.inf, np.nan, -9.99996, 1e-4, -1e10
    assert [rounded(value) for value in values] == ["0", "−∞", "–", "−10", "0.0001", "−1e10"]
    assert [exact(value) for value in (-0.0, np.nan, -20.0)] == ["0", "", "-20"]


def test_moments_and_durations_keep_their_milliseconds():
    rng = np.random.default_rng(4)
    for unit in (1, 1000, 86_400_000):
        for milliseconds in (rng.integers(-(10**13) // unit, 10**13 // unit, 100) * unit).tolist():
            days, lapse = milliseconds / 86_400_000, timedelta(milliseconds=milliseconds)
            assert datetime.fromisoformat(date_text(days)) == datetime(1970, 1, 1) + lapse
            hours, minutes, seconds = map(float, time_text(days).lstrip("-").split(":"))
            assert timedelta(hours=hours, minutes=minutes, seconds=seconds) == abs(lapse)
            assert time_text(days).startswith("-") == (days < 0)
