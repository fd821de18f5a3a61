"""The design matrix, which is never held whole."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from model.core.arrays import Array, Floats, Ids, spans
from model.fitting import double_double as pairs
from model.fitting.double_double import Pair

if TYPE_CHECKING:
    from model.fitting.encoder import Encoder

BLOCK_CELLS = 200_000  # a block of the matrix stays in the processor's cache
MANY_LEVELS = 16


class Grouped(NamedTuple):
    """A category's many columns of 0 and 1, as each row's group; and the other columns."""

    places: Ids  # of its columns
    groups: Ids  # each row's place among those, or one past them
    others: Ids
    rest: "Design"

    def sums(self, values: Floats | None, span: slice = slice(None)) -> Floats:
        return np.bincount(self.groups[span], values, len(self.places) + 1)[:-1].astype(float)


@dataclass(frozen=True)
class Design:
    """The matrix of some rows, transposed, and made a block at a time so that it is never whole."""

    encoder: "Encoder"
    values: list[Array]
    size: int

    @property
    def width(self) -> int:
        return len(self.encoder.products)

    def spans(self) -> Iterator[slice]:
        return spans(self.size, max(BLOCK_CELLS // max(self.width, 1), 4096))

    def block(self, span: slice, extra: int = 0) -> Floats:
        """The rows in `span`, a line for each product and `extra` more for the caller to fill."""
        block = np.empty((self.width + extra, span.stop - span.start))
        for line, product in zip(block, self.encoder.products, strict=False):
            if not product:
                line[:] = 1.0
                continue
            self._factor(*product[0], span, line)
            for index, number in product[1:]:
                line *= self._factor(index, number, span, np.empty_like(line))
        return block

    def exact_block(self, span: slice) -> Pair:
        """`block` with the rounding errors of its entries beside it."""
        high = np.ones((self.width, span.stop - span.start))
        low = np.zeros_like(high)
        powers: dict[int, list[Pair]] = {}
        factor: Pair
        for place, product in enumerate(self.encoder.products):
            for position, (index, number) in enumerate(product):
                variable, values = self.encoder.variables[index], self.values[index][span]
                if variable.levels is not None:
                    factor = (values == number).astype(float), np.zeros(len(values))
                else:
                    if index not in powers:
                        centred, error = pairs.exact_sum(values, -variable.centre)
                        powers[index] = [(centred / variable.scale, error / variable.scale)]
                    known = powers[index]
                    while len(known) < number:
                        known.append(pairs.multiply(known[-1], known[0]))
                    factor = known[number - 1]
                so_far = high[place], low[place]
                high[place], low[place] = pairs.multiply(so_far, factor) if position else factor
        return high, low

    @cached_property
    def _grouped(self) -> Grouped | None:
        products, variables = self.encoder.products, self.encoder.variables
        alone = {
            j: p[0] for j, p in enumerate(products) if len(p) == 1 and variables[p[0][0]].levels
        }
        index, count = next(
            iter(Counter(index for index, _level in alone.values()).most_common(1)), (0, 0)
        )
        if count < MANY_LEVELS:
            return None
        places = np.array([place for place, (own, _level) in alone.items() if own == index])
        lookup = np.full(len(variables[index].levels or ()) + 1, count)
        lookup[[alone[place][1] for place in places.tolist()]] = np.arange(count)
        groups = lookup[np.nan_to_num(self.values[index], nan=-1).astype(int)]
        others = np.setdiff1d(np.arange(self.width), places)
        rest = replace(self.encoder, products=tuple(products[place] for place in others))
        return Grouped(places, groups, others, replace(self, encoder=rest))

    def weighted_block(
        self, span: slice, y: Floats, centre: float, weights: Floats | None
    ) -> Floats:
        """[X y]ᵀ, each row of data times the root of its weight."""
        block = self.block(span, extra=1)
        np.subtract(y[span], centre, out=block[-1])
        if weights is not None:
            block *= np.sqrt(weights[span])
        return block

    def gram(self, y: Floats, centre: float, weights: Floats | None) -> Floats:
        """The weighted cross-products of [X y]. A category's are only counts and sums."""
        gram = np.zeros((self.width + 1,) * 2)
        if not (own := self._grouped):
            for span in self.spans():
                block = self.weighted_block(span, y, centre, weights)
                gram += block @ block.T
            return gram
        others, crossed = (
            np.append(own.others, self.width),
            np.zeros((own.rest.width + 1, len(own.places))),
        )
        for span in own.rest.spans():
            block = own.rest.weighted_block(span, y, centre, None)
            crossed += [
                own.sums(line, span)
                for line in (block if weights is None else block * weights[span])
            ]
        gram[np.ix_(others, others)] = own.rest.gram(y, centre, weights)
        gram[np.ix_(others, own.places)], gram[np.ix_(own.places, others)] = crossed, crossed.T
        gram[own.places, own.places] = own.sums(weights)
        return gram

    def transposed_times(self, values: Floats) -> Floats:
        result = np.zeros(self.width)
        if own := self._grouped:
            result[own.places], result[own.others] = (
                own.sums(values),
                own.rest.transposed_times(values),
            )
            return result
        for span in self.spans():
            result += self.block(span) @ values[span]
        return result

    def times(self, coefficients: Floats) -> Floats:
        if own := self._grouped:
            return (
                own.rest.times(coefficients[own.others])
                + np.append(coefficients[own.places], 0)[own.groups]
            )
        result = np.empty(self.size)
        with np.errstate(all="ignore"):
            for span in self.spans():
                result[span] = coefficients @ self.block(span)
        return result

    def squared_lengths(self, root: Floats) -> Floats:
        """|x root|² for each row x: its leverage, or the variance of its prediction."""
        result = np.empty(self.size)
        with np.errstate(all="ignore"):
            if (own := self._grouped) and self.size > self.width:
                # Each level's row of the root, along the few axes of the others and across them.
                axes, factor = np.linalg.qr(root[own.others].T)
                levels = np.vstack([root[own.places], np.zeros(root.shape[1])])
                along = levels @ axes
                across = np.square(levels - along @ axes.T).sum(axis=1)
                for span in own.rest.spans():
                    turned = factor @ own.rest.block(span) + along[own.groups[span]].T
                    result[span] = np.einsum("ij,ij->j", turned, turned) + across[own.groups[span]]
                return result
            for span in self.spans():
                turned = root.T @ self.block(span)
                result[span] = np.einsum("ij,ij->j", turned, turned)
        return result

    def _factor(self, index: int, number: int, span: slice, out: Floats) -> Floats:
        variable, values = self.encoder.variables[index], self.values[index][span]
        if variable.levels is not None:
            return np.equal(values, number, out=out)
        np.subtract(values, variable.centre, out=out)
        if variable.scale != 1.0:
            out /= variable.scale
        if number > 1:
            base = out.copy()
            for _power in range(number - 1):
                out *= base
        return out
