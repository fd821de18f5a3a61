"""The same model fitted to other samples, to show how much its estimates vary by chance."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from model.core import limits, progress
from model.core.arrays import Floats, Ids
from model.core.notices import Refusal
from model.core.translation import _
from model.fitting.fit import Fit
from model.fitting.model import ParametricModel
from model.fitting.rows import Rows

Scheme = Literal["truth", "rows", "shuffle"]
MOST_DRAWS = 100_000
SHOWN_ROWS = 300  # samples of more rows than this are not kept to be drawn
SHOWN_DRAWS = 1_000
BATCH_CELLS = 200_000  # the samples that are drawn at once stay in the processor's cache
NO_ESTIMATE = ("separated", "not-converged", "undetermined")


@dataclass(frozen=True)
class Truth:
    mean: Callable[[Rows], Floats]
    noise: float  # the standard deviation about it


@dataclass(frozen=True)
class Request:
    scheme: Scheme
    count: int
    seed: int = 0
    term: int = -1  # that a shuffle tests, among those that have an estimate
    truth: Truth | None = None  # by default the fit itself, with its own scatter


@dataclass(frozen=True)
class Draws:
    """A row for each sample, and a column for each term that the fit itself estimates."""

    request: Request
    estimates: Floats  # NaN where a sample can't give one
    model_of: Callable[[int], ParametricModel | None]
    centre: Floats  # that they scatter about: the truth, the fit, or no effect
    formula: Floats | None  # the standard errors that should describe that scatter
    # For a small table: how often each row was drawn, or else each row's new response.
    samples: Floats | None
    margins: Floats | None = None  # of each sample's own 95% intervals


def batches(request: Request, rows: int, terms: int) -> Iterator[int]:
    """The sizes of the batches in which the samples are drawn."""
    limits.check_cells(request.count * terms, _("The table of resampled estimates"))
    size = max(BATCH_CELLS // max(rows, terms * terms), 1)
    for done in range(0, request.count, size):
        progress.report(done / request.count)
        yield min(size, request.count - done)


def resamples(request: Request, rows: int, terms: int) -> Iterator[Ids]:
    """Batches of samples, each as how often it draws each row."""
    rng = np.random.default_rng(request.seed)
    for size in batches(request, rows, terms):
        picks = rng.integers(0, rows, (size, rows)) + np.arange(0, size * rows, rows)[:, None]
        yield np.bincount(picks.ravel(), minlength=size * rows).reshape(size, rows)


def is_shown(request: Request, rows: Rows) -> bool:
    return len(rows) <= SHOWN_ROWS and request.count <= SHOWN_DRAWS


def refitted(fit: Fit, model: ParametricModel, rows: Rows, request: Request) -> Draws:
    """The bootstrap of any method. What the fit searched for, such as a penalty, is kept."""
    spec, own = model.spec, model.plain_coefficients
    estimates, kept = [], []
    models: list[ParametricModel | None] = []
    for batch in resamples(request, len(rows), len(own)):
        kept += [batch] if is_shown(request, rows) else []
        for counts in batch:
            progress.report()
            try:
                again = spec.method.fit(
                    spec, rows.take(np.repeat(np.arange(len(rows)), counts)), fit
                )
                other = cast(ParametricModel, again.model)
                # Without one of the levels, the other terms may mean something else.
                usable = other.estimated == model.estimated and not any(
                    notice.code in NO_ESTIMATE for notice in again.notices
                )
            except Refusal:
                usable = False
            estimates.append(other.plain_coefficients if usable else np.full(len(own), np.nan))
            if len(models) < SHOWN_DRAWS:
                models.append(other if usable else None)
    samples = np.vstack(kept) if kept else None
    return Draws(
        request, np.array(estimates), models.__getitem__, own, model.standard_errors, samples
    )
