"""Least squares on many samples at once: in an orthonormal basis, a refit is a few products."""

from collections.abc import Callable, Sequence

import numpy as np

from model.core.arrays import Floats
from model.core.distributions import t_critical
from model.core.notices import Refusal, Undefined
from model.fitting.fit import SquaresFit
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows
from model.results.resampling import Draws, Request, batches, is_shown, resamples

MOST_PRODUCTS = 10_000_000  # of pairs of columns, kept for every row
SINGULAR = 1e-9


def redrawn(fit: SquaresFit, rows: Rows, request: Request) -> Draws:
    if isinstance(known := fit.model.uncertainty, Undefined) and len(rows) <= len(fit.factor):
        raise Refusal(known.reason)
    schemes = {"rows": _resampled, "truth": _about_the_truth, "shuffle": _shuffled}
    return schemes[request.scheme](Basis(fit, rows), request)


class Basis:
    """The weighted design, turned so that its columns are orthonormal."""

    def __init__(self, fit: SquaresFit, rows: Rows) -> None:
        self.model, self.rows = fit.model, rows
        self.roots = np.ones(1) if rows.weights is None else np.sqrt(rows.weights)
        self._inverse = fit.inverse
        self.columns = self.model.jacobian(rows.columns, len(rows)) @ self._inverse
        self.columns *= self.roots[:, None]
        self.to_plain = self.model.in_table_units(self._inverse)
        self.residuals = fit.residuals * self.roots
        self.size, self.terms = self.columns.shape
        self.fitted = rows.y - fit.residuals

    def draws(
        self,
        request: Request,
        moves: Floats,
        centre: Floats,
        formula: Floats | None,
        samples: Sequence[Floats],
        margins: Floats | None = None,
        unknown: Floats | None = None,
    ) -> Draws:
        """From each sample's move away from the fit."""
        estimates = self.model.plain_coefficients + moves @ self.to_plain.T
        if unknown is not None:
            estimates[unknown > 0] = np.nan

        def model_of(draw: int) -> ParametricModel | None:
            whole = np.isfinite(estimates[draw]).all()
            return self.model.moved(self._inverse @ moves[draw]) if whole else None

        kept = np.vstack(samples) if samples else None
        return Draws(request, estimates, model_of, centre, formula, kept, margins)


def _resampled(basis: Basis, request: Request) -> Draws:
    grams_of, pulls = _grams(basis.columns), basis.columns * basis.residuals[:, None]
    directions = basis.to_plain / np.hypot.reduce(basis.to_plain, axis=1, initial=0)[:, None]
    moves, unknown, samples = [], [], []
    for batch in resamples(request, basis.size, basis.terms):
        counts = batch.astype(float)
        sizes, axes = np.linalg.eigh(grams_of(counts))
        lost = sizes < SINGULAR  # as when a sample lacks a level, or has one x alone
        along = np.einsum("sji,sj->si", axes, counts @ pulls) / np.where(lost, np.inf, sizes)
        moves.append(np.einsum("sij,sj->si", axes, along))
        unknown.append(((np.abs(directions @ axes) > 1e-6) & lost[:, None, :]).sum(axis=2))
        samples += [counts] if is_shown(request, basis.rows) else []
    model = basis.model
    centre, formula = model.plain_coefficients, model.standard_errors
    return basis.draws(
        request, np.vstack(moves), centre, formula, samples, None, np.vstack(unknown)
    )


def _grams(columns: Floats) -> Callable[[Floats], Floats]:
    size, terms = columns.shape
    if size * terms * terms > MOST_PRODUCTS:
        return lambda counts: np.array([(columns.T * each) @ columns for each in counts])
    products = (columns[:, :, None] * columns[:, None, :]).reshape(size, -1)
    return lambda counts: (counts @ products).reshape(-1, terms, terms)


def _about_the_truth(basis: Basis, request: Request) -> Draws:
    rng, truth, freedom = (
        np.random.default_rng(request.seed),
        request.truth,
        basis.size - basis.terms,
    )
    noise = truth.noise if truth else float(np.linalg.norm(basis.residuals)) / freedom**0.5
    gap = (truth.mean(basis.rows) - basis.fitted) * basis.roots if truth else np.zeros(basis.size)
    moves, scatters, samples = [], [], []
    for size in batches(request, basis.size, basis.terms):
        misses = gap + noise * rng.standard_normal((size, basis.size)) * (
            basis.roots if truth else 1
        )
        moves.append(misses @ basis.columns)
        left = np.einsum("ij,ij->i", misses, misses) - np.square(moves[-1]).sum(axis=1)
        scatters.append(np.sqrt(left.clip(min=0) / freedom))
        samples += [basis.fitted + misses / basis.roots] if is_shown(request, basis.rows) else []
    lengths = np.hypot.reduce(basis.to_plain, axis=1, initial=0)
    centre = basis.model.plain_coefficients + basis.to_plain @ (gap @ basis.columns)
    margins = t_critical(freedom) * np.outer(np.concatenate(scatters), lengths)
    return basis.draws(request, np.vstack(moves), centre, noise * lengths, samples, margins)


def _shuffled(basis: Basis, request: Request) -> Draws:
    """What the other terms leave is shuffled (Freedman and Lane). For a line, that is y itself."""
    rng, model, own = np.random.default_rng(request.seed), basis.model, basis.to_plain[request.term]
    length = float(np.hypot.reduce(own, initial=0))
    without = -(own / length) * (model.plain_coefficients[request.term] / length)
    explained = basis.columns @ without
    left = basis.residuals - explained
    moves, samples = [], []
    for size in batches(request, basis.size, basis.terms):
        shuffled = rng.permuted(np.tile(left, (size, 1)), axis=1)
        moves.append(without + shuffled @ basis.columns)
        if is_shown(request, basis.rows):
            samples.append(basis.fitted + (explained + shuffled) / basis.roots)
    centre = model.plain_coefficients + basis.to_plain @ without
    centre[request.term] = 0.0
    return basis.draws(request, np.vstack(moves), centre, None, samples)
