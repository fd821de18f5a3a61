"""A descent as an animated GIF: the canvas, with its loss and its surface beside it."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from gui.plots.descent_figures import DescentFigures
from gui.plots.export import Page, image_of
from gui.plots.figure import Figure, Shares
from gui.plots.fit_figure import scene_figure
from gui.plots.frame import Ranges
from gui.plots.layers import Cloud
from model.core import progress
from model.core.notices import Refusal
from model.core.translation import _
from model.descent.race import Race
from model.descent.scene import Scene
from model.files.writing import replacing
from model.results.analysis import Analysis
from model.views.display import Display

MAIN, SIDE = Page(6.25, 5.0, 120, 11), Page(3.25, 2.5, 120, 9.5)
MOST_SECONDS = 10  # a longer run is played faster
FRAME_MILLISECONDS, FIRST_MILLISECONDS, LAST_MILLISECONDS = 50, 600, 2000


def save_animation(
    path: Path,
    analysis: Analysis,
    display: Display,
    race: Race,
    ranges: Ranges,
    legend_at: Shares | None = None,
) -> None:
    if path.suffix.lower() != ".gif":
        raise Refusal(
            _("{name} must end in .gif to be saved as an animation.").format(name=path.name)
        )
    seconds = race.pace.time_of(race.last_step)
    cloud = Cloud(analysis.view.points)
    figures = DescentFigures(race, analysis.test)
    shares = np.linspace(
        0, 1, max(round(min(seconds, MOST_SECONDS) * 1000 / FRAME_MILLISECONDS), 2)
    )
    pictures = []
    for share in shares:
        progress.report(share * 0.8)
        position = race.last_step if share == 1 else race.pace.position_at(share * seconds)
        frames = race.frames(position)
        scene = Scene(analysis, display, "descent", race, frames, share == 1 and race.arrives)
        canvas = replace(scene_figure(scene, cloud, ranges), legend_at=legend_at)
        second = (
            figures.contours(frames)
            if len(race.runs[0].offsets[0]) > 1
            else figures.coefficients(frames, position)
        )
        image = _compose(canvas, [figures.loss(frames, position), second])
        pictures.append(
            Image.frombuffer(
                "RGB",
                (image.width(), image.height()),
                bytes(image.constBits()),
                "raw",
                "BGRX",
                0,
                1,
            )
        )
    # One palette keeps the colours steady, and lets a frame store only its changes.
    strip = Image.fromarray(
        np.vstack([np.asarray(pictures[place]) for place in (0, len(pictures) // 3, -1)])
    )
    palette = strip.quantize(255, Image.Quantize.MEDIANCUT, kmeans=2)
    first, *rest = (_nearest(picture, palette) for picture in pictures)
    durations = [FIRST_MILLISECONDS, *[FRAME_MILLISECONDS] * (len(rest) - 1), LAST_MILLISECONDS]
    with replacing(path) as temporary:
        first.save(
            temporary,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=durations,
            loop=0,
            optimize=True,
        )


def _nearest(picture: Image.Image, palette: Image.Image) -> Image.Image:
    """Pillow's own mapping drops the low bits of each colour, which muddies pale tints."""
    from scipy.spatial import KDTree

    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    packed = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]
    distinct = np.unique(packed)
    nearest = (
        KDTree(colours).query(distinct.view(np.uint8).reshape(-1, 4)[:, :3])[1].astype(np.uint8)
    )
    mapped = Image.fromarray(nearest[np.searchsorted(distinct, packed)])
    mapped.putpalette(colours.ravel().tolist())
    return mapped


def _compose(main: Figure, sides: list[Figure]) -> QImage:
    image = QImage(
        MAIN.pixels.width() + SIDE.pixels.width(), MAIN.pixels.height(), QImage.Format.Format_RGB32
    )
    with QPainter(image) as painter:
        painter.drawImage(0, 0, image_of(main, MAIN))
        for place, figure in enumerate(sides):
            side = image_of(replace(figure, title=""), SIDE)
            painter.drawImage(MAIN.pixels.width(), place * side.height(), side)
    return image
