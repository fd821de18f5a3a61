"""A line's residuals moved together, so that RMSE, MAE and R² can be seen as lengths and areas."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from model.core.arrays import Floats, Ids, thinned
from model.core.text.numbers import grouped
from model.core.translation import _
from model.descent.scene import Scene
from model.views.annotations import Squares
from model.views.display import Owner
from model.views.pace import Pace
from model.views.view import Curve, Line, Points

Way = Literal["squares", "signed", "unsigned", "explained"]
WAYS: dict[Way, str] = {
    "squares": _("Gather the squares"),
    "explained": _("Beside the mean's"),
    "signed": _("End to end"),
    "unsigned": _("Without signs"),
}
MOST_MOVED = 250
UP, DOWN = 0.0, 1.0  # where the two columns of a chain stand


class Pieces(NamedTuple):
    """One line's residuals, for those of the points that are seen to move."""

    owner: Owner
    curve: Curve
    places: Ids
    # Where each is after each step: its left, bottom, right and top, in the response's units.
    stages: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Gathering:
    way: Way
    points: Points
    pieces: tuple[Pieces, ...]
    n: int
    above: float  # the sum of the positive residuals
    below: float  # and of the others' sizes
    median: float  # of the sizes
    median_span: tuple[float, float]  # where the middle one or two lie in the chain
    mse: float
    mean_mse: float  # about the mean
    pace = Pace(0.7, is_smooth=True)
    arrives = False
    notice = None

    @property
    def last_step(self) -> int:
        return len(self.pieces[0].stages)

    def frames(self, position: float) -> list[float]:
        return [position]

    @property
    def owner(self) -> Owner:
        return self.pieces[-1].owner

    @property
    def annotation(self) -> Squares:
        return Squares(self.way in ("signed", "unsigned"), self.way == "explained")

    @property
    def total(self) -> float:
        return self.above + self.below

    @property
    def balance(self) -> float:
        gap = self.above - self.below
        return gap if abs(gap) > 1e-9 * self.total else 0.0

    @property
    def words(self) -> str:
        numbers = {
            "mse": self.mse,
            "rmse": self.mse**0.5,
            "above": self.above,
            "below": self.below,
            "balance": self.balance,
            "total": self.total,
            "mae": self.total / self.n,
            "median": self.median,
            "whole": self.mean_mse,
            "r2": 1 - self.mse / self.mean_mse if self.mean_mse else np.nan,
        }
        text = NOT_CANCELLING if self.way == "signed" and self.balance else WORDS[self.way]
        return text.format(n=f"{self.n:,}", **{k: grouped(v, 3) for k, v in numbers.items()})


WORDS: dict[Way, str] = {
    "squares": _(
        "The average square has an area of {mse}: the MSE. Its side, {rmse}, is the RMSE."
    ),
    "signed": _(
        "The residuals above the line add up to {above}, and so do those below. They cancel, so"
        " their sum can't measure the fit."
    ),
    "unsigned": _(
        "Unsigned, they add up to {total}. Cut into {n} equal parts, each is {mae}: the MAE. The"
        " middle residual is {median}."
    ),
    "explained": _(
        "The average square is {whole} about the mean, and {mse} about the line."
        " R² = 1 − {mse} / {whole} = {r2}."
    ),
}
NOT_CANCELLING = _(
    "The residuals above the line add up to {above}, and those below to {below}. With their signs,"
    " the sum is {balance}."
)


def gathering(scene: Scene, way: Way) -> Gathering | None:
    """Of the line that owns the squares. None if there is none, or it misses nothing."""
    points, owner, errors = scene.analysis.view.points, scene.owner, scene.errors
    if not (errors and owner and owner in scene.curves):
        return None
    curve, places = scene.curves[owner], np.flatnonzero(points.fitted)
    residuals = points.residuals_from(curve)[places]
    sizes = np.abs(residuals)
    if not 1e-9 * float(np.ptp(points.y)) < sizes.max(initial=0) < 1e150:
        return None
    moved = thinned(np.arange(len(places)), MOST_MOVED)
    order = np.argsort(sizes, kind="stable")
    ends = np.empty(len(sizes))
    ends[order] = np.cumsum(sizes[order])
    low, high = order[(len(order) - 1) // 2], order[len(order) // 2]
    above, below = float(sizes[residuals > 0].sum()), float(sizes[residuals < 0].sum())
    mse, from_mean = float(np.mean(sizes**2)), np.abs(points.y[places] - errors.mean)
    mean_mse = float(np.mean(from_mean**2))
    stages: tuple[Floats, ...]
    if way == "signed":
        rises = np.cumsum(np.where(residuals > 0, sizes, 0))
        falls = above - np.cumsum(np.where(residuals < 0, sizes, 0))
        bottoms = np.where(residuals > 0, rises - sizes, falls)
        stages = (_sticks(np.where(residuals > 0, UP, DOWN), bottoms, sizes)[:, moved],)
    elif way == "unsigned":
        stages = (_sticks(np.full(len(sizes), UP), ends - sizes, sizes)[:, moved],)
    else:
        stages = _squares(sizes[moved], mse)
    pieces = [Pieces(owner, curve, places[moved], stages)]
    if way == "explained":
        level = Line(0.0, errors.mean, 1.0, errors.mean)
        pieces.insert(0, Pieces("mean", level, places[moved], _squares(from_mean[moved], mean_mse)))
    middle = float(sizes[low] + sizes[high]) / 2, (float(ends[low] - sizes[low]), float(ends[high]))
    return Gathering(way, points, tuple(pieces), len(sizes), above, below, *middle, mse, mean_mse)


def _sticks(x: Floats, bottoms: Floats, lengths: Floats) -> Floats:
    return np.array([x, bottoms, x, bottoms + lengths])


def _squares(sides: Floats, mean_area: float) -> tuple[Floats, ...]:
    """First into one corner, and then to their average size."""
    corner, average = np.zeros(len(sides)), np.full(len(sides), mean_area**0.5)
    return np.array([corner, corner, sides, sides]), np.array([corner, corner, average, average])
