"""What a design with redundant columns can't tell, such as a combination of levels with no rows."""

from dataclasses import dataclass, replace

import numpy as np

from model.core import limits
from model.core.arrays import Floats, Mask
from model.fitting.encoder import Encoder, Product
from model.fitting.rows import Columns, Rows
from model.fitting.solver import Redundant, solve, triangle_of

TOLERANCE = 1e-6


def aliases_of(full: Encoder, kept: Encoder, rows: Rows) -> tuple[tuple[Product, ...], Floats]:
    """The dropped products, and for each the combination of the kept ones that equals it."""
    known, width = set(kept.products), len(kept.products)
    dropped = tuple(product for product in full.products if product not in known)
    design = replace(kept, products=kept.products + dropped).design(rows.columns, len(rows))
    triangle = triangle_of(design, rows.y, 0.0, None)[:width, :-1]
    lengths = np.linalg.norm(triangle, axis=0)
    shares = np.linalg.solve(triangle[:, :width], triangle[:, width:])
    # What is only rounding would make a dropped column seem to depend on every other.
    return dropped, shares * (np.abs(shares) * lengths[:width, None] > 1e-9 * lengths[width:])


@dataclass(frozen=True)
class Estimable:
    """A row can be predicted only if it obeys the relations that held among the training rows."""

    encoder: Encoder
    relations: Floats  # each row, times the encoder's columns, is zero

    @classmethod
    def learn(cls, full: Encoder, kept: Encoder, rows: Rows) -> "Estimable | None":
        """Only for categories: a number that repeats another is simply dropped, and says so."""

        def has_levels(product: Product) -> bool:
            return any(len(full.variables[index].levels or ()) > 1 for index, _ in product)

        if not any(map(has_levels, set(full.products) - set(kept.products))):
            return None
        dropped, shares = aliases_of(full, kept, rows)
        products = kept.products + dropped
        relations = np.hstack([-shares.T, np.eye(len(dropped))])
        relations = relations[list(map(has_levels, dropped))]
        used = np.flatnonzero(relations.any(axis=0))
        return cls(replace(kept, products=tuple(products[j] for j in used)), relations[:, used])

    @classmethod
    def of_crossings(cls, full: Encoder, rows: Rows) -> "Estimable | None":
        """For a method that drops no column: the combinations of levels that have no rows."""
        levelled = [p for p in full.products if all(full.variables[i].levels for i, _ in p)]
        if not any(len(product) > 1 for product in levelled):
            return None
        crossed = {index for product in levelled if len(product) > 1 for index, _ in product}
        levelled = [product for product in levelled if all(i in crossed for i, _ in product)]
        whole = replace(full, products=tuple(levelled))
        try:
            solve(whole.design(rows.columns, len(rows)), rows.y, 0.0, None)
        except Redundant as found:
            kept = (p for place, p in enumerate(levelled) if place not in found.columns)
            return cls.learn(whole, replace(whole, products=tuple(kept)), rows)
        return None

    def is_whole(self, own: Encoder) -> bool:
        factors = [factor for product in self.encoder.products for factor in product]
        return (
            self.encoder.variables == own.variables
            and self.relations.shape[1:] == (len(self.encoder.products),)
            and all(0 <= i < len(own.variables) and n >= 0 for i, n in factors)
            and all(n < len(own.variables[i].levels or range(limits.POWER + 1)) for i, n in factors)
        )

    def fails(self, columns: Columns, size: int) -> Mask:
        design, failing = self.encoder.design(columns, size), np.empty(size, bool)
        with np.errstate(all="ignore"):
            for span in design.spans():
                block = design.block(span)
                scale = np.abs(self.relations) @ np.abs(block)
                failing[span] = (np.abs(self.relations @ block) > TOLERANCE * scale).any(axis=0)
        return failing
