"""One curve on one set of rows, with its free parameters in a fixed order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from model.core.arrays import Array, Floats, spans, triangular
from model.core.expressions.tree import Expression
from model.methods.curve.calculus import differentiate

PIECE = 16_384


def evaluated(
    expression: Expression,
    names: list[str],
    values: Floats,
    columns: Mapping[str, Floats],
    size: int,
) -> Floats:
    """[J f]ᵀ: the derivative by each name, then the value. `values` may differ by row."""
    result = np.zeros((len(names) + 1, size))
    with np.errstate(all="ignore"):
        result[-1], slopes = differentiate(
            expression, {**columns, **dict(zip(names, values, strict=True))}, names
        )
    for line, name in zip(result, names, strict=False):
        line[:] = slopes.get(name, 0.0)
    # Where an exponential saturates, 0 × ∞ stands for a slope of nothing.
    if not np.isfinite(result[:-1]).all():
        np.nan_to_num(result[:-1], copy=False, posinf=0, neginf=0)
    return result


@dataclass(frozen=True)
class Problem:
    expression: Expression
    names: list[str]
    columns: Mapping[str, Floats]
    y: Floats
    roots: Floats | None  # of the weights
    low: Floats
    high: Floats

    @property
    def total_squares(self) -> float:
        """What a level line leaves."""
        weights = None if self.roots is None else self.roots**2
        about_mean = np.square(self.y - np.average(self.y, weights=weights))
        return float(about_mean.sum() if weights is None else about_mean @ weights)

    def take(self, rows: slice | Array) -> "Problem":
        columns = {name: values[rows] for name, values in self.columns.items()}
        return replace(
            self,
            columns=columns,
            y=self.y[rows],
            roots=None if self.roots is None else self.roots[rows],
        )

    def sample(self, most: int) -> "Problem":
        """At random, so that it can't fall into step with a wave."""
        if len(self.y) <= most:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self.y), most, replace=False)))

    def misses(self, values: Floats) -> Floats:
        """The curve less the data, weighted."""
        with np.errstate(all="ignore"):
            given = {**self.columns, **dict(zip(self.names, values, strict=True))}
            misses = differentiate(self.expression, given, ())[0] - self.y
            return misses if self.roots is None else misses * self.roots

    def linearised(self, values: Floats) -> Floats:
        """[J misses]ᵀ, weighted."""
        block = evaluated(self.expression, self.names, values, self.columns, len(self.y))
        block[-1] -= self.y
        return block if self.roots is None else block * self.roots

    def pieces(self) -> Iterator["Problem"]:
        return map(self.take, spans(len(self.y), PIECE))

    def triangle(self, values: Floats, guide: Floats | None = None) -> Floats:
        """The triangular factor of [J misses].

        With the factor of a sample as `guide`, the columns are made nearly orthogonal first, and
        the quick way through their cross-products loses nothing.
        """
        width = len(self.names) + 1
        total: Floats = np.zeros((width, width))
        with np.errstate(all="ignore"):
            if guide is None:
                for piece in self.pieces():
                    total = triangular(np.vstack([total, piece.linearised(values).T]))
                return total
            turn = np.linalg.inv(guide).T
            for piece in self.pieces():
                block = turn @ piece.linearised(values)
                total += block @ block.T
        return np.linalg.cholesky(total).T @ guide
