"""What Python's `fit` says, and data that fall just to one side of a threshold."""

import re

import numpy as np
from scipy import stats

import leastwise
from tests.shown.samples import number


def said(frame, formula, **options):
    return leastwise.fit(frame, formula, **options).details["sentence"]


def noticed(frame, formula, **options):
    found = leastwise.fit(frame, formula, **options).details["notices"]
    return {notice["code"]: notice["text"] for notice in found}


def apart(values, *columns):
    """Of length one, and at right angles to a constant and these columns."""
    design = np.column_stack([np.ones(len(values)), *columns])
    left = values - design @ np.linalg.lstsq(design, values)[0]
    return left / np.linalg.norm(left)


def with_p(p, term, *others):
    """A response in which this term, beside the others, has exactly this p."""
    df = len(term) - len(others) - 2
    noise = apart(np.random.default_rng(1).normal(size=len(term)), term, *others)
    return stats.t.isf(p / 2, df) * apart(term, *others) + df**0.5 * noise


def has_interval(sentence, low, high, unit=""):
    """Each end is right to its last digit, which is at most a tenth of the way between them."""
    ends = re.search(rf"\(95% interval: (\S+?){unit} to (\S+?){unit}\)\.$", sentence).groups()
    steps = [10.0 ** -len(end.partition(".")[2]) for end in ends]
    right = (abs(number(e) - v) <= s / 2 for e, v, s in zip(ends, (low, high), steps, strict=True))
    return all(right) and max(steps) < (high - low) / 10
