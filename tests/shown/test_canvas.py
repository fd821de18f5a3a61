"""What the main plot draws and names, and the equation above it."""

from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from tests.shown.asking import bands, heights, layers, legend, notes, points, titles
from tests.shown.notation import worked_out
from tests.shown.samples import sig

AT = np.array([1.5, 5.0, 9.5])
SITES = ["east", "north", "west"]


def intervals(theirs, **columns):
    frame = theirs.get_prediction(pd.DataFrame(columns)).summary_frame()
    return frame.to_numpy()[:, 2:].T.reshape(2, 2, -1)


def test_points_are_adjusted_to_where_the_others_are_held(app, fit, trial):
    fit(trial, "gain ~ dose + heat + site").show(app)
    theirs = smf.ols("gain ~ dose + heat + site", trial).fit()
    app.do("bands")
    assert "95% bands: the inner for the mean" in app.window.commands["bands"].toolTip()
    figure, heat = app.canvas.figure, trial.heat.mean()
    drawn = points(figure)
    assert titles(figure) == ("dose", "gain, adjusted for heat")
    assert drawn.x == approx(list(trial.dose))
    assert drawn.y == approx(list(trial.gain - theirs.params["heat"] * (trial.heat - heat)))
    assert list(legend(figure)) == ["site", *SITES, "Mean, 95%", "One new row, 95%"]
    assert [legend(figure)[site] for site in trial.site] == list(drawn.groups)
    for place, site in enumerate(SITES):
        held = {"dose": AT, "heat": heat, "site": site}
        line = heights(figure, AT, legend(figure)[site])[0]
        assert line == approx(list(theirs.predict(pd.DataFrame(held))))
        assert bands(figure, AT)[place] == approx(intervals(theirs, **held))

    app.choose(app.window.model.along, "heat")
    figure = app.canvas.figure
    assert titles(figure) == ("heat", "gain, adjusted for dose")
    assert points(figure).y == approx(
        list(trial.gain - theirs.params["dose"] * (trial.dose - trial.dose.mean()))
    )

    app.do("against_predicted")
    figure = app.canvas.figure
    assert titles(figure) == ("predicted gain", "gain")
    assert points(figure).x == approx(list(theirs.fittedvalues))
    assert points(figure).y == approx(list(trial.gain)) and heights(figure, AT)[0] == approx(AT)


def test_logarithmic_axes_move_the_points_the_curve_and_the_bands_alike(app, fit, trial):
    trial.loc[[3, 4], "gain"] = -1, 0
    fit(trial, "gain ~ dose").show(app)
    theirs, shown = smf.ols("gain ~ dose", trial).fit(), trial[trial.gain > 0]
    for name in ("bands", "log_x", "log_y"):
        app.do(name)
    figure = app.canvas.figure
    assert figure.x_axis.log and figure.y_axis.log
    assert 10 ** points(figure).x == approx(list(shown.dose))
    assert 10 ** points(figure).y == approx(list(shown.gain))
    assert 10 ** heights(figure, np.log10(AT))[0] == approx(
        list(theirs.predict(pd.DataFrame({"dose": AT})))
    )
    assert 10 ** bands(figure, np.log10(AT))[0] == approx(intervals(theirs, dose=AT))
    assert notes(figure) == ["2 rows at zero or below: fitted, but not drawn"]


def test_error_bars_are_one_sd_and_squares_are_sized_by_weight(fit, trial):
    drawn = points(fit(trial, "gain ~ dose", "--sd", "w").figure)
    assert drawn.bars == approx(np.array([trial.gain - trial.w, trial.gain + trial.w]))
    assert drawn.root_weights**2 == approx(list(trial.w**-2 / np.mean(trial.w**-2)))
    assert points(fit(trial, "gain ~ dose", "--weights", "w").figure).bars is None


def test_a_category_has_its_points_and_its_mean_over_its_name(fit, trial):
    figure = fit(trial, "gain ~ site").figure
    assert titles(figure) == ("site", "gain") and list(figure.x_axis.levels) == SITES
    assert [SITES[round(x)] for x in points(figure).x] == list(trial.site)
    assert heights(figure, [0, 1, 2])[0] == approx(list(trial.groupby("site").gain.mean()))


def test_the_squares_hang_from_the_fitted_line_and_every_point_is_in_sight(fit, trial):
    figure = fit(trial, "log(gain) ~ dose").figure
    line = np.poly1d(np.polyfit(trial.dose, np.log(trial.gain), 1))
    (residuals,) = layers(figure, "Residuals")
    assert titles(figure) == ("dose", "log(gain)")
    assert residuals.squares and residuals.curve(AT, 0) == approx(line(AT))
    for (low, high), values in zip(figure.ranges, (trial.dose, np.log(trial.gain)), strict=True):
        assert low < values.min() and values.max() < high < low + 1.5 * np.ptp(values)
    huber = fit(trial, "gain ~ dose", "--method", "huber").figure
    assert not layers(huber, "Residuals")[0].squares


@pytest.mark.parametrize(
    ("formula", "their_formula", "options"),
    [
        ("gain ~ dose + heat", "gain ~ dose + heat", []),
        ("gain ~ dose * site", "gain ~ dose * site", []),
        ("log(gain) ~ log(dose) - 1", "np.log(gain) ~ np.log(dose) - 1", []),
        ("gain ~ dose", "gain ~ dose + I(dose**2) + I(dose**3)", ["--degree", 3]),
    ],
)
def test_the_equation_as_written_gives_the_fitted_values(
    fit, trial, formula, their_formula, options
):
    ours, theirs = fit(trial, formula, *options), smf.ols(their_formula, trial).fit()
    names = {name: trial[name].to_numpy() for name in ("dose", "heat", "gain")}
    names |= {f"[site = {site}]": (trial.site == site).to_numpy() for site in SITES}
    left, right = ours.json["equation"].split(" = ", 1)
    assert worked_out(left, names) == approx(theirs.model.endog)
    assert worked_out(right, names) == approx(
        list(theirs.fittedvalues), abs=np.ptp(theirs.model.endog) / 150
    )
    assert ours.figure.title == f"{ours.json['equation']}     R² {theirs.rsquared:.3f}"


def test_equations_of_dates_and_far_off_powers_count_from_the_origin_they_name(fit):
    steps = np.array([0.0, 2, 3, 7, 11, 12, 16, 20])
    y = 5 + 0.7 * steps + np.sin(steps)
    when = pd.Timestamp("2024-03-01") + pd.to_timedelta(steps, "D")
    right = fit(pd.DataFrame({"when": when, "y": y}), "y ~ when").json["equation"][4:]
    origin = right[right.index("when − ") + 7 : -1]
    days = np.asarray((when - pd.Timestamp(origin)) / pd.Timedelta(days=1))
    assert worked_out(right, {f"when − {origin}": days}) == approx(
        np.polyval(np.polyfit(steps, y, 1), steps), abs=np.ptp(y) / 200
    )
    for x in (steps + 1e6, steps - 1e6):
        right = fit(pd.DataFrame({"x": x, "y": y}), "y ~ x", "--degree", 3).json["equation"][4:]
        assert worked_out(right, {"x": x}) == approx(
            np.polyval(np.polyfit(steps, y, 3), steps), abs=np.ptp(y) / 150
        )


def test_a_calibrations_nines_are_not_rounded_to_one(fit):
    x, y = [1, 2, 3, 4.5], [10, 20.1, 29.9, 45.1]
    title = fit(pd.DataFrame({"x": x, "y": y}), "y ~ x").figure.title
    assert title.endswith(f"R² {sig(np.corrcoef(x, y)[0, 1] ** 2, 5)}")


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit", "-y", "gain", "-x", "dose", "-x", "heat", "--method", "lasso"],
        ["cluster", "-k", 2],
        ["factors", "-k", 2, "--method", "pca"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_no_side_plot_cuts_off_its_lines(ask, trial, arguments):
    for figure in ask(arguments[0], trial, *arguments[1:]).plots.values():
        for path in layers(figure, "Path"):
            for (low, high), values in zip(figure.ranges, (path.x, path.y), strict=True):
                assert low <= values.min() and values.max() <= high, figure.title


def test_each_painted_square_has_the_area_of_its_weighted_squared_residual(app, fit, trial):
    rows = trial[:8]
    fit(rows, "gain ~ dose", "--weights", "w").show(app)
    misses = smf.wls("gain ~ dose", rows, weights=rows.w).fit().resid
    (residuals,), frame = layers(app.canvas.figure, "Residuals"), app.canvas.frame
    with patch("gui.plots.shapes.draw_rects") as drawing:
        residuals.paint(Mock(), frame)
    *_, widths, sides = drawing.call_args.args
    assert widths == approx(sides)
    assert sorted((sides * frame.pixel[1]) ** 2) == approx(
        sorted(misses**2 * rows.w / rows.w.mean())
    )
