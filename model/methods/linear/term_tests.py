"""Type II tests: what each term adds to all the others that do not contain it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.core.arrays import Floats, triangular
from model.core.distributions import chi_squared_upper, f_upper
from model.fitting.aliasing import aliases_of
from model.fitting.encoder import Encoder, Product
from model.fitting.linear import LinearModel
from model.fitting.model import Uncertainty
from model.fitting.rows import Rows

Powers = frozenset[tuple[int, int]]  # a term's variables; a category counts as a first power


def powers_of(encoder: Encoder, product: Product) -> Powers:
    """All the variables of a spline count as its first."""
    own = ((encoder.variables[index], index, n) for index, n in product)
    return frozenset((i - max(v.own_knot - 1, 0), n if v.levels is None else 1) for v, i, n in own)


def contains(larger: Powers, term: Powers) -> bool:
    """An interaction contains its parts, and x² contains x."""
    own = dict(larger)
    return larger != term and all(own.get(index, 0) >= power for index, power in term)


@dataclass(frozen=True)
class Hypotheses:
    """Of a model whose dropped columns, if any, are `aliases` times the kept ones."""

    model: LinearModel
    dropped: tuple[Product, ...] = ()
    aliases: Floats | None = None

    @cached_property
    def terms(self) -> dict[Powers, list[int]]:
        """Each term's columns. Those past the model's own were dropped."""
        encoder = self.model.encoder
        found: dict[Powers, list[int]] = {}
        for place, product in enumerate((*encoder.products, *self.dropped)):
            if product:
                found.setdefault(powers_of(encoder, product), []).append(place)
        return found

    def containing(self, term: Powers) -> list[Powers]:
        return [other for other in self._compound if contains(other, term)]

    @cached_property
    def _compound(self) -> list[Powers]:
        return [term for term in self.terms if sum(power for _, power in term) > 1]

    def wald(self, tested: list[Powers], after: list[Powers], root: Floats) -> tuple[int, float]:
        """The degrees of freedom and the χ² of some terms, once those `after` them are out.

        `root` times its transpose is the covariance. With that of least squares over S, the χ² is
        the sum of squares that the terms explain.
        """
        outer, both = self._columns(after), self._columns([*after, *tested])
        kept = [place for place in both if place < len(root)]
        first, whole = self._testable(outer, kept), self._testable(both, kept)
        rest = _null_space(first @ whole.T) @ whole if self.dropped else whole[len(first) :]
        if not len(rest):
            return 0, 0.0
        contrasts = np.vstack([first, rest])
        factor = triangular((contrasts @ root[kept]).T)
        if not factor.diagonal().all():
            return len(rest), np.inf
        scores = np.linalg.solve(factor.T, contrasts @ self.model.coefficients[kept])[len(first) :]
        with np.errstate(over="ignore"):
            return len(rest), float(scores @ scores)

    def _columns(self, terms: Iterable[Powers]) -> list[int]:
        return [place for term in terms for place in self.terms[term]]

    def _testable(self, removed: list[int], kept: list[int]) -> Floats:
        """The combinations of `kept` coefficients that are zero without the `removed` columns."""
        gone = set(removed)
        unit = np.eye(len(kept))[[place in gone for place in kept]]
        if self.aliases is None:
            return unit
        width = len(self.aliases)
        staying = [j for j in range(len(self.dropped)) if width + j not in gone]
        return _null_space((unit @ self.aliases[kept][:, staying]).T) @ unit


def hypotheses_of(model: LinearModel, rows: Rows) -> Hypotheses:
    if len(model.estimates) == len(model.coefficients):
        return Hypotheses(model)
    return Hypotheses(model, *aliases_of(Encoder.learn(model.spec, rows), model.encoder, rows))


def p_value(
    model: LinearModel, tested: list[Powers], hypotheses: Hypotheses | None = None
) -> float | None:
    """That these terms together add nothing to the rest. None if the model can't say."""
    uncertainty = model.uncertainty
    if not isinstance(uncertainty, Uncertainty):
        return None
    df, chi_squared = (hypotheses or Hypotheses(model)).wald(tested, [], uncertainty.root)
    if not df:
        return None
    if uncertainty.degrees_of_freedom is None:
        return chi_squared_upper(chi_squared, df)
    if model.spec.cluster and df > uncertainty.degrees_of_freedom:
        return None
    return f_upper(chi_squared / df, df, uncertainty.degrees_of_freedom)


def _null_space(matrix: Floats) -> Floats:
    """As orthonormal rows."""
    if not matrix.size:
        return np.eye(matrix.shape[1])
    _, sizes, axes = np.linalg.svd(matrix)
    return axes[np.count_nonzero(sizes > 1e-8) :]
