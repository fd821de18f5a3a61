"""What a method gives back: a model, and what it learnt about the rows on the way."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from model.core.arrays import Array, Floats
from model.core.notices import Notice
from model.fitting.encoder import Encoder
from model.fitting.model import Model, NumberModel, ParametricModel
from model.fitting.rows import Rows


@dataclass(frozen=True)
class Fit:
    model: Model
    notices: tuple[Notice, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class NumberFit(Fit):
    model: NumberModel
    residuals: Floats

    @property
    def squares(self) -> "SquaresFit | None":
        """Itself, if the squares are all that it minimises: leverage and F tests rest on that."""
        return None

    def held_out(self, rows: Rows, folds: Array) -> Floats | None:
        """The cross-validated residuals, where they follow from the fit without refitting."""
        return None


@dataclass(frozen=True)
class SquaresFit(NumberFit):
    model: ParametricModel
    factor: Floats  # R, with RᵀR = JᵀWJ
    encoder: Encoder | None = None  # of its design matrix, if it is linear in its coefficients
    explained: float | None = None  # the explained sum of squares, where it is known directly
    robust: bool = False  # whether its errors allow each row a spread of its own

    @property
    def squares(self) -> "SquaresFit":
        return self

    @cached_property
    def inverse(self) -> Floats:
        """Of the factor."""
        return np.linalg.inv(self.factor)

    @cached_property
    def plain_factor(self) -> Floats:
        """The triangular factor of the design in the table's own units."""
        return np.linalg.solve(
            self.model.in_table_units(np.eye(len(self.factor))).T, self.factor.T
        ).T
