"""Factor analysis by maximum likelihood, and principal components, on standardised columns."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats
from model.core.notices import Notice, Refusal
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.fit import Fit
from model.fitting.forms import Program, standardised
from model.fitting.model import Model
from model.fitting.options import option
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec
from model.fitting.standard import Standard
from model.results.structure import HowMany

LEAST_UNIQUENESS = 0.005


@dataclass(frozen=True)
class ComponentOptions(HowMany):
    column_name: ClassVar = _("Component {number}")

    def headline(self) -> str:
        return ngettext("{k} component of {columns}", "{k} components of {columns}", self.k)


@dataclass(frozen=True)
class FactorOptions(HowMany):
    column_name: ClassVar = _("Factor {number}")
    rotate: bool = option(
        True,
        _("Rotation"),
        help=_("leave out the varimax rotation"),
        choices={True: _("varimax"), False: _("none")},
        flag="--no-rotation",
    )

    def headline(self) -> str:
        return ngettext("{k} factor of {columns}", "{k} factors of {columns}", self.k)


@dataclass(frozen=True)
class Factors(Model):
    standard: Standard
    loadings: Floats  # a row for each column
    weights: Floats  # from standardised columns to scores

    @property
    def names(self) -> list[str]:
        name = self.spec.options.column_name
        return [name.format(number=place + 1) for place in range(self.loadings.shape[1])]

    def headings(self) -> dict[str, str]:
        return {name: name for name in self.names}

    def program(self) -> Program:
        line = "return [math.fsum(w * f for w, f in zip(row, features)) for row in WEIGHTS]"
        constants = {"WEIGHTS": self.weights.T.tolist()}
        returns = "The score on each factor or component"
        return Program(returns, constants, (line,), standardised(self.standard))

    def is_whole(self) -> bool:
        shaped = (
            self.loadings.ndim == 2
            and self.loadings.shape == self.weights.shape
            and len(self.weights) == len(self.standard.names)
        )
        return self.standard.is_whole(self.numeric) and shaped and self.loadings.shape[1] > 0

    def apply(self, columns: Columns, size: int) -> dict[str, Array]:
        with np.errstate(invalid="ignore"):
            return dict(
                zip(self.names, (self.standard.matrix(columns) @ self.weights).T, strict=True)
            )


@dataclass(frozen=True)
class Factored(Fit):
    model: Factors
    correlations: Floats


def fit_components(spec: Spec, rows: Rows, previous: Factored | None = None) -> Factored:
    standard, notices = Standard.learn(spec, rows, 2)
    correlations = _correlations(standard, rows)
    sizes, axes = np.linalg.eigh(correlations)
    if spec.options.k > (most := int(np.count_nonzero(sizes > 1e-10))):
        raise Refusal(
            ngettext(
                "These columns and rows allow at most {n:,} component.",
                "These columns and rows allow at most {n:,} components.",
                most,
            ).format(n=most)
        )
    loadings = (axes * np.sqrt(sizes.clip(min=0)))[:, ::-1][:, : spec.options.k]
    model = _model(spec, rows, standard, correlations, loadings)
    return Factored(model, correlations, notices=notices)


def fit_factors(spec: Spec, rows: Rows, previous: Factored | None = None) -> Factored:
    standard, notices = Standard.learn(spec, rows, 3)
    correlations, width, k = _correlations(standard, rows), len(standard.names), spec.options.k
    if k > (most := max(j for j in range(width) if (width - j) ** 2 >= width + j)):
        raise Refusal(
            ngettext(
                "{width} columns allow at most {n} factor.",
                "{width} columns allow at most {n} factors.",
                most,
            ).format(width=width, n=most)
        )
    if np.linalg.eigvalsh(correlations)[0] < 1e-10:
        raise Refusal(
            _(
                "Factor analysis needs more rows than columns, and no column that "
                "follows from the others."
            )
        )
    loadings, uniquenesses = _most_likely(correlations, k, spec.seed)
    shares = zip(standard.names, uniquenesses, strict=True)
    if bare := [f"“{name}”" for name, share in shares if share < LEAST_UNIQUENESS * 1.001]:
        text = _(
            "The factors claim all of {names} (a Heywood case); these loadings are "
            "not to be trusted. Try other columns, fewer factors or more rows."
        ).format(names=listing(bare))
        notices += (Notice("warning", "heywood", text),)
    loadings = _varimax(loadings) if spec.options.rotate else loadings
    loadings = loadings[:, np.argsort(-np.square(loadings).sum(axis=0))]
    model = _model(spec, rows, standard, correlations, loadings)
    return Factored(model, correlations, notices=notices)


def _correlations(standard: Standard, rows: Rows) -> Floats:
    matrix = standard.matrix(rows.columns)
    return matrix.T @ matrix / len(rows)


def _model(
    spec: Spec, rows: Rows, standard: Standard, correlations: Floats, loadings: Floats
) -> Factors:
    loadings = loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)
    weights = np.linalg.lstsq(correlations, loadings, rcond=1e-10)[0]
    return Factors(spec, rows.inputs(spec), len(rows), standard, loadings, weights)


def _most_likely(correlations: Floats, k: int, seed: int) -> tuple[Floats, Floats]:
    """Only the uniquenesses are sought: the best loadings for them are an eigenproblem."""
    from scipy.optimize import minimize

    def parts(uniquenesses: Floats) -> tuple[Floats, Floats]:
        roots = np.sqrt(uniquenesses)
        sizes, axes = np.linalg.eigh(correlations / np.outer(roots, roots))
        common = np.maximum(sizes[-k:], 1)
        return roots[:, None] * axes[:, -k:] * np.sqrt(common - 1), np.append(
            sizes[:-k], sizes[-k:] / common
        )

    def misfit(logarithms: Floats) -> tuple[float, Floats]:
        progress.report()
        uniquenesses = np.exp(logarithms)
        loadings, left = parts(uniquenesses)
        gradient = (np.square(loadings).sum(axis=1) + uniquenesses - 1) / uniquenesses
        return float((left - np.log(left) - 1).sum()), gradient

    width, rng = len(correlations), np.random.default_rng(seed)
    usual = (1 - k / width / 2) / np.linalg.inv(correlations).diagonal()
    starts = [usual, *rng.uniform(0.1, 0.9, (4 if width < 100 else 0, width))]
    bounds = [(np.log(LEAST_UNIQUENESS), 0)] * width
    options = {"ftol": 1e-15, "gtol": 1e-9}
    found = [
        minimize(
            misfit,
            np.log(start.clip(LEAST_UNIQUENESS, 1)),
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options=options,
        )
        for start in starts
    ]
    uniquenesses = np.exp(min(found, key=lambda each: each.fun).x)
    return parts(uniquenesses)[0], uniquenesses


def _varimax(loadings: Floats) -> Floats:
    """Turn the factors so that each column loads on few, with Kaiser's normalisation."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True).clip(min=1e-12)
    unit, turn = loadings / lengths, np.eye(loadings.shape[1])
    for _round in range(1000):
        turned = unit @ turn
        left, _sizes, right = np.linalg.svd(
            unit.T @ (turned**3 - turned * np.square(turned).mean(axis=0))
        )
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-10:
            break
    return loadings @ turn
