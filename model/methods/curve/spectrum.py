"""The strongest frequencies in the data. A wave's loss has too many dips to find by chance."""

import re

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Expression, source

MOST_BINS, PADDING, PEAKS = 2**15, 8, 4


def is_wave(curve: Expression) -> bool:
    return bool(re.search(r"\b(sin|cos)\(", source(curve)))


def angular_frequencies(x: Floats, y: Floats) -> Floats:
    """None is higher than the spacing of the rows can show, so none is an alias."""
    span = float(np.ptp(x))
    distinct = len(np.unique(x[: MOST_BINS * 2]))
    if distinct < 4:
        return np.zeros(0)
    bins = min(distinct * 4, MOST_BINS)
    places = np.rint((x - x.min()) / span * bins).astype(int)
    level = y - np.polyval(np.polyfit(places / bins, y, 1), places / bins)
    power = np.abs(np.fft.rfft(np.bincount(places, level), bins * PADDING))[: bins * PADDING // 8]
    peaks = 1 + np.flatnonzero((power[1:-1] > power[:-2]) & (power[1:-1] >= power[2:]))
    return peaks[np.argsort(-power[peaks])[:PEAKS]] / PADDING * 2 * np.pi / span
