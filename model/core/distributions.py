"""Tail areas and critical values. SciPy is imported on first use, as it delays the start."""

import math
from functools import lru_cache

import numpy as np

from model.core.arrays import Floats


class PValue(float):
    """A p-value, which is shown to few digits and never as zero."""


@lru_cache(maxsize=64)
def t_critical(degrees_of_freedom: int | None) -> float:
    """The multiple of a standard error that gives a 95% interval. None means the normal."""
    from scipy.special import ndtri, stdtrit

    return float(ndtri(0.975) if degrees_of_freedom is None else stdtrit(degrees_of_freedom, 0.975))


def t_two_sided(t: Floats | float, degrees_of_freedom: int | None) -> Floats:
    from scipy.special import ndtr, stdtr

    tail = ndtr(-np.abs(t)) if degrees_of_freedom is None else stdtr(degrees_of_freedom, -np.abs(t))
    return np.asarray(2 * tail)


def normal_quantiles(shares: Floats) -> Floats:
    from scipy.special import ndtri

    return np.asarray(ndtri(shares))


def chi_squared_upper(value: float, degrees_of_freedom: int) -> float:
    from scipy.special import chdtrc

    return PValue(chdtrc(degrees_of_freedom, value))


def f_upper(f: float, numerator: int, denominator: int) -> float:
    from scipy.special import fdtrc

    return PValue(fdtrc(numerator, denominator, f))


def skew_score(skew: float, n: int) -> float:
    """D'Agostino's transformation of a normal sample's skew to a standard normal variable."""
    scaled = skew * math.sqrt((n + 1) * (n + 3) / (6 * (n - 2)))
    kurtosis = (
        3 * (n * n + 27 * n - 70) * (n + 1) * (n + 3) / ((n - 2) * (n + 5) * (n + 7) * (n + 9))
    )
    shape = math.sqrt(2 * (kurtosis - 1)) - 1
    return math.asinh(scaled * math.sqrt((shape - 1) / 2)) / math.sqrt(math.log(shape) / 2)


def kurtosis_score(kurtosis: float, n: int) -> float:
    """Anscombe and Glynn's transformation of its kurtosis."""
    variance = 24 * n * (n - 2) * (n - 3) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    standard = (kurtosis - 3 * (n - 1) / (n + 1)) / math.sqrt(variance)
    skew = 6 * (n * n - 5 * n + 2) / ((n + 7) * (n + 9))
    skew *= math.sqrt(6 * (n + 3) * (n + 5) / (n * (n - 2) * (n - 3)))
    a = 6 + 8 / skew * (2 / skew + math.sqrt(1 + 4 / skew**2))
    cube = (1 - 2 / a) / (1 + standard * math.sqrt(2 / (a - 4)))
    return (1 - 2 / (9 * a) - math.cbrt(cube)) / math.sqrt(2 / (9 * a))
