"""Arithmetic on pairs of doubles, whose sum carries about 32 digits on every platform."""

from typing import Any

import numpy as np

from model.core.arrays import Array

Pair = tuple[Array, Array]
SPLITTER = 2.0**27 + 1


def exact_sum(a: Any, b: Any) -> Pair:
    """a + b, and its rounding error (Knuth)."""
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def exact_product(a: Any, b: Any) -> Pair:
    """a × b, and its rounding error (Dekker)."""
    product = a * b
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    return product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low


def add(a: Pair, b: Pair) -> Pair:
    high, low = exact_sum(a[0], b[0])
    return exact_sum(high, low + a[1] + b[1])


def multiply(a: Pair, b: Pair) -> Pair:
    high, low = exact_product(a[0], b[0])
    return high, low + (a[0] * b[1] + a[1] * b[0])


def total(values: Pair, axis: int) -> Pair:
    """Sum along an axis. Rounded to a common grid, the high parts add up without error."""
    high, low = values
    ceiling = np.abs(high).max(axis, keepdims=True) * (2 * high.shape[axis])
    grid = np.ldexp(1.0, np.frexp(ceiling)[1])
    on_grid = (high + grid) - grid
    return exact_sum(on_grid.sum(axis), ((high - on_grid) + low).sum(axis))


def _halves(a: Any) -> Pair:
    scaled = a * SPLITTER
    high = scaled - (scaled - a)
    return high, a - high
