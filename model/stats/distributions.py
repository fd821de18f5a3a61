"""Tail areas and critical values. SciPy is imported on first use, as it delays the start."""

from functools import lru_cache

import numpy as np

from model.arrays import Floats


@lru_cache(maxsize=64)
def t_critical(degrees_of_freedom: int) -> float:
    """The multiple of a standard error that gives a 95% interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 0.975))


def t_two_sided(t: Floats, degrees_of_freedom: int) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(degrees_of_freedom, -np.abs(t)))


def f_upper(f: float, numerator: int, denominator: int) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(numerator, denominator, f))
