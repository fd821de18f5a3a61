"""A model that is linear in its coefficients, however it was fitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self, cast

import numpy as np

from model.core.arrays import EPSILON, Floats, Mask
from model.core.expressions.tree import Call, Chain, Name, Number, arguments_of, label
from model.core.notices import Undefined
from model.core.translation import _
from model.fitting.aliasing import Estimable
from model.fitting.encoder import Encoder, Variable, as_float
from model.fitting.equation import is_centred, linear_sum, origin, summands
from model.fitting.forms import Addend, ClosedForm, Sum, categories_of, factors_of
from model.fitting.model import ON_THE_WAY, ParametricModel, Uncertainty
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec, plain_term
from model.fitting.splines import as_arithmetic


@dataclass(frozen=True)
class LinearModel(ParametricModel):
    """Its `coefficients` are those of the encoder's centred columns."""

    encoder: Encoder
    estimable: Estimable | None = field(default=None, kw_only=True)

    @classmethod
    def of(
        cls,
        spec: Spec,
        rows: Rows,
        encoder: Encoder,
        centred: Sequence[Fraction | float] | Floats,
        uncertainty: Uncertainty | Undefined,
        full: Encoder | None = None,
    ) -> Self:
        """`full` is the encoder before any redundant terms were dropped."""
        exact = [Fraction(value) for value in centred]
        plain = dict(zip(encoder.products, _in_table_units(encoder, exact), strict=True))
        estimable = (
            Estimable.learn(full, encoder, rows) if full else Estimable.of_crossings(encoder, rows)
        )
        full = full or encoder
        estimates = tuple((full.name(product), plain.get(product)) for product in full.products)
        coefficients = np.array([float(value) for value in exact])
        return cls(
            spec,
            rows.inputs(spec),
            len(rows),
            coefficients,
            estimates,
            uncertainty,
            encoder,
            estimable=estimable,
        )

    def is_whole(self) -> bool:
        width = len(self.encoder.products)
        root = None if isinstance(self.uncertainty, Undefined) else self.uncertainty.root
        return (
            self.spec.response is not None
            and self.coefficients.shape == self.plain_coefficients.shape == (width,)
            and (root is None or root.shape == (width, width))
            and self.encoder.is_whole({name: self.inputs[name] for name in self.spec.predictors})
            and (not self.estimable or self.estimable.is_whole(self.encoder))
        )

    def predict(self, columns: Columns, size: int) -> Floats:
        design = self.encoder.design(columns, size)
        predictions = design.times(self.coefficients)
        for values in design.values:
            predictions[~np.isfinite(values)] = np.nan
        if self.estimable:
            predictions[self.estimable.fails(columns, size)] = np.nan
        return predictions

    @property
    def is_finite(self) -> bool:
        """Whether every estimate has settled, and none runs off to infinity."""
        return True

    @property
    def everywhere(self) -> Self:
        return replace(self, estimable=None)

    def without_data(self, columns: Columns, size: int) -> tuple[Mask, list[str]]:
        if not self.estimable:
            return super().without_data(columns, size)
        encoder = self.estimable.encoder
        used = sorted({index for product in encoder.products for index, _power in product})
        names = [label(encoder.variables[index].expression) for index in used]
        return self.estimable.fails(columns, size), names

    @property
    def line(self) -> tuple[float, float] | None:
        spec, names = self.spec, self.spec.columns[:2]
        is_plain = isinstance(spec.response, Name) and spec.terms == (plain_term(names[-1]),)
        if not is_plain or any(self.inputs[name].kind != "number" for name in names):
            return None
        *intercept, slope = (estimate or 0.0 for _name, estimate in self.estimates)
        return (sum(intercept), slope) if slope else None

    def expression(self) -> ClosedForm:
        """Where the table's own units would cancel digits, the terms stay centred."""
        encoder = self.encoder
        centred = any(
            encoder.variables[index].levels is None and (number > 1 or len(product) > 1)
            for product in encoder.products
            for index, number in product
        ) or any(abs(v.centre) > 1000 * (v.high - v.low) for v in encoder.variables)
        value = _sum(encoder, self.coefficients if centred else self.plain_coefficients, centred)
        relations: tuple[Sum, ...] = ()
        if known := self.estimable:
            # Rounded, as they are whole numbers in all but their last digits.
            shares = np.vectorize(lambda share: float(f"{share:.12g}"))(known.relations)
            sums = (_sum(known.encoder, row, True) for row in shares)
            relations = tuple(tuple(a for a in each if a[0] != Number(0.0)) for each in sums)
        return ClosedForm({None: value}, categories_of(encoder), relations)

    def jacobian(self, columns: Columns, size: int) -> Floats:
        return self.encoder.design(columns, size).block(slice(0, size)).T

    def squared_lengths(self, columns: Columns, size: int, root: Floats) -> Floats:
        return self.encoder.design(columns, size).squared_lengths(root)

    def in_table_units(self, change: Floats) -> Floats:
        # Most terms differ from their centred forms by a scale alone, so few rows need a product.
        matrix, mixed = self.encoder.to_plain, self.encoder.mixed
        found = (matrix.diagonal() * change.T).T
        found[mixed] = matrix[mixed] @ change
        return found

    def moved(self, change: Floats) -> Self:
        plain = iter((self.plain_coefficients + self.in_table_units(change)).tolist())
        estimates = tuple(
            (name, None if old is None else next(plain)) for name, old in self.estimates
        )
        return replace(
            self,
            coefficients=self.coefficients + change,
            estimates=estimates,
            uncertainty=ON_THE_WAY,
        )

    def equation(self, spread: float, in_full: bool = False) -> str:
        right = linear_sum(summands(self, self.encoder, spread), spread, in_full)
        return f"{self.left_side} = {right}"

    @property
    def left_side(self) -> str:
        return self.spec.response_label

    def as_written(self, spread: float) -> list[tuple[str, float, float | None]] | None:
        if not is_centred(self, self.encoder, spread):
            return None
        origins = [origin(self, each) for each in self.encoder.variables if each.centre]
        at = _("At {origin}").format(origin=origins[0]) if len(origins) == 1 else _("At the centre")
        parts = summands(self, self.encoder, spread)
        return [(part.name or at, part.coefficient, part.error) for part in parts]


def _sum(encoder: Encoder, coefficients: Floats, centred: bool) -> Sum:
    """A spline that stands alone is written once, and not for each of its terms."""
    addends: list[Addend] = []
    heights: dict[Variable, Floats] = {}
    for each, product in zip(coefficients.tolist(), encoder.products, strict=True):
        if len(product) == 1 and (variable := encoder.variables[product[0][0]]).knots:
            whole = replace(variable, own_knot=0)
            heights.setdefault(whole, np.zeros(len(whole.knots)))[variable.own_knot] = each
        else:
            addends.append((Number(each), *factors_of(encoder, product, centred)))
    for whole, own in heights.items():
        along = arguments_of(cast(Call, whole.expression))[0]
        addends += [
            part.operands
            for part in as_arithmetic(along, whole.knots, own).operands
            if isinstance(part, Chain)
        ]
    return tuple(addends)


def _in_table_units(encoder: Encoder, centred: list[Fraction]) -> list[float]:
    plain = [Fraction(0)] * len(centred)
    sizes = [0.0] * len(centred)
    for row, column, share in encoder.expansion:
        part = share * centred[column]
        plain[row] += part
        sizes[row] += abs(as_float(part))
    # What is left after cancelling to below the precision of the data is zero.
    return [
        float(value) if abs(value) > EPSILON / 2 * size else 0.0
        for value, size in zip(plain, sizes, strict=True)
    ]
