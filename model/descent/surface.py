"""The loss over two of the coordinates, with any others at their best values."""

from functools import cached_property

import numpy as np

from model.core.arrays import Floats, triangular
from model.descent.objective import Objective
from model.descent.run import Run
from model.views.view import Range

RINGS = np.array([1.25, 1.0, 0.8, 0.6, 0.4, 0.2])  # as shares of the start's distance
SPOKES = 72


class Surface:
    def __init__(
        self, objective: Objective, pair: tuple[int, int], runs: tuple[Run, ...], reach: float
    ) -> None:
        """`reach` is the excess loss of the outermost whole contour."""
        self.objective, self.pair, self._reach = objective, list(pair), reach
        self.minimum = objective.minimum[self.pair]
        self.paths = [self.place(run, run.offsets) for run in runs]
        self._steady = [
            path for path, run in zip(self.paths, runs, strict=True) if run.status != "diverged"
        ]

    def place(self, run: Run, offsets: Floats) -> Floats:
        """A run's points on this surface, though it may step in other coordinates."""
        if run.objective is not self.objective:
            offsets = offsets @ (self.objective.forward @ run.objective.backward).T
        return self.minimum + offsets[..., self.pair]

    def excesses(self, points: Floats) -> Floats:
        offsets = np.zeros((*points.shape[:-1], len(self.objective.minimum)))
        offsets[..., self.pair] = points - self.minimum
        with np.errstate(all="ignore"):
            return self.objective.excesses(offsets)

    @cached_property
    def rings(self) -> Floats:
        """Contours, outermost first, found along spokes from the minimum."""
        angles = np.linspace(0, 2 * np.pi, SPOKES + 1)
        triangle = triangular(self.objective.root[:, self.pair])
        spokes = np.linalg.solve(triangle, np.array([np.cos(angles), np.sin(angles)])).T
        if self.objective.quadratic or not self.objective.convex:
            return self.minimum + RINGS[:, None, None] * (2 * self._reach) ** 0.5 * spokes
        radii = np.geomspace(0.01, 12, 16) * (self._reach + self.objective.least_loss)
        along = self.excesses(self.minimum + radii[:, None, None] * spokes)
        found = np.array(
            [
                np.interp(RINGS**1.5 * self._reach, np.maximum.accumulate(spoke), radii)
                for spoke in along.T
            ]
        )
        return self.minimum + found.T[:, :, None] * spokes

    @cached_property
    def ranges(self) -> tuple[Range, Range]:
        points = np.vstack([self.rings[1], *(path[:1] for path in self.paths), *self._steady])
        if not self.objective.convex:  # look further out, where other minima may be
            reach = np.abs(np.vstack(self._steady or [self.paths[0][:1]]) - self.minimum).max(
                axis=0
            )
            reach = np.maximum(reach, np.abs(self.rings[1] - self.minimum).max(axis=0) / 4)
            reach = np.where(reach > 0, reach, np.abs(self.minimum) / 2 + 1e-300)
            points = self.minimum + np.array([[-2.2], [2.2]]) * reach
        low, high = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return (low[0], high[0]), (low[1], high[1])

    def grid(self, across: int, up: int) -> tuple[Floats, Floats]:
        """The excess loss all over the ranges, top row first, for a surface of any shape."""
        (x0, x1), (y0, y1) = self.ranges
        points = np.stack(
            np.meshgrid(np.linspace(x0, x1, across), np.linspace(y1, y0, up)), axis=-1
        )
        return points, self.excesses(points)

    @cached_property
    def depths(self) -> Floats:
        """From 1 at the minimum to 0 on high ground, or where the curve has no value."""
        from scipy.ndimage import zoom

        heights = np.sqrt(np.maximum(self.grid(90, 60)[1], 0))
        top = np.quantile(known, 0.8) if len(known := heights[np.isfinite(heights)]) else 1.0
        return zoom(1 - np.nan_to_num(heights / (top or 1.0), nan=1).clip(0, 1), 4, order=1)

    @cached_property
    def mesh(self) -> tuple[Floats, Floats]:
        """A net of points over the bowl, and the excess loss at each."""
        if not self.objective.convex:
            points, heights = self.grid(25, 25)
            return points, np.minimum(heights, 3 * self._reach)
        rim = self.rings[1, ::2]
        points = self.minimum + np.linspace(0, 1.05, 9)[:, None, None] * (rim - self.minimum)
        return points, self.excesses(points)
