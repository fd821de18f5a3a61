"""Gathered residuals, samples, errors by degree and predictions, as they are drawn and worded."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import QPoint, Qt
from pytest import approx
from scipy import stats

from gui.panels.tabs.residuals import Flight
from model.fitting.splits import folds_of
from tests.shown.asking import grid, heights, layers, legend, points, titles
from tests.shown.samples import number, sig, to_error

# Its line is 2.2 + 0.6 × hours, which leaves −0.8, 0.6, 1, −0.6 and −0.2.
WORKED = pd.DataFrame({"hours": [1, 2, 3, 4, 5], "mark": [2, 4, 5, 4, 5]})


def gathered(app, way):
    tab = app.tab("Residuals")
    app.push(tab.ways[way])
    assert tab.playback.playing
    tab.playback.scrub(1)
    figure = tab.plot.figure
    labels = {each.text: (each.x, each.y) for each in layers(figure, "Label")}
    return tab.words.text(), [each.edges for each in layers(figure, "Resting")], labels


def test_the_squares_gather_into_one_whose_side_is_the_rmse(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    words, (nested, average, _), labels = gathered(app, "squares")
    assert words == "The average square has an area of 0.48: the MSE. Its side, 0.693, is the RMSE."
    assert nested == approx(np.array([[0] * 5] * 2 + [[0.8, 0.6, 1, 0.6, 0.2]] * 2))
    assert average.ravel() == approx([0, 0, 0.48**0.5, 0.48**0.5])
    assert list(labels) == ["RMSE 0.693", "MSE\n0.48"]


def test_they_fly_from_their_places_on_the_canvas_to_those_in_the_plot(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    tab = app.tab("Residuals")
    app.push(tab.ways["squares"])

    def third(position):
        tab.playback.seek(position)
        found = tab.playback.trace
        return app.window.findChild(Flight).edges(found, found.pieces[0])[:, 2]

    def seen(plot, x, y):
        return plot.mapTo(app.window, QPoint()) + app.at(x, y, plot)

    _left, top, right, bottom = third(0)
    assert (right, top) == approx(seen(app.canvas, 3, 5).toTuple(), abs=1)
    assert bottom == approx(seen(app.canvas, 3, 4).y(), abs=1)
    for position, side in ((1, 1.0), (1.999, 0.48**0.5)):
        left, top, right, bottom = third(position)
        assert (left, bottom) == approx(seen(tab.plot, 0, 0).toTuple(), abs=1)
        assert (right, top) == approx(seen(tab.plot, side, side).toTuple(), abs=1)


def test_signed_residuals_cancel_and_unsigned_ones_give_the_mae_and_the_median(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    words, (chain,), labels = gathered(app, "signed")
    assert not layers(app.canvas.figure, "Residuals")[0].squares
    assert words.startswith("The residuals above the line add up to 1.6, and so do those below.")
    assert (
        approx(np.array([[1, 0.8, 1.6], [0, 0, 0.6], [0, 0.6, 1.6], [1, 0.2, 0.8], [1, 0, 0.2]]))
        == chain[[0, 1, 3]].T
    )
    assert labels == {"+1.6": approx((0, 1.6)), "−1.6": approx((1, 1.6)), "sum 0": (1, 0)}
    words, (chain, evened, median, mean), labels = gathered(app, "unsigned")
    assert words == (
        "Unsigned, they add up to 3.2. Cut into 5 equal parts, each is 0.64: the MAE. The middle"
        " residual is 0.6."
    )
    assert np.sort(chain[3]) == approx([0.2, 0.8, 1.4, 2.2, 3.2])
    assert chain[3] - chain[1] == approx([0.8, 0.6, 1, 0.6, 0.2])
    assert evened[3] == approx(0.64 * np.arange(1, 6)) and mean[3] - mean[1] == approx(0.64)
    assert median[[1, 3], 0] == approx([0.8, 1.4]) and list(labels) == [
        "sum 3.2",
        "median\n0.6",
        "MAE\n0.64",
    ]


def test_the_means_squares_beside_the_lines_give_r2(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    words, (whole, _, left, _), labels = gathered(app, "explained")
    assert words.endswith(
        "is 1.2 about the mean, and 0.48 about the line. R² = 1 − 0.48 / 1.2 = 0.6."
    )
    assert (whole[2, 0] ** 2, left[2, 0] ** 2) == approx((1.2, 0.48))
    assert list(labels) == ["40.0% is left", "60.0% is gone: R²"]
    mean, line = layers(app.canvas.figure, "Residuals")
    assert [*mean.curve(np.ones(1), 0), *line.curve(np.ones(1), 0)] == approx([4, 2.8])
    app.tab("Descent")
    assert len(layers(app.canvas.figure, "Residuals")) == 1


def test_my_line_can_be_typed_and_has_its_errors_beside_the_best_lines(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    app.do("my_line")
    fields = app.window.results.mine
    app.enter(fields.intercept, "1")
    app.enter(fields.slope, "0.5")
    assert heights(app.canvas.figure, [0, 2], "mine")[0] == approx([1, 2])
    table = grid(app.sheets[1])  # it leaves 0.5, 2, 2.5, 1 and 1.5
    assert table.columns == ["My line", "Best fit"]
    wanted = {"R²": [1 - 13.75 / 6, 0.6], "RMSE": [2.75**0.5, 0.48**0.5], "MAE": [1.5, 0.64]}
    assert {key: table.rows[key] for key in wanted} == {k: approx(v) for k, v in wanted.items()}
    app.enter(fields.intercept, "2")
    words = gathered(app, "signed")[0]
    assert "add up to 3, and those below to 0.5" in words and words.endswith("the sum is 2.5.")


def sampled(app, scheme, drawn=100):
    tab = app.tab("Sampling")
    app.choose(tab.scheme, scheme)
    tab.playback.seek(drawn)
    app.settle()
    return tab, tab.playback.trace.draws


def test_samples_about_the_truth_build_a_histogram_beside_the_formula(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    real = stats.linregress(trial.dose, trial.gain)
    tab, draws = sampled(app, "Draw from a known truth", 60)
    fits = [stats.linregress(trial.dose, y) for y in draws.samples[:60]]
    slopes = np.array([each.slope for each in fits])
    margins = stats.t.ppf(0.975, len(trial) - 2) * np.array([each.stderr for each in fits])
    missed = np.abs(slopes - real.slope) > margins
    spread = slopes.std(ddof=1)
    assert missed.any() and tab.words.text() == (
        f"Over 60 samples, the estimate has an SD of {to_error(spread, spread)}; the formula's"
        f" standard error is {to_error(real.stderr, real.stderr)}. {60 - missed.sum()} of the 60"
        " intervals caught the truth; in the long run, 95% do."
    )
    figure = tab.histogram.figure
    (bars,), (bell, truth) = layers(figure, "Bars"), layers(figure, "Path")
    assert titles(figure) == ("slope", "samples") and truth.x == approx(real.slope)
    assert (
        list(bars.counts) == list(np.histogram(slopes, bars.edges)[0]) and bars.counts.sum() == 60
    )
    width = bars.edges[1] - bars.edges[0]
    assert bell.y == approx(60 * width * stats.norm.pdf(bell.x, real.slope, real.stderr))
    for spans, own in zip(layers(tab.intervals.figure, "Spans"), (~missed, missed), strict=True):
        assert np.array([spans.low, spans.high, spans.y]) == approx(
            np.array([slopes - margins, slopes + margins, np.arange(1, 61)])[:, own]
        )
    canvas = app.canvas.figure
    ghosts = layers(canvas, "GhostLines")[0].ghosts
    assert ghosts.heights == approx(np.array([f.intercept + f.slope * ghosts.x for f in fits]))
    assert heights(canvas, [0], legend(canvas)["The truth"])[0] == approx([real.intercept])
    assert layers(canvas, "Marks")[0].y == approx(draws.samples[59])
    app.tab("Summary")
    assert not layers(app.canvas.figure, "GhostLines")


def test_generated_data_are_sampled_about_their_own_truth(app):
    app.do("generate")
    _tab, draws = sampled(app, "Draw from a known truth")
    x = np.array(app.column("x"))
    assert draws.centre == approx([2, 0.6])
    assert draws.formula[1] == approx(1 / np.linalg.norm(x - x.mean()))


def test_resampled_rows_are_ringed_and_give_the_middle_95_per_cent(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, draws = sampled(app, "Resample my rows")
    slopes = [np.polyfit(trial.dose, trial.gain, 1, w=counts**0.5)[0] for counts in draws.samples]
    low, high = (
        to_error(end, np.std(slopes, ddof=1)) for end in np.percentile(slopes, [2.5, 97.5])
    )
    assert tab.words.text().endswith(f"The middle 95% run from {low} to {high}.")
    once, twice, *_ = layers(app.canvas.figure, "Marks")
    assert list(once.x) == list(trial.dose[draws.samples[-1] > 0])
    assert list(twice.x) == list(trial.dose[draws.samples[-1] > 1])


def test_shuffles_count_out_a_p_value(app, fit, trial):
    fit(trial, "gain ~ noise").show(app)
    real = stats.linregress(trial.noise, trial.gain)
    tab, draws = sampled(app, "Shuffle y")
    slopes = np.array([stats.linregress(trial.noise, y).slope for y in draws.samples])
    beyond = (np.abs(slopes) >= abs(real.slope)).sum()
    assert tab.words.text() == (
        f"{beyond} of 100 shuffles came as far from zero as the real slope, {sig(real.slope, 3)}."
        f" Counting the real order too, p ≈ {sig((beyond + 1) / 101, 2)};"
        f" the formula gives {sig(real.pvalue, 2)}."
    )
    assert layers(tab.histogram.figure, "Bars")[1].counts.sum() == beyond
    assert [mark.x[0] for mark in layers(tab.histogram.figure, "Path")] == approx(
        [real.slope, -real.slope]
    )
    app.push(tab.again)
    assert tab.playback.playing and (tab.playback.trace.estimates != slopes).all()


def errors_drawn(plot):
    figure = plot.figure
    by_ink = {path.ink: path for path in layers(figure, "Path")}
    return {name: figure.y_axis.value(by_ink[ink].y) for name, ink in legend(figure).items()}


def rmse(curve, rows):
    return np.mean((curve(rows.dose) - rows.gain) ** 2) ** 0.5


def test_errors_by_degree_are_those_of_each_fit_and_a_click_chooses_one(app, fit, trial):
    figure = fit(trial, "gain ~ dose", "--test", 0.3).show(app).figure
    train, test = trial[points(figure).fitted], trial[~points(figure).fitted]
    tab = app.tab("Over-fitting")
    curves = [np.polynomial.Polynomial.fit(train.dose, train.gain, k) for k in range(1, 11)]
    seen, unseen = ([rmse(curve, rows) for curve in curves] for rows in (train, test))
    assert errors_drawn(tab.plot) == {"training rows": approx(seen), "test rows": approx(unseen)}
    best = np.argmin(unseen) + 1
    assert tab.words.text().startswith(f"The test rows are predicted best at degree {best}.")
    assert layers(tab.plot.figure, "Label")[0].x == best
    app.click(6.2, np.mean(tab.plot.frame.ranges[1]), plot=tab.plot)
    app.key(Qt.Key.Key_Left, widget=tab.plot)
    assert grid(app.sheets[1]).rows["RMSE"] == approx([seen[4], unseen[4]])
    assert layers(tab.plot.figure, "Path")[0].x == approx(5)


def test_without_test_rows_degrees_are_judged_by_cross_validation(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    assert not app.window.tabs.offers("overfitting")
    fit(trial, "gain ~ dose", "--degree", 2).show(app)
    folds, misses = folds_of(len(trial), 10, 0), []
    for fold in range(10):
        train, held = trial[folds != fold], trial[folds == fold]
        misses += list(np.polyval(np.polyfit(train.dose, train.gain, 3), held.dose) - held.gain)
    drawn = errors_drawn(app.tab("Over-fitting").plot)
    assert drawn["cross-validated"][2] == approx(np.mean(np.square(misses)) ** 0.5)


def test_errors_by_penalty_are_those_of_the_fit_that_a_click_chooses(app, fit, trial):
    fit(trial, "gain ~ dose + heat", "--method", "ridge", "--test", 0.3).show(app)
    plot = app.tab("Penalty").errors
    app.click(np.log10(plot.curves.values[22]), np.mean(plot.frame.ranges[1]), plot=plot)
    drawn = errors_drawn(plot)
    wanted = [drawn[name][22] for name in ("training rows", "test rows")]
    assert grid(app.sheets[1]).rows["RMSE"] == approx(wanted, rel=3e-3)


def test_a_second_files_rows_get_squares_and_an_r2_and_teach_the_fit_nothing(
    app, answer, fit, saved, trial, tmp_path
):
    train, test = trial[:24], trial[24:]
    fit(train, "gain ~ dose").show(app)
    before = app.equation
    answer(saved(test[["gain", "dose"]].rename(columns=str.upper)))
    app.push(app.tab("Predict").test)
    theirs = smf.ols("gain ~ dose", train).fit()
    r2 = 1 - np.mean((test.gain - theirs.predict(test)) ** 2) / test.gain.var(ddof=0)
    app.window.files.may_discard = lambda: True
    for _reopened in range(2):
        assert app.equation == before
        assert grid(app.sheets[1]).row("R²") == approx({"Train": theirs.rsquared, "Test": r2})
        squares = layers(app.canvas.figure, "Residuals")[0]
        assert (squares.ink, squares.of_test_rows) == (legend(app.canvas.figure)["test rows"], True)
        assert points(app.canvas.figure).y[squares.cloud.points.tested] == approx(list(test.gain))
        assert app.notice.endswith("are test rows.") and "by hand" not in app.canvas.figure.caption
        if not _reopened:
            answer(tmp_path / "both.leastwise")
            app.do("save_as")
            app.open(tmp_path / "both.leastwise")
    app.choose(app.window.model.method, "k-means clusters")
    assert app.workspace.analysis.model.n == 24
    app.do("undo")
    app.push(app.window.notices.remedy)
    assert len(app.column("dose")) == 24 and not app.canvas.figure.caption


def test_a_second_file_without_the_models_column_is_refused_by_name(app, answer, fit, saved, trial):
    fit(trial, "gain ~ dose").show(app)
    answer(saved(trial[["gain", "heat"]]))
    app.do("test_file")
    assert "has no column “dose”" in app.notice and len(app.column("dose")) == len(trial)


def test_a_prediction_is_drawn_with_its_intervals_and_brought_into_view(app, fit, trial):
    fit(trial, "gain ~ dose").show(app)
    tab, usual = app.tab("Predict"), app.canvas.figure.ranges
    app.enter(tab.fields["dose"], "14")
    theirs = smf.ols("gain ~ dose", trial).fit().get_prediction({"dose": [14]}).summary_frame()
    value, _error, *ends = theirs.iloc[0]
    guide = layers(app.canvas.figure, "GuideLines")[0].guide
    assert [guide.x, guide.y, *guide.of_mean, *guide.of_row] == approx([14, value, *ends])
    assert guide.label == sig(value) and app.canvas.figure.ranges[0][1] > 14
    assert [key.mark for key in app.canvas.figure.legend] == ["thick", "thin"]
    app.choose(tab.direction, "dose from gain (calibration)")
    app.enter(tab.fields["gain"], "20")
    guide, row = (
        layers(app.canvas.figure, "GuideLines")[0].guide,
        grid(tab.answers.views[0]).cells[0],
    )
    assert guide.backwards and [guide.y, guide.x, *guide.of_row] == approx([20, *row])
    app.tab("Descent")
    assert not layers(app.canvas.figure, "GuideLines") and app.canvas.figure.ranges == usual


def test_a_prediction_for_a_level_stands_over_that_level(app, fit, trial):
    fit(trial, "gain ~ site").show(app)
    tab, level = app.tab("Predict"), sorted(set(trial.site))[2]
    app.choose(tab.fields["site"], level)
    guide = layers(app.canvas.figure, "GuideLines")[0].guide
    assert (guide.x, guide.y) == approx((2, trial.gain[trial.site == level].mean()))


def test_groups_side_by_side_have_their_own_points_lines_and_r2(app, fit, trial):
    fit(trial, "gain ~ dose * site").show(app)
    plots = app.tab("Side by side").plots
    for plot, (site, rows) in zip(plots, trial.groupby("site"), strict=True):
        theirs, figure = stats.linregress(rows.dose, rows.gain), plot.figure
        assert figure.title == f"site = {site}" and points(figure).y == approx(list(rows.gain))
        assert heights(figure, [0, 1])[0] == approx(theirs.intercept + theirs.slope * np.arange(2))
        _y, _is, a, _plus, b, *_, r2 = layers(figure, "Note")[0].text.split()
        assert [number(a), number(b)] == approx([theirs.intercept, theirs.slope], abs=0.06)
        assert r2 == f"{theirs.rvalue**2:.2f}" and figure.ranges == plots[0].figure.ranges


def test_with_dates_the_headline_the_panel_and_my_line_count_from_one_day(app, fit):
    days = np.array([0.0, 20, 35, 70, 110, 125, 160, 200])
    when, y = pd.Timestamp("2024-03-01") + pd.to_timedelta(days, "D"), 5 + days / 9 + np.sin(days)
    fit(pd.DataFrame({"when": when, "y": y}), "y ~ when").show(app)
    origin = app.equation[-11:-1]
    since = (when - pd.Timestamp(origin)).days.to_numpy()
    theirs = smf.ols("y ~ since", {"y": y, "since": since}).fit()
    name, estimate, _interval = app.sheets[0].texts()[1]
    assert (name, estimate) == (f"At {origin}", app.equation.split()[2])
    assert np.array(grid(app.sheets[0]).column("95% interval")) == approx(
        theirs.conf_int().to_numpy()
    )
    app.do("best")
    app.do("my_line")
    app.enter(app.window.results.mine.intercept, "12")
    app.enter(app.window.results.mine.slope, "0.1")
    assert app.equation == f"y = 12 + 0.1 × (when − {origin})"


@pytest.mark.parametrize(
    ("noise", "start", "right"),
    [
        (1.5, 0, "1.2 + 0.81 × x"),  # standard errors of 1.3 and 0.27
        (0.015, 0, "1.206 + 0.8104 × x"),
        (0, 0, "1.20611 + 0.810444 × x"),
        (1.5, 2000, "−1619.7 + 0.81044 × x"),  # any fewer would draw another line
    ],
)
def test_the_equations_digits_follow_the_uncertainty(fit, noise, start, right):
    x, misses = np.arange(1.0, 9), noise * np.array([1, -1, -1, 1, 1, -1, -1, 1])
    frame = pd.DataFrame({"x": start + x, "y": 1.206112 + 0.810444 * x + misses})
    assert fit(frame, "y ~ x").json["equation"] == f"y = {right}"


def test_a_hidden_best_fit_is_given_away_by_no_tab(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    app.tab("Predict")
    app.do("best")
    for title, widget in (("Predict", "answers"), ("Sampling", "histogram"), ("Summary", "tables")):
        assert not getattr(app.tab(title), widget).isVisible() and not app.workspace.annotation
    app.do("best")
    assert app.window.tabs.current.tables.isVisible()


def test_beside_other_terms_a_shuffle_says_what_it_shuffles_and_lost_resamples_are_counted(
    app, fit
):
    fit(WORKED, "mark ~ hours", "--degree", 2).show(app)
    tab, _draws = sampled(app, "Shuffle the residuals")
    assert "the real coefficient of hours^2" in tab.words.text()
    tab, draws = sampled(app, "Resample my rows")
    lost = ((draws.samples > 0).sum(axis=1) < 3).sum()
    assert tab.words.text().startswith(f"Over {100 - lost} samples")
    assert f" {lost} more gave no estimate." in tab.words.text()


def test_a_prediction_is_rounded_to_its_interval(app, fit):
    fit(WORKED, "mark ~ hours").show(app)
    tab = app.tab("Predict")
    app.enter(tab.fields["hours"], "3")  # 4 ± 3.182 × 0.4, and for a new row × 0.98
    rows = [row[1:] for row in tab.answers.views[0].texts()[1:]]
    assert rows == [["4.00", "", ""], ["", "2.73", "5.27"], ["", "0.9", "7.1"]]
