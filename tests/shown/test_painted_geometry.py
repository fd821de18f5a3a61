"""Where bars, sticks, squares, bands, arrows and shading land, in pixels."""

from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtGui import QImage, QPainter
from pytest import approx

from gui.plots.frame import Frame
from gui.plots.group_layers import Centres, NamedArrows, Regions
from gui.plots.layers import Arrow, Cloud, Dots, Graph
from gui.plots.residuals import LitResidual, Residuals
from model.views.view import ALTERED, EXCLUDED, TEST, Points
from tests.shown.asking import layers, points

FRAME = Frame(((-10, 30), (-40, 60)), 400, 500, Mock(), "image")


def pixels(x, y):
    return np.array([(np.asarray(x) + 10) * 10, (60 - np.asarray(y)) * 5])


def drawn(layer, shape):
    with patch(f"gui.plots.shapes.draw_{shape}") as drawing:
        layer.paint(Mock(), FRAME)
    return [call.args[1:] for call in drawing.call_args_list]


def cloud(x, y, roles=0, **more):
    roles = np.zeros(len(x), np.uint8) + np.uint8(roles)
    return Cloud(Points(np.arange(len(x)), np.array(x, float), np.array(y, float), roles, **more))


def level(x, group):
    return 0 * x


@pytest.fixture
def picture(app):
    """The opacity of each pixel, once a layer is really painted."""
    frame = Frame(FRAME.ranges, 400, 500, app.canvas.frame.theme, "image")

    def picture(layer):
        image = QImage(400, 500, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            layer.paint(painter, frame)
        return np.array(image.constBits()).reshape(500, 400, 4)[..., 3]

    return picture


def test_error_bars_span_one_sd_each_way_with_a_cap_at_each_end(fit, trial):
    trial["gain"] -= 30
    (bars,) = layers(fit(trial, "gain ~ dose", "--sd", "w").figure, "ErrorBars")
    (x, low), (_, high) = (pixels(trial.dose, trial.gain + s * trial.w) for s in (-1, 1))
    assert np.array(drawn(bars, "lines")) == approx(
        np.array([[x, low, x, high], [x - 3, low, x + 3, low], [x - 3, high, x + 3, high]])
    )


def test_sticks_join_each_adjusted_point_to_its_own_groups_line_whatever_its_weight(fit, trial):
    figure = fit(trial, "gain ~ dose + heat + site", "--weights", "w").figure
    misses = smf.wls("gain ~ dose + heat + site", trial, weights=trial.w).fit().resid
    (own,), y = layers(figure, "Residuals"), points(figure).y
    (x, at), (_, line) = pixels(trial.dose, y), pixels(trial.dose, y - misses)
    sticks = np.hstack(drawn(Residuals(own.cloud, own.curve, "fit", False), "lines"))
    expected = np.array([x, np.minimum(at, line), x, np.maximum(at, line)])
    assert sticks[:, np.lexsort(sticks)] == approx(expected[:, np.lexsort(expected)])


@pytest.mark.parametrize("slope", [1, -1])
def test_a_weighted_square_has_a_corner_on_the_line_and_lies_clear_of_it(slope):
    x = np.array([2.0, 8])
    rows = cloud(x, slope * x + [4, -6], weights=np.array([1.0, 7]))
    across, down = pixels(x, slope * x)
    sides = np.array([4 * 0.25**0.5, 6 * 1.75**0.5]) * 5
    left = across - sides * [slope > 0, slope < 0]
    expected = np.array([left, down - sides * [1, 0], sides, sides])
    line = lambda x, group: slope * x  # noqa: E731
    for painted in drawn(Residuals(rows, line, "fit", True), "rects"):
        assert np.array(painted) == approx(expected)
    for place in (0, 1):
        lit = LitResidual(rows.points, place, line, "fit", True).rect(FRAME)
        assert lit.getRect() == approx(expected[:, place])


@pytest.mark.parametrize(("x", "slope", "left"), [(-8, 1, 20), (28, -1, 280), (10, 1, 100)])
def test_a_square_that_would_be_cut_off_turns_to_the_side_with_room(x, slope, left):
    outlier = cloud([x], [slope * x + 20])
    lit = LitResidual(outlier.points, 0, lambda x, group: slope * x, "fit", True).rect(FRAME)
    assert (lit.left(), lit.width(), lit.height()) == approx((left, 100, 100))


def test_each_role_has_its_marker_and_only_fitted_rows_have_residuals():
    rows = cloud(range(6), [5] * 6, [0, TEST, ALTERED, EXCLUDED, TEST | EXCLUDED, TEST | ALTERED])
    marks = {marker: list(x) for _, x, _, marker, *_ in drawn(Dots(rows), "markers")}
    assert marks == {"dot": [100], "triangle": [110, 150], "diamond": [120], "hollow": [130, 140]}
    ((x, *_),) = drawn(Residuals(rows, level, "fit", False), "lines")
    assert list(x) == [100, 120]


def test_the_painted_bands_follow_the_intervals(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    app.do("bands")
    (band,), painter = layers(app.canvas.figure, "Bands"), Mock()
    band.paint(painter, Frame(((0, 10), (0, 100)), 400, 500, Mock()))
    theirs = smf.ols("gain ~ dose", trial).fit()
    for call, kind in zip(painter.drawPolygon.call_args_list, ("mean", "obs"), strict=True):
        x, y = np.array([corner.toTuple() for corner in call.args[0]]).T
        ends = theirs.get_prediction(pd.DataFrame({"dose": x / 40})).summary_frame()
        out = np.arange(len(x)) < len(x) / 2
        assert (x[0], x.max()) == approx((0, 400)) and x == approx(x[::-1])
        assert 100 - y / 5 == approx(
            np.where(out, *(ends[f"{kind}_ci_{e}"] for e in ("lower", "upper")))
        )


@pytest.mark.parametrize("slope", [0, 1, 10, -10])
def test_a_straight_line_ends_on_the_edges_of_the_frame(slope):
    ((_, across, down),) = drawn(Graph(lambda x, _: slope * (x - 10) + 10, "fit"), "path")
    x = np.array([5, 15] if abs(slope) == 10 else [-10, 30])
    assert np.array([across, down]) == approx(pixels(x, slope * (x - 10) + 10), abs=1e-6)


def test_a_curve_is_broken_at_its_pole_and_nowhere_else():
    ((_, across, down),) = drawn(Graph(lambda x, _: 100 / (x - 10.05), "fit"), "path")
    gap = np.isnan(down)
    assert across[gap] == approx([200.5], abs=4)
    assert down[~gap] == approx(pixels(0 * across, 100 / (across / 10 - 20.05))[1][~gap])


@pytest.mark.parametrize(("dx", "dy"), [(3, 8), (-3, 8), (-4, -6)])
def test_an_arrow_points_along_the_datas_direction_on_unequal_scales(picture, dx, dy):
    inked = np.argwhere(picture(Arrow((5, 10), (5 + 2 * dx, 10 + 2 * dy))))[:, ::-1]
    reach = np.hypot(*(inked - pixels(5, 10)).T)
    assert inked[reach.argmin()] == approx(pixels(5, 10), abs=2)
    assert inked[reach.argmax()] == approx(pixels(5 + 2 * dx, 10 + 2 * dy), abs=2)


@pytest.mark.parametrize("flat", [False, True])
def test_a_loading_runs_from_the_origin_or_its_own_line_to_its_tip(picture, flat):
    opacity = picture(NamedArrows((("a", 20, 40), ("b", -6, -30)), flat))
    for x, y in ((20, 40), (-6, -30)):
        for share in (0.1, 0.5, 0.95):
            across, down = pixels(x * share, y if flat else y * share).astype(int)
            assert opacity[down - 1 : down + 2, across - 1 : across + 2].any()
    assert not opacity[:90].any() and not opacity[:, 330:].any()


def test_a_centres_cross_is_centred_on_it(picture):
    inked = np.argwhere(picture(Centres(np.array([[-4.0, 22]]))))[:, ::-1]
    assert inked.mean(axis=0) == approx(pixels(-4, 22), abs=1)


def test_a_boundary_is_where_scores_tie_and_margins_are_a_lead_of_one():
    regions = Regions(lambda x, y: np.column_stack([0 * x, (x + y / 4 - 7) / 3]), True)
    leads = []
    for _, across, down in drawn(regions, "path"):
        lead = (across / 10 - 10 + (60 - down / 5) / 4 - 7) / 3
        assert np.ptp(lead) < 1e-6
        leads.append(lead[0])
    assert sorted(leads) == approx([-1, 0, 0, 1], abs=1e-6)


def test_many_points_are_shaded_where_they_lie_by_group_and_darker_where_dense(qapp):
    counts = [4000, 1, 300]
    x, y, groups = (
        np.repeat(v, counts) for v in ([-4.95, 20.05, 10.05], [39.9, -20.1, -0.1], [0, 0, 1])
    )
    shadings = drawn(Dots(cloud(x, y, groups=groups, group_count=2)), "shading")
    second, first = (opacities for _, _, opacities, _ in shadings)
    assert all(target.getRect() == approx((0, 0, 400, 500)) for _, target, *_ in shadings)
    assert np.argwhere(second).mean(axis=0) == approx([300, 200])
    assert first[100, 50] > second[300, 200] > first[400, 300] > 90
    assert np.count_nonzero(first) == 2 * np.count_nonzero(second)


def test_many_squares_are_summed_over_the_areas_that_their_weights_give():
    count = 400
    x, weights = (np.repeat(v, count // 2) for v in ([0.1, 20.1], [1.0, 7]))
    rows = cloud(x, np.full(count, 11.8), weights=weights)
    ((_, target, opacities, _),) = drawn(Residuals(rows, level, "fit", True), "shading")
    assert target.getRect() == (0, 0, 400, 500)
    for start, right, weight in ((0, 101, 0.25), (75, 301, 1.75)):
        inked = (np.argwhere(opacities[:, start : start + 100]) + np.array([0, start])) * 2
        side = 59 * weight**0.5
        assert inked.min(axis=0) == approx([300 - side, right - side], abs=2)
        assert inked.max(axis=0) + 2 == approx([300, right], abs=2)


def test_points_binned_into_a_cell_share_a_square_of_their_own_weight():
    x, weights = (np.repeat(v, 2000) for v in ([0.1, 20.1], [1.0, 7]))
    rows = cloud(x, np.full(4000, 11.8), weights=weights)
    sides = 59 * np.sqrt([0.25, 1.75])
    painted, _ = drawn(Residuals(rows, level, "fit", True), "rects")
    left, top, *size = np.array(painted)
    assert np.array(size) == approx(np.array([sides, sides]), rel=0.02)  # a cell is 4 pixels high
    assert np.array([left + size[0], top + size[1]]) == approx(np.array([[101, 301], [300, 300]]))
