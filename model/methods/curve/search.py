"""Starting values for any equation, from the data alone.

Parameters that enter linearly are solved for. The rest are drawn over the scales that their units
and the data suggest; the best draws are improved together, and then drawn again a few at a time.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from model.core import progress
from model.core.arrays import Floats, Ids
from model.methods.curve.calculus import differentiate, dimensions, linear_parameters
from model.methods.curve.problem import Problem
from model.methods.curve.spectrum import angular_frequencies, is_wave

SEARCHED_ROWS = 160
DRAWS = 500  # a round, for each parameter that is searched, up to three
IMPROVED = 12
MOST_ROUNDS = 30


class Search:
    def __init__(self, whole: Problem, given: Mapping[str, float], seed: int) -> None:
        self._problem = problem = whole.sample(
            SEARCHED_ROWS if len(whole.y) > 2 * SEARCHED_ROWS else 10**9
        )
        self._whole = whole
        self._rng, self._given = np.random.default_rng(seed), given
        unbounded = [
            n
            for n, low, high in zip(problem.names, problem.low, problem.high, strict=True)
            if np.isinf(low) and np.isinf(high)
        ]
        self.linear = linear_parameters(problem.expression, unbounded)
        self.searched = [name for name in problem.names if name not in self.linear]
        self._places = [problem.names.index(name) for name in self.searched]
        self.units = dimensions(problem.expression, problem.names, list(problem.columns))
        self._powers, self._factors = self.units[:, :-1], 10.0 ** self.units[:, -1].clip(-300, 300)
        self._data = [*problem.columns.values(), problem.y]
        self._spans = np.array(
            [np.ptp(values) or np.abs(values).max() or 1.0 for values in self._data]
        )
        self._sizes = np.array([np.abs(values).max() or 1.0 for values in self._data])
        self._low, self._high = problem.low[self._places], problem.high[self._places]
        self._roots = 1.0 if problem.roots is None else problem.roots / problem.roots.max()
        self._floor = 1e-26 * float(np.square(problem.y * self._roots).sum())

    @property
    def scales(self) -> Floats:
        """The size that each parameter can be expected to have."""
        return np.prod(self._spans**self._powers, axis=1) * self._factors

    def starts(self, most: int = 3) -> list[Floats]:
        """The best few that differ; none if the curve has no value on these rows."""
        with np.errstate(all="ignore"):
            points, losses = self._explore() if self.searched else (np.zeros((1, 0)), np.zeros(1))
            points = points[np.isfinite(losses)][:most]
            misses, values = self._completed(points)
        return list(values[np.isfinite(misses).all(axis=1)])

    def equivalents(self, points: Floats, swapped: int) -> list[Floats]:
        """The values of those points whose curve passes through the data.

        The first few are `swapped`, and may need a factor to follow, as a volume does two rates.
        """
        with np.errstate(all="ignore"):
            misses, values = self._completed(points)
            y, unit = self._problem.y, np.eye(points.shape[1])
            if swapped and not self.linear:
                curves = y - misses[:swapped]
                factors = curves @ y / np.square(curves).sum(axis=1)
                scaled = points[:swapped, None] * factors[:, None, None] ** np.vstack([unit, -unit])
                misses, values = self._completed(np.vstack([points, *scaled]))
            return list(values[np.abs(misses).max(axis=1) < 1e-6 * np.ptp(y)])

    def _completed(self, points: Floats) -> tuple[Floats, Floats]:
        misses, solved = self._project(points)
        values = np.empty((len(points), len(self._problem.names)))
        values[:, self._places] = points
        values[:, [self._problem.names.index(name) for name in self.linear]] = solved
        return np.array(misses), values

    def _explore(self) -> tuple[Floats, Floats]:
        count = len(self.searched)
        best: Floats = np.zeros((0, count))
        losses: Floats = np.zeros(0)
        unchanged = 0
        for _ in range(MOST_ROUNDS):
            progress.report()
            draws, families = self._draw_near(best, DRAWS * min(count, 3))
            scores = self._losses(draws)
            # The best of each family goes on, so that one good basin does not crowd out the rest.
            order = np.argsort(scores)
            leaders = np.sort(np.unique(families[order], return_index=True)[1])
            firsts = order[leaders[: IMPROVED + 4 * count]]
            found, found_losses = self._improve(draws[firsts])
            before = losses[0] if len(losses) else np.inf
            best, losses = self._ranked(np.vstack([best, found]), np.append(losses, found_losses))
            unchanged = unchanged + 1 if losses[0] > before * (1 - 1e-4) - self._floor else 0
            confirmed = np.count_nonzero(found_losses <= losses[0] * (1 + 1e-4) + self._floor)
            if unchanged >= 1 + 2 * max(count - 1, 0) or (count <= 2 and confirmed >= 6):
                break
        return best, losses

    def _ranked(self, points: Floats, losses: Floats) -> tuple[Floats, Floats]:
        """One point for each distinct loss. Of equals, such as a wave's aliases, the least odd."""
        scales = self.scales[self._places]
        oddness = (np.abs(np.log(np.abs(points) / scales + 1e-300)) + (points < 0)).sum(axis=1)
        order = np.argsort(losses)
        tiers = np.cumsum(
            np.append(True, losses[order][1:] > losses[order][:-1] * (1 + 1e-6) + self._floor)
        )
        firsts = np.unique(tiers, return_index=True)[1]
        order = order[np.lexsort((oddness[order], tiers))][firsts[:8]]
        return points[order], losses[order]

    def _draw_near(self, parents: Floats, count: int) -> tuple[Floats, Ids]:
        """Fresh draws; and copies of the best so far, with a parameter or two drawn afresh."""
        rng, width = self._rng, len(self.searched)
        draws = np.column_stack([self._draw(place, count) for place in self._places]).clip(
            self._low, self._high
        )
        families = -1 - rng.integers(3 * IMPROVED, size=count)
        for place, name in enumerate(self.searched):
            if name in self._given and not len(parents):
                draws[: count // 2, place] = self._given[name]
        if len(parents) and width > 1:
            children = np.arange(count * 3 // 4)
            parent = np.minimum(rng.geometric(0.45, len(children)), len(parents)) - 1
            changed = rng.integers(width, size=len(children))
            kept = rng.random((len(children), width)) > 0.7 / width
            kept[children, changed] = False
            draws[children] = np.where(kept, parents[parent], draws[children])
            families[children] = parent * width + changed
        return draws, families

    def _draw(self, place: int, count: int) -> Floats:
        rng, powers = self._rng, np.tile(self._powers[place], (count, 1))
        # Units can mislead, as constants have none to show, so a few draws try others.
        wild = rng.random(count) < 0.06
        powers[wild] = rng.integers(-1, 2, (int(wild.sum()), powers.shape[1]))
        lengths = np.where(rng.random((count, 1)) < 0.75, self._spans, self._sizes)
        reach = np.where(
            rng.random((count, 1)) < 0.85,
            rng.uniform(-2.1, 0.6, (count, 1)),
            rng.uniform(-5, 2.5, (count, 1)),
        )
        draws = np.prod((lengths * 10.0**reach) ** powers, axis=1)
        plain = ~powers.any(axis=1)
        draws[plain] = (
            10.0 ** (rng.normal(0.1, 0.5, count) * rng.choice([1, 1, 1, 4], count))[plain]
        )
        draws *= np.where(rng.random(count) < 0.75, 1, -1)
        for own, values in zip(np.eye(len(self._data)), self._data, strict=True):
            if (self._powers[place] == own).all():  # it may be a place among the values
                spots = np.where(
                    rng.random(count) < 0.5,
                    rng.choice(values, count),
                    rng.uniform(values.min(), values.max(), count),
                )
                beside = rng.random(count) < 0.15
                spots = (spots + beside * rng.normal(size=count) * np.ptp(values)) * np.where(
                    rng.random(count) < 0.9, 1, -1
                )
                draws = np.where(rng.random(count) < 0.45, spots, draws)
        for own, frequencies in zip(np.eye(len(self._data)), self._frequencies, strict=False):
            for power in (1, -1):  # it may be a period or a frequency, in cycles or in radians
                if len(frequencies) and (self._powers[place] == power * own).all():
                    angular = rng.choice(frequencies, count) / rng.choice([1, 2 * np.pi], count)
                    draws = np.where(rng.random(count) < 0.35, angular**-power, draws)
        # Now and then a constant says nothing of the parameter beside it.
        factor = self._factors[place]
        return draws if factor == 1 else draws * np.where(rng.random(count) < 0.85, factor, 1)

    @cached_property
    def _frequencies(self) -> list[Floats]:
        """Along each column, if the curve is a wave."""
        whole = self._whole.sample(50_000)
        if not is_wave(whole.expression):
            return []
        return [angular_frequencies(x, whole.y) for x in whole.columns.values()]

    def _project(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's misses, with the linear parameters at their best; and those."""
        problem, shape = self._problem, (len(points), len(self._problem.y))
        values = {
            **problem.columns,
            **dict.fromkeys(self.linear, 0.0),
            **dict(zip(self.searched, points.T[:, :, None], strict=True)),
        }
        rest, slopes = differentiate(problem.expression, values, self.linear)
        target = np.broadcast_to((problem.y - rest) * self._roots, shape)
        if not self.linear:
            return target, np.zeros((len(points), 0))
        basis = np.stack(
            [np.broadcast_to(slopes[name] * self._roots, shape) for name in self.linear], axis=1
        )
        sizes = np.abs(basis).max(axis=2)
        usable = np.isfinite(sizes).all(axis=1)
        sizes = np.where(sizes > 1e-280, sizes, np.inf)
        basis /= sizes[:, :, None]
        basis[~usable] = 0
        gram = basis @ basis.transpose(0, 2, 1)
        gram += 1e-13 * (gram + 1) * np.eye(len(self.linear))
        solved = np.linalg.solve(gram, basis @ np.nan_to_num(target)[:, :, None]).transpose(0, 2, 1)
        misses = target - (solved @ basis)[:, 0]
        misses[~usable] = np.nan
        return misses, solved[:, 0] / sizes

    def _losses(self, points: Floats) -> Floats:
        misses = np.vstack(
            [self._project(part)[0] for part in np.array_split(points, len(points) // 150 + 1)]
        )
        return np.nan_to_num(np.einsum("ij,ij->i", misses, misses), nan=np.inf, posinf=np.inf)

    def _improve(self, points: Floats) -> tuple[Floats, Floats]:
        """Levenberg-Marquardt on all the points at once."""
        count, width = points.shape
        losses = self._losses(points)
        damping = np.full(count, 1e-2)
        everyone = np.arange(count)
        for _ in range(12 + 5 * width):
            nudges = (
                1e-6 * np.minimum(np.abs(points), self.scales[self._places])
                + 1e-13 * np.abs(points)
                + 1e-300
            )
            around = points[:, None] + np.vstack([np.zeros(width), np.eye(width)]) * nudges[:, None]
            misses = np.nan_to_num(
                self._project(around.reshape(-1, width))[0], posinf=0, neginf=0
            ).reshape(count, width + 1, -1)
            slopes = misses[:, 1:] - misses[:, :1]
            lengths = np.linalg.norm(slopes, axis=2)
            lengths[lengths < 1e-150] = np.inf  # their squares underflow, so they count as flat
            slopes = np.nan_to_num(slopes / lengths[:, :, None])
            dampings = damping[:, None] * np.array([0.03, 1, 30])
            damped = dampings[:, :, None, None] * np.eye(width)
            normal = (slopes @ slopes.transpose(0, 2, 1))[:, None] + damped
            moves = np.linalg.solve(normal, (slopes @ misses[:, 0, :, None])[:, None])[..., 0]
            trials = (points[:, None] - moves * (nudges / lengths)[:, None]).clip(
                self._low, self._high
            )
            scores = self._losses(trials.reshape(-1, width)).reshape(count, 3)
            chosen = scores.argmin(axis=1)
            better = scores[everyone, chosen] < losses
            gain = np.where(better, 1 - scores[everyone, chosen] / losses, 0)
            points = np.where(better[:, None], trials[everyone, chosen], points)
            losses = np.where(better, scores[everyone, chosen], losses)
            damping = np.where(better, dampings[everyone, chosen], damping * 1000).clip(1e-11, 1e6)
            settled = (gain < 1e-7) & (better | (damping >= 1e3))
            if settled[np.argsort(losses)[: count * 2 // 3 + 1]].all():
                break
        return points, losses
