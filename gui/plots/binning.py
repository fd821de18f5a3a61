"""Points as they are drawn: one by one while they are few, and binned into pixels when not."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from gui.plots.frame import Frame, Ranges
from model.core.arrays import Array, Floats, Ids, spans, thinned
from model.views.view import ALTERED, EXCLUDED, Points

MOST_MARKERS = 3_000
OUTSIDE_SAMPLE = 8_000  # points beyond the frame whose squares may reach into it
CELL = 2  # pixels a side
TALL = 4  # pixels; residuals that start within so many of each other are drawn as one
REACH = 8  # pixels from a point at which the pointer takes it
DOT = [(0, 2), (1, 2), (2, 1)]  # a round dot, as (rows from its centre, half width there)


@dataclass(frozen=True)
class Sources:
    """Where residuals start, in the data's units. Each may stand for many points."""

    x: Floats
    y: Floats
    counts: Floats
    root_weights: Floats | float
    group: int


@dataclass(frozen=True, eq=False)
class Binned:
    points: Points
    singles: Ids  # the places of the points that are drawn as markers
    sources: tuple[Sources, ...]
    # When binned: the ranges that were, each group's opacities, and a point for each pixel.
    ranges: Ranges | None = None
    shading: tuple[tuple[int, Array], ...] = ()
    owners: Array | None = None

    def nearest(self, frame: Frame, position: QPointF) -> int | None:
        """The place of the point under the pointer."""
        places = self.singles
        if self.owners is not None and self.ranges == frame.ranges:
            x, y = round(position.x()), round(position.y())
            around = self.owners[
                max(y - REACH, 0) : max(y + REACH, 0), max(x - REACH, 0) : max(x + REACH, 0)
            ]
            places = np.concatenate([places, around[around >= 0]])
        if not len(places):
            return None
        across = frame.across(self.points.x[places])
        down = frame.down(self.points.y[places])
        distances = np.hypot(across - position.x(), down - position.y())
        return int(places[distances.argmin()]) if distances.min() <= REACH else None


def needs_binning(points: Points) -> bool:
    return len(points) > MOST_MARKERS


def gather(points: Points, frame: Frame) -> Binned:
    if not needs_binning(points):
        everyone = np.arange(len(points))
        return Binned(points, everyone, sources_of(points, everyone[points.fitted[everyone]], 1.0))
    width = CELL * -(-int(frame.width) // CELL)
    height = TALL * -(-int(frame.height) // TALL)
    groups, area = points.group_count, width * height
    # A plane for each group of fitted points, one for the rest, and a cell for those outside.
    counts = np.zeros((groups + 1) * area + 1, np.int32)
    weights = None if points.weights is None else np.zeros(len(counts))
    owners = np.full(area + 1, -1, np.int32)
    for piece in spans(len(points)):
        x, y = frame.across(points.x[piece]), frame.down(points.y[piece])
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        pixels = np.where(inside, np.floor(y) * width + np.floor(x), area).astype(np.intp)
        owners[pixels] = np.arange(piece.start, piece.stop, dtype=np.int32)
        planes = np.where(
            points.fitted[piece], 0 if points.groups is None else points.groups[piece], groups
        )
        pixels = np.where(inside, pixels + planes.astype(np.intp) * area, len(counts) - 1)
        np.add.at(counts, pixels, np.int32(1))
        if weights is not None:
            np.add.at(weights, pixels, points.root_weights[piece])  # type: ignore[index]

    sample = np.arange(0, len(points), -(-int(counts[-1]) // OUTSIDE_SAMPLE) or len(points))
    beyond = sample[~_inside(points, sample, frame, width, height)]
    sources = sources_of(points, beyond[points.fitted[beyond]], counts[-1] / max(len(beyond), 1))
    if len(points) - counts[-1] <= MOST_MARKERS:
        singles = np.flatnonzero(_inside(points, slice(None), frame, width, height))
        return Binned(
            points,
            singles,
            sources + sources_of(points, singles[points.fitted[singles]], 1.0),
            frame.ranges,
        )

    planes = counts[:-1].reshape(groups + 1, height, width)
    weight_planes = [None] * groups if weights is None else weights[:-1].reshape(planes.shape)
    sources += tuple(
        _cells(planes[group], weight_planes[group], group, frame) for group in range(groups)
    )
    dots = [
        (-1 if group == groups else group, _dots(plane))
        for group, plane in enumerate(planes)
        if plane.any()
    ]
    most = np.log1p(max(int(plane.max()) for _, plane in dots))
    # Even a lone point is plain to see; the rest of the scale goes to the logarithm of the count.
    shading = tuple(
        (g, ((plane > 0) * (95 + 160 / most * np.log1p(plane, dtype=np.float32))).astype(np.uint8))
        for g, plane in dots
    )
    special = thinned(np.flatnonzero(points.roles & (EXCLUDED | ALTERED)), MOST_MARKERS // 6)
    return Binned(
        points, special, sources, frame.ranges, shading, owners[:-1].reshape(height, width)
    )


def _inside(points: Points, places: Ids | slice, frame: Frame, width: int, height: int) -> Array:
    x, y = frame.across(points.x[places]), frame.down(points.y[places])
    inside: Array = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return inside


def sources_of(points: Points, places: Ids, count: float) -> tuple[Sources, ...]:
    sources = []
    for group in range(points.group_count):
        own = places if points.groups is None else places[points.groups[places] == group]
        roots = 1.0 if points.root_weights is None else points.root_weights[own]
        sources.append(
            Sources(points.x[own], points.y[own], np.full(len(own), count), roots, group)
        )
    return tuple(source for source in sources if len(source.x))


def _cells(counts: Array, weights: Array | None, group: int, frame: Frame) -> Sources:
    def merged(plane: Array) -> Array:
        cells: Array = plane.reshape(len(plane) // TALL, TALL, -1).sum(axis=1)
        return cells[:, ::2] + cells[:, 1::2]

    cells = merged(counts)
    rows, columns = np.nonzero(cells)
    x = frame.ranges[0][0] + (columns + 0.5) * CELL * frame.pixel[0]
    y = frame.ranges[1][1] - (rows + 0.5) * TALL * frame.pixel[1]
    held = cells[rows, columns].astype(float)
    return Sources(
        x, y, held, 1.0 if weights is None else merged(weights)[rows, columns] / held, group
    )


def _dots(counts: Array) -> Array:
    """For each pixel, how many points' dots cover it."""
    height, width = counts.shape
    padded = np.pad(counts, 2)
    widened = {1: padded[:, 1:-3] + padded[:, 2:-2] + padded[:, 3:-1]}
    widened[2] = widened[1] + padded[:, :-4] + padded[:, 4:]
    covered = np.zeros((height, width), np.int32)
    for distance, half in DOT:
        for offset in {2 - distance, 2 + distance}:
            covered += widened[half][offset : offset + height]
    return covered
