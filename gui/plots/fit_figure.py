"""The main figure: points, the lines that are showing, and one line's residuals."""

import numpy as np

from gui.plots.annotation_layers import GhostLines, GuideLines, guide_keys, latest_sample
from gui.plots.figure import Figure, Key
from gui.plots.frame import Layer, Ranges, padded
from gui.plots.group_layers import Centres, NamedArrows, Regions
from gui.plots.layers import Bands, Cloud, Dots, ErrorBars, Graph, Path, Rings
from gui.plots.residuals import Residuals
from gui.plots.words import Note
from gui.theme import PINNED_INKS, RUN_INKS, Ink
from model.core.arrays import thinned
from model.core.translation import _, ngettext
from model.descent.scene import LINE_NAMES, Scene
from model.results.analysis import Analysis
from model.results.regression import Regression
from model.views.annotations import Guide
from model.views.display import Display, Owner
from model.views.steps import Step
from model.views.view import Axis, Band, Points, Range, View

BLANK_RANGES = (0.0, 10.0), (0.0, 10.0)
MOST_WIDENED = 8
LINES_OVER_POINTS = 600  # among more points than this, a line under them would be lost


def scene_figure(scene: Scene, cloud: Cloud, ranges: Ranges) -> Figure:
    view, display = scene.analysis.view, scene.display
    cloud, notes = _moved(scene, cloud)
    if scene.frames and isinstance(stage := scene.frames[0], Step) and not scene.arrived:
        view, cloud = stage.view, _cloud_of(stage.view.points, cloud)
        notes = [Rings(view.points, view.points.places(stage.rows), "text")]
    under: list[Layer] = [Regions(view.regions, view.margins)] if view.regions else []
    if view.zero:
        under.append(Path(np.zeros(2), np.array(ranges[1]), "muted", 1.2, dashed=True))
    rows = scene.analysis.rows
    if (view.x_axis.log or view.y_axis.log) and rows and (lost := len(rows) - len(view.points)):
        text = ngettext(
            "{n:,} row at zero or below: fitted, but not drawn",
            "{n:,} rows at zero or below: fitted, but not drawn",
            lost,
        )
        notes.append(Note(text.format(n=lost)))
    if view.centres is not None:
        notes.append(Centres(view.centres))
    if view.arrows:
        notes.append(NamedArrows(view.arrows, level=bool(view.y_axis.levels)))
        notes.append(Note(_("arrows: loadings, enlarged")))
    keys = _point_keys(view, bool(scene.analysis.test))
    if display.bands and display.best and view.band and not scene.frames:
        under += [Bands(view.band, group, _fit_ink(scene, group)) for group in range(view.lines)]
        keys += _band_keys(scene, view.band)
    under += _residuals(scene, cloud)
    ghosts = scene.ghosts
    points: list[Layer] = [ErrorBars(cloud), Dots(cloud)]
    if ghosts:
        under.append(GhostLines(ghosts))
        points = [Dots(cloud, ink="faded")] if ghosts.sample else points
        notes += latest_sample(ghosts)
        keys.append(Key(_("Fits to the samples"), "data", "thin"))
        if ghosts.sample:
            keys = [
                Key(_("The real rows"), "faded", "dot"),
                Key(_("This sample"), "data", "dot"),
                keys[-1],
            ]
            keys += [Key(_("Drawn again"), "data", "hoop")] * bool(ghosts.sample.counts.max() > 1)
    if isinstance(guide := scene.annotation, Guide):
        notes.append(GuideLines(guide))
        keys += [key for key in guide_keys(guide) if key.name not in (k.name for k in keys)]
    if scene.race and len(batch := scene.frames[0].batch):
        points.append(Rings(cloud.points, cloud.points.places(batch), "descent"))
    lines, legend = _lines(scene)
    over = [*points, *lines] if len(cloud.points) > LINES_OVER_POINTS else [*lines, *points]
    return Figure(
        view.x_axis,
        view.y_axis,
        ranges,
        (*under, *over, *notes),
        (*legend, *keys),
        legend_right=_is_emptier_on_the_right(cloud, ranges),
        title="     ".join(filter(None, [scene.equation, scene.remark])),
        caption=" ".join(notice.text for notice in scene.analysis.disclosures),
    )


def _residuals(scene: Scene, cloud: Cloud) -> list[Layer]:
    view, owner, style = scene.analysis.view, scene.owner, scene.residuals
    if not owner or owner not in scene.curves or style == "none" or not view.residuals:
        return []
    owners: list[Owner] = ["mean"] if scene.beside_the_mean and "mean" in scene.curves else []
    layers: list[Layer] = [
        Residuals(cloud, scene.curves[each], each, style == "squares")
        for each in dict.fromkeys([*owners, owner])
    ]
    if scene.analysis.test:
        layers.insert(0, Residuals(cloud, scene.curves[owner], "test", style == "squares", True))
    return layers


def _band_keys(scene: Scene, band: Band) -> list[Key]:
    view = scene.analysis.view
    ink = "muted" if view.lines > 1 else _fit_ink(scene, 0)
    keys = Key(_("Mean, 95%"), ink, "band"), Key(_("One new row, 95%"), ink, "faint band")
    ends = band(thinned(view.points.x, 5) if len(view.points) else np.ones(1), 0)
    return [key for key, (_low, high) in zip(keys, ends, strict=True) if np.isfinite(high).any()]


def _point_keys(view: View, has_test_rows: bool) -> list[Key]:
    names = () if view.y_axis.levels[1:] else view.group_names  # else the axis names them
    keys = [Key(name, group, "dot") for group, name in enumerate(names)]
    if keys and view.grouped_by:
        keys.insert(0, Key(view.grouped_by))
    if has_test_rows:
        keys.append(Key(_("test rows"), "muted" if keys else "test", "triangle"))
    return keys


def _fit_ink(scene: Scene, group: int) -> Ink:
    view = scene.analysis.view
    return group if view.lines > 1 else "text" if view.group_names else "fit"


def _lines(scene: Scene) -> tuple[list[Layer], list[Key]]:
    analysis, groups = scene.analysis, range(scene.analysis.view.lines)
    layers: list[Layer] = []
    legend: list[Key] = []
    regression = scene.regression
    if regression and regression.errors and scene.display.best and not scene.frames:
        groups_own = range(len(analysis.view.group_names))
        inks = [ink for ink in PINNED_INKS if ink not in groups_own] or PINNED_INKS
        for place, pinned in enumerate(regression.pinned):
            if isinstance(pinned, Regression) and (
                curves := regression.slicer.rival_curves(pinned.model)
            ):
                ink = inks[place % len(inks)]
                layers += [
                    Graph(curve, ink, group, dashed=True, width=1.6) for curve, group in curves
                ]
                legend.append(Key(pinned.spec.name, ink, "dashes"))
    has_rivals = bool(legend)  # only beside them does the fit need its model's name
    for owner, curve in scene.curves.items():
        if owner == "fit" and scene.ghosts and scene.ghosts.of_truth:
            if not scene.ghosts.has_own_truth:
                layers += [Graph(curve, "text", g, dashed=True, width=1.6) for g in groups]
                legend.append(Key(_("The truth"), "text", "dashes"))
        elif owner == "fit":
            behind = bool(scene.frames)
            layers += [
                Graph(
                    curve,
                    _fit_ink(scene, g),
                    g,
                    dashed=behind,
                    width=1.4 if behind else 2.2,
                    halo=len(analysis.view.points) > LINES_OVER_POINTS and not behind,
                )
                for g in groups
            ]
            if len(groups) == 1:
                name = analysis.spec.name if has_rivals else LINE_NAMES[owner]
                legend.append(Key(name, _fit_ink(scene, 0), "dashes" if behind else "line"))
        elif owner != "descent":
            own = groups if owner == "mine" and scene.my_model else [0]
            layers += [Graph(curve, owner, group, dashed=owner == "mean") for group in own]
            legend.append(Key(LINE_NAMES[owner], owner, "dashes" if owner == "mean" else "line"))
    for run, frame, ink in zip(
        scene.race.runs if scene.race else (), scene.frames, RUN_INKS, strict=False
    ):
        drawn = groups if frame is scene.frames[0] else groups[:1]
        layers += [Graph(scene.curve_at(frame), ink, group) for group in drawn]
        legend.append(Key(run.label if len(scene.frames) > 1 else LINE_NAMES["descent"], ink))
    return layers, legend if len(legend) + (len(groups) > 1) > 1 or scene.ghosts else []


def _moved(scene: Scene, cloud: Cloud) -> tuple[Cloud, list[Layer]]:
    analysis = scene.parametric
    if not (scene.moves_points and analysis and analysis.rows):
        return cloud, []
    model, rows = scene.frames[0].drawn, analysis.drawn_sample
    points = analysis.slicer.points(model, rows, rows.y - model.predict(rows.columns, len(rows)))
    total = len(analysis.rows)
    text = ngettext(
        "{shown:,} of {n:,} point, while it moves",
        "{shown:,} of {n:,} points, while they move",
        total,
    )
    note = Note(text.format(shown=len(rows), n=total))
    return Cloud(points), [note] if len(rows) < len(analysis.rows) else []


def _cloud_of(points: Points, usual: Cloud) -> Cloud:
    """The cloud that is already gathered, if these are its points."""
    groups, known = points.groups, usual.points.groups
    same = (
        points.x is usual.points.x
        and groups is not None
        and known is not None
        and (groups == known).all()
    )
    return usual if same else Cloud(points)


def _is_emptier_on_the_right(cloud: Cloud, ranges: Ranges) -> bool:
    (x0, x1), (y0, y1) = ranges
    x, y = thinned(cloud.points.x, 300), thinned(cloud.points.y, 300)
    across = (x[y > (y0 + y1) / 2] - x0) / (x1 - x0)
    return bool((across > 0.75).sum() < (across < 0.25).sum())


def all_of(view: View) -> Ranges:
    extents = [each for each in (view.points.extent, view.extent) if each]
    if not extents:
        return BLANK_RANGES

    def along(axis: Axis, place: int) -> Range:
        if axis.levels:
            return -0.6, len(axis.levels) - 0.4
        lows, highs = zip(*(extent[place] for extent in extents), strict=True)
        return padded((min(lows), max(highs)), 0.15 if len(view.points) <= 30 else 0.05)

    return along(view.x_axis, 0), along(view.y_axis, 1)


def including(ranges: Ranges, guide: Guide) -> Ranges | None:
    """None if that would leave the data too small to see."""
    across, up = (
        (low, high) if low <= a and b <= high else padded((min(low, a), max(high, b)), 0.03)
        for (low, high), (a, b) in zip(ranges, guide.extent, strict=True)
    )
    growth = max(np.ptp(across) / np.ptp(ranges[0]), np.ptp(up) / np.ptp(ranges[1]))
    return (across, up) if growth < MOST_WIDENED else None


def plain_figure(analysis: Analysis, display: Display) -> Figure:
    return scene_figure(
        Scene(analysis, display), Cloud(analysis.view.points), all_of(analysis.view)
    )
