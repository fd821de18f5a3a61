"""The figures that stand beside the main one, in the tabs and in a report."""

from dataclasses import replace

import numpy as np

from gui.plots.figure import Figure, Key
from gui.plots.frame import Layer, Ranges, padded
from gui.plots.layers import Cloud, Dots, Graph, Marks, Path
from gui.plots.words import Label, Note
from gui.theme import Ink
from model.core.arrays import Floats
from model.core.translation import _
from model.results.result import Result
from model.views.charts import Chart, Diagnostic, Elbow, ErrorCurves, PenaltyPath, Scree, Thresholds
from model.views.view import Axis

SMALL_DOTS = 0.65
SAMPLE_KEYS = {
    "train": Key(_("training rows"), "fit"),
    "test": Key(_("test rows"), "test"),
    "cross_validation": Key(_("cross-validated"), "data"),
}


def diagnostic_ranges(diagnostic: Diagnostic) -> Ranges:
    across, up = diagnostic.view.extent or diagnostic.view.points.extent or ((0.0, 1.0), (0.0, 1.0))
    return padded(across, 0.1), padded(up, 0.12)


def diagnostic_figure(
    diagnostic: Diagnostic, cloud: Cloud, ranges: Ranges, dots: float = SMALL_DOTS
) -> Figure:
    guides: list[Layer] = [
        Graph(guide, "fit", dashed=place > 0, width=1.0 if dots == SMALL_DOTS else 2.0)
        for place, guide in enumerate(diagnostic.guides)
    ]
    view = diagnostic.view
    notes = [Note(diagnostic.note)] if diagnostic.note else []
    return Figure(
        view.x_axis,
        view.y_axis,
        ranges,
        (*guides, Dots(cloud, dots), *notes),
        title=diagnostic.title,
    )


def penalty_figures(path: PenaltyPath) -> tuple[Figure, Figure]:
    """The coefficients along the path of penalties, and each penalty's cross-validated error."""
    x, axis = np.log10(path.penalties), Axis(_("penalty"), log=True)
    chosen = float(np.log10(max(path.chosen, path.penalties[-1] / 10)))
    across = padded((min(float(x[-1]), chosen), max(float(x[0]), chosen)), 0.02)

    def figure(title: str, up: str, values: Floats, layers: list[Layer]) -> Figure:
        span = padded((float(values.min()), float(values.max())))
        mark = Path(np.full(2, chosen), np.array(span), "text", 1.0, dashed=True)
        return Figure(axis, Axis(up), (across, span), (*layers, mark), title=title)

    # Those that enter first are drawn last, and so lie on top.
    order = np.argsort(np.abs(path.coefficients).sum(axis=0)).tolist()
    width = 1.5 if len(order) <= 100 else 1.0
    traces: list[Layer] = [Path(x, path.coefficients[:, place], place, width) for place in order]
    paths = figure(_("Coefficient paths"), _("coefficient, scaled"), path.coefficients, traces)
    if len(path.names) <= 8:
        # The legend gets room of its own, past where every path has come to zero.
        wider = across[0], across[0] + 1.6 * (across[1] - across[0])
        keys = tuple(Key(name, place) for place, name in enumerate(path.names))
        paths = replace(paths, ranges=(wider, paths.ranges[1]), legend=keys, legend_right=True)
    best = slice(int(path.errors.argmin()), int(path.errors.argmin()) + 1)
    errors = figure(
        _("Cross-validated error"),
        _("CV RMSE"),
        path.errors,
        [Path(x, path.errors, "data"), Marks(x[best], path.errors[best], "fit", 3.5)],
    )
    return paths, errors


def error_figure(curves: ErrorCurves) -> Figure:
    """On a logarithmic axis where one error would flatten the rest."""
    errors = np.array(list(curves.errors.values()))
    known = errors[np.isfinite(errors)] if np.isfinite(errors).any() else np.ones(1)
    judged = curves.errors[curves.judge]
    low, high = max(float(known.min()), 0.05 * float(judged[curves.best or 0])), float(known.max())
    is_log = 0 < 12 * low < high
    up = Axis(_("RMSE (log scale)") if is_log else _("RMSE"), log=is_log)
    x, few = curves.axis.position(curves.values), len(curves.values) < 20
    ends = up.position(np.array([low if is_log else 0.0, high or 1.0])).tolist()
    span = (ends[0] - 0.05 * np.ptp(ends) * is_log, ends[1] + 0.3 * np.ptp(ends))
    chosen = float(
        curves.axis.position(np.array([max(curves.chosen, curves.values.min() / 10)]))[0]
    )
    layers: list[Layer] = [Path(np.full(2, chosen), np.array(span), "text", 1.0, dashed=True)]
    for key, values in curves.errors.items():
        layers += _dotted(x, up.position(values, floor=True), SAMPLE_KEYS[key].ink or 0)[: 1 + few]
    if (best := curves.best) is not None:
        at = float(x[best]), float(up.position(judged[best : best + 1], floor=True)[0])
        ring = Marks(
            np.array(at[:1]), np.array(at[1:]), SAMPLE_KEYS[curves.judge].ink or 0, 6.5, "ring"
        )
        layers += [ring, Label(*at, _("lowest"), "below", gap=14)]
    across = padded((min(float(x.min()), chosen), max(float(x.max()), chosen)), 0.06)
    legend = tuple(SAMPLE_KEYS[key] for key in curves.errors)
    title = _("Error on seen and on unseen rows")
    return Figure(curves.axis, up, (across, span), tuple(layers), legend, title=title)


def _dotted(x: Floats, y: Floats, ink: Ink = "data") -> tuple[Layer, ...]:
    return Path(x, y, ink), Marks(x, y, ink, 3.0)


def choosing_k_figures(chart: Elbow) -> tuple[Figure, Figure]:
    choices, k = chart.choices, chart.k
    ks, across = choices[:, 0], padded((1.0, max(float(choices[-1, 0]), 2.0)))

    def figure(title: str, name: str, values: Floats) -> Figure:
        known = np.isfinite(values)
        layers = (
            *_dotted(ks[known], values[known]),
            Marks(ks[known & (ks == k)], values[known & (ks == k)], "fit", 5.0),
        )
        span = min(float(values[known].min(initial=0)), 0.0), float(values[known].max(initial=0))
        return Figure(
            Axis("k", whole=True), Axis(name), (across, padded(span)), layers, title=title
        )

    elbow = figure(_("Elbow"), _("inertia"), choices[:, 1])
    return elbow, figure(_("Silhouette"), _("silhouette"), choices[:, 2])


def scree_figure(chart: Scree) -> Figure:
    sizes, chance = chart.eigenvalues, chart.by_chance
    x = np.arange(1.0, min(len(sizes), 30) + 1)
    layers = Path(x, chance[: len(x)], "fit", 1.4, dashed=True), *_dotted(x, sizes[: len(x)])
    ranges = padded((1.0, float(x[-1]))), padded((0.0, float(max(sizes[0], chance[0]))))
    legend = Key(_("the data"), "data"), Key(_("by chance"), "fit", "dashes")
    return Figure(
        Axis(_("component"), whole=True),
        Axis(_("eigenvalue")),
        ranges,
        layers,
        legend,
        title=_("Scree plot with parallel analysis"),
        legend_right=True,
    )


def threshold_figures(chart: Thresholds) -> tuple[Figure, Figure]:
    """The ROC curve and the precision-recall curve of two classes."""
    false, recall, precision = chart.curves
    unit, found = (
        (padded((0.0, 1.0), 0.04),) * 2,
        Axis(_("recall of {name}").format(name=chart.name)),
    )
    roc = (
        Path(np.array([0.0, 1]), np.array([0.0, 1]), "muted", 1.0, dashed=True),
        Path(false, recall, "data"),
        Note(_("area {area:.3f}").format(area=chart.areas["roc_area"])),
    )
    average = (
        Path(recall, precision, "data"),
        Note(_("average {average:.3f}").format(average=chart.areas["average_precision"])),
    )
    return (
        Figure(
            Axis(_("false-positive rate")), found, (unit[0], unit[1]), roc, title=_("ROC curve")
        ),
        Figure(
            found,
            Axis(_("precision")),
            (unit[0], unit[1]),
            average,
            title=_("Precision and recall"),
        ),
    )


def figures_of(chart: Chart) -> tuple[Figure, ...]:
    match chart:
        case Diagnostic():
            return (diagnostic_figure(chart, Cloud(chart.view.points), diagnostic_ranges(chart)),)
        case PenaltyPath():
            return penalty_figures(chart)
        case Thresholds():
            return threshold_figures(chart)
        case Elbow():
            return choosing_k_figures(chart)
        case Scree():
            return (scree_figure(chart),)


def side_figures(result: Result) -> list[Figure]:
    return [figure for chart in result.charts() for figure in figures_of(chart)]
