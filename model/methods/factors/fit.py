"""Factor analysis by maximum likelihood, and principal components, on standardised columns."""

from dataclasses import dataclass

import numpy as np

from model.core import progress
from model.core.arrays import Array, Floats
from model.core.notices import Notice, Refusal
from model.core.text.phrases import count, listing
from model.fitting.method import Method
from model.fitting.model import Labeller
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec
from model.fitting.standard import Standard

LEAST_UNIQUENESS = 0.005


@dataclass(frozen=True)
class Factors(Labeller):
    standard: Standard
    loadings: Floats  # a row for each column
    weights: Floats  # from standardised columns to scores

    @property
    def names(self) -> list[str]:
        noun = "Component" if self.spec.method == "pca" else "Factor"
        return [f"{noun} {place + 1}" for place in range(self.loadings.shape[1])]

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
class Factored:
    model: Factors
    correlations: Floats
    notices: tuple[Notice, ...]


def fit(spec: Spec, rows: Rows, previous: Factored | None = None) -> Factored:
    standard, notices = Standard.learn(spec, rows, 2 if spec.method == "pca" else 3)
    matrix = standard.matrix(rows.columns)
    correlations = matrix.T @ matrix / len(rows)
    width = len(standard.names)
    k = spec.k
    sizes, axes = np.linalg.eigh(correlations)
    if spec.method == "pca":
        if k > (most := int(np.count_nonzero(sizes > 1e-10))):
            raise Refusal(f"These columns and rows allow at most {count(most, 'component')}.")
        loadings = (axes * np.sqrt(sizes.clip(min=0)))[:, ::-1][:, :k]
    else:
        if k > (most := max(j for j in range(width) if (width - j) ** 2 >= width + j)):
            raise Refusal(f"{count(width, 'column')} allow at most {count(most, 'factor')}.")
        if sizes[0] < 1e-10:
            raise Refusal(
                "Factor analysis needs more rows than columns, and no column that follows from"
                " the others."
            )
        loadings, uniquenesses = _most_likely(correlations, k, spec.seed)
        if bare := [
            f"“{name}”"
            for name, share in zip(standard.names, uniquenesses, strict=True)
            if share < LEAST_UNIQUENESS * 1.001
        ]:
            text = (
                f"The factors claim all of {listing(bare)} (a Heywood case); these loadings are"
                " not to be trusted. Try other columns, fewer factors or more rows."
            )
            notices += (Notice("warning", "heywood", text),)
        loadings = _varimax(loadings) if spec.rotate else loadings
        loadings = loadings[:, np.argsort(-np.square(loadings).sum(axis=0))]
    loadings = loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)
    weights = np.linalg.lstsq(correlations, loadings, rcond=1e-10)[0]
    return Factored(
        Factors(spec, rows.inputs(spec), len(rows), standard, loadings, weights),
        correlations,
        notices,
    )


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
    for _ in range(1000):
        turned = unit @ turn
        left, _, right = np.linalg.svd(
            unit.T @ (turned**3 - turned * np.square(turned).mean(axis=0))
        )
        turn, before = left @ right, turn
        if np.abs(turn - before).max() < 1e-10:
            break
    return loadings @ turn


METHODS = [
    Method(
        "factors",
        "Factor analysis",
        "maximum-likelihood factor analysis of standardised columns",
        "factoring",
        fit,
        ("rotate",),
    ),
    Method(
        "pca",
        "Principal components",
        "principal component analysis of standardised columns",
        "factoring",
        fit,
    ),
]
