"""The cut through a model: its axes, colours, points and lines for each way of looking."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import leastwise
from model.views.view import Axis, Line
from tests.shown.results import analysed, seen

AT = np.array([2.0, 8.0])


def test_the_cut_runs_along_the_first_number_unless_another_is_chosen(trial):
    analysis = analysed(trial, "gain ~ site + dose + heat")
    assert analysis.view.x_axis.title == "dose" and analysis.view.grouped_by == "site"
    view, theirs = (
        seen(analysis, along="heat").view,
        smf.ols("gain ~ site + dose + heat", trial).fit(),
    )
    assert (view.x_axis.title, view.y_axis.title) == ("heat", "gain, adjusted for dose")
    held = trial.assign(dose=trial.dose.mean())
    assert view.points.x == approx(list(trial.heat))
    assert view.points.y == approx(list(theirs.predict(held) + theirs.resid))
    for group, site in enumerate(view.group_names):
        line = theirs.predict(held.assign(site=site))
        assert view.curve(trial.heat.to_numpy(), group) == approx(list(line))
    assert view.lines == 3 and not view.editable and not view.plain and view.residuals


@pytest.mark.parametrize(("letters", "named"), [(23, True), (24, False)])
def test_held_columns_are_named_while_the_title_is_short(trial, letters, named):
    name = "h" * letters
    view = analysed(trial.rename(columns={"heat": name}), f"gain ~ dose + {name}").view
    assert view.y_axis.title == f"gain, adjusted for {name if named else 'the rest'}"


@pytest.mark.parametrize("log_y", [False, True])
def test_against_predicted_sets_each_row_beside_its_fitted_value(trial, log_y):
    analysis = seen(analysed(trial, "gain ~ dose + site"), against_predicted=True, log_y=log_y)
    view, scale = analysis.view, np.log10 if log_y else np.asarray
    assert (view.x_axis.title, view.y_axis.title) == ("predicted gain", "gain")
    fitted = smf.ols("gain ~ dose + site", trial).fit().fittedvalues
    assert view.points.x == approx(list(scale(fitted))) and view.x_axis.log == log_y
    assert view.points.y == approx(list(scale(trial.gain))) and view.squares != log_y
    assert view.curve(AT, 0) == approx(AT) and view.lines == 1 and not view.band
    assert not view.editable and not view.plain


@pytest.mark.parametrize(
    ("levels", "asked", "coloured"),
    [(1, "g", False), (2, None, True), (8, None, True), (9, None, False), (2, "", False),
     (32, "g", True), (33, "g", False)],
)  # fmt: skip
def test_eight_levels_are_coloured_unasked_and_thirty_two_on_request(levels, asked, coloured):
    x = np.arange(70.0)
    frame = pd.DataFrame({"x": x, "y": np.sin(x), "g": [f"g{n % levels:02}" for n in range(70)]})
    view = seen(analysed(frame, "y ~ x + g" if levels > 1 else "y ~ x"), colour=asked).view
    assert (view.lines, len(view.group_names)) == ((levels,) * 2 if coloured else (1, 0))


def test_a_colour_from_outside_the_model_names_the_drawn_levels_and_the_gaps(trial):
    trial.loc[[1, 2], "site"] = None
    trial.loc[3, ["site", "gain"]] = "far", np.nan
    view = seen(analysed(trial, "gain ~ dose"), colour="site").view
    assert view.group_names == ("east", "north", "west", "(missing)") and view.lines == 1
    assert [view.group_names[group] for group in view.points.groups] == list(
        trial.site.drop(3).fillna("(missing)")
    )
    assert view.points.group_count == 4 and view.plain and view.editable


@pytest.mark.parametrize("term", ["site", "C(batch)"])
def test_a_levels_mean_spans_its_own_points_and_no_further(trial, term):
    trial["batch"] = trial.site.map({"east": 2, "north": 5, "west": 7})
    view = analysed(trial, f"gain ~ {term}").view
    places, means = pd.factorize(trial.site, sort=True)[0], trial.groupby("site").gain.mean()
    assert 0.15 < np.abs(view.points.x - places).max() <= 0.25 and not view.plain
    for offset in (-0.39, 0.39):
        assert view.curve(np.arange(3) + offset, 0) == approx(list(means))
    assert np.isnan(view.curve(np.array([-1, -0.41, 0.41, 1.5, 3]), 0)).all()
    names = list(means.index) if term == "site" else ["2", "5", "7"]
    assert [view.x_axis.text(at) for at in (-1, 0.2, 0.8, 2, 3)] == ["", *names, ""]


def test_with_no_predictor_the_rows_stand_at_their_numbers(trial):
    view = analysed(trial, "gain ~ 1").view
    assert view.x_axis.title == "row" and list(view.points.x) == list(range(1, 37))
    assert view.curve(AT, 0) == approx([trial.gain.mean()] * 2)


def test_a_logarithmic_axis_has_a_place_for_every_value_above_zero():
    axis, values = Axis("", log=True), np.array([-1, 0, 0.01, 100])
    assert axis.position(values) == approx([np.nan, np.nan, -2, 2], nan_ok=True)
    assert axis.value(np.array([-2, 2])) == approx([0.01, 100])


@pytest.mark.parametrize("rows", [40, 41])
def test_more_than_forty_yes_or_no_rows_are_scattered_about_their_value(rows):
    x, y = np.arange(rows) + 5.0, np.resize([0, 1, 1, 0, 1], rows)
    frame = pd.DataFrame({"x": x, "won": np.array(["no", "yes"])[y]})
    view = analysed(frame, "won ~ x", method="logistic").view
    moved = np.abs(view.points.y - y).max()
    assert (0.02 < moved < 0.04 if rows > 40 else moved == 0) and view.residuals == (rows == 40)
    assert view.extent == ((5, rows + 4), (0, 1)) and view.y_axis.title == "chance of won = yes"
    assert [view.y_axis.of_point(at) for at in view.points.y] == list(y)
    assert [view.y_axis.cell(at) for at in (0.49, 0.51)] == ["no", "yes"]
    assert view.editable and not view.plain


@pytest.mark.parametrize(("first", "log"), [(0.5, True), (0, False)])
def test_doses_get_a_logarithmic_axis_unless_one_is_zero(first, log):
    x = np.array([first, 1, 2, 4, 8, 16, 32])
    analysis = analysed(pd.DataFrame({"x": x, "y": x / (x + 3)}), "y ~ x", curve="dose-response")
    assert analysis.view.x_axis.log == log != seen(analysis, log_x=not log).view.x_axis.log


@pytest.mark.parametrize("log_x", [False, True])
def test_a_saved_model_is_framed_by_its_range_and_all_its_lines(trial, tmp_path, log_x):
    leastwise.fit(trial, "gain ~ dose + site").save(tmp_path / "m.json")
    view = seen(leastwise.load(tmp_path / "m.json")._result, log_x=log_x).view
    ends = [trial.dose.min(), trial.dose.max()]
    corners = pd.DataFrame({"dose": ends * 3, "site": np.repeat(["east", "north", "west"], 2)})
    heights = smf.ols("gain ~ dose + site", trial).fit().predict(corners)
    assert view.extent[0] == approx(np.log10(ends) if log_x else ends)
    assert view.extent[1] == approx((heights.min(), heights.max()))
    assert view.group_names == ("east", "north", "west") and not len(view.points)


def test_a_band_that_dips_below_zero_runs_off_the_foot_of_a_logarithmic_axis():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 5], "y": [0.5, 3, 2, 5, 4]})
    ends = smf.ols("y ~ x", frame).fit().get_prediction(frame).summary_frame()
    view = seen(analysed(frame, "y ~ x"), log_y=True).view
    (low, high), (lowest, highest) = view.band(frame.x.to_numpy(float), 0)
    assert 10 ** np.array([low, high, lowest, highest]) == approx(ends.to_numpy().T[2:].clip(0))


@pytest.mark.parametrize("own", ["gain ~ dose", "gain ~ dose + site", "gain ~ dose + cured"])
def test_a_pinned_model_has_a_line_for_each_of_its_own_levels(trial, own):
    rival, slicer = analysed(trial, "gain ~ dose * site").model, analysed(trial, own).slicer
    drawn = [curve(AT, group) for curve, group in slicer.rival_curves(rival)]
    lines = [np.polyval(np.polyfit(g.dose, g.gain, 1), AT) for _, g in trial.groupby("site")]
    assert np.array(drawn) == approx(np.array(lines))


def test_a_pinned_model_is_left_out_where_it_has_no_place_on_the_axes(trial):
    analysis = analysed(trial, "gain ~ dose")
    for formula in ("gain ~ heat", "heat ~ dose", "sin(gain) ~ dose"):
        assert not analysis.slicer.rival_curves(analysed(trial, formula).model)
    assert len(analysis.slicer.rival_curves(analysis.model)) == 1
    assert not seen(analysis, against_predicted=True).slicer.rival_curves(analysis.model)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"weights": "w", "test": 0.25}])
def test_any_lines_squares_are_summed_over_the_fitted_rows(trial, options):
    analysis = analysed(trial, "gain ~ dose", **options)
    rows, points = trial.iloc[analysis.training.ids], analysis.view.points
    misses = rows.gain - (17 + 1.5 * rows.dose)
    assert points.squares_about(Line(2, 20, 6, 26)) == approx(
        np.sum(misses**2 * (rows.w if options else 1))
    )
    assert points.extent == tuple((trial[n].min(), trial[n].max()) for n in ("dose", "gain"))
    inside = trial.dose.between(3, 7) & trial.gain.between(22, 28)
    assert list(points.within((7, 3), (28, 22))) == list(inside)


@pytest.mark.parametrize(
    ("axis", "position", "pixel", "value"),
    [
        (Axis(""), 12.3456, 0.02, 12.35),
        (Axis(""), -1234.5, 30, -1230),
        (Axis("", log=True), np.log10(123.456), 0.005, 123),
        (Axis("", log=True), np.log10(123.456), 0.003, 123.5),
        (Axis("", "date"), 10.6, 1.5, 11),
        (Axis("", "date"), 10.6, 0.05, 10 + 14 / 24),
        (Axis("", "time"), 100.6 / 1440, 0.001, 101 / 1440),
        (Axis("", "time"), 100.6 / 86400, 1.5 / 86400, 101 / 86400),
        (Axis("", "time"), 1.23456 / 86400, 0.1 / 86400, 1.235 / 86400),
    ],
)
def test_a_click_takes_the_roundest_value_that_a_pixel_allows(axis, position, pixel, value):
    assert axis.rounded(position, pixel) == approx(value, rel=1e-9)


def test_a_saved_model_of_levels_or_with_a_blank_is_still_framed(trial, tmp_path):
    leastwise.fit(trial, "gain ~ site").save(path := tmp_path / "m.json")
    means = trial.groupby("site").gain.mean()
    assert np.ravel(leastwise.load(path)._result.view.extent) == approx(
        [0, 2, min(means), max(means)]
    )
    leastwise.fit({"x": [0, 10, 100], "y": [1, 2, 11]}, "y ~ x").save(path)
    assert seen(leastwise.load(path)._result, log_x=True).view.extent[0] == approx((-1, 2))


def test_rows_find_their_points_past_those_that_have_none(trial):
    trial.loc[[2, 35], "gain"] = np.nan
    points = analysed(trial, "gain ~ dose").view.points
    assert list(points.x[points.places(np.array([1, 2, 3, 34, 35]))]) == list(
        trial.dose[[1, 3, 34]]
    )
